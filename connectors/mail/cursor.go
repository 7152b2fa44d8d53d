package mail

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"

	"github.com/podwright/podwright/connectors"
)

// skew is how far the server's clock may be behind ours.
const skew = 15 * time.Minute

// A cursor says that every mail up to UID has been dealt with.
type cursor struct {
	Host     string   `json:"host"`
	Validity uint32   `json:"validity"`
	UID      imap.UID `json:"uid"`
	// Renumbered means that UIDs no longer tell which mail came before the start.
	Renumbered bool `json:"renumbered,omitempty"`
}

// A start tells the mail that was there at the first start, whatever its UID
// becomes: all that arrived before a time, and the later ones by their keys.
type start struct {
	Before time.Time `json:"before"`
	Keys   []string  `json:"keys,omitempty"`
}

// cursorName keeps one address's or folder's place from being used in another.
func (m *Mailbox) cursorName(kind string) string {
	return kind + " " + strings.ToLower(m.address) + "/" + m.imap.folder
}

func (m *Mailbox) load(ctx context.Context, in connectors.Inbox, kind string, into any) (found bool, err error) {
	text, err := in.Cursor(ctx, m.cursorName(kind))
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return false, fmt.Errorf("load the mailbox's %s: %w", kind, err)
	}
	return text != "", nil
}

func (m *Mailbox) save(ctx context.Context, in connectors.Inbox, kind string, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		err = in.SetCursor(ctx, m.cursorName(kind), string(text))
	}
	if err != nil {
		return fmt.Errorf("save the mailbox's %s: %w", kind, err)
	}
	return nil
}

// place finds where to go on from in the folder as it is now.
func (s *session) place(ctx context.Context, in connectors.Inbox, box *imap.SelectData) (cursor, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	var c cursor
	found, err := s.load(ctx, in, "cursor", &c)
	switch {
	case err != nil:
		return c, err
	case !found:
		return s.begin(ctx, in, box)
	case c.Validity == box.UIDValidity && c.Host == s.imap.host:
		return c, nil
	}
	in.Note("The mail server has renumbered " + s.imap.folder + ". Reading it again from the first start; nothing counts twice.")
	c = cursor{Host: s.imap.host, Validity: box.UIDValidity, Renumbered: true}
	return c, s.save(ctx, in, "cursor", c)
}

// begin makes the first start, after the mail that is there.
func (s *session) begin(ctx context.Context, in connectors.Inbox, box *imap.SelectData) (cursor, error) {
	c := cursor{Host: s.imap.host, Validity: box.UIDValidity}
	entries, err := s.list(box, 0)
	if err != nil {
		return c, err
	}
	if len(entries) > 0 {
		c.UID = entries[len(entries)-1].uid
	}
	first := start{Before: time.Now().Add(-skew).UTC()}
	for batch := range batches(since(entries, first.Before)) {
		arrivals, err := s.download(batch)
		if err != nil {
			return c, err
		}
		for _, a := range arrivals {
			first.Keys = append(first.Keys, a.key(a.header()))
		}
	}
	if found, err := s.load(ctx, in, "cursor", &c); found || err != nil {
		return c, err // another process started first
	}
	if err := s.save(ctx, in, "start", first); err != nil {
		return c, err
	}
	if err := s.save(ctx, in, "cursor", c); err != nil {
		return c, err
	}
	in.Note(fmt.Sprintf("Starting at new mail in %s: passed over %s. Only a backfill takes in earlier mail.", s.imap.folder, mails(len(entries))))
	return c, nil
}

func since(entries []entry, t time.Time) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.at.Before(t) })
}

func mails(n int) string {
	if n == 1 {
		return "1 mail"
	}
	return fmt.Sprintf("%d mails", n)
}
