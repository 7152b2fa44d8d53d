package desk

import (
	"context"
	"errors"
	"slices"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

const maxEarlier = 20

// Earlier returns the latest cases that c's requester surely sent before it,
// newest first. Rehearsals are left out.
func (d *Desk) Earlier(ctx context.Context, c *cases.Case) ([]cases.Case, error) {
	var latest []cases.Case
	for row, err := range store.Cases.Find(ctx, d.Store, store.RowQuery{Tag: store.ByTag(c.Requester.String())}) {
		if err != nil {
			return nil, err
		}
		e := row.Value
		if e.ID == c.ID || e.Requester != c.Requester || e.Rehearsal || !e.Vouched() || e.Opened.After(c.Opened) {
			continue
		}
		latest = append(latest, e)
		slices.SortStableFunc(latest, func(a, b cases.Case) int { return b.Opened.Compare(a.Opened) })
		latest = latest[:min(len(latest), maxEarlier)]
	}
	return latest, nil
}

// Trial makes one case of the uploads under p, and stores nothing. The files
// that it returns hold the uploads, in memory.
func (d *Desk) Trial(ctx context.Context, p *pods.Pod, uploads []read.Upload) (*Work, store.Files, error) {
	reading, err := read.Request(&p.Charter, uploads)
	if err != nil {
		return nil, nil, err
	}
	c := &cases.Case{ID: newID(), Subject: reading.Subject, Rehearsal: p.Rehearsal, Via: cases.Via{Channel: cases.Terminal}}
	if c.Requester, err = identify(p, reading.Requester); err != nil {
		return nil, nil, err
	}
	files := trialFiles{}
	for _, doc := range reading.Documents {
		c.Files, c.Items = append(c.Files, doc.File), append(c.Items, doc.Items...)
		if files[doc.File.SHA256], err = doc.Bytes(); err != nil {
			return nil, nil, err
		}
	}
	w := &Work{desk: d, seen: newSeen(), Step: &cases.Step{Case: c, Pod: p, Current: p, Now: d.Now()}}
	switch identity, err := d.id(ctx); {
	case err == nil:
		w.ClaimKey = identity.ClaimKey
	case !errors.Is(err, ErrNoVersion):
		return nil, nil, err
	}
	return w, files, w.Begin(nil)
}

type trialFiles map[string][]byte

func (trialFiles) Put(context.Context, store.Shelf, []byte) (string, error) {
	return "", store.ErrReadOnly
}

func (trialFiles) Delete(context.Context, store.Shelf, string) error { return store.ErrReadOnly }

func (f trialFiles) Get(_ context.Context, _ store.Shelf, hash string) ([]byte, error) {
	data, ok := f[hash]
	if !ok {
		return nil, store.ErrNotFound
	}
	return data, nil
}
