package pods

import "sync"

// A Pod is one version of pod.yaml, with its people and skills.
type Pod struct {
	Charter `yaml:",inline"`
	Members Members `yaml:"members"`
	Budget  Budget  `yaml:"budget,omitempty"`
	Skills  []Skill `yaml:"-"`
	// Rehearsal makes every case of the pod a rehearsal.
	Rehearsal bool   `yaml:"rehearsal,omitempty"`
	Hash      string `yaml:"-"` // of the Files that it was parsed from

	programs *sync.Map // compiled expressions, by programKey
}

// Members is written as a mapping from name to member, and keeps the file's order.
type Members []Member

// A Member is an agent, a gate, the finisher, or a system that passed the bar.
type Member struct {
	Name string     `yaml:"-"`
	Kind MemberKind `yaml:"kind"`
	// Role picks the built-in code that runs the member. The parser fills it in
	// where the file leaves it out: from the kind for a finisher or a system,
	// from the name if that is a role of this kind, else Specialist for an agent.
	Role   Role       `yaml:"role,omitempty"`
	Job    string     `yaml:"job,omitempty"`
	Uses   []string   `yaml:"uses,omitempty"`   // the systems that are its tools
	Prompt string     `yaml:"prompt,omitempty"` // who it is, for a model
	Flow   []FlowStep `yaml:"flow,omitempty"`
	Skills []string   `yaml:"skills,omitempty"`
	Tools  []ToolUse  `yaml:"tools,omitempty"` // all that it is offered
	Yields []Field    `yaml:"yields,omitempty"`
	Wires  []Wire     `yaml:"wires,omitempty"` // the first that matches is taken
}

// MemberKind says what sort of thing a member is.
type MemberKind string

// The kinds of member. A SystemMember has the name of its system.
const (
	AgentMember    MemberKind = "agent"
	GateMember     MemberKind = "gate"
	FinisherMember MemberKind = "finisher"
	SystemMember   MemberKind = "system"
)

// A Role is what a member does.
type Role string

// The roles. A case enters at the one coordinator and ends at a finisher. The
// supervisor is on no path: it tells the owner of holds, wherever they happen.
const (
	Coordinator Role = "coordinator" // agent; its wires may ask out.accepted
	Reader      Role = "reader"      // agent; out.complete
	Drafter     Role = "drafter"     // agent; out.complete
	Specialist  Role = "specialist"  // agent; out.complete
	Checker     Role = "checker"     // agent; out.complete
	Supervisor  Role = "supervisor"  // agent; no wires
	Question    Role = "question"    // gate; verdict Answered
	Approval    Role = "approval"    // gate; verdicts Approved and Returned
	Finisher    Role = "finisher"    // no wires
	Partner     Role = "partner"     // system; out.complete and out.asks
)

// What a member's turn hands to its wires, as out.NAME.
const (
	OutAccepted = "accepted"
	OutComplete = "complete"
	OutAsks     = "asks" // a member system has a question
)

// A Wire is a conditional edge. It matches if both Verdict and When do.
type Wire struct {
	To        string  `yaml:"to"`
	When      Expr    `yaml:"when,omitempty"`
	Verdict   Outcome `yaml:"verdict,omitempty"`
	MaxRounds int     `yaml:"max_rounds,omitempty"` // how often one case may take it; 0 for no limit
}

// An Outcome is how a gate closed. A rejection ends the case and an expiry
// holds it, so no wire can carry either.
type Outcome string

// The outcomes that a wire can carry.
const (
	Approved Outcome = "approved"
	Returned Outcome = "returned"
	Answered Outcome = "answered"
)

// Files is what makes a version: pod.yaml, the staff list if there is one, and
// skills/, by their slash-separated paths in the pod's folder.
type Files map[string][]byte
