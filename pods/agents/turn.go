// Package agents is what each member does with a case in its turn.
package agents

import (
	"cmp"
	"context"
	"fmt"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// A Printer makes a case's document. The same case must give the same bytes.
type Printer func(*pods.Pod, *cases.Case, render.Audience) ([]byte, error)

// A Turn is one member's go at one case.
type Turn struct {
	*cases.Step
	// Look reads claims and traits. Those that the step then writes are fenced
	// by what was read.
	Look  func(context.Context, cases.Lookup) (cases.Known, error)
	Files store.Files
	Print Printer // nil for render.PDF

	Model   connectors.Model                       // nil if none is set
	Toolbox func(system string) connectors.Toolbox // gives nil for one that is not wired
	Books   Books
}

// Take does the work of the member that has the case, and hands the case on.
// Any work with a model has been done by then: see Think.
func (t Turn) Take(ctx context.Context) error {
	if t.Case.InDoubt() { // an amendment has moved it on
		t.HoldFor(*t.Case.Suspected)
		return nil
	}
	switch m := t.Member(); m.Role {
	case pods.Coordinator:
		t.coordinate()
	case pods.Reader, pods.Drafter:
		t.read(m)
	case pods.Specialist:
		t.consult(m)
	case pods.Partner:
		t.Consult()
	case pods.Checker:
		return t.check(ctx)
	case pods.Question, pods.Approval:
		t.OpenGate()
	case pods.Finisher:
		return t.finish(ctx)
	default:
		return fmt.Errorf("member %q takes no cases", t.Case.At)
	}
	return nil
}

func (t Turn) handOn(complete bool) { t.Follow("", map[string]bool{pods.OutComplete: complete}) }

func (t Turn) coordinate() {
	c := t.Case
	if !t.Admitted() {
		t.HoldFor(cases.Concern{
			Keys: []string{cases.StrangerKey},
			Text: cmp.Or(c.Requester.String(), "a sender with no address") + " is not among those who may send requests",
		})
		return
	}
	t.Record("accepted", c.At, c.Requester)
	if c.Part == 0 && c.Round == 1 {
		t.TellRequester(cases.SendReceipt)
	}
	t.Follow("", map[string]bool{pods.OutAccepted: true})
}

// read settles what is known of the member's fields and asks for the rest.
func (t Turn) read(m pods.Member) {
	c := t.Case
	c.Asks = t.conclude(m)
	t.Record("read", c.At, reading{c.Fields, c.Items, c.Asks})
	t.handOn(len(c.Asks) == 0)
}

type reading struct {
	Fields cases.Values `json:"fields,omitempty"`
	Items  []cases.Item `json:"items"`
	Asks   []cases.Ask  `json:"asks,omitempty"`
}

// gaps asks for each value that is in doubt, or missing and required.
func (t Turn) gaps(fields []pods.Field) []cases.Ask {
	c := t.Case
	var asks []cases.Ask
	for _, f := range fields {
		for _, ref := range c.Refs(f) {
			if v := c.Get(ref); v.Text == "" && (v.Doubt != "" || cases.Required(t.Pod, f)) {
				ask := c.AskFor(f, ref)
				if f.Draft != "" && v.Doubt != "" {
					ask.Text += " (" + v.Doubt + ")"
				}
				asks = append(asks, ask)
			}
		}
	}
	return asks
}

// skip lets the case go on without the member's work, and says so to the approvers.
func (t Turn) skip(m pods.Member, why string) {
	text := fmt.Sprintf("Could not check: %s (%s) did not run, because %s", m.Name, m.Job, why)
	t.SetFlags(text)
	t.Record("skipped", m.Name, text)
	t.handOn(false)
}
