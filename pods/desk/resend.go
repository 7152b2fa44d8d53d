package desk

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// Resend queues a case's stuck deliveries that match again, and returns how many.
func (d *Desk) Resend(ctx context.Context, id string, match func(cases.Delivery) bool) (n int, err error) {
	_, err = d.Update(ctx, id, func(w *Work) error {
		n = w.Resend(pods.Operator, match)
		return nil
	})
	return n, err
}

// stuck calls do with each delivery that will not go out by itself, in the cases
// that have the tag. The others, which may be very many, are not decoded.
func (d *Desk) stuck(ctx context.Context, tag string, do func(c *cases.Case, d cases.Delivery)) error {
	for raw, err := range d.Store.Rows(ctx, store.RowQuery{Table: store.Cases.Name, Tag: store.StuckTag}) {
		if err != nil {
			return err
		}
		if !slices.Contains(raw.Tags, tag) {
			continue
		}
		row, err := store.Cases.Decode(raw)
		if err != nil {
			return err
		}
		for _, delivery := range row.Value.Stuck() {
			do(&row.Value, delivery)
		}
	}
	return nil
}

// A Trouble is a delivery that will not go out by itself.
type Trouble struct {
	Status cases.DeliveryStatus
	Text   string
}

// Troubles lists the people who could not be reached, and the documents whose
// delivery failed or is in doubt.
func (d *Desk) Troubles(ctx context.Context) (all []Trouble, err error) {
	err = d.stuck(ctx, store.StuckTag, func(c *cases.Case, d cases.Delivery) {
		if d.Purpose != cases.SendDocument || d.Status != cases.Unavailable {
			all = append(all, Trouble{d.Status, fmt.Sprintf("case %s: %s", c.ID, d.Trouble())})
		}
	})
	return all, err
}

// Backlog counts the documents that have waited on each unwired system.
func (d *Desk) Backlog(ctx context.Context) (map[string]int, error) {
	counts := map[string]int{}
	err := d.stuck(ctx, string(cases.Done), func(_ *cases.Case, d cases.Delivery) {
		if d.Purpose == cases.SendDocument && d.Status == cases.Unavailable && d.System != "" && (d.Address != "" || d.System == d.To) {
			counts[d.System]++
		}
	})
	return counts, err
}

// SendBacklog queues the documents that waited on a system.
func (d *Desk) SendBacklog(ctx context.Context, system string) (int, error) {
	return d.sendWaiting(ctx, system, cases.SendDocument)
}

// SendRequests queues the open requests that waited on a system.
func (d *Desk) SendRequests(ctx context.Context, system string) (int, error) {
	return d.sendWaiting(ctx, system, cases.SendRequest)
}

func (d *Desk) sendWaiting(ctx context.Context, system string, purpose cases.Purpose) (sent int, _ error) {
	for row, err := range d.Store.Rows(ctx, store.RowQuery{Table: store.Cases.Name, Tag: store.StuckTag + "/" + system}) {
		if err != nil {
			return sent, err
		}
		n, err := d.Resend(ctx, row.Key, func(d cases.Delivery) bool {
			return d.System == system && d.Purpose == purpose && d.Status == cases.Unavailable
		})
		if sent += n; err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// Listening reports whether a daemon of this pod reads the system.
func (d *Desk) Listening(ctx context.Context, system string) (bool, error) {
	row, err := store.Leases.Get(ctx, d.Store, "lease/"+system)
	return d.Held(row.Value), err
}

// Held reports whether a lease is still its holder's. One whose process has died
// on this host need not be waited out.
func (d *Desk) Held(l store.Lease) bool {
	host, _ := os.Hostname()
	return l.Until.After(d.Now()) && (l.Host != host || alive(l.PID))
}
