package mail

import (
	"context"
	"fmt"
	"time"

	"github.com/emersion/go-imap/v2"

	"github.com/podwright/podwright/connectors"
)

// Listen hands over new mail until ctx ends, and then returns nil.
func (m *Mailbox) Listen(ctx context.Context, in connectors.Inbox) error {
	if !m.CanRead() {
		return m.Drain(ctx, in) // which says what to set
	}
	for pause := m.pace.retry; ; pause = min(2*pause, m.pace.retryAtMax) {
		err := m.read(ctx, func(s *session) error {
			for {
				if err := s.sweep(ctx, in); err != nil {
					return err
				}
				in.Health(nil)
				if err := s.await(); err != nil {
					return fmt.Errorf("wait for mail: %w", err)
				}
				pause = m.pace.retry
			}
		})
		if ctx.Err() == nil {
			in.Health(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

// Drain hands over the mail that is waiting, on a connection of its own.
func (m *Mailbox) Drain(ctx context.Context, in connectors.Inbox) error {
	return m.read(ctx, func(s *session) error { return s.sweep(ctx, in) })
}

// Backfill hands over all mail that arrived at or after a time, and returns how
// many that was, counting any that the pod already had. The cursor stays put.
func (m *Mailbox) Backfill(ctx context.Context, in connectors.Inbox, from time.Time) (int, error) {
	h := newHandover(in)
	err := m.read(ctx, func(s *session) error {
		box, err := s.examine()
		if err != nil {
			return err
		}
		entries, err := s.list(box, 0)
		if err != nil {
			return err
		}
		return h.run(ctx, s, since(entries, from), func(imap.UID) error { return nil })
	})
	return h.taken, err
}

// sweep hands over all that is past the cursor.
func (s *session) sweep(ctx context.Context, in connectors.Inbox) error {
	box, err := s.examine()
	if err != nil {
		return err
	}
	c, err := s.place(ctx, in, box)
	if err != nil {
		return err
	}
	entries, err := s.list(box, c.UID)
	if err != nil || len(entries) == 0 {
		return err
	}
	advance := func(uid imap.UID) error {
		if uid <= c.UID {
			return nil
		}
		c.UID = uid
		return s.save(ctx, in, "cursor", c)
	}
	h, wanted := newHandover(in), entries
	if c.Renumbered {
		var first start
		if _, err := s.load(ctx, in, "start", &first); err != nil {
			return err
		}
		wanted, h.skip = since(entries, first.Before), first.Keys
	}
	if err := h.run(ctx, s, wanted, advance); err != nil {
		return err
	}
	if old := len(entries) - len(wanted) + h.skipped; old > 0 {
		in.Note(fmt.Sprintf("Passed over %s from before the first start.", mails(old)))
	}
	return advance(entries[len(entries)-1].uid)
}
