package archive

import (
	"context"
	"slices"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// A Period runs from Start up to, and not including, End.
type Period struct{ Start, End time.Time }

// Has reports whether t is in the period.
func (p Period) Has(t time.Time) bool { return !t.Before(p.Start) && t.Before(p.End) }

// CasesIn lists the cases that were opened, issued or ended in a period.
func CasesIn(ctx context.Context, s store.Store, p Period) ([]string, error) {
	var ids, earlier []string
	for row, err := range store.Cases.Find(ctx, s, store.RowQuery{}) {
		switch c := &row.Value; {
		case err != nil:
			return nil, err
		case p.Has(c.Opened) || c.Issue != nil && p.Has(c.Issue.At):
			ids = append(ids, row.Key)
		case c.Opened.Before(p.Start) && c.Ended() && (c.Status != cases.Done || c.Issue == nil || c.Issue.At.Before(p.Start)):
			earlier = append(earlier, row.Key)
		}
	}
	for _, id := range earlier {
		at, err := EndOf(ctx, s, id)
		if err != nil {
			return nil, err
		}
		if p.Has(at) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// EndOf is when an ended case ended. It reads only lines, which outlive erasure.
func EndOf(ctx context.Context, s store.Store, id string) (at time.Time, err error) {
	err = each(ctx, s, store.EntryQuery{Case: id}, func(l store.Leaf) error {
		e, err := l.Entry()
		if err == nil && slices.Contains([]string{"published", "rejected", "closed", "withdrawn"}, e.Kind) {
			at, err = time.Parse(time.RFC3339, e.At)
		}
		return err
	})
	return at, err
}
