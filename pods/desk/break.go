package desk

import (
	"context"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// HoldForBreak holds every open case as perhaps already issued, and returns how
// many there are. After a restore it also puts unsent documents in doubt. It is
// safe to repeat.
func (d *Desk) HoldForBreak(ctx context.Context, b cases.Break, restored bool) (held int, _ error) {
	for row, err := range store.Cases.Find(ctx, d.Store, store.RowQuery{}) {
		if err != nil {
			return held, err
		}
		if !row.Value.Ended() {
			held++
		} else if !restored || len(row.Value.MaybeSent()) == 0 {
			continue
		}
		_, err := d.Update(ctx, row.Key, func(w *Work) error {
			if w.Suspect(b, "it was open then"); restored {
				w.DoubtDeliveries()
			}
			return nil
		})
		if err != nil {
			return held, err
		}
	}
	return held, nil
}

// suspect holds a new case whose request is known to be older than a restore.
func (a *arrival) suspect(w *Work) {
	sent := a.fired
	if a.message != nil {
		sent = a.message.At
	}
	if b := a.current.Value.Restored; b != nil && !a.Rehearsal && !sent.IsZero() && sent.Before(b.At) {
		w.Suspect(*b, "the request is from before then")
	}
}
