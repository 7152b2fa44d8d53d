package mail

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/emersion/go-imap/v2"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/connectors"
)

const (
	takers = 8
	// With this many mails not stored, the trouble is the store's and not a mail's.
	maxFailures = 50
)

// A handover gives mails to the inbox: unrelated ones at once, those of one
// conversation in order. A mail that is not stored holds back the cursor and
// its own conversation, and nothing else.
type handover struct {
	in     connectors.Inbox
	skip   []string         // keys
	latest map[string]*turn // by anything that ties mails together

	taken, skipped, failures int
	err                      error // the first failure
}

// A turn is one mail's call of Take.
type turn struct {
	uid  imap.UID
	done chan struct{}
	err  error
}

func newHandover(in connectors.Inbox) *handover {
	return &handover{in: in, latest: map[string]*turn{}}
}

// run calls advance with each UID up to which everything is stored.
func (h *handover) run(ctx context.Context, s *session, entries []entry, advance func(imap.UID) error) error {
	for batch := range batches(entries) {
		arrivals, err := s.download(batch)
		if err != nil {
			return err
		}
		clear, stored := h.err == nil, batch[len(batch)-1].uid
		for _, t := range h.give(ctx, s.Mailbox, arrivals) {
			if t.err == nil {
				h.taken++
				continue
			}
			h.failures++
			h.err, stored = cmp.Or(h.err, t.err), min(stored, t.uid-1)
		}
		if clear {
			if err := advance(stored); err != nil {
				return cmp.Or(h.err, err)
			}
		}
		if h.failures >= maxFailures {
			break
		}
	}
	return h.err
}

func (h *handover) give(ctx context.Context, m *Mailbox, arrivals []arrival) []*turn {
	var turns []*turn
	var group errgroup.Group
	group.SetLimit(takers)
	for _, a := range arrivals {
		head := a.header()
		if m.wrote(head) {
			h.in.Note("Passed over a mail that this pod sent itself.")
			continue
		}
		mail := m.incoming(a, head)
		if slices.Contains(h.skip, mail.Key) {
			h.skipped++
			continue
		}
		t := &turn{uid: a.uid, done: make(chan struct{})}
		earlier := h.queue(t, mail)
		turns = append(turns, t)
		group.Go(func() error {
			defer close(t.done)
			t.err = h.take(ctx, mail, earlier)
			return nil
		})
	}
	_ = group.Wait() // each turn keeps its own error
	return turns
}

// queue puts t last in its conversations, and returns the turns to wait for.
func (h *handover) queue(t *turn, mail connectors.Incoming) (earlier []*turn) {
	ties := append([]string{mail.Key, mail.Ref}, mail.Refs...)
	for _, token := range mail.Tokens {
		ties = append(ties, token[:len("pw")+16]) // the part that a case's tokens share
	}
	for _, tie := range ties {
		if last := h.latest[tie]; tie != "" && last != nil && last != t {
			earlier = append(earlier, last)
		}
		h.latest[tie] = t
	}
	return earlier
}

func (h *handover) take(ctx context.Context, mail connectors.Incoming, earlier []*turn) error {
	for _, t := range earlier {
		if <-t.done; t.err != nil {
			return t.err
		}
	}
	if err := h.in.Take(ctx, mail); err != nil {
		return fmt.Errorf("store the mail of %s: %w", mail.At.Format("2006-01-02 15:04:05 MST"), err)
	}
	return nil
}
