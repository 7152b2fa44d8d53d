// Package pods is pod.yaml: its types, its strict parser and its expressions.
package pods

import "time"

// A Charter is what the client said: the part that intake.yaml and pod.yaml share.
type Charter struct {
	Version  int       `yaml:"version"`
	Client   string    `yaml:"client"`
	Locale   string    `yaml:"locale"`
	Timezone string    `yaml:"timezone"`
	Backend  string    `yaml:"backend"` // NoBackend, or the system of record's name
	Job      Job       `yaml:"job"`
	Triggers []Trigger `yaml:"triggers"`
	People   People    `yaml:"people"`
	Systems  []System  `yaml:"systems,omitempty"`

	zone *time.Location // Timezone, loaded by Parse
}

// NoBackend means that the client has no system of record, so the pod keeps one.
const NoBackend = "none"

// A Trigger is one way for a request to arrive.
type Trigger struct {
	Name   string      `yaml:"name"`
	Kind   TriggerKind `yaml:"kind"`
	System string      `yaml:"system,omitempty"`
	Cron   string      `yaml:"cron,omitempty"`
	Does   string      `yaml:"does,omitempty"` // for a schedule: digest or open
}

// TriggerKind says how a trigger fires.
type TriggerKind string

// The kinds of trigger.
const (
	EmailTrigger    TriggerKind = "email"
	ChatTrigger     TriggerKind = "chat"
	WebhookTrigger  TriggerKind = "webhook"
	FormTrigger     TriggerKind = "form"
	ScheduleTrigger TriggerKind = "schedule"
)

// People is written either as a list or as the name of a CSV staff list. List
// is filled in both cases.
type People struct {
	File string
	List []Person
}

// A Person has a seat in the pod.
type Person struct {
	ID      string   `yaml:"id"`
	Name    string   `yaml:"name"`
	Email   string   `yaml:"email,omitempty"`
	Aliases []string `yaml:"aliases,omitempty"`
	Manager string   `yaml:"manager,omitempty"`
	Owner   bool     `yaml:"owner,omitempty"`
	Reach   string   `yaml:"reach,omitempty"` // a system's name; the default is the pod's mailbox
}

// A System is something that the client already uses.
type System struct {
	Name  string     `yaml:"name"`
	Kind  SystemKind `yaml:"kind"`
	Holds string     `yaml:"holds,omitempty"`
	Can   []Ability  `yaml:"can,omitempty"`
	Job   string     `yaml:"job,omitempty"`   // for a system that passes the membership bar
	Tools []Tool     `yaml:"tools,omitempty"` // for an MCP system
}

// SystemKind names the connector that a system needs.
type SystemKind string

// The kinds of system.
const (
	MailboxSystem SystemKind = "mailbox"
	SlackSystem   SystemKind = "slack"
	TeamsSystem   SystemKind = "teams"
	WebhookSystem SystemKind = "webhook"
	MCPSystem     SystemKind = "mcp"
	NoConnector   SystemKind = "none"
)

// An Ability is one of the four questions of the membership bar.
type Ability string

// The membership bar: a system is a member only if it has all four.
const (
	CanDecide    Ability = "decide"
	CanAsk       Ability = "ask"
	CanNegotiate Ability = "negotiate"
	CanAnswerFor Ability = "answer_for"
)
