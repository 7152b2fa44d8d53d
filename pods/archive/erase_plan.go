package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// A survey is an erasure while it is being planned.
type survey struct {
	Eraser
	plan   *Erasure
	ledger string
	who    identity
	going  map[string]bool
	stays  map[string]bool
	files  []store.FileRef
}

// Plan works out the erasure, and changes nothing.
func (er Eraser) Plan(ctx context.Context) (*Erasure, error) {
	id, _, err := standing(ctx, er.Store)
	if err != nil {
		return nil, err
	}
	s := &survey{Eraser: er, ledger: id.Value.Ledger, going: map[string]bool{}, stays: map[string]bool{}}
	if er.Case == "" {
		if s.who, err = identify(er.Versions, er.Person); err != nil {
			return nil, err
		}
	}
	s.plan = &Erasure{Cases: []ErasedCase{}, Addresses: s.who.addresses}
	s.plan.change.Documents = map[string]store.EntryRef{}
	for _, part := range []func(context.Context) error{s.findCases, s.findRows, s.findFiles, s.findQuotes} {
		if err := part(ctx); err != nil {
			return nil, err
		}
	}
	return s.plan, nil
}

func (s *survey) version(hash string) *pods.Pod {
	return s.Versions[max(0, slices.IndexFunc(s.Versions, func(p *pods.Pod) bool { return p.Hash == hash }))]
}

func (s *survey) findCases(ctx context.Context) error {
	// A reversal has its case's values, and either alone would unbalance the books, so they go together.
	first := s.Case
	if s.Case != "" {
		named, err := store.Cases.Get(ctx, s.Store, s.Case)
		if err != nil {
			return err
		}
		if r := named.Value.Reverses; r != nil && r.Case != "" {
			first = r.Case
		}
	}
	for row, err := range store.Cases.Find(ctx, s.Store, store.RowQuery{}) {
		if err != nil {
			return err
		}
		c := &row.Value
		p := s.version(c.Version)
		if c.ID == first || first != "" && c.Reverses != nil && c.Reverses.Case == first || s.who.is(p, c.Requester) {
			if err := s.take(ctx, row); err != nil {
				return err
			}
			continue
		}
		s.stays[c.ID] = true
		if slices.Contains(s.who.ids, c.Requester.Person) {
			s.plan.Namesakes = append(s.plan.Namesakes, c.ID)
		}
		if c.Reverses != nil && s.who.is(p, c.Reverses.By) || slices.ContainsFunc(c.Verdicts, func(v cases.Verdict) bool { return s.who.is(p, cases.Requester{Person: v.By, Address: v.Address}) }) {
			s.plan.Decided = append(s.plan.Decided, c.ID)
		}
	}
	return nil
}

// take adds a case's stub, and the entry that lists its payloads.
func (s *survey) take(ctx context.Context, row store.Stored[cases.Case]) error {
	c, ch := &row.Value, &s.plan.change
	s.going[c.ID] = true
	listed := ledger.Erasure{Entries: []string{}}
	err := each(ctx, s.Store, store.EntryQuery{Case: c.ID}, func(l store.Leaf) error {
		e, err := l.Entry()
		if err == nil && store.Erasable(e.Kind) && len(l.Salt)+len(l.Details) > 0 {
			listed.Entries = append(listed.Entries, l.Head().Hash)
		}
		return err
	})
	if err != nil || c.Erased && len(listed.Entries) == 0 {
		return err
	}
	chain := ledger.Chain{Ledger: s.ledger, Case: c.ID, Pod: s.Versions[0].Hash, Head: c.Head}
	entry, err := chain.Append(ledger.Event{At: s.Now(), Kind: ledger.KindErased, Actor: pods.Operator, Details: listed})
	if err != nil {
		return err
	}
	ch.Entries = append(ch.Entries, entry)
	taken := ErasedCase{ID: c.ID, Status: string(c.Status), Open: !c.Ended(), Subject: c.Subject}
	for _, d := range c.Deliveries {
		if d.Status == cases.Queued {
			taken.Unsent++
		}
	}
	s.plan.Cases, s.plan.Payloads = append(s.plan.Cases, taken), s.plan.Payloads+len(listed.Entries)

	if files := s.filesOf(c); len(files) > 0 {
		for _, f := range files {
			if f.Shelf == store.Documents {
				ch.Documents[f.Hash] = store.EntryRef{Case: c.ID, N: entry.N}
			}
		}
		s.files = append(s.files, files...)
		err = store.Shreds.Put(&ch.Change, store.Stored[[]store.FileRef]{Key: shredPrefix + c.ID, Value: files})
	}
	row.Value = c.Stub()
	row.Value.Head = chain.Head
	return errors.Join(err, store.Cases.Put(&ch.Change, row))
}

