package desk

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/check"
	"github.com/podwright/podwright/store"
)

// Running returns the version in force, or ErrNoVersion.
func (d *Desk) Running(ctx context.Context) (*pods.Pod, error) {
	current, err := d.current(ctx)
	if err != nil {
		return nil, err
	}
	return d.Version(ctx, current.Value.Version)
}

// current reads the pod's standing, and remembers it for Submit.
func (d *Desk) current(ctx context.Context) (store.Stored[store.Current], error) {
	current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
	if err == nil && current.Rev == 0 {
		err = ErrNoVersion
	}
	if err == nil {
		d.standing.Store(&current)
	}
	return current, err
}

// Version returns a stored version.
func (d *Desk) Version(ctx context.Context, hash string) (*pods.Pod, error) {
	d.mu.Lock()
	p := d.versions[hash]
	d.mu.Unlock()
	if p != nil {
		return p, nil
	}
	files, err := d.VersionFiles(ctx, hash)
	if err != nil {
		return nil, err
	}
	p, _, findings := pods.Parse(files)
	if err := findings.Err(); err != nil {
		return nil, fmt.Errorf("read version %s: %w", hash, err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.versions[hash] = p
	return p, nil
}

// VersionFiles returns a stored version's files.
func (d *Desk) VersionFiles(ctx context.Context, hash string) (pods.Files, error) {
	row, err := store.Versions.Get(ctx, d.Store, hash)
	if err != nil {
		return nil, err
	}
	if row.Value.Files.Hash() != hash {
		return nil, fmt.Errorf("version %s is missing from the store, or was altered there", hash)
	}
	return row.Value.Files, nil
}

// Start stores the files as the first version, unless the pod has one.
func (d *Desk) Start(ctx context.Context, files pods.Files, via cases.Via) error {
	return d.apply(ctx, files, via, false)
}

// Apply makes the files the running version, if they pass check, tells the owner
// what changed, and brings the waiting cases up to date with it.
func (d *Desk) Apply(ctx context.Context, files pods.Files, via cases.Via) error {
	if err := d.apply(ctx, files, via, true); err != nil {
		return err
	}
	return d.ReviewAll(ctx)
}

func (d *Desk) apply(ctx context.Context, files pods.Files, via cases.Via, replace bool) error {
	p, findings := check.Pod(files)
	if err := findings.Err(); err != nil {
		return err
	}
	id, err := d.id(ctx)
	if err != nil {
		return err
	}
	return retry(ctx, func() error {
		current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
		if err != nil || current.Value.Version == p.Hash || current.Rev > 0 && !replace {
			return err
		}
		version, err := store.Versions.Get(ctx, d.Store, p.Hash)
		if err != nil {
			return err
		}
		chain := ledger.Chain{Ledger: id.Ledger, Case: ledger.PodCase, Pod: p.Hash, Head: current.Value.Head}
		entry, err := chain.Append(ledger.Event{
			At: d.Now(), Kind: "applied", Actor: pods.Operator, Details: applied{current.Value.Version, via},
		})
		if err != nil {
			return err
		}
		ch := store.Change{Entries: []ledger.Record{entry}}
		if version.Rev == 0 {
			version.Value = store.Version{Files: files, Applied: d.Now()}
			if err := store.Versions.Put(&ch, version); err != nil {
				return err
			}
		}
		if current.Rev > 0 {
			old, err := d.Version(ctx, current.Value.Version)
			if err != nil {
				return err
			}
			if err := d.announce(&ch, id.ClaimKey, entry.N, old, p, via); err != nil {
				return err
			}
			current.Value.Left = leavers(current.Value.Left, old, p, d.Now())
			current.Value.Unqueued = current.Value.Unqueued ||
				!slices.Equal(old.Job.SameWhen, p.Job.SameWhen) || !reflect.DeepEqual(old.Job.Fields, p.Job.Fields)
		}
		current.Value.Version, current.Value.Head, current.Value.Unreviewed = p.Hash, chain.Head, current.Rev > 0
		if err := store.Currents.Put(&ch, current); err != nil {
			return err
		}
		return d.Store.Commit(ctx, ch)
	})
}

func leavers(left map[string]time.Time, old, next *pods.Pod, now time.Time) map[string]time.Time {
	all := map[string]time.Time{}
	maps.Copy(all, left)
	for _, person := range old.People.List {
		if stays, ok := next.Person(person.ID); !ok || seatOf(stays) != seatOf(person) {
			all[person.ID] = now
		}
	}
	return all
}

type applied struct {
	Replaces string    `json:"replaces,omitempty"`
	Via      cases.Via `json:"via"`
}

// ReviewAll hands the open gates to whoever is eligible under a new version. It
// does nothing once that is done, so the daemon calls it to finish an apply that
// was cut short.
func (d *Desk) ReviewAll(ctx context.Context) error {
	return retry(ctx, func() error {
		current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
		if err != nil || !current.Value.Unreviewed {
			return err
		}
		statuses, also := []cases.Status{cases.Waiting, cases.Held}, func(*Work) error { return nil }
		if current.Value.Unqueued {
			statuses = []cases.Status{cases.Done, cases.Working, cases.Waiting, cases.Held}
			also = func(w *Work) error { return w.requeue(ctx) }
		}
		for _, status := range statuses {
			for row, err := range d.Store.Rows(ctx, store.RowQuery{Table: store.Cases.Name, Tag: string(status)}) {
				if err != nil {
					return err
				}
				if _, err := d.Update(ctx, row.Key, also); err != nil {
					return err
				}
			}
		}
		current.Value.Unreviewed, current.Value.Unqueued = false, false
		var ch store.Change
		if err := store.Currents.Put(&ch, current); err != nil {
			return err
		}
		return d.Store.Commit(ctx, ch)
	})
}

// requeue makes the case's claims again, so that a new same_when finds it.
func (w *Work) requeue(ctx context.Context) error {
	known, err := w.Look(ctx, cases.Lookup{Same: w.SameKeys()})
	if err == nil {
		w.Queue(known)
	}
	return err
}
