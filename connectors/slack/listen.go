package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"github.com/podwright/podwright/connectors"
)

// A listener is one call of Listen.
type listener struct {
	*reader
	events chan event    // messages that wait to be handed over
	behind chan struct{} // asks for a reading of history
	work   sync.WaitGroup

	healthMu           sync.Mutex
	socketErr, readErr error
}

// An event is a message as the socket brought it.
type event struct {
	slack.Msg
	ChannelType string `json:"channel_type"`
	stored      func() // called once it is handed over
}

// acknowledge answers one envelope, with a payload or nil.
type acknowledge func(payload any)

// Listen takes messages, clicks and forms until ctx ends, and then returns nil.
func (a *App) Listen(ctx context.Context, in connectors.Inbox) error {
	l := &listener{events: make(chan event, 256), behind: make(chan struct{}, 1), socketErr: errors.New("not yet connected to Slack")}
	for started, failures := time.Now(), 0; l.reader == nil; failures++ {
		r, err := a.newReader(ctx, in, started)
		if err == nil {
			l.reader = r
		} else if ctx.Err() == nil {
			in.Health(err)
		}
		if err != nil && !pause(ctx, a.backoff(err, failures)) {
			return nil
		}
	}
	defer l.work.Wait()
	l.work.Go(func() { l.takeEvents(ctx) })
	l.work.Go(func() { l.keepUp(ctx) })
	l.fallBehind() // history can be read even if the socket cannot be opened
	for ctx.Err() == nil {
		// The client reconnects by itself, and gives up only on a bad token.
		l.report(ctx, &l.socketErr, a.explain("open a Slack socket", l.serve(ctx)))
		pause(ctx, a.pace.authRetry)
	}
	return nil
}

func (a *App) backoff(err error, failures int) time.Duration {
	if isAuth(err) {
		return a.pace.authRetry
	}
	if after, ok := throttled(err); ok {
		return max(after, a.pace.retry)
	}
	return min(a.pace.retry<<min(failures, 16), time.Minute)
}

// report records how the socket or the reading fares. Both must work for health.
func (l *listener) report(ctx context.Context, part *error, err error) {
	l.healthMu.Lock()
	defer l.healthMu.Unlock()
	*part = err
	if ctx.Err() == nil && (err != nil || l.socketErr == nil) {
		l.in.Health(cmp.Or(l.socketErr, l.readErr))
	}
}

func (l *listener) fallBehind() {
	select {
	case l.behind <- struct{}{}:
	default:
	}
}

// keepUp reads history when asked to, and now and then in any case.
func (l *listener) keepUp(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-l.behind:
		case <-time.After(l.app.pace.sweep):
		}
		for failures := 0; ctx.Err() == nil; failures++ {
			err := l.catchUp(ctx)
			l.report(ctx, &l.readErr, err)
			if err == nil {
				break
			}
			pause(ctx, l.app.backoff(err, failures))
		}
	}
}

func (l *listener) serve(ctx context.Context) error {
	socket := socketmode.New(l.app.api)
	ended := make(chan error, 1)
	go func() { ended <- socket.RunContext(ctx) }()
	for {
		select {
		case err := <-ended:
			return err
		case e := <-socket.Events:
			switch data := e.Data.(type) {
			case *slack.ConnectionErrorEvent:
				l.report(ctx, &l.socketErr, l.app.explain("open a Slack socket", data.ErrorObj))
			case *socketmode.ErrorBadMessage: // one of a kind that slack-go does not know
				if json.Unmarshal(data.Message, &e.Request) != nil {
					l.fallBehind()
				}
			}
			if e.Request != nil {
				l.route(ctx, socket, *e.Request)
			}
		}
	}
}

func (l *listener) route(ctx context.Context, socket *socketmode.Client, req socketmode.Request) {
	ack := func(payload any) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		// Slack repeats an event that it thinks was lost, and a repeat counts once.
		_ = socket.AckCtx(ctx, req.EnvelopeID, payload)
	}
	switch {
	case req.Type == socketmode.RequestTypeHello:
		if err := listened(req.NumConnections - 1); err != nil {
			l.in.Note(err.Error())
		}
		l.report(ctx, &l.socketErr, nil)
		l.fallBehind()
	case req.Type == socketmode.RequestTypeEventsAPI:
		l.queue(req.Payload, ack)
	case req.Type == socketmode.RequestTypeInteractive:
		l.work.Go(func() { l.interact(ctx, req.Payload, ack) })
	case req.EnvelopeID != "":
		ack(nil)
	}
}

// queue acknowledges at once whatever history would bring again. A reply in a
// thread too old for that is acknowledged only when it is stored.
func (l *listener) queue(payload json.RawMessage, ack acknowledge) {
	var body struct{ Event event }
	err := json.Unmarshal(payload, &body)
	e := body.Event
	if e.Type != "message" && e.Type != "app_mention" {
		ack(nil)
		return
	}
	if err != nil {
		ack(nil)
		l.fallBehind()
		return
	}
	if !l.spoken(e.Msg) || e.Edited != nil {
		ack(nil)
		return
	}
	e.stored = func() { ack(nil) }
	if at, _ := timeOf(e.Timestamp); !isReply(e.Msg) || e.ThreadTimestamp > stamp(at.Add(-threadAge)) {
		ack(nil)
		e.stored = func() {}
	}
	select {
	case l.events <- e:
	default:
		l.fallBehind()
	}
}

func (l *listener) takeEvents(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case e := <-l.events:
			if err := l.takeEvent(ctx, e); err != nil {
				l.report(ctx, &l.readErr, err)
				l.fallBehind()
			} else {
				e.stored()
			}
		}
	}
}

func (l *listener) takeEvent(ctx context.Context, e event) error {
	c := conversation{e.Channel, e.ChannelType == "im" || strings.HasPrefix(e.Channel, "D")}
	switch {
	// A reply must not overtake what it answers, and an app_mention may come
	// without its message's files.
	case isReply(e.Msg), e.Type == "app_mention":
		return l.readThread(ctx, c, e.Msg, min(e.Timestamp, stamp(l.cursor())))
	case l.addressed(c, e.Msg):
		return l.take(ctx, c, e.Msg)
	}
	return nil
}