// filesOf includes the documents that a finisher may have stored and not yet
// cited. A case always renders to the same bytes, which gives their names.
func (s *survey) filesOf(c *cases.Case) (files []store.FileRef) {
	for _, f := range citations(c) {
		files = append(files, store.FileRef{Shelf: f.shelf, Hash: f.hash})
	}
	if c.Issue == nil || c.Document != nil {
		return files
	}
	for _, audience := range []render.Audience{render.Insider, render.Outsider} {
		if pdf, err := render.PDF(s.version(c.Version), c, audience); err == nil {
			files = append(files, store.FileRef{Shelf: store.Documents, Hash: fmt.Sprintf("%x", sha256.Sum256(pdf))})
		}
	}
	return files
}

func (s *survey) findRows(ctx context.Context) error {
	plan := s.plan
	pass := func(p store.Stored[store.Pass], _ []byte) bool {
		return slices.Contains(s.who.ids, p.Value.Person) || slices.Contains(s.who.ids, strings.TrimPrefix(p.Key, "asked/"))
	}
	errs := []error{
		dropRows(ctx, s, store.Traits, "", &plan.Traits, func(t store.Stored[cases.Trait], _ []byte) bool {
			return s.going[t.Value.Case] || s.who.at(t.Value.Key)
		}),
		dropRows(ctx, s, store.Notices, "notice/", &plan.Notices, func(n store.Stored[store.Notice], data []byte) bool {
			return s.who.at(n.Value.Address) || s.names(data)
		}),
	}
	for _, prefix := range []string{"link/", "session/", "asked/"} {
		errs = append(errs, dropRows(ctx, s, store.Passes, prefix, &plan.Passes, pass))
	}
	for id := range s.going {
		errs = append(errs, dropRows(ctx, s, store.Records, id+"/", &plan.Records, func(store.Stored[cases.Record], []byte) bool { return true }))
	}
	return errors.Join(errs...)
}

func dropRows[T any](ctx context.Context, s *survey, t store.Table[T], prefix string, count *int, goes func(store.Stored[T], []byte) bool) error {
	for row, err := range s.Store.Rows(ctx, store.RowQuery{Table: t.Name, Prefix: prefix}) {
		if err != nil {
			return err
		}
		v, err := t.Decode(row)
		if err != nil {
			return err
		}
		if goes(v, row.Data) {
			s.plan.change.Drop = append(s.plan.change.Drop, store.Row{Table: t.Name, Key: row.Key, Rev: row.Rev})
			*count++
		}
	}
	return nil
}

func (s *survey) findFiles(ctx context.Context) error {
	lists, left, err := s.pending(ctx)
	if err != nil {
		return err
	}
	s.plan.unfinished = len(lists) > 0
	s.plan.Files, s.plan.Sharing, err = s.uncited(ctx, append(left, s.files...), s.going)
	return err
}

func (s *survey) names(data []byte) bool {
	for id := range s.going {
		if bytes.Contains(data, []byte(id)) {
			return true
		}
	}
	return false
}

// findQuotes reads the ledger too, which keeps a hold after its case has moved on.
func (s *survey) findQuotes(ctx context.Context) error {
	quoting := map[string]bool{}
	see := func(id string, data []byte) {
		if s.stays[id] && s.names(data) {
			quoting[id] = true
		}
	}
	for row, err := range s.Store.Rows(ctx, store.RowQuery{Table: store.Cases.Name}) {
		if err != nil {
			return err
		}
		if c, err := store.Cases.Decode(row); err != nil || !c.Value.Erased {
			see(row.Key, row.Data)
		}
	}
	for _, q := range []store.EntryQuery{{Unsealed: true}, {}} {
		if err := each(ctx, s.Store, q, func(l store.Leaf) error { see(l.Case, l.Details); return nil }); err != nil {
			return err
		}
	}
	s.plan.Quoting = slices.Sorted(maps.Keys(quoting))
	return nil
}
