package connectors

import (
	"context"
	"encoding/json"
	"errors"
)

// A Model answers one prompt. It is safe for concurrent use, and retries nothing itself.
type Model interface {
	// Ask fails with ErrBusy (in a Later if a pause was named), ErrTimeout,
	// ErrBlind, ErrRefused for a request or key that will never be accepted, or
	// another error that may pass. No error holds the key.
	Ask(ctx context.Context, p Prompt) (Reply, error)
	Name() string // such as openai/ID
}

var (
	// ErrBusy is a 429, or a server that says it is overloaded.
	ErrBusy = errors.New("the model is busy")
	// ErrTimeout means that no reply came in time.
	ErrTimeout = errors.New("the model did not answer in time")
	// ErrBlind means that the model takes no images.
	ErrBlind = errors.New("the model cannot see images")
)

// A Prompt is a conversation so far.
type Prompt struct {
	System    string
	Exchanges []Exchange
	Tools     []ToolSpec
	MaxTokens int // of the reply
}

// An Exchange is what was put to the model and, for all but the last, its reply.
type Exchange struct {
	Results []ToolResult // of the calls in the reply before
	Text    string
	Images  []File
	Reply   *Reply
}

// A ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	Schema      json.RawMessage // a JSON Schema of type object
}

// A ToolCall is a model's wish to use a tool. Args may not be valid JSON.
type ToolCall struct {
	ID, Name string
	Args     json.RawMessage
}

// A ToolResult answers a ToolCall.
type ToolResult struct {
	ID     string
	Text   string
	Failed bool
}

// A Reply is what a model said.
type Reply struct {
	Text  string
	Calls []ToolCall
	Stop  Stop
	// Input and Output count tokens; they are estimated if the server gives none.
	Input, Output int
}

// Stop says why a reply ended.
type Stop string

// The reasons.
const (
	Finished Stop = "finished"
	CutOff   Stop = "cut off"
	Declined Stop = "declined" // the model, or its provider's filter, refused
)

// A Toolbox is a server of tools. It connects on first use, and again after a loss.
type Toolbox interface {
	Tools(ctx context.Context) ([]ToolSpec, error)
	// Call fails if the tool could not be reached. The error wraps ErrUnknown if
	// the call may have been carried out, and ErrRefused if there is no such tool
	// or the server turned the arguments down.
	Call(ctx context.Context, name string, args json.RawMessage) (ToolOutput, error)
	Close() error
}

// ToolOutput is what a tool gave.
type ToolOutput struct {
	Text   string
	Failed bool // the tool itself reports an error
}

// Served says whose case a tool is called for. It comes from the runtime.
type Served struct{ Case, Requester string }

type servedKey struct{}

// Serving marks ctx for the calls that are made for one case.
func Serving(ctx context.Context, s Served) context.Context {
	return context.WithValue(ctx, servedKey{}, s)
}

// ServedIn returns what Serving put in ctx.
func ServedIn(ctx context.Context) (Served, bool) {
	s, ok := ctx.Value(servedKey{}).(Served)
	return s, ok
}
