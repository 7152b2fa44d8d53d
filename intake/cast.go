package intake

import (
	"slices"

	"github.com/podwright/podwright/pods"
)

const (
	questionRounds = 3
	returnRounds   = 2

	complete   pods.Expr = "out." + pods.OutComplete
	incomplete pods.Expr = "not " + complete
	accepted   pods.Expr = "out." + pods.OutAccepted
	asks       pods.Expr = "out." + pods.OutAsks
)

// Cast turns answers into pod.yaml. The same answers always give the same
// bytes. Answers with a fault give an error that lists every one.
func Cast(a *Answers) ([]byte, error) {
	if err := a.Check().Err(); err != nil {
		return nil, err
	}
	return a.podFile(), nil
}

func (a *Answers) podFile() []byte {
	p := a.Pod()
	var s sheet
	s.line(0, schemaLine("pod"))
	s.comment(0, "This file is the pod: who takes part, who approves what, and where a case goes next. "+
		"After an edit, run podwright check and then podwright apply. It holds no secrets; those go in .env.")
	s.charter(&p.Charter)
	s.gap()
	s.budget()
	s.gap()
	s.heading(0, "members", "Each member has one job. A case leaves by the first wire that matches, "+
		"and is held for the owner if none does or a wire runs out of rounds. "+
		"An agent with a prompt runs on a model, if one is set: it follows its flow, "+
		"can load its skills from the folder skills, and is offered only the tools listed.")
	for i, m := range p.Members {
		if i > 0 {
			s.gap()
		}
		s.member(p, m)
	}
	return []byte(s.String())
}

func (s *sheet) member(p *pods.Pod, m pods.Member) {
	s.heading(2, scalar(m.Name), memberWords(p, m))
	s.key(4, "kind", scalar(m.Kind), "")
	s.key(4, "job", optional(m.Job), "")
	s.key(4, "uses", list(m.Uses), "")
	s.fields(4, "yields", m.Yields, "")
	s.briefing(p, m)
	if len(m.Wires) > 0 {
		s.line(4, "wires:")
	}
	for _, w := range m.Wires {
		s.entry(6, pair{"to", scalar(w.To)}, pair{"when", optional(w.When)},
			pair{"verdict", optional(w.Verdict)}, pair{"max_rounds", count(w.MaxRounds)})
	}
}

// Pod is the pod that Cast would write. It checks nothing, so that an
// interview can show unfinished answers. It shares memory with the answers.
func (a *Answers) Pod() *pods.Pod {
	p := &pods.Pod{Charter: withDefaults(a.Charter), Members: a.members()}
	p.Skills = firstSkills(p)
	return p
}

// withDefaults spells out the defaults that a client should know of.
func withDefaults(c pods.Charter) pods.Charter {
	j := &c.Job
	if len(j.Requesters) == 0 {
		j.Requesters = []string{pods.AllPeople}
	}
	if j.Several == "" {
		j.Several = pods.Together
	}
	j.RemindAfter, j.ExpireAfter = j.Reminder(), j.Expiry()
	return c
}

func (a *Answers) members() pods.Members {
	ask := pods.Wire{To: string(pods.Question), When: incomplete, MaxRounds: questionRounds}
	path := a.path()
	for i := range path {
		m, next := &path[i], string(pods.Approval)
		if i+1 < len(path) {
			next = path[i+1].Name
		}
		if m.Role.RunsOnModel() {
			a.brief(m)
		}
		switch m.Role {
		case pods.Coordinator:
			m.Wires = []pods.Wire{{To: next, When: accepted}}
		case pods.Partner:
			m.Wires = []pods.Wire{{To: ask.To, When: asks, MaxRounds: questionRounds}, {To: next, When: complete}, {To: next, When: incomplete}}
		case pods.Specialist:
			m.Wires = []pods.Wire{{To: next, When: complete}, {To: next, When: incomplete}}
		default:
			m.Wires = []pods.Wire{{To: next, When: complete}, ask}
		}
	}
	question := builtIn(pods.GateMember, pods.Question, "Asks a person for what is missing")
	question.Wires = []pods.Wire{{To: string(pods.Reader), Verdict: pods.Answered}}
	approval := builtIn(pods.GateMember, pods.Approval, "Waits for the approvers to decide")
	approval.Wires = []pods.Wire{
		{To: string(pods.Finisher), Verdict: pods.Approved},
		{To: question.Name, Verdict: pods.Returned, MaxRounds: returnRounds},
	}
	finisher := builtIn(pods.FinisherMember, pods.Finisher, "Issues the approved document")
	for _, r := range a.Job.SendTo {
		if _, ok := a.System(r.To); ok {
			finisher.Uses = add(finisher.Uses, r.To)
		}
	}
	supervisor := builtIn(pods.AgentMember, pods.Supervisor, "Tells the owner of every held case")
	return append(path, question, approval, finisher, supervisor)
}

// path lists, in order, the members that work on a case before its approval.
func (a *Answers) path() pods.Members {
	path := pods.Members{
		builtIn(pods.AgentMember, pods.Coordinator, "Takes in each request"),
		builtIn(pods.AgentMember, pods.Reader, "Reads each document into fields"),
	}
	for _, s := range a.Specialists {
		path = append(path, pods.Member{
			Name: s.Name, Kind: pods.AgentMember, Role: pods.Specialist, Job: s.Job, Uses: s.Uses, Yields: s.Yields,
		})
	}
	for _, s := range a.Systems {
		if s.PassesBar() {
			path = append(path, pods.Member{Name: s.Name, Kind: pods.SystemMember, Role: pods.Partner, Job: s.Job})
		}
	}
	if fields := drafted(&a.Job); len(fields) > 0 {
		drafter := builtIn(pods.AgentMember, pods.Drafter, "Writes the text that people will approve")
		for _, f := range fields {
			drafter.Uses = add(drafter.Uses, f.Uses...)
		}
		path = append(path, drafter)
	}
	return append(path, builtIn(pods.AgentMember, pods.Checker, "Tests each case against the rules"))
}

func builtIn(kind pods.MemberKind, role pods.Role, job string) pods.Member {
	return pods.Member{Name: string(role), Kind: kind, Role: role, Job: job}
}

func drafted(j *pods.Job) []pods.Field {
	return where(j.Fields, func(f pods.Field) bool { return f.Draft != "" })
}

// add appends the names that the list does not yet hold.
func add(to []string, names ...string) []string {
	for _, n := range names {
		if !slices.Contains(to, n) {
			to = append(to, n)
		}
	}
	return to
}
