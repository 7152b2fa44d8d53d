package mail

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/emersion/go-imap/v2"
)

const (
	maxMail    = 50 << 20
	maxHeader  = 1 << 20
	batchMails = 100
	batchBytes = 16 << 20
)

// mboxLine is left at the top of mail that was imported from an mbox file.
var mboxLine = regexp.MustCompile(`^From +[^\s:].*\n`)

// An arrival is a mail as the server gave it.
type arrival struct {
	entry
	raw     []byte // only the header, if there is a problem
	problem string
}

// batches cuts entries into runs that are fit to hold in memory.
func batches(entries []entry) iter.Seq[[]entry] {
	return func(yield func([]entry) bool) {
		for rest := entries; len(rest) > 0; {
			n, size := 1, rest[0].size
			for n < min(len(rest), batchMails) && size+rest[n].size <= batchBytes {
				n, size = n+1, size+rest[n].size
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// download gets a batch, less any mail that somebody has removed meanwhile.
func (s *session) download(batch []entry) ([]arrival, error) {
	bodies, err := s.peek(imap.PartSpecifierNone, maxMail+1, slices.DeleteFunc(slices.Clone(batch), func(e entry) bool { return e.size > maxMail })...)
	if err != nil {
		return nil, err
	}
	var arrivals []arrival
	for _, e := range batch {
		a, there := arrival{entry: e, raw: bodies[e.uid]}, true
		if len(a.raw) == 0 || len(a.raw) > maxMail {
			if a, there, err = s.salvage(a); err != nil {
				return nil, err
			}
		}
		if there {
			a.raw = a.raw[len(mboxLine.Find(a.raw)):]
			arrivals = append(arrivals, a)
		}
	}
	return arrivals, nil
}

// salvage gets what it can of a mail that did not come whole with its batch.
func (s *session) salvage(a arrival) (_ arrival, there bool, err error) {
	a.problem = fmt.Sprintf("the mail is past the limit of %d MB; send its files in several smaller mails", maxMail>>20)
	if a.size <= maxMail && len(a.raw) == 0 {
		bodies, err := s.peek(imap.PartSpecifierNone, maxMail+1, a.entry)
		if raw := bodies[a.uid]; err != nil || len(raw) > 0 && len(raw) <= maxMail {
			return arrival{entry: a.entry, raw: raw}, true, err
		}
		if there, err := s.holds(a.uid); !there {
			return a, false, err
		}
		a.problem = "the mail server would not give out this mail; open it in the mailbox, or have it sent again"
	}
	headers, err := s.peek(imap.PartSpecifierHeader, maxHeader, a.entry)
	a.raw = headers[a.uid]
	return a, true, err
}

func (s *session) holds(uid imap.UID) (bool, error) {
	s.wire.watch()
	if err := s.client.Noop().Wait(); err != nil { // lets the server report removals
		return false, err
	}
	found, err := s.fetch(imap.UIDSetNum(uid), &imap.FetchOptions{})
	return len(found) > 0, err
}

// peek gets one part of each mail. A mail that the server refuses is left out.
func (s *session) peek(part imap.PartSpecifier, limit int64, entries ...entry) (map[imap.UID][]byte, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var uids imap.UIDSet
	for _, e := range entries {
		uids.AddNum(e.uid)
	}
	section := &imap.FetchItemBodySection{Specifier: part, Peek: true, Partial: &imap.SectionPartial{Size: limit}}
	found, err := s.fetch(uids, &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{section}})
	if err != nil && !aboutTheMail(err) {
		return nil, err
	}
	parts := map[imap.UID][]byte{}
	for _, f := range found {
		if len(f.BodySection) > 0 {
			parts[f.UID] = f.BodySection[0].Bytes
		}
	}
	return parts, nil
}

// aboutTheMail tells a refusal of one mail from trouble that will pass.
func aboutTheMail(err error) bool {
	refusal, ok := errors.AsType[*imap.Error](err)
	passing := []imap.ResponseCode{imap.ResponseCodeUnavailable, imap.ResponseCodeLimit, imap.ResponseCodeInUse, "THROTTLED"}
	return ok && refusal.Type == imap.StatusResponseTypeNo && !slices.Contains(passing, refusal.Code)
}
