package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// These sentences are both pod.yaml's comments and the explanation, so that the
// two cannot disagree.

func nameOf(c *pods.Charter, id string) string {
	switch id {
	case pods.Requester:
		return "the requester"
	case pods.RequesterManager:
		return "the requester's manager"
	}
	if p, ok := c.Person(id); ok {
		return cmp.Or(p.Name, id)
	}
	return id
}

func namesOf(c *pods.Charter, ids []string) []string {
	return each(ids, func(id string) string { return nameOf(c, id) })
}

func money(j *pods.Job, a *pods.Amount) string {
	for _, f := range j.Fields {
		if f.Name == j.Total && f.Type == pods.Money {
			return strings.TrimSpace(a.String() + " " + j.Currency)
		}
	}
	return a.String()
}

func recordWords(c *pods.Charter) string {
	if c.Backend == pods.NoBackend {
		return "There is no system of record, so Supabase will hold the records. " +
			"Until it is provisioned they are in the pod's folder, which suits a pilot."
	}
	return c.Backend + " stays the system of record, so no records table is built beside it. " +
		"The pod keeps only its own cases and ledger."
}

func requesterWords(j *pods.Job) string {
	who := j.Requesters
	if len(who) == 0 {
		who = []string{pods.AllPeople}
	}
	return "Requests are taken from " + join(each(who, func(r string) string {
		switch {
		case r == pods.AllPeople:
			return "the people in this pod"
		case r == pods.Anyone:
			return "anyone, outsiders included"
		case strings.HasPrefix(r, "@"):
			return "any address at " + r[1:]
		}
		return r
	}), "and") + "."
}

func severalWords(s pods.Several) string {
	if s == pods.Apart {
		return "Several documents in one request make one case each."
	}
	return "Several documents in one request make one case."
}

func levelWords(c *pods.Charter, l pods.Level) string {
	var conditions []string
	if l.Above != nil {
		conditions = append(conditions, "the total is above "+money(&c.Job, l.Above))
	}
	if l.When != "" {
		conditions = append(conditions, "“"+string(l.When)+"” holds or cannot be worked out")
	}
	words := "Every case needs "
	if len(conditions) > 0 {
		words = "If " + strings.Join(conditions, ", and ") + ", the case needs "
	}
	switch by := namesOf(c, l.By); {
	case l.Needs() == 1:
		words += join(by, "or")
	case l.Needs() == len(by):
		words += join(by, "and")
	default:
		words += fmt.Sprintf("any %d of %s", l.Needs(), join(by, "and"))
	}
	if len(l.Else) == 0 {
		return words + " to approve."
	}
	return words + " to approve. If too few are eligible, it falls to " + join(namesOf(c, l.Else), "or") + "."
}

func selfApprovalWords(allowed bool) string {
	if allowed {
		return "People may approve their own requests, and the document says so."
	}
	return "Nobody approves their own request."
}

func atMostWords(m *pods.AtMost) string {
	return fmt.Sprintf("No more than %d may be issued for one %s within %s.", m.Count, m.Per, m.Within)
}

func triggerWords(t pods.Trigger) string {
	switch t.Kind {
	case pods.EmailTrigger:
		return "Mail to " + cmp.Or(t.System, "the pod's mailbox") + " opens a case."
	case pods.ChatTrigger:
		return "A message in " + cmp.Or(t.System, "chat") + " opens a case."
	case pods.WebhookTrigger:
		return "Another program opens a case with POST /hooks/" + t.Name + "."
	case pods.FormTrigger:
		return "A web form opens a case."
	case pods.ScheduleTrigger:
		if t.Does == "open" {
			return "A case is opened on the schedule " + t.Cron + "."
		}
		return "A digest of what is waiting goes out on the schedule " + t.Cron + "."
	}
	return ""
}

// memberWords says why the pod has a member.
func memberWords(p *pods.Pod, m pods.Member) string {
	switch m.Role {
	case pods.Coordinator:
		return "Every request enters here, so that who may ask is settled in one place."
	case pods.Reader:
		return "The rules need values, each with its source. It never guesses."
	case pods.Specialist:
		return "The job needs more than the request says." + skippedWords(m)
	case pods.Partner:
		s, _ := p.System(m.Name)
		return Bar(s).Reason + skippedWords(m)
	case pods.Drafter:
		names := each(drafted(&p.Job), func(f pods.Field) string { return f.Name })
		if len(names) == 0 {
			return "It writes the fields that have a draft, and this job has none."
		}
		return "Somebody has to write " + join(names, "and") + ", which no request supplies."
	case pods.Checker:
		return "The rules are tested first, so that nobody is asked to approve in vain."
	case pods.Question:
		return "Doubt becomes one pointed question to a person."
	case pods.Approval:
		return "People decide, level by level. A rejection ends the case, and silence holds it for the owner."
	case pods.Finisher:
		return "Only a finisher issues anything, and it checks the approvals and the rules again first."
	case pods.Supervisor:
		return "No case may stop unnoticed. It watches all the others, so it needs no wire."
	}
	return ""
}

// skippedWords reads from the wires what happens when a member cannot run.
func skippedWords(m pods.Member) string {
	wires := slices.DeleteFunc(slices.Clone(m.Wires), func(w pods.Wire) bool { return w.When == asks })
	if len(wires) == 2 && wires[0].To == wires[1].To && wires[0].When == complete && wires[1].When == incomplete {
		return " If it cannot run, the case goes on, flagged."
	}
	return ""
}

const asking = "it has a question"

func wireWords(w pods.Wire) string {
	var conditions []string
	if w.Verdict != "" {
		conditions = append(conditions, string(w.Verdict))
	}
	switch w.When {
	case "":
	case accepted:
		conditions = append(conditions, "accepted")
	case asks:
		conditions = append(conditions, asking)
	case complete:
		conditions = append(conditions, "complete")
	case incomplete:
		conditions = append(conditions, "not complete")
	default:
		conditions = append(conditions, "“"+string(w.When)+"”")
	}
	words := "always"
	if len(conditions) > 0 {
		words = "if " + join(conditions, "and")
	}
	switch {
	case w.MaxRounds == 1:
		words += ", once at most"
	case w.MaxRounds == 2:
		words += ", twice at most"
	case w.MaxRounds > 2:
		words += fmt.Sprintf(", %d times at most", w.MaxRounds)
	}
	return words
}
