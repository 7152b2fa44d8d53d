// Package connectors holds the contracts between a pod and outside systems.
// Each connector is a child package. A connector carries messages and says who
// sent them; what they mean is decided behind the Inbox.
package connectors

import (
	"context"
	"errors"
	"strings"
)

// Settings are the pod's flat settings, secrets among them.
type Settings interface {
	Get(name string) string
	// Save keeps values for later runs, such as a refreshed token.
	Save(values map[string]string) error
}

// Variable names one of a system's or trigger's settings.
func Variable(name, suffix string) string {
	return "PODWRIGHT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "_" + suffix
}

// ErrNotWired is what opening a connector gives when none of its settings are
// there. Settings that are there and wrong or incomplete give another error.
var ErrNotWired = errors.New("not wired")

// A Need is one setting that wiring a system asks for.
type Need struct {
	Name     string // the variable
	Prompt   string
	Secret   bool
	Optional bool
}

// A Check is one thing that was tried on a real connection.
type Check struct {
	What   string
	Err    error  // nil if it works
	Remedy string // what to do about Err
}

// A Prober tries its connection, and sends nothing to anybody.
type Prober interface {
	Probe(ctx context.Context) []Check
}

// A Directory can tell whether a person could be reached, without writing to them.
type Directory interface {
	Reaches(ctx context.Context, address string) error
}
