// Package cases is a case and its transitions. It is pure: a pod, a case, an
// event and the time go in, and a change comes out.
package cases

import (
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
)

// A Case is one request, from trigger to end. It holds its own pending work
// and has one due time.
type Case struct {
	ID        string    `json:"id"`
	Version   string    `json:"version"` // the pod version that it began on
	Opened    time.Time `json:"opened"`
	Part      int       `json:"part,omitempty"` // its place among the cases of one request, from 0
	Rehearsal bool      `json:"rehearsal,omitempty"`
	Subject   string    `json:"subject"`
	Requester Requester `json:"requester"`
	Via       Via       `json:"via"`
	Thread    string    `json:"thread,omitempty"` // the conversation in which the requester is answered
	Shared    bool      `json:"shared,omitempty"` // others read that conversation too
	Silent    bool      `json:"silent,omitempty"` // the request was automatic, so its sender gets no reply

	Currency   string      `json:"currency,omitempty"`
	Fields     Values      `json:"fields,omitempty"`
	Items      []Item      `json:"items"`
	Files      []File      `json:"files,omitempty"`
	Flags      []Flag      `json:"flags,omitempty"`
	Recipients []Recipient `json:"recipients,omitempty"`

	Status   Status         `json:"status"`
	Reason   string         `json:"reason,omitempty"` // why it is held, rejected or closed
	At       string         `json:"at"`               // the member that has it
	Due      time.Time      `json:"due,omitzero"`
	Wait     *Wait          `json:"wait,omitempty"`
	Asks     []Ask          `json:"asks,omitempty"`   // what the question gate puts to a person
	Rounds   map[string]int `json:"rounds,omitempty"` // how often each bounded path was taken
	Failures int            `json:"failures,omitempty"`

	Turns map[string]Turn `json:"turns,omitempty"` // by member
	Use   Use             `json:"use,omitzero"`

	Gate     string    `json:"gate,omitempty"` // the approval gate that it last reached
	Round    int       `json:"round"`          // the approval round, from 1
	Verdicts []Verdict `json:"verdicts,omitempty"`
	Notes    []Note    `json:"notes,omitempty"`
	Waived   []string  `json:"waived,omitempty"` // the keys of concerns that the owner released
	Claims   []string  `json:"claims,omitempty"` // the same_when claims that its items make now

	Suspected *Concern `json:"suspected,omitempty"` // that it was issued before a break

	Reverses   *Reversal `json:"reverses,omitempty"`
	ReversedBy string    `json:"reversed_by,omitempty"`

	Issue      *Issue     `json:"issue,omitempty"`
	Document   *File      `json:"document,omitempty"`
	Copy       *File      `json:"copy,omitempty"` // the document without what is internal, for outsiders
	Deliveries []Delivery `json:"deliveries,omitempty"`
	Sent       int        `json:"sent,omitempty"` // how many deliveries were ever queued

	Erased bool `json:"erased,omitempty"` // only a stub is left

	Head ledger.Head `json:"head"`
}

// Status is where a case stands.
type Status string

// The statuses. Done means that the document exists.
const (
	Working  Status = "working"
	Waiting  Status = "waiting"
	Held     Status = "held"
	Done     Status = "done"
	Rejected Status = "rejected"
	Closed   Status = "closed"
)

// A Requester is a person of the pod, an outsider's address, or, with neither,
// someone whom the operator did not name.
type Requester struct {
	Person  string `json:"person,omitempty"`
	Address string `json:"address,omitempty"`
}

// Via says by which channel a request, an answer or a verdict came.
type Via struct {
	Channel string `json:"channel"`
	User    string `json:"user,omitempty"`   // at the terminal, the OS user who typed it
	System  string `json:"system,omitempty"` // the system or trigger that it came through
	// Authenticated means that the channel's provider vouched for the sender's address.
	Authenticated bool `json:"authenticated,omitempty"`
}

// The channels.
const (
	Terminal = "terminal"
	Mail     = "mail"
	Slack    = "slack"
	Teams    = "teams"
	Console  = "console"
	Webhook  = "webhook"
	Schedule = "schedule"
)

// A Flag is something that every approver is shown.
type Flag struct {
	By   string `json:"by"` // the member that raised it, and may replace it
	Text string `json:"text"`
}

// A Note is what a person wrote beside an answer or a decision.
type Note struct {
	By   string    `json:"by"`
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// An Ask is one pointed question. With no Field it is an approver's note, to
// which any reply will do.
type Ask struct {
	pods.Ref
	Text string `json:"text"`
}

// A Wait is a case standing still for people.
type Wait struct {
	Kind    WaitKind  `json:"kind"`
	On      []string  `json:"on"`
	Since   time.Time `json:"since"`
	Remind  time.Time `json:"remind,omitzero"`
	Expires time.Time `json:"expires,omitzero"`

	Reminders int `json:"reminders,omitempty"` // how many were sent

	Level  int    `json:"level,omitempty"`  // an approval's open level, from 1
	Digest string `json:"digest,omitempty"` // what its approvers were shown

	Waiver *Concern `json:"waiver,omitempty"` // what release would waive; nil if nobody can
	Resume string   `json:"resume,omitempty"` // the member at which a held case goes on
}

// WaitKind says what a case waits for.
type WaitKind string

// The kinds of wait.
const (
	ApprovalWait WaitKind = "approval"
	QuestionWait WaitKind = "question"
	MemberWait   WaitKind = "member"
	HoldWait     WaitKind = "hold"
)

// A Concern is a reason to hold a case that the owner can waive.
type Concern struct {
	Keys []string `json:"keys"` // what exactly is waived, so that a new match is a new concern
	Text string   `json:"text"`
}
