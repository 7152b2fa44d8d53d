package slack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
)

const (
	// threadAge is how long before the cursor a thread may have begun and still
	// be caught up. Slack lists a reply only under its thread's first message.
	threadAge = 90 * 24 * time.Hour
	// overlap is read twice, for a message that is slow to show in history.
	overlap = time.Minute
)

// A reader hands messages to the inbox, from events and from history alike.
// Only a complete reading of history moves the cursor, so whatever an event
// failed to deliver is still ahead of it.
type reader struct {
	app *App
	in  connectors.Inbox
	me  self

	mu    sync.Mutex
	since time.Time // the cursor: all before it has been handed over

	taking sync.Mutex
	taken  map[string]time.Time // saves downloading a message's files twice
}

// Drain hands over what history holds beyond the cursor.
func (a *App) Drain(ctx context.Context, in connectors.Inbox) error {
	r, err := a.newReader(ctx, in, time.Now())
	if err != nil {
		return err
	}
	return r.catchUp(ctx)
}

// newReader loads the cursor. A first start puts it at started, however long
// Slack has been out of reach since.
func (a *App) newReader(ctx context.Context, in connectors.Inbox, started time.Time) (*reader, error) {
	me, err := a.whoami(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{app: a, in: in, me: me, taken: map[string]time.Time{}}
	saved, err := in.Cursor(ctx, r.cursorName())
	if err != nil {
		return nil, err
	}
	if saved != "" {
		r.since, err = timeOf(saved)
		return r, err
	}
	if err := r.advance(ctx, me.now.Add(-time.Since(started))); err != nil {
		return nil, err
	}
	in.Note("first start: Slack messages from before now are passed over")
	return r, nil
}

func (r *reader) cursorName() string { return "history-" + r.me.team }

func (r *reader) cursor() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.since
}

func (r *reader) advance(ctx context.Context, to time.Time) error {
	if !to.After(r.cursor()) {
		return nil
	}
	if err := r.in.SetCursor(ctx, r.cursorName(), stamp(to)); err != nil {
		return err
	}
	r.mu.Lock()
	r.since = to
	r.mu.Unlock()
	r.taking.Lock()
	defer r.taking.Unlock()
	maps.DeleteFunc(r.taken, func(_ string, at time.Time) bool { return at.Before(to) })
	return nil
}

// A conversation is a channel, or a direct one between a person and the app.
type conversation struct {
	id     string
	direct bool
}

// catchUp reads every conversation. A failure holds the cursor back, and holds
// up no thread but its own.
func (r *reader) catchUp(ctx context.Context) error {
	me, err := r.app.whoami(ctx)
	if err != nil {
		return err
	}
	all, err := r.app.conversations(ctx)
	if err != nil {
		return err
	}
	var failed error
	for _, c := range all {
		failed = cmp.Or(failed, r.readConversation(ctx, conversation{c.ID, c.IsIM}))
	}
	if failed != nil {
		return failed
	}
	return r.advance(ctx, me.now.Add(-overlap))
}

func (r *reader) readConversation(ctx context.Context, c conversation) error {
	since := r.cursor()
	history, err := r.app.history(ctx, c.id, since.Add(-threadAge))
	if isGone(err) {
		return nil
	} else if err != nil {
		return err
	}
	var failed error
	for _, m := range history {
		switch from := stamp(since); {
		case m.LatestReply >= from, m.Timestamp >= from && isReply(m):
			failed = cmp.Or(failed, r.readThread(ctx, c, m, from))
		case m.Timestamp >= from && r.addressed(c, m):
			failed = cmp.Or(failed, r.take(ctx, c, m))
		}
	}
	return failed
}

// readThread hands over, in order, the messages of m's thread that are no
// older than from, starting where the app became part of it.
func (r *reader) readThread(ctx context.Context, c conversation, m slack.Msg, from string) error {
	thread, err := r.app.replies(ctx, place{channel: c.id, root: cmp.Or(m.ThreadTimestamp, m.Timestamp)})
	if err != nil && !isGone(err) {
		return err
	}
	// An event can be ahead of history. An app_mention is then passed over for
	// the message event that follows it, which is sure to have the files.
	if m.Type != "app_mention" && !slices.ContainsFunc(thread, func(t slack.Msg) bool { return t.Timestamp == m.Timestamp }) {
		thread = append(thread, m)
	}
	joined := false
	for _, t := range thread {
		joined = joined || r.me.wrote(t) || r.addressed(c, t)
		if !joined || t.Timestamp < from {
			continue
		}
		if err := r.take(ctx, c, t); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addressed(c conversation, m slack.Msg) bool {
	return c.direct || mentions(m.Text, r.me.user)
}

func isReply(m slack.Msg) bool { return m.ThreadTimestamp != "" && m.ThreadTimestamp != m.Timestamp }

// spoken reports whether m is somebody's own words, and not a bot's, an edit,
// a deletion or one of Slack's notices.
func (r *reader) spoken(m slack.Msg) bool {
	return m.User != "" && m.BotID == "" && !r.me.wrote(m) &&
		slices.Contains([]string{"", "file_share", "thread_broadcast", "me_message"}, m.SubType)
}

func (r *reader) take(ctx context.Context, c conversation, m slack.Msg) error {
	key := c.id + ":" + m.Timestamp
	r.taking.Lock()
	defer r.taking.Unlock()
	if _, done := r.taken[key]; done || !r.spoken(m) {
		return nil
	}
	at, err := timeOf(m.Timestamp)
	if err != nil {
		return err
	}
	u, err := r.app.user(ctx, m.User)
	if err != nil || isBot(u) {
		return err
	}
	thread := place{channel: c.id, root: cmp.Or(m.ThreadTimestamp, m.Timestamp)}.thread()
	in := connectors.Incoming{
		Key: key, At: at, From: u.Profile.Email, Authenticated: r.me.vouches(u), Shared: !c.direct,
		Text: typed(m.Text, r.me.user), Thread: thread, Ref: thread,
	}
	if isReply(m) {
		in.Refs = []string{thread}
	}
	if in.Request, in.Unreadable, err = r.app.download(ctx, m.Files); err != nil {
		return err
	}
	if in.Text != "" {
		in.Request = append(in.Request, connectors.File{Name: "message.txt", Media: "text/plain", Data: []byte(in.Text)})
	}
	if err := r.in.Take(ctx, in); err != nil {
		return fmt.Errorf("store Slack message %s: %w", key, err)
	}
	r.taken[key] = at
	return nil
}
