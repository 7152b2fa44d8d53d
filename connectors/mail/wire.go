package mail

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"
)

// A wire is a connection that closes when its context ends, or when it stays
// silent while watched. Neither mail library takes a context.
type wire struct {
	net.Conn
	ctx     context.Context
	release func() bool
	stall   time.Duration
	dog     *time.Timer
	watched atomic.Bool
	stalled atomic.Bool
	secrets []string // kept out of errors, since a server may echo what it is sent
}

// dial returns a watched wire, and the connection to speak over it.
func (m *Mailbox) dial(ctx context.Context, to *server) (*wire, net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: m.pace.stall}).DialContext(ctx, "tcp", to.String())
	if err != nil {
		return nil, nil, err
	}
	hangUp := func() { _ = conn.Close() }
	w := &wire{Conn: conn, ctx: ctx, stall: m.pace.stall, release: context.AfterFunc(ctx, hangUp), secrets: []string{m.password}}
	w.dog = time.AfterFunc(w.stall, func() {
		if w.watched.Load() {
			w.stalled.Store(true)
			hangUp()
		}
	})
	w.watch()
	if to.tls {
		return w, tls.Client(w, m.tlsConfig(to)), nil
	}
	return w, w, nil
}

func (m *Mailbox) tlsConfig(to *server) *tls.Config {
	return &tls.Config{ServerName: to.host, RootCAs: m.roots, MinVersion: tls.VersionTLS12}
}

func (w *wire) watch() {
	w.dog.Reset(w.stall)
	w.watched.Store(true)
}

func (w *wire) rest() { w.watched.Store(false) }

func (w *wire) Read(p []byte) (int, error) {
	defer w.dog.Reset(w.stall)
	return w.Conn.Read(p)
}

// Write looks at the clock itself. A process that wakes from a freeze can get
// here before its timers fire, when its mail has long been given up.
func (w *wire) Write(p []byte) (int, error) {
	if deadline, ok := w.ctx.Deadline(); ok && time.Now().After(deadline) {
		return 0, context.DeadlineExceeded
	}
	defer w.dog.Reset(w.stall)
	return w.Conn.Write(p)
}

func (w *wire) hangUp() {
	w.rest()
	w.release()
	_ = w.Close() // it may be closed already
}

// explain names the real cause of an error on this wire, without its secrets.
func (w *wire) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case w.ctx.Err() != nil:
		return w.ctx.Err()
	case w.stalled.Load():
		return fmt.Errorf("the server was silent for %s", w.stall)
	}
	text := err.Error()
	for _, secret := range w.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return reworded{err, oneLine(text, 500)}
}

type reworded struct {
	cause error
	text  string
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.cause }

// A signInError means that the server was reached, and did not let the pod in.
type signInError struct{ error }

func (e signInError) Error() string { return "sign in: " + e.error.Error() }
func (e signInError) Unwrap() error { return e.error }

// bearer gets an OAuth token for use on w.
func (m *Mailbox) bearer(w *wire) (string, error) {
	token, err := m.token(w.ctx)
	w.secrets = append(w.secrets, token)
	return token, err
}
