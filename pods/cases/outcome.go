package cases

import (
	"time"

	"github.com/podwright/podwright/ledger"
)

// A Verdict is one person's word on exact content.
type Verdict struct {
	Word Word   `json:"word"`
	By   string `json:"by"`
	// Address ties the verdict to a person, should their id pass to a successor.
	Address string    `json:"address,omitempty"`
	At      time.Time `json:"at"`
	Via     Via       `json:"via"`
	Round   int       `json:"round"`
	Level   int       `json:"level"`
	Digest  string    `json:"digest"`
	Note    string    `json:"note,omitempty"`
}

// A Word is one of the closed set of things that a person can decide.
type Word string

// The first three are an approver's, the rest the owner's on a held case.
const (
	Approve Word = "approve"
	Reject  Word = "reject"
	Return  Word = "return"
	Release Word = "release"
	Retry   Word = "retry"
	Close   Word = "close"
)

// An Issue is the committed decision to issue. It holds all that the document
// says of people, so that rendering it again gives the same bytes.
type Issue struct {
	At            time.Time   `json:"at"`
	Digest        string      `json:"digest"`
	Total         string      `json:"total,omitempty"`
	RequesterName string      `json:"requester_name"`
	Signatures    []Signature `json:"signatures"`
	SelfApproval  bool        `json:"self_approval,omitempty"` // the pod allowed it at the time
	Ledger        string      `json:"ledger"`
	Entry         ledger.Head `json:"entry"` // the case's "issued" entry
	// Edition says how its document is written, so that a later Podwright gives the same bytes.
	Edition int `json:"edition,omitempty"`
}

// Edition is that of the documents that are issued now.
const Edition = 1

// A Signature is an approval that counted, with the authority that it had.
type Signature struct {
	Verdict
	Name      string `json:"name"`
	Authority string `json:"authority"`     // by, else or owner: how the level came to this person
	For       string `json:"for,omitempty"` // for a stand-in, the id of whoever had that authority
	Own       bool   `json:"own,omitempty"` // the approver is the requester
}

// A Recipient is one entry of send_to, resolved.
type Recipient struct {
	To       string `json:"to"` // as send_to names it
	Address  string `json:"address,omitempty"`
	System   string `json:"system,omitempty"` // the system that carries it; empty if there is none
	Outsider bool   `json:"outsider,omitempty"`
}

// A Delivery is one outward message: the document, or a notice to a person. It
// is stored before anything is sent.
type Delivery struct {
	Recipient
	Key     string         `json:"key"` // stable across attempts
	Purpose Purpose        `json:"purpose"`
	Status  DeliveryStatus `json:"status"`
	Detail  string         `json:"detail,omitempty"`
	At      time.Time      `json:"at"` // when it got this status
	Queued  time.Time      `json:"queued,omitzero"`

	Text   string `json:"text,omitempty"`   // what a reply, an alert or an update says
	Thread string `json:"thread,omitempty"` // the conversation that it continues
	Gate   string `json:"gate,omitempty"`   // for a request or reminder, the wait that it is about
	// Editable names the sent message, or for an update the one to overwrite.
	Editable string `json:"editable,omitempty"`
	// Entry is a document's place in send_to, and Item the item that a tool is called for. Both count from 1.
	Entry int `json:"entry,omitempty"`
	Item  int `json:"item,omitempty"`

	Withheld bool `json:"withheld,omitempty"` // it is never to be sent

	Attempts int       `json:"attempts,omitempty"`
	Next     time.Time `json:"next,omitzero"` // when a queued delivery is tried
	// Sending is set before an act that is not safe to repeat, and cleared with its outcome.
	Sending bool `json:"sending,omitempty"`
}

// Purpose says what a delivery carries.
type Purpose string

// The purposes.
const (
	SendDocument Purpose = "document"
	SendRequest  Purpose = "request" // for an approval, an answer, or the owner's word on a hold
	SendReminder Purpose = "reminder"
	SendUpdate   Purpose = "update"  // overwrites a request whose gate has closed
	SendReceipt  Purpose = "receipt" // to the requester: it has arrived
	SendOutcome  Purpose = "outcome" // to the requester: how it ended
	SendReply    Purpose = "reply"   // to someone who wrote
	SendSignIn   Purpose = "sign-in"
	SendTask     Purpose = "task"  // to a member system
	SendAlert    Purpose = "alert" // to the owner
)

// DeliveryStatus keeps "could not try" apart from "tried and failed".
type DeliveryStatus string

// The statuses.
const (
	Queued      DeliveryStatus = "queued"
	Sent        DeliveryStatus = "sent"
	Failed      DeliveryStatus = "failed"
	Unknown     DeliveryStatus = "unknown"     // it may have gone out; the owner must find out
	Unavailable DeliveryStatus = "unavailable" // no wired connector could carry it
)

// A Trait is what the pod remembers of something, such as a supplier's account.
type Trait struct {
	Domain string    `json:"domain"` // supplier.account
	Key    string    `json:"key"`    // the supplier, as the case spelt it
	Value  string    `json:"value"`
	Case   string    `json:"case"`
	At     time.Time `json:"at"`
}

// A Claim lists the cases that laid claim to something, oldest first: a request
// key, a set of same_when values, a source, or a place under at_most.
type Claim struct {
	Holders []Holder `json:"holders"`
	Content string   `json:"content,omitempty"` // for a request key, a keyed hash of the request
}

// A Holder is one case's claim.
type Holder struct {
	Case string    `json:"case"`
	At   time.Time `json:"at"`
}

// A Record is one finished item, for a client with no system of record.
type Record struct {
	Case       string            `json:"case"`
	Item       int               `json:"item"`
	Issued     time.Time         `json:"issued"`
	Requester  string            `json:"requester"`
	Reverses   string            `json:"reverses,omitempty"` // the case that it undoes; its sums are negated
	ApprovedBy []string          `json:"approved_by"`
	Currency   string            `json:"currency,omitempty"`
	Values     map[string]string `json:"values"` // the case's fields and the item's
}
