package slack

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack/slacktest"
	"github.com/podwright/podwright/pods/cases"
)

const (
	requester = "requester@example.com"
	approver  = "approver@example.com"
	token     = "pw0123456789abcdefx0123456789abcdef"
)

var _ interface {
	connectors.Sender
	connectors.Finder
	connectors.Listener
	connectors.Prober
	connectors.Directory
} = (*App)(nil)

// inbox records what it is handed, repeats included.
type inbox struct {
	connectors.Inbox
	taken  chan connectors.Incoming
	acts   chan connectors.Action
	health chan error
	take   func(connectors.Incoming) error
	act    func(connectors.Action) error
	form   cases.Letter

	cursors sync.Map
}

func (in *inbox) Take(_ context.Context, m connectors.Incoming) error {
	if in.take != nil {
		if err := in.take(m); err != nil {
			return err
		}
	}
	in.taken <- m
	return nil
}

func (in *inbox) Act(_ context.Context, a connectors.Action) (string, error) {
	if in.act != nil {
		if err := in.act(a); err != nil {
			return "", err
		}
	}
	in.acts <- a
	return "Done: " + string(a.Word), nil
}

func (in *inbox) Form(_ context.Context, a connectors.Action) (cases.Letter, error) {
	if a.Token != token || a.From != requester {
		return cases.Letter{}, cases.Refusal("these questions are not yours")
	}
	return in.form, nil
}

func (in *inbox) Cursor(_ context.Context, name string) (string, error) {
	value, _ := in.cursors.LoadOrStore(name, "")
	return value.(string), nil
}

func (in *inbox) SetCursor(_ context.Context, name, value string) error {
	in.cursors.Store(name, value)
	return nil
}

func (in *inbox) Health(err error) { in.health <- err }
func (in *inbox) Note(string)      {}

type fixture struct {
	*slacktest.Server
	t   *testing.T
	app *App
	in  *inbox
}

func setUp(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{Server: slacktest.New(t, requester, approver), t: t, in: &inbox{
		taken: make(chan connectors.Incoming, 1000), acts: make(chan connectors.Action, 100), health: make(chan error, 10_000)}}
	f.reopen()
	return f
}

// reopen gives an app that remembers nothing, as after a restart.
func (f *fixture) reopen() {
	app, err := Open("chat", f.Settings("chat"))
	f.must(err)
	app.pace.retry, app.pace.authRetry = 10*time.Millisecond, 20*time.Millisecond
	f.app = app
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) listen() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ended, app := make(chan error), f.app
	go func() { ended <- app.Listen(ctx, f.in) }()
	stop = sync.OnceFunc(func() {
		cancel()
		f.must(receive(f.t, ended))
		f.WaitConnected(f.t, 0)
	})
	f.t.Cleanup(stop)
	f.WaitConnected(f.t, 1)
	return stop
}

// drain gives the messages that one Drain hands over.
func (f *fixture) drain() (taken []connectors.Incoming) {
	f.t.Helper()
	f.must(f.app.Drain(f.t.Context(), f.in))
	for len(f.in.taken) > 0 {
		taken = append(taken, <-f.in.taken)
	}
	return taken
}

func (f *fixture) expect(text string) connectors.Incoming {
	f.t.Helper()
	m := receive(f.t, f.in.taken)
	if m.Text != text {
		f.t.Fatalf("took %q, want %q", m.Text, text)
	}
	return m
}

// awaitHealth waits for a report that the connection works, or that it does not.
func (f *fixture) awaitHealth(works bool) error {
	f.t.Helper()
	for {
		if err := receive(f.t, f.in.health); (err == nil) == works {
			return err
		}
	}
}

func (f *fixture) send(m connectors.Message) (connectors.Sent, slacktest.Message) {
	f.t.Helper()
	sent, err := f.app.Send(f.t.Context(), m)
	f.must(err)
	return sent, f.Next(f.t, func(m slacktest.Message) bool { return len(m.Files) == 0 && !m.Ephemeral })
}

func receive[T any](t *testing.T, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(20 * time.Second):
		t.Fatal("nothing came")
	}
	return v
}

func request() connectors.Message {
	return connectors.Message{Key: "0123456789abcdef0123456789abcdef", Purpose: cases.SendRequest, Since: time.Now(), To: approver, Token: token,
		Letter: cases.Letter{Subject: "Approve case 7", Lead: "Total: EUR 12.50", Choices: []cases.Word{cases.Approve, cases.Reject, cases.Return}}}
}

// class names what a sender's caller would do about err.
func class(err error) string {
	switch {
	case err == nil:
		return "sent"
	case errors.Is(err, connectors.ErrUnknown):
		return "unknown"
	case errors.Is(err, connectors.ErrRefused):
		return "refused"
	case errors.As(err, new(connectors.Later)):
		return "later"
	}
	return "retry"
}
