// Package tui is the interview: it collects a client's answers in a terminal.
// The caller casts the pod and writes the files.
//
// The questions are a tree of nodes, built afresh from the answers whenever it
// is needed. A few general screens show any node, and an answer is tried on a
// copy of the answers before it is accepted.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"

	tea "charm.land/bubbletea/v2"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// A Draft is an interview that was left unfinished. It holds no secret.
type Draft struct {
	Answers     []byte `json:"answers"` // intake.yaml, which may be unfinished
	Step        string `json:"step"`
	Staff       []byte `json:"staff,omitempty"`        // the staff list that the answers name
	StaffSource string `json:"staff_source,omitempty"` // where the user said it was
}

// Options says where an interview starts and what it may call. Any of the
// functions may be nil.
type Options struct {
	In      io.Reader
	Out     io.Writer
	NoColor bool

	// Start is left as it is. If it is nil, the first screen offers a blank page or a starter.
	Start *intake.Answers
	// StartFiles holds Start's staff list. If it holds intake.yaml too, and no
	// answer changes, that is handed back as it was, with its comments.
	StartFiles pods.Files
	// Resume is offered on the first screen.
	Resume *Draft

	// ReadFile reads a staff list that the user names.
	ReadFile func(name string) ([]byte, error)
	// Save is called after every accepted answer, and on Ctrl-C.
	Save func(Draft) error
	// Plan says what writing the files would do.
	Plan func(files pods.Files) (Plan, error)
}

// A Plan is what writing a pod would do to its folder.
type Plan struct {
	Difference string   // a unified diff against the folder
	Edited     []string // files that were edited by hand
	Next       string   // the command to run afterwards
}

// A Result is what the user agreed to write.
type Result struct {
	Files     pods.Files // intake.yaml, and any staff list
	Overwrite bool       // the files edited by hand may be replaced
}

// ErrInterrupted means that the user left early, and that any answers were saved.
var ErrInterrupted = errors.New("the interview was interrupted")

// Run holds the interview until the user agrees to write the pod, or leaves.
func Run(ctx context.Context, o Options) (Result, error) {
	m := newModel(o)
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(o.In), tea.WithOutput(o.Out)).Run()
	if m.result != nil {
		return *m.result, nil
	}
	if err := m.save(); err != nil {
		return Result{}, fmt.Errorf("save the unfinished answers: %w", err)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, tea.ErrInterrupted) {
		return Result{}, fmt.Errorf("run the interview: %w", err)
	}
	return Result{}, ErrInterrupted
}
