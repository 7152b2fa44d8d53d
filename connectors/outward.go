package connectors

import (
	"context"
	"errors"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A Sender carries messages out. It is safe for concurrent use.
type Sender interface {
	// Send returns nil only once the other side has accepted the message. Any
	// error means that it surely has not and may be tried again, unless it
	// wraps ErrRefused or ErrUnknown. No error holds a secret.
	Send(ctx context.Context, m Message) (Sent, error)
	// Repeatable reports whether sending m twice under its key acts only once.
	Repeatable(m Message) bool
}

// A Finder can look up whether a message went out before a crash.
type Finder interface {
	Find(ctx context.Context, m Message) (sent Sent, found bool, err error)
}

var (
	// ErrRefused means that trying again cannot help: no such person, a 4xx.
	ErrRefused = errors.New("refused")
	// ErrUnknown means that the message may or may not have been accepted.
	ErrUnknown = errors.New("outcome unknown")
)

// Later is an error with the pause that the other side asked for.
type Later struct {
	error
	After time.Duration
}

// TryLater wraps err in a Later.
func TryLater(err error, after time.Duration) error { return Later{err, after} }

func (l Later) Unwrap() error { return l.error }

// A Message is one delivery, ready to go.
type Message struct {
	Key     string // 32 hex digits, stable across attempts
	Purpose cases.Purpose
	Since   time.Time // when it was first queued
	To      string    // the person's address; empty for a system
	Letter  cases.Letter
	Files   []File

	// Token comes back with a reply or a click. It matches TokenPattern, is a
	// secret for this person alone, and is empty for a message about no case.
	Token string
	// Thread is the conversation to continue, as an Incoming or a Sent gave it.
	// Without one, the message goes to the person privately.
	Thread string
	// Replaces is the Sent.Editable of a message that this one is to overwrite.
	Replaces string

	// Case and Pod are set only for a document or a task that goes to a system, which
	// gets data in place of a letter.
	Case *cases.Case
	Pod  *pods.Pod
	// Call is the entry of send_to that names a tool, and Item the item that it is for.
	Call pods.Recipient
	Item int
}

// A File is a name with its bytes.
type File struct {
	Name  string
	Media string
	Data  []byte
	Body  bool // it came as a call's whole body
}

// Sent says where a message went.
type Sent struct {
	Editable string // set if the message can be overwritten later
	// Ref is what replies to it will have in their Refs, where the Token does
	// not come back with them.
	Ref    string
	Answer string // what a system said in reply
}
