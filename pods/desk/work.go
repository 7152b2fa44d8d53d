package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// ErrNoCase means that no case has that id.
var ErrNoCase = errors.New("no such case")

// Work is a case taken from the store, with the revisions that fence its next
// step. If the pod is changed or paused meanwhile, that step is stale.
type Work struct {
	*cases.Step
	Paused bool

	desk  *Desk
	rev   int64
	under int64 // the revision of the pod's standing that the step goes by
	seen  *seen
}

// seen holds the revisions of the claims and traits that were looked at.
type seen struct{ claims, traits map[string]int64 }

func newSeen() *seen { return &seen{claims: map[string]int64{}, traits: map[string]int64{}} }

// Load takes up a case.
func (d *Desk) Load(ctx context.Context, id string) (*Work, error) {
	var current store.Stored[store.Current]
	var beside errgroup.Group // so that both reads take one round trip
	beside.Go(func() (err error) {
		current, err = store.Currents.Get(ctx, d.Store, store.CurrentKey)
		return err
	})
	row, err := store.Cases.Get(ctx, d.Store, id)
	if err := cmp.Or(err, beside.Wait()); err != nil {
		return nil, err
	}
	if row.Rev == 0 {
		return nil, fmt.Errorf("%w: %q", ErrNoCase, id)
	}
	identity, err := d.id(ctx)
	if err != nil {
		return nil, err
	}
	w := &Work{
		Step: &cases.Step{
			Case: &row.Value, ClaimKey: identity.ClaimKey, Now: d.Now(),
			Away: absences(current.Value), Restored: current.Value.Restored,
		},
		Paused: current.Value.Paused, desk: d, rev: row.Rev, under: current.Rev, seen: newSeen(),
	}
	if w.Pod, err = d.Version(ctx, row.Value.Version); err != nil {
		return nil, err
	}
	w.Current, err = d.Version(ctx, current.Value.Version)
	return w, err
}

// Look reads claims, their holders and traits for the step.
func (w *Work) Look(ctx context.Context, l cases.Lookup) (cases.Known, error) {
	s := w.desk.Store
	k := cases.Known{Claims: map[string]cases.Claim{}, Traits: map[string]cases.Trait{}, Rivals: map[string]*cases.Case{}}
	if err := look(ctx, s, store.Claims, slices.Concat(l.Same, l.Claims), k.Claims, w.seen.claims); err != nil {
		return k, err
	}
	if err := look(ctx, s, store.Traits, l.Traits, k.Traits, w.seen.traits); err != nil {
		return k, err
	}
	holders := map[string]bool{}
	for _, key := range l.Same {
		for _, h := range k.Claims[key].Holders {
			holders[h.Case] = true
		}
	}
	delete(holders, w.Case.ID)
	rivals, err := store.Cases.GetAll(ctx, s, slices.Collect(maps.Keys(holders))...)
	for _, rival := range rivals {
		if rival.Rev > 0 {
			k.Rivals[rival.Key] = &rival.Value
		}
	}
	return k, err
}

func look[T any](ctx context.Context, s store.Store, t store.Table[T], keys []string, into map[string]T, revs map[string]int64) error {
	rows, err := t.GetAll(ctx, s, keys...)
	for _, row := range rows {
		if revs[row.Key] = row.Rev; row.Rev > 0 {
			into[row.Key] = row.Value
		}
	}
	return err
}

// Save commits the step. After an error the work is to be loaded afresh.
func (w *Work) Save(ctx context.Context) error {
	undone, err := w.undone(ctx)
	switch {
	case err != nil:
		return err
	case undone != nil:
		return w.desk.save(ctx, w, undone)
	}
	return w.desk.save(ctx, w)
}

// save commits the steps of several cases, which share what they have seen, as one.
func (d *Desk) save(ctx context.Context, works ...*Work) error {
	identity, err := d.id(ctx)
	if err != nil {
		return err
	}
	ch := store.Change{Under: works[0].under}
	var errs []error
	claims, traits := map[string]cases.Claim{}, map[string]cases.Trait{}
	for _, w := range works {
		w.Tidy()
		entries, err := w.Chain(identity.Ledger)
		ch.Entries = append(ch.Entries, entries...)
		errs = append(errs, err, store.Cases.Put(&ch, store.Stored[cases.Case]{Key: w.Case.ID, Rev: w.rev, Value: *w.Case}))
		for _, r := range w.Records {
			errs = append(errs, store.Records.Put(&ch, store.Stored[cases.Record]{Key: fmt.Sprintf("%s/%d", r.Case, r.Item), Value: r}))
		}
		maps.Copy(claims, w.Claims)
		maps.Copy(traits, w.Traits)
	}
	errs = append(errs, put(&ch, store.Claims, claims, works[0].seen.claims), put(&ch, store.Traits, traits, works[0].seen.traits))
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := d.Store.Commit(ctx, ch); err != nil {
		return err
	}
	for _, w := range works {
		w.rev++
		w.Writes, w.seen = cases.Writes{}, newSeen()
	}
	return nil
}

func put[T any](ch *store.Change, t store.Table[T], values map[string]T, revs map[string]int64) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := t.Put(ch, store.Stored[T]{Key: key, Rev: revs[key], Value: values[key]}); err != nil {
			return err
		}
	}
	return nil
}

// act applies a person's act to a case. What the clock or a new version has
// done to the case is saved first, so that it stands even if the act is refused.
func (d *Desk) act(ctx context.Context, id string, do func(*Work) error) (*Work, error) {
	return d.actAt(ctx, id, time.Time{}, do)
}

// Update changes a case, again if another writer comes first. It lets no gate
// expire, since replies may be waiting to be read.
func (d *Desk) Update(ctx context.Context, id string, do func(*Work) error) (*Work, error) {
	return d.actAt(ctx, id, time.Unix(0, 0), do)
}

func (d *Desk) actAt(ctx context.Context, id string, heard time.Time, do func(*Work) error) (*Work, error) {
	var w *Work
	err := retry(ctx, func() (err error) {
		if w, err = d.Load(ctx, id); err != nil {
			return err
		}
		w.Heard = heard
		due := w.Case.Due
		if w.Review(); len(w.Events) > 0 || !w.Case.Due.Equal(due) {
			if err := w.Save(ctx); err != nil {
				return err
			}
		}
		if err := do(w); err != nil || len(w.Events)+len(w.Claims) == 0 {
			return err
		}
		return w.Save(ctx)
	})
	if w != nil {
		w.Heard = time.Time{}
	}
	return w, err
}
