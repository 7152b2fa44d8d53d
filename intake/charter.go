package intake

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/podwright/podwright/pods"
)

// charter writes the keys that intake.yaml and pod.yaml share.
func (s *sheet) charter(c *pods.Charter) {
	s.line(0, "version: "+strconv.Itoa(c.Version))
	s.key(0, "client", optional(c.Client), "")
	s.key(0, "locale", optional(c.Locale), "How dates and numbers are written here, and whose clock counts.")
	s.key(0, "timezone", optional(c.Timezone), "")
	s.key(0, "backend", optional(c.Backend), recordWords(c))
	s.gap()
	s.line(0, "job:")
	s.request(c)
	s.controls(c)
	s.approvals(c)
	s.result(&c.Job)
	s.triggers(c.Triggers)
	s.people(c.People)
	s.systems(c.Systems)
}

func (s *sheet) request(c *pods.Charter) {
	j := &c.Job
	s.key(2, "name", optional(j.Name), "")
	s.key(2, "does", optional(j.Does), "")
	s.key(2, "currency", optional(j.Currency), "")
	s.key(2, "requesters", list(j.Requesters), requesterWords(j))
	s.key(2, "ask", optional(j.Ask), "Questions go to "+nameOf(c, j.Ask)+".")
	s.key(2, "several", optional(j.Several), severalWords(j.Several))
	s.fields(2, "fields", j.Fields, "What a case holds: each field once for every item, unless it says per: case.")
	s.key(2, "total", optional(j.Total), "The total is this field, added up over the items.")
}

func (s *sheet) fields(indent int, key string, fields []pods.Field, comment string) {
	if len(fields) == 0 {
		return
	}
	s.heading(indent, key, comment)
	for _, f := range fields {
		s.entry(indent+2,
			pair{"name", scalar(f.Name)}, pair{"type", optional(f.Type)}, pair{"per", optional(f.Per)},
			pair{"labels", list(f.Labels)}, pair{"options", list(f.Options)},
			pair{"optional", flag(f.Optional)}, pair{"internal", flag(f.Internal)},
			pair{"compute", optional(f.Compute)}, pair{"draft", optional(f.Draft)}, pair{"uses", list(f.Uses)})
	}
}

func (s *sheet) controls(c *pods.Charter) {
	j := &c.Job
	s.key(2, "same_when", list(j.SameWhen), "A case that agrees with an earlier one on these is held as a possible duplicate.")
	s.key(2, "remember", mapping(j.Remember, func(v []string) string { return cmp.Or(list(v), "[]") }),
		"The pod remembers these details, and holds a case in which one has changed.")
	s.rules("flags", j.Flags, "Every approver is warned of these. They stop nothing.")
	s.key(2, "never_above", amount(j.NeverAbove), "No larger total is issued, whoever approves.")
	s.rules("never", j.Never, "A case that meets one of these is not issued, whoever approves.")
	if m := j.AtMost; m != nil {
		s.key(2, "at_most", flow(pair{"count", strconv.Itoa(m.Count)}, pair{"per", optional(m.Per)},
			pair{"within", optional(m.Within)}), atMostWords(m))
	}
}

func (s *sheet) rules(key string, rules []pods.Rule, comment string) {
	if len(rules) == 0 {
		return
	}
	s.heading(2, key, comment)
	for _, r := range rules {
		s.entry(4, pair{"when", scalar(r.When)}, pair{"say", optional(r.Say)})
	}
}

func (s *sheet) approvals(c *pods.Charter) {
	j := &c.Job
	if len(j.Approvals) > 0 {
		s.heading(2, "approvals", "Every level that applies must approve, in this order.")
	}
	for _, l := range j.Approvals {
		s.comment(4, levelWords(c, l))
		s.entry(4, pair{"by", cmp.Or(list(l.By), "[]")}, pair{"else", list(l.Else)}, pair{"need", count(l.Need)},
			pair{"above", amount(l.Above)}, pair{"when", optional(l.When)})
	}
	s.key(2, "self_approval", flag(j.SelfApproval), selfApprovalWords(true))
	s.key(2, "remind_after", optional(j.RemindAfter), "Whoever has not replied by then is reminded.")
	s.key(2, "expire_after", optional(j.ExpireAfter), "Then the case is held for the owner. Silence never approves.")
}

func (s *sheet) result(j *pods.Job) {
	s.key(2, "produces", optional(j.Produces), "The title of the finished document.")
	s.key(2, "message", optional(j.Message), "Recipients get the words of this field in place of the document.")
	if len(j.SendTo) > 0 {
		s.heading(2, "send_to", "Who gets the result, once it is approved.")
	}
	for _, r := range j.SendTo {
		if r.Tool == "" && len(r.Args) == 0 {
			s.line(4, "- "+scalar(r.To))
			continue
		}
		s.entry(4, pair{"to", scalar(r.To)}, pair{"tool", optional(r.Tool)}, pair{"args", mapping(r.Args, scalar)})
	}
}

func (s *sheet) triggers(triggers []pods.Trigger) {
	if len(triggers) == 0 {
		return
	}
	s.gap()
	s.heading(0, "triggers", "What sets the pod to work.")
	for _, t := range triggers {
		s.comment(2, triggerWords(t))
		s.entry(2, pair{"name", scalar(t.Name)}, pair{"kind", optional(t.Kind)}, pair{"system", optional(t.System)},
			pair{"cron", optional(t.Cron)}, pair{"does", optional(t.Does)})
	}
}

func (s *sheet) people(people pods.People) {
	const owner = "Whatever cannot go on is held for the one who is the owner."
	if people.File != "" {
		s.gap()
		s.key(0, "people", scalar(people.File), "The staff list, kept beside this file. "+owner)
		return
	}
	if len(people.List) == 0 {
		return
	}
	s.gap()
	s.heading(0, "people", owner+" A person with no reach is written to from the pod's mailbox, if it has one.")
	for _, p := range people.List {
		s.entry(2, pair{"id", scalar(p.ID)}, pair{"name", optional(p.Name)}, pair{"email", optional(p.Email)},
			pair{"aliases", list(p.Aliases)}, pair{"manager", optional(p.Manager)},
			pair{"owner", flag(p.Owner)}, pair{"reach", optional(p.Reach)})
	}
}

func (s *sheet) systems(systems []pods.System) {
	if len(systems) == 0 {
		return
	}
	s.gap()
	s.heading(0, "systems", "What the client already uses. Only a system that passes the membership bar has a seat in the pod.")
	for _, sys := range systems {
		s.comment(2, Bar(sys).Reason)
		pairs := []pair{
			{"name", scalar(sys.Name)}, {"kind", optional(sys.Kind)}, {"holds", optional(sys.Holds)},
			{"can", list(sys.Can)}, {"job", optional(sys.Job)},
		}
		if len(sys.Tools) == 0 {
			s.entry(2, pairs...)
			continue
		}
		s.block(2, pairs...)
		s.heading(4, "tools", "Agents may be offered only those that read. A safe one may be called twice.")
		for _, t := range sys.Tools {
			s.entry(6, pair{"name", scalar(t.Name)}, pair{"reads", flag(t.Reads)}, pair{"safe", flag(t.Safe)})
		}
	}
}

// mapping writes a map in the order of its keys, so that casting is repeatable.
func mapping[V any](m map[string]V, value func(V) string) string {
	if len(m) == 0 {
		return ""
	}
	return flow(each(slices.Sorted(maps.Keys(m)), func(k string) pair { return pair{scalar(k), value(m[k])} })...)
}
