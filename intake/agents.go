package intake

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// brief gives an agent that runs on a model its prompt, flow, skill and tools.
// The prompt says who it is; what it needs to know of the job is in the skill.
func (a *Answers) brief(m *pods.Member) {
	m.Prompt = plain(fmt.Sprintf("You are the %s for %s, in a team with this job: %s %s",
		m.Name, a.Client, sentence(a.Job.Does), stance(*m)))
	m.Skills = []string{m.Name}
	m.Tools = a.offered(*m)
	m.Flow = steps(*m)
}

func stance(m pods.Member) string {
	switch m.Role {
	case pods.Reader:
		return "You report what documents say, and people decide."
	case pods.Drafter:
		return "You write a draft, which a person approves before it is sent."
	}
	return "Your own part: " + sentence(m.Job) + " You report, and people decide."
}

func steps(m pods.Member) []pods.FlowStep {
	flow := []pods.FlowStep{{Do: "Load the skill " + m.Name, Why: "It describes the fields that you fill"}}
	step := func(do, why string) { flow = append(flow, pods.FlowStep{Do: do, Why: why}) }
	if m.Role == pods.Reader {
		step("Find every item in the documents", "One file can hold several")
		step("Take each value from the words on the page", "Code checks it against them")
		step("Leave out whatever is absent or unclear", "A person can be asked about a gap but not about a guess")
		return flow
	}
	if len(m.Tools) > 0 {
		step("Look up the facts with your tools", "A request is only what its sender says")
	}
	if m.Role == pods.Drafter {
		step("Write from the case and what was looked up", "Any other amount or identifier is refused")
		step("Say so where something is not known", "The client is held to what you write")
		return flow
	}
	step("Report only what the evidence shows", "Approvers rely on it")
	step("Leave out what you could not check", "No answer is not the same as no match")
	return flow
}

// offered lists the lookups that suit an agent, and the tools of its systems
// that only read.
func (a *Answers) offered(m pods.Member) []pods.ToolUse {
	var names []string
	if m.Role == pods.Specialist {
		names = append(names, pods.EarlierCases)
		if len(a.Job.Remember) > 0 {
			names = append(names, pods.KnownTraits)
		}
	}
	for _, system := range m.Uses {
		s, _ := a.System(system)
		for _, t := range s.Tools {
			if t.Reads && !a.Job.SendsWith(system, t.Name) {
				names = add(names, system+"."+t.Name)
			}
		}
	}
	return each(names, func(name string) pods.ToolUse { return pods.ToolUse{Name: name} })
}

func (s *sheet) briefing(p *pods.Pod, m pods.Member) {
	if !m.Role.RunsOnModel() {
		return
	}
	s.paragraph(4, "prompt", m.Prompt)
	s.line(4, "flow:")
	for _, step := range m.Flow {
		s.block(6, pair{"do", scalar(step.Do)}, pair{"why", scalar(step.Why)})
	}
	s.key(4, "skills", list(m.Skills), "")
	names := each(m.Tools, func(t pods.ToolUse) string { return t.Name })
	for _, name := range add(nil, m.Uses...) {
		switch system, _ := p.System(name); {
		case system.Kind != pods.MCPSystem:
			s.comment(4, name+" is not of kind mcp, so this agent cannot consult it.")
		case len(system.Tools) == 0:
			s.comment(4, name+" declares no tools yet, so this agent cannot consult it. "+
				"Add this to its entry under systems, with a reading tool's name for TOOL:")
			s.line(4, "#   tools: [{name: TOOL, reads: true, safe: true}]")
			s.comment(4, "Do so in intake.yaml and cast again, or in this file and write here:")
			s.line(4, "#   tools: "+list(append(slices.Clone(names), plain(name)+".TOOL")))
		}
	}
	s.key(4, "tools", list(names), "")
}

func (s *sheet) budget() {
	caps := pods.Budget{}.Caps()
	allowance := func(a pods.Allowance) string {
		return flow(pair{"calls", count(a.Calls)}, pair{"tokens", count(a.Tokens)}, pair{"time", scalar(a.Time)})
	}
	s.comment(0, "What the agents may use of a model, in one turn and in one day. These caps hold as they stand; to change them, remove the # signs.")
	s.line(0, "# budget:")
	s.line(0, "#   turn: "+allowance(caps.Turn))
	s.line(0, "#   day: "+allowance(caps.Day))
}

// toolWords says what each tool that an agent is offered does.
func toolWords(c *pods.Charter, use pods.ToolUse) Part {
	switch use.Name {
	case pods.EarlierCases:
		return part(use.Name, "reads", "This requester's earlier cases.")
	case pods.KnownTraits:
		return part(use.Name, "reads", "What the pod remembers about this case's values.")
	}
	system, name, _ := strings.Cut(use.Name, ".")
	s, _ := c.System(system)
	kind, reason := "acts", sentence(s.Holds)
	if tool, _ := s.Tool(name); tool.Reads {
		kind = "reads"
	}
	if len(use.Given) > 0 {
		reason += " Code fills in " + join(slices.Sorted(maps.Keys(use.Given)), "and") + "."
	}
	return part(use.Name, kind, reason)
}
