package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// A session is one signed-in IMAP connection. It only ever examines and peeks.
type session struct {
	*Mailbox
	wire   *wire
	client *imapclient.Client
	news   chan struct{}
}

// read runs use on a new session.
func (m *Mailbox) read(ctx context.Context, use func(*session) error) error {
	if !m.CanRead() {
		return fmt.Errorf("read mailbox %q: %w", m.name, m.unset("IMAP_URL"))
	}
	if err := m.connect(ctx, use); err != nil {
		return fmt.Errorf("read mail at %s: %w", m.imap, err)
	}
	return nil
}

func (m *Mailbox) connect(ctx context.Context, use func(*session) error) error {
	w, conn, err := m.dial(ctx, m.imap)
	if err != nil {
		return err
	}
	defer w.hangUp()
	s := &session{Mailbox: m, wire: w, news: make(chan struct{}, 1)}
	options := &imapclient.Options{TLSConfig: m.tlsConfig(m.imap), UnilateralDataHandler: &imapclient.UnilateralDataHandler{Mailbox: s.hear}}
	if m.imap.tls || m.imap.loopback {
		s.client = imapclient.New(conn, options)
	} else if s.client, err = imapclient.NewStartTLS(conn, options); err != nil {
		return w.explain(fmt.Errorf("STARTTLS, which is required: %w", err))
	}
	defer s.client.Close()
	if err := s.client.WaitGreeting(); err != nil {
		return w.explain(err)
	}
	if err := s.signIn(); err != nil {
		return w.explain(signInError{err})
	}
	w.rest()
	return w.explain(use(s))
}

func (s *session) hear(data *imapclient.UnilateralDataMailbox) {
	if data.NumMessages != nil {
		select {
		case s.news <- struct{}{}:
		default:
		}
	}
}

func (s *session) signIn() error {
	if s.token == nil {
		return s.client.Login(s.user, s.password).Wait()
	}
	token, err := s.bearer(s.wire)
	if err != nil {
		return err
	}
	return s.client.Authenticate(saslXOAuth2{s.user, token})
}

type saslXOAuth2 struct{ user, token string }

func (x saslXOAuth2) Start() (string, []byte, error) {
	return "XOAUTH2", []byte("user=" + x.user + "\x01auth=Bearer " + x.token + "\x01\x01"), nil
}

// Next answers a refusal's details with the empty line that the server awaits.
func (saslXOAuth2) Next([]byte) ([]byte, error) { return []byte{}, nil }

var errFolder = errors.New("open the folder")

func (s *session) examine() (*imap.SelectData, error) {
	s.wire.watch()
	defer s.wire.rest()
	box, err := s.client.Select(s.imap.folder, &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return nil, fmt.Errorf("%w %q: %w", errFolder, s.imap.folder, err)
	}
	return box, nil
}

func (s *session) fetch(uids imap.UIDSet, options *imap.FetchOptions) ([]*imapclient.FetchMessageBuffer, error) {
	s.wire.watch()
	defer s.wire.rest()
	options.UID = true
	return s.client.Fetch(uids, options).Collect()
}

// An entry is what the server knows of a mail without opening it.
type entry struct {
	uid  imap.UID
	at   time.Time
	size int64
}

// list gives the mails after a UID, in order.
func (s *session) list(box *imap.SelectData, after imap.UID) ([]entry, error) {
	if box.NumMessages == 0 {
		return nil, nil
	}
	found, err := s.fetch(imap.UIDSet{{Start: after + 1}}, &imap.FetchOptions{InternalDate: true, RFC822Size: true})
	var entries []entry
	for _, f := range found {
		// n:* gives the last mail even when n is higher, and news of flags has no date.
		if f.UID > after && (!f.InternalDate.IsZero() || f.RFC822Size > 0) {
			entries = append(entries, entry{f.UID, f.InternalDate, f.RFC822Size})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.uid, b.uid) })
	return entries, err
}

// await returns when there may be new mail.
func (s *session) await() error {
	s.wire.watch()
	defer s.wire.rest()
	if !s.client.Caps().Has(imap.CapIdle) {
		s.pause()
		return nil
	}
	idle, err := s.client.Idle()
	if err != nil {
		return err
	}
	s.pause()
	if err := idle.Close(); err != nil {
		return err
	}
	return idle.Wait()
}

func (s *session) pause() {
	s.wire.rest()
	defer s.wire.watch()
	select {
	case <-s.news:
	case <-s.client.Closed():
	case <-time.After(s.pace.poll):
	}
}
