package desk

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

const (
	// settleWithin is how long past its time a call has to report its use.
	settleWithin = 30 * time.Second
	reserveEvery = 100 * time.Millisecond
)

// Reserve sets one call aside from the day's caps, with less Output or Time than
// it wants if no more is left. It waits while only calls under way stand in the
// way, and gives a cases.Refusal if a cap is met. Settle puts what the call
// really used in the reservation's place.
func (d *Desk) Reserve(ctx context.Context, p *pods.Pod, want cases.Use) (granted cases.Use, settle func(cases.Use) error, err error) {
	id := newID()
	for {
		if paused, err := d.Paused(ctx); paused || err != nil {
			return granted, nil, cmp.Or(err, ErrPaused)
		}
		now := d.Now()
		key := "spent/" + now.In(p.Location()).Format(time.DateOnly)
		var met error
		var fits bool
		err := Change(ctx, d, store.Spendings, key, func(row *store.Stored[store.Spending]) bool {
			day := &row.Value
			pending := lapse(day, now)
			granted, met = grant(p, now, day.Used, want)
			_, crowded := grant(p, now, day.Used.Plus(pending), want)
			all := day.Used.Plus(pending).Plus(granted)
			caps := p.Budget.Caps().Day
			fits = met == nil && crowded == nil && all.Input+all.Output <= caps.Tokens && all.Time <= caps.Time.After(now, time.UTC).Sub(now)
			day.Reserved[id] = store.Reservation{Use: granted, Until: now.Add(granted.Time + settleWithin)}
			return fits
		})
		switch {
		case err != nil:
			return granted, nil, err
		case met != nil:
			return granted, nil, met
		case fits:
			return granted, func(used cases.Use) error { return d.settle(ctx, key, id, used) }, nil
		}
		select {
		case <-ctx.Done():
			return granted, nil, ctx.Err()
		case <-time.After(reserveEvery):
		}
	}
}

// lapse counts the reservations that nobody settled as used, and adds up the rest.
func lapse(day *store.Spending, now time.Time) (pending cases.Use) {
	live := map[string]store.Reservation{}
	for id, r := range day.Reserved {
		if r.Until.After(now) {
			live[id], pending = r, pending.Plus(r.Use)
		} else {
			day.Used = day.Used.Plus(r.Use)
		}
	}
	day.Reserved = live
	return pending
}

func grant(p *pods.Pod, now time.Time, used, want cases.Use) (cases.Use, error) {
	caps := p.Budget.Caps().Day
	want.Output = min(want.Output, caps.Tokens-used.Input-used.Output-want.Input)
	want.Time = min(want.Time, caps.Time.After(now, time.UTC).Sub(now)-used.Time)
	var met string
	switch {
	case used.Calls+want.Calls > caps.Calls:
		met = fmt.Sprintf("%d calls", caps.Calls)
	case want.Output <= 0:
		met = fmt.Sprintf("%d tokens", caps.Tokens)
	case want.Time <= 0:
		met = string(caps.Time)
	default:
		return want, nil
	}
	return want, cases.Refusal("the day's cap of " + met + " is met (budget.day in pod.yaml)")
}

// settle outlives ctx, since a call that was cut short has been paid for too.
func (d *Desk) settle(ctx context.Context, key, id string, used cases.Use) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleWithin)
	defer cancel()
	return Change(ctx, d, store.Spendings, key, func(row *store.Stored[store.Spending]) bool {
		_, open := row.Value.Reserved[id]
		delete(row.Value.Reserved, id)
		row.Value.Used = row.Value.Used.Plus(used)
		return open
	})
}
