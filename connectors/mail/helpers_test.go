package mail

import (
	"context"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail/mailtest"
)

var _ interface {
	connectors.Sender
	connectors.Listener
	connectors.Prober
	connectors.Directory
} = (*Mailbox)(nil)

const (
	aKey   = "0123456789abcdef0123456789abcdef"
	aToken = "pw1111111111111111x2222222222222222x333333333333333333333333"
)

// settings are those of the mailbox "box", by suffix.
type settings map[string]string

func (s settings) Get(name string) string     { return s[strings.TrimPrefix(name, "PODWRIGHT_BOX_")] }
func (settings) Save(map[string]string) error { return nil }

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, s settings) *Mailbox {
	t.Helper()
	s["ADDRESS"] = "pod@example.com"
	m, err := Open("box", s)
	ok(t, err)
	m.pace.retry, m.pace.poll = time.Millisecond, time.Hour
	return m
}

func reader(t testing.TB, d *mailtest.IMAP) *Mailbox {
	return open(t, settings{"IMAP_URL": d.IMAPURL, "PASSWORD": d.Password})
}

// started gives a Dovecot, and a mailbox that has made its first start there.
func started(t testing.TB) (*mailtest.IMAP, *Mailbox, *inbox) {
	d, in := mailtest.Dovecot(t), newInbox()
	m := reader(t, d)
	ok(t, m.Drain(t.Context(), in))
	return d, m, in
}

func claim(subject string) []byte {
	return mailtest.Draft{From: "requester@example.org", Subject: subject, Text: "Taxi 12.50"}.Bytes()
}

// identify gives what a mail would be handed over as.
func identify(m *Mailbox, raw string) connectors.Incoming {
	a := arrival{raw: []byte(raw)}
	return m.incoming(a, a.header())
}

type inbox struct {
	connectors.Inbox
	before func(connectors.Incoming) error // runs ahead of storing

	mu      sync.Mutex
	mails   []connectors.Incoming
	notes   string
	cursors map[string]string
	health  error
	looks   int
	changed chan struct{}
}

func newInbox() *inbox { return &inbox{cursors: map[string]string{}, changed: make(chan struct{}, 1)} }

func (in *inbox) change(f func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	f()
	select {
	case in.changed <- struct{}{}:
	default:
	}
}

func (in *inbox) Take(_ context.Context, m connectors.Incoming) error {
	if in.before != nil {
		if err := in.before(m); err != nil {
			return err
		}
	}
	in.change(func() { in.mails = append(in.mails, m) })
	return nil
}

func (in *inbox) Cursor(_ context.Context, name string) (value string, _ error) {
	in.change(func() { value = in.cursors[name] })
	return value, nil
}

func (in *inbox) SetCursor(_ context.Context, name, value string) error {
	in.change(func() { in.cursors[name] = value })
	return nil
}

func (in *inbox) Health(err error) { in.change(func() { in.health, in.looks = err, in.looks+1 }) }
func (in *inbox) Note(text string) { in.change(func() { in.notes += text + "\n" }) }

func (in *inbox) await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		in.mu.Lock()
		met, health := done(), in.health
		in.mu.Unlock()
		if met {
			return
		}
		select {
		case <-in.changed:
		case <-deadline:
			t.Fatalf("waited in vain for %s; health: %v", what, health)
		}
	}
}

// took checks the subjects taken since it was last called, in any order.
func (in *inbox) took(t *testing.T, want ...string) map[string]connectors.Incoming {
	t.Helper()
	var got []string
	bySubject := map[string]connectors.Incoming{}
	for _, m := range in.mails {
		got, bySubject[m.Subject] = append(got, m.Subject), m
	}
	in.mails = nil
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("took %q, want %q", got, want)
	}
	return bySubject
}

func listening(t *testing.T, m *Mailbox, in *inbox) {
	done := make(chan error)
	go func() { done <- m.Listen(t.Context(), in) }()
	t.Cleanup(func() { ok(t, <-done) })
	in.await(t, "the first look", func() bool { return in.looks > 0 && in.health == nil })
}

func loopback(t *testing.T) net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	ok(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// A cable carries connections to a server, and loses all bytes while it is cut.
type cable struct {
	addr string
	cut  atomic.Bool
}

func newCable(t *testing.T, to string) *cable {
	l := loopback(t)
	c := &cable{addr: l.Addr().String()}
	carry := func(from, to net.Conn) {
		defer to.Close()
		_, _ = io.Copy(lossy{to, c}, from)
	}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			if far, err := net.Dial("tcp", to); err == nil {
				go carry(near, far)
				go carry(far, near)
			}
		}
	}()
	return c
}

type lossy struct {
	to    io.Writer
	cable *cable
}

func (l lossy) Write(p []byte) (int, error) {
	if l.cable.cut.Load() {
		return len(p), nil
	}
	return l.to.Write(p)
}
