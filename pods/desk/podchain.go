package desk

import (
	"context"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/store"
)

// RecordOnPod appends an operator's act to the pod's own chain. If edit is not
// nil it changes the pod's standing in the same commit, or refuses the act.
func (d *Desk) RecordOnPod(ctx context.Context, kind string, details any, edit func(*store.Current) error) error {
	id, err := d.id(ctx)
	if err != nil {
		return err
	}
	return retry(ctx, func() error {
		current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
		if err != nil {
			return err
		}
		if current.Rev == 0 {
			return ErrNoVersion
		}
		if edit != nil {
			if err := edit(&current.Value); err != nil {
				return err
			}
		}
		chain := ledger.Chain{Ledger: id.Ledger, Case: ledger.PodCase, Pod: current.Value.Version, Head: current.Value.Head}
		entry, err := chain.Append(ledger.Event{At: d.Now(), Kind: kind, Actor: pods.Operator, Details: details})
		if err != nil {
			return err
		}
		current.Value.Head = chain.Head
		ch := store.Change{Entries: []ledger.Record{entry}}
		if err := store.Currents.Put(&ch, current); err != nil {
			return err
		}
		return d.Store.Commit(ctx, ch)
	})
}
