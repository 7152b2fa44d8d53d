package connectors

import (
	"context"
	"errors"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// TokenPattern is the regular expression of a Message's Token.
const TokenPattern = `pw[0-9a-f]{16}x[0-9a-f]{16}(?:x[0-9a-f]{24})?`

// A Listener brings things in. Whatever it hands over twice counts once.
type Listener interface {
	// Listen runs until ctx ends, reconnecting as needed and telling the inbox
	// of its health. One daemon at a time calls it.
	Listen(ctx context.Context, in Inbox) error
	// Drain hands over what has arrived so far and returns. It may be called
	// while this or another process listens.
	Drain(ctx context.Context, in Inbox) error
}

// An Inbox is the pod as one system or trigger sees it. It is safe for
// concurrent use. An error that is a cases.Refusal is final and fit to show to
// the sender; after any other, nothing was stored and the call may be repeated.
type Inbox interface {
	// Take returns nil once the message is durably dealt with, whatever it
	// turned out to be. It refuses nothing, and any reply goes out by a Sender.
	Take(ctx context.Context, m Incoming) error
	// Act takes a click or a filled-in form, and returns words for the person.
	Act(ctx context.Context, a Action) (string, error)
	// Form returns the open questions of the case that a's token is for.
	Form(ctx context.Context, a Action) (cases.Letter, error)
	// Submit opens a program's request. See ErrKeyReused and ErrTooLarge.
	Submit(ctx context.Context, r Request) (caseIDs []string, err error)
	// Fire runs a schedule for one of its times, once however often it is called.
	Fire(ctx context.Context, at time.Time) error

	// Cursor returns what SetCursor last saved under this name, or "".
	Cursor(ctx context.Context, name string) (string, error)
	SetCursor(ctx context.Context, name, value string) error
	// Health says that the connection works (nil) or why it does not.
	Health(err error)
	// Note tells the operator something, in the log.
	Note(text string)
}

// The refusals of Submit that a caller may want to tell apart.
const (
	ErrKeyReused = cases.Refusal("that key was used for a different request: give this one a key of its own")
	ErrTooLarge  = cases.Refusal("the request is past a limit")
)

// An Incoming is a message from a person, or from what may be one.
type Incoming struct {
	Key  string    // the same whenever this message is seen again
	At   time.Time // when the provider received it
	From string    // one address, or "" if there is no single one
	// Authenticated means that the pod's own provider vouches for From.
	Authenticated bool
	// Automatic messages get no reply and never count as an answer.
	Automatic bool
	Bounced   string // for a bounce, the Key of our message that came back
	Shared    bool   // people other than the sender read this Thread

	Subject string
	Text    string // the sender's new words, without what they quote
	// Request is the message as a new case would keep it: a mail as one .eml
	// file; a chat message as its files, with its words as message.txt.
	Request []File
	// Unreadable says why Request is missing or incomplete, such as its size.
	Unreadable string

	Thread string   // opaque: what a Message needs to continue this conversation
	Ref    string   // what later messages in this conversation have in their Refs
	Refs   []string // the conversations that it continues, nearest first
	// Tokens are ours that came back: first from the message that it directly
	// answers and its subject, then from further up the thread. Never from the body.
	Tokens []string
}

// An Action is a click or a filled-in form, from an identity that the provider vouches for.
type Action struct {
	Token string
	From  string     // the address of whoever acted
	Word  cases.Word // empty for an answer
	Note  string
	Set   []Entry
}

// An Entry is a value as it was typed into a form.
type Entry struct {
	pods.Ref
	Text string
}

// A Request comes from a program that has shown the trigger's secret.
type Request struct {
	Key       string // the caller's own; may be empty
	Requester string // an id or address given beside the files; may be empty
	Files     []File // a JSON body is one file, request.json
	Set       []Entry
}

// IsRefusal reports whether err is final and fit to show.
func IsRefusal(err error) bool { return errors.As(err, new(cases.Refusal)) }
