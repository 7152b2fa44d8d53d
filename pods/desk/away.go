package desk

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// Absences lists those that have not ended.
func (d *Desk) Absences(ctx context.Context) ([]cases.Absence, error) {
	current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
	return slices.DeleteFunc(orEmpty(absences(current.Value)), func(a cases.Absence) bool { return !a.Until.After(d.Now()) }), err
}

const keepAbsences = 400 * 24 * time.Hour // for the verdicts that were given under them

// Away names a stand-in. With none, it ends the person's absences now.
func (d *Desk) Away(ctx context.Context, a cases.Absence, via cases.Via) (cases.Absence, error) {
	p, err := d.Running(ctx)
	if err != nil {
		return a, err
	}
	now, kind := d.Now(), "away"
	a.Person, a.StandIn = personID(p, a.Person), personID(p, a.StandIn)
	for _, id := range []string{a.Person, a.StandIn} {
		if _, ok := p.Person(id); !ok && id != "" {
			return a, cases.Refusal(fmt.Sprintf("%q is not one of the pod's people", id))
		}
	}
	switch a.From = latest(a.From, now); { // authority is never lent backwards
	case a.StandIn == "":
		kind = "back"
	case a.StandIn == a.Person:
		return a, cases.Refusal("nobody stands in for themselves")
	case !a.Until.After(now):
		return a, cases.Refusal("the absence has ended already: give a last day that is still to come")
	case !a.Until.After(a.From):
		return a, cases.Refusal("the absence ends before it begins")
	}
	a.Named = now
	details := struct {
		cases.Absence
		Via cases.Via `json:"via"`
	}{a, via}
	err = d.RecordOnPod(ctx, kind, details, func(current *store.Current) error {
		away := slices.DeleteFunc(absences(*current), func(old cases.Absence) bool { return now.Sub(old.Until) > keepAbsences })
		overlaps := func(old cases.Absence) bool {
			return old.Person == a.Person && old.Until.After(a.From) && (kind == "back" || old.From.Before(a.Until))
		}
		switch i := slices.IndexFunc(away, overlaps); {
		case kind == "back" && i < 0:
			return cases.Refusal(a.Person + " is not away")
		case kind == "back":
			current.Away = endAbsences(away, now, overlaps)
		case i >= 0:
			return cases.Refusal(away[i].StandIn + " already stands in for " + a.Person + " on some of those days: end that first")
		default:
			current.Away = append(away, a)
		}
		current.Unreviewed = true
		return nil
	})
	if err != nil {
		return a, err
	}
	return a, d.ReviewAll(ctx)
}

func endAbsences(away []cases.Absence, now time.Time, which func(cases.Absence) bool) []cases.Absence {
	var kept []cases.Absence
	for _, a := range away {
		if which(a) && a.Until.After(now) {
			a.Until = now
		}
		if a.Until.After(a.From) {
			kept = append(kept, a)
		}
	}
	return kept
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// absences is those of current that still stand: one ends when either of its people leaves.
func absences(current store.Current) []cases.Absence {
	away := slices.Clone(current.Away)
	for i, a := range away {
		for _, left := range []time.Time{current.Left[a.Person], current.Left[a.StandIn]} {
			if left.After(a.Named) && left.Before(away[i].Until) {
				away[i].Until = left
			}
		}
	}
	return away
}
