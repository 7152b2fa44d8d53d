package desk

import (
	"context"
	"fmt"

	"github.com/podwright/podwright/pods/cases"
)

// Reverse opens the case that undoes a finished one. A case has one live
// reversal at a time.
func (d *Desk) Reverse(ctx context.Context, id string, a Answer) (View, error) {
	if err := checkNote(a.Note); err != nil {
		return View{}, err
	}
	var w *Work
	err := retry(ctx, func() error {
		done, err := d.Load(ctx, id)
		if err != nil {
			return err
		}
		person, ok := done.Current.Person(personID(done.Current, a.By))
		if !ok || !mayKnow(done.Current, done.Case, person, "") {
			return cases.Refusal("only the owner, or someone who had a part in the case, can ask for its reversal")
		}
		step := *done.Step
		step.Case = &cases.Case{ID: newID()}
		w = &Work{Step: &step, desk: d, under: done.under, seen: newSeen()}
		if err := w.Reverse(done.Case, person, a.Via, a.Note); err != nil {
			return err
		}
		key := cases.KeyedHash(w.ClaimKey, "reversal", id)
		known, err := w.Look(ctx, cases.Lookup{Same: []string{key}})
		if err != nil {
			return err
		}
		for _, earlier := range known.Rivals {
			if earlier.Status != cases.Rejected && earlier.Status != cases.Closed {
				return cases.Refusal(fmt.Sprintf("its reversal, case %s, is %s", earlier.ID, earlier.State()))
			}
		}
		w.Claim(key, cases.Claim{Holders: []cases.Holder{{Case: w.Case.ID, At: w.Now}}})
		return w.Save(ctx)
	})
	return d.view(w, err)
}

// undone returns the case that this step's decision reverses, marked so, to
// commit with it. It is nil for any other step.
func (w *Work) undone(ctx context.Context) (*Work, error) {
	if w.Case.Reverses == nil || !w.Issuing() {
		return nil, nil
	}
	done, err := w.desk.Load(ctx, w.Case.Reverses.Case)
	if err == nil {
		done.Reversed(w.Case)
	}
	return done, err
}
