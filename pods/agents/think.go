package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	maxTries     = 6 // of a model that is busy, slow or away
	firstPause   = 10 * time.Second
	longestPause = time.Hour
)

// Books is what a model turn needs of the pod beyond its own case.
type Books interface {
	// Reserve sets a call aside from the day's caps, or gives a cases.Refusal.
	Reserve(ctx context.Context, p *pods.Pod, want cases.Use) (granted cases.Use, settle func(cases.Use) error, err error)
	Earlier(ctx context.Context, c *cases.Case) ([]cases.Case, error)
}

// A Report is what model turns did.
type Report struct {
	Agent    string          `json:"agent"`
	Model    string          `json:"model"`
	Stages   []Stage         `json:"stages"`
	Offered  []string        `json:"offered"` // the tools that a request really carried
	Called   []cases.ToolUse `json:"called"`
	Findings []string        `json:"findings"` // what the floor did not let pass
	Use      cases.Use       `json:"use"`
	Stopped  string          `json:"stopped,omitempty"` // why there is no result
}

// A Stage is context, work, verify or hand-off, with what came of it.
type Stage struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

func (r *Report) stage(name, format string, args ...any) {
	r.Stages = append(r.Stages, Stage{name, fmt.Sprintf(format, args...)})
}

// A Thought is one model turn, not yet put on its case.
type Thought struct {
	Report
	task  task
	apply func(Turn) // set if the turn finished
	fault error      // a halt or a delay
}

// A task is one turn's work: a document to read, or all of a member's yields.
type task struct {
	key   string // in Case.Turns
	input string // a hash of all that it is given
	file  cases.File
}

// A halt is a reason to hold the case at once, and a delay one to try again.
type (
	halt  string
	delay struct{ error }
)

func (h halt) Error() string  { return string(h) }
func (d delay) Unwrap() error { return d.error }

func waiver(member string) string { return "model/" + member }

// next finds the member's next task that is not finished.
func (t Turn) next() (task, bool) {
	m := t.Member()
	switch {
	case t.Model == nil || t.Case.Status != cases.Working || !m.Role.RunsOnModel() || slices.Contains(t.Case.Waived, waiver(m.Name)):
		return task{}, false
	case m.Role == pods.Reader:
		return t.nextDocument()
	}
	k := t.yieldTask()
	return k, t.Case.Turns[k.key].Input != k.input && t.openYields()
}

// Think takes the member's next model turn, and changes nothing: Settle does.
// It gives nil when Take is all that is left. A thought that comes with an error
// is still to be settled, for what it used.
func (t Turn) Think(ctx context.Context) (*Thought, error) { return t.think(ctx, t.Member()) }

func (t Turn) think(ctx context.Context, m pods.Member) (*Thought, error) {
	k, ok := t.next()
	if !ok {
		return nil, nil //nolint:nilnil // nothing to think about
	}
	th := &Thought{task: k, Report: Report{Agent: m.Name, Model: t.Model.Name()}}
	work := t.yield
	if m.Role == pods.Reader {
		work = t.readDocument
	}
	err := work(ctx, m, th)
	if err == nil {
		return th, nil
	}
	th.Stopped = err.Error()
	th.stage("work", "stopped: %s", th.Stopped)
	if errors.As(err, new(halt)) || errors.As(err, new(delay)) {
		th.fault = err
		return th, nil
	}
	if th.Use.Calls == 0 {
		return nil, err
	}
	return th, err
}

// Settle records what a thought used and, unless the case has moved on from
// what it was given, takes its result.
func (t Turn) Settle(th *Thought) {
	c := t.Case
	c.Use = c.Use.Plus(th.Use)
	t.Record("thought", th.Agent, th.Report)
	if k, ok := t.next(); !ok || c.At != th.Agent || k != th.task {
		return
	}
	t.dropYields()
	turn := cases.Turn{Model: th.Model, Tools: th.Called}
	switch {
	case th.apply != nil:
		th.apply(t)
		t.Compute()
		turn.Input, c.Failures, c.Reason = th.task.input, 0, ""
	case th.fault != nil:
		t.stumble(th.fault)
	}
	if c.Turns == nil {
		c.Turns = map[string]cases.Turn{}
	}
	c.Turns[th.task.key] = turn
}

// stumble tries again later if that may help, and else holds the case. The
// owner can release it, to go on without the model.
func (t Turn) stumble(fault error) {
	c := t.Case
	reason := fmt.Sprintf("%s could not finish: %v", c.At, fault)
	if errors.As(fault, new(delay)) {
		if c.Failures++; c.Failures < maxTries {
			asked, _ := errors.AsType[connectors.Later](fault)
			c.Reason = fmt.Sprintf("%s will try again: %v", c.At, fault)
			c.Due = t.Now.Add(min(max(asked.After, firstPause<<(c.Failures-1)), longestPause))
			return
		}
		reason = fmt.Sprintf("%s could not finish in %d tries: %v", c.At, c.Failures, fault)
	}
	t.HoldFor(cases.Concern{Keys: []string{waiver(c.At)}, Text: reason})
}

// A Trace is an agent's work on a case that is never stored.
type Trace struct {
	Report
	Fields cases.Values `json:"fields"`
	Items  []cases.Item `json:"items"`
	Asks   []cases.Ask  `json:"asks"`
	Flags  []string     `json:"flags"`
}

// Try does all of the member's work, with prompt in place of its own unless
// that is empty. The step is then to be thrown away.
func (t Turn) Try(ctx context.Context, prompt string) (Trace, error) {
	c, m := t.Case, t.Member()
	m.Prompt = cmp.Or(prompt, m.Prompt)
	r := Report{Agent: m.Name, Model: t.Model.Name(), Offered: []string{}, Called: []cases.ToolUse{}, Findings: []string{}}
	for r.Stopped == "" {
		th, err := t.think(ctx, m)
		if th != nil {
			t.Settle(th)
			r.add(th.Report)
		}
		if err != nil {
			return Trace{Report: r}, err
		}
		if th == nil {
			break
		}
	}
	if len(r.Stages) == 0 {
		r.stage("context", "nothing is missing that a model could supply, so none was asked")
	}
	trace := Trace{Asks: []cases.Ask{}, Flags: []string{}}
	if r.Stopped == "" {
		trace.Asks = append(trace.Asks, t.conclude(m)...)
		r.stage("hand-off", "out.complete is %t", len(trace.Asks) == 0)
	}
	for _, f := range c.Flags {
		trace.Flags = append(trace.Flags, f.Text)
	}
	trace.Report, trace.Fields, trace.Items = r, c.Fields, c.Items
	return trace, nil
}

func (r *Report) add(o Report) {
	r.Stages, r.Called = append(r.Stages, o.Stages...), append(r.Called, o.Called...)
	r.Findings, r.Use, r.Stopped = append(r.Findings, o.Findings...), r.Use.Plus(o.Use), o.Stopped
	for _, tool := range o.Offered {
		if !slices.Contains(r.Offered, tool) {
			r.Offered = append(r.Offered, tool)
		}
	}
}
