package pods

import (
	"cmp"
	"slices"
)

// A Tool is one of an MCP system's tools, as pod.yaml declares it. What the
// server says of its own tools is not believed.
type Tool struct {
	Name  string `yaml:"name"`
	Reads bool   `yaml:"reads,omitempty"` // it only reads; the default is that it acts
	Safe  bool   `yaml:"safe,omitempty"`  // calling it twice does no harm
}

// A ToolUse offers an agent one tool. With only Name, it is written as a plain word.
type ToolUse struct {
	Name string `yaml:"name"` // SYSTEM.TOOL, or a built-in lookup
	// Given are arguments that code fills in from a field, Total, Requester or
	// CaseID. The model is not offered them.
	Given map[string]string `yaml:"given,omitempty"`
}

// The built-in lookups, and the word for the case's id in Given and in args.
const (
	EarlierCases = "earlier_cases" // this requester's
	KnownTraits  = "traits"        // those of this case's own values
	CaseID       = "case"
)

// A FlowStep is one step of an agent's work, with its reason.
type FlowStep struct {
	Do  string `yaml:"do"`
	Why string `yaml:"why"`
}

// A Skill is a Markdown file in skills/. An agent is shown its description, and
// loads its body when it wants it.
type Skill struct {
	Name        string // the file's, without .md
	Description string
	Body        string
}

// A Budget caps what the agents may use of a model.
type Budget struct {
	Turn Allowance `yaml:"turn,omitempty"`
	Day  Allowance `yaml:"day,omitempty"`
}

// An Allowance is a cap. What it leaves out takes the default, never no cap.
type Allowance struct {
	Calls  int  `yaml:"calls,omitempty"`
	Tokens int  `yaml:"tokens,omitempty"`
	Time   Span `yaml:"time,omitempty"`
}

// Caps returns the budget with its defaults filled in.
func (b Budget) Caps() Budget {
	return Budget{
		Turn: b.Turn.or(Allowance{Calls: 20, Tokens: 200_000, Time: "5m"}),
		Day:  b.Day.or(Allowance{Calls: 2000, Tokens: 5_000_000, Time: "8h"}),
	}
}

func (a Allowance) or(fallback Allowance) Allowance {
	return Allowance{cmp.Or(a.Calls, fallback.Calls), cmp.Or(a.Tokens, fallback.Tokens), cmp.Or(a.Time, fallback.Time)}
}

// Tool finds the declaration of one of a system's tools. One that is not
// declared acts, and is not safe to repeat.
func (s System) Tool(name string) (Tool, bool) {
	for _, t := range s.Tools {
		if t.Name == name {
			return t, true
		}
	}
	return Tool{Name: name}, false
}

// ToolNames returns the names of the tools that the system declares.
func (s System) ToolNames() []string {
	names := make([]string, len(s.Tools))
	for i, t := range s.Tools {
		names[i] = t.Name
	}
	return names
}

// SendsWith reports whether the finisher delivers the result with this tool.
func (j *Job) SendsWith(system, tool string) bool {
	return slices.ContainsFunc(j.SendTo, func(r Recipient) bool { return r.To == system && r.Tool == tool })
}

// RunsOnModel reports whether a member with the role has a prompt, a flow, skills and tools.
func (r Role) RunsOnModel() bool { return r == Reader || r == Specialist || r == Drafter }
