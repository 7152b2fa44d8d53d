package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
)

// An Explanation is a pod in a client's words. No list is nil, and no text
// holds a control character.
type Explanation struct {
	Client        string        `json:"client"`
	Job           string        `json:"job"`
	Does          string        `json:"does"`
	Requesters    string        `json:"requesters"`
	Triggers      []Part        `json:"triggers"`
	Members       []Member      `json:"members"`
	Tools         []Tool        `json:"tools"`
	Approvals     []string      `json:"approvals"`  // one for each level, in order
	Safeguards    []string      `json:"safeguards"` // what holds at every level
	Unwaivable    []string      `json:"unwaivable"`
	Result        string        `json:"result"`
	Records       string        `json:"records"`
	Connectors    []Part        `json:"connectors"` // declared; each is inert until it is wired
	PublicAddress PublicAddress `json:"public_address"`
}

// A Part is something that the pod has, and why.
type Part struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// PersonKind is the kind of a Member who is a person. Its Name is their id.
const PersonKind = "person"

// A Member is an agent, a gate, a finisher, a member system or a person.
type Member struct {
	Part
	Role  pods.Role `json:"role,omitempty"`
	Job   string    `json:"job,omitempty"`
	Tools []Part    `json:"tools"` // all that an agent is offered; the kind is reads or acts
	Wires []Wire    `json:"wires"` // the first that matches is taken
}

// A Wire is one way for a case to leave a member.
type Wire struct {
	To   string `json:"to"`
	When string `json:"when"` // in words
}

// A Tool is a system that has no seat in the pod.
type Tool struct {
	Part
	UsedBy []string `json:"used_by"` // members
}

// PublicAddress says whether anything must reach the pod from outside.
type PublicAddress struct {
	Needed bool   `json:"needed"`
	Reason string `json:"reason"`
}

// Explain describes a pod as it is written, whether it was cast or edited by hand.
func Explain(p *pods.Pod) Explanation {
	c := &p.Charter
	return Explanation{
		Client:     plain(c.Client),
		Job:        plain(c.Job.Name),
		Does:       plain(c.Job.Does),
		Requesters: plain(requesterWords(&c.Job)),
		Triggers:   each(c.Triggers, func(t pods.Trigger) Part { return part(t.Name, t.Kind, triggerWords(t)) }),
		Members: append(
			each(p.Members, func(m pods.Member) Member { return explainMember(p, m) }),
			seats(c)...),
		Tools:         tools(p),
		Approvals:     each(c.Job.Approvals, func(l pods.Level) string { return plain(levelWords(c, l)) }),
		Safeguards:    each(safeguards(c), plain),
		Unwaivable:    each(unwaivable(&c.Job), plain),
		Result:        plain(resultWords(c)),
		Records:       plain(recordWords(c)),
		Connectors:    connectors(p),
		PublicAddress: publicAddress(p),
	}
}

func part[K ~string](name string, kind K, reason string) Part {
	return Part{Name: plain(name), Kind: plain(string(kind)), Reason: plain(reason)}
}

func explainMember(p *pods.Pod, m pods.Member) Member {
	job := m.Job
	if s, ok := p.System(m.Name); ok && m.Kind == pods.SystemMember {
		job = cmp.Or(job, s.Job)
	}
	return Member{
		Part:  part(m.Name, m.Kind, memberWords(p, m)),
		Role:  pods.Role(plain(string(m.Role))),
		Job:   plain(job),
		Tools: each(m.Tools, func(t pods.ToolUse) Part { return toolWords(&p.Charter, t) }),
		Wires: each(m.Wires, func(w pods.Wire) Wire { return Wire{To: plain(w.To), When: plain(wireWords(w))} }),
	}
}

// seats lists the people who own the pod or sit at one of its gates.
func seats(c *pods.Charter) []Member {
	managers := map[string]bool{}
	for _, p := range c.People.List {
		managers[p.Manager] = true
	}
	var members []Member
	for _, p := range c.People.List {
		if duties := duties(&c.Job, p, managers[p.ID]); len(duties) > 0 {
			reason := cmp.Or(p.Name, p.ID) + " " + join(duties, "and") + "."
			members = append(members, Member{Part: part(p.ID, PersonKind, reason), Tools: []Part{}, Wires: []Wire{}})
		}
	}
	return members
}

func duties(j *pods.Job, p pods.Person, manages bool) []string {
	var duties []string
	if p.Owner {
		duties = append(duties, "owns the pod")
	}
	at := func(duty string, sits func(pods.Level) bool) {
		var numbers []string
		for i, l := range j.Approvals {
			if sits(l) {
				numbers = append(numbers, strconv.Itoa(i+1))
			}
		}
		if len(numbers) == 1 {
			duties = append(duties, duty+" at level "+numbers[0])
		} else if len(numbers) > 1 {
			duties = append(duties, duty+" at levels "+join(numbers, "and"))
		}
	}
	asManager := func(names []string) bool { return manages && slices.Contains(names, pods.RequesterManager) }
	at("approves", func(l pods.Level) bool { return slices.Contains(l.By, p.ID) })
	at("approves for their own staff", func(l pods.Level) bool { return asManager(l.By) && !slices.Contains(l.By, p.ID) })
	at("stands in", func(l pods.Level) bool { return slices.Contains(l.Else, p.ID) || asManager(l.Else) })
	if j.Ask == p.ID {
		duties = append(duties, "answers questions")
	}
	return duties
}

func safeguards(c *pods.Charter) []string {
	owner := "the owner"
	if p := c.Owner(); p.Owner {
		owner += ", " + cmp.Or(p.Name, p.ID)
	}
	return []string{
		selfApprovalWords(c.Job.SelfApproval),
		"Nobody counts twice. A level still short of people falls to " + owner + ".",
		fmt.Sprintf("Approvers are reminded after %s. After %s the case is held for the owner; silence never approves.",
			c.Job.Reminder(), c.Job.Expiry()),
	}
}

func unwaivable(j *pods.Job) []string {
	var rules []string
	if j.Total != "" {
		rules = append(rules, "The total of "+j.Total+" must be above zero.")
	}
	if j.NeverAbove != nil {
		rules = append(rules, "No total above "+money(j, j.NeverAbove)+" is issued.")
	}
	for _, r := range j.Never {
		rules = append(rules, "Nothing is issued if “"+string(r.When)+"”: "+sentence(r.Say))
	}
	if j.AtMost != nil {
		rules = append(rules, atMostWords(j.AtMost))
	}
	return append(rules, "No case, and no file or row that supplied an item, is issued twice.")
}

func resultWords(c *pods.Charter) string {
	words := "An approved case becomes the document “" + c.Job.Produces + "”."
	if len(c.Job.SendTo) == 0 {
		return words + " It is kept with the case and sent to nobody."
	}
	to := join(each(c.Job.SendTo, func(r pods.Recipient) string {
		if field, ok := strings.CutPrefix(r.To, pods.FieldPrefix); ok {
			return "the address in " + field
		}
		if r.Tool != "" {
			return r.To + " (through " + r.Tool + ")"
		}
		return nameOf(c, r.To)
	}), "and")
	if c.Job.Message != "" {
		return words + " In its place, the text of " + c.Job.Message + " goes to " + to + "."
	}
	return words + " It goes to " + to + "."
}
