package mesh

import (
	"context"
	"crypto/rand"
	"os"
	"time"

	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

const (
	leaseFor   = 30 * time.Second
	renewEvery = 10 * time.Second
	bidEvery   = 2 * time.Second
)

// listen reads a link for as long as this daemon holds its lease, and takes the
// lease over when its holder has gone.
func (m *Mesh) listen(ctx context.Context, w *wiring, l Link) {
	host, _ := os.Hostname()
	mine := store.Lease{Holder: rand.Text(), Host: host, PID: os.Getpid()}
	take := func(ctx context.Context, until time.Time) (held bool) {
		err := desk.Change(ctx, m.Desk, store.Leases, "lease/"+l.Name, func(row *store.Stored[store.Lease]) bool {
			held = row.Value.Holder == mine.Holder || !until.IsZero() && !m.Desk.Held(row.Value)
			row.Value, row.Value.Until = mine, until
			return held
		})
		return held && err == nil
	}
	for ; ctx.Err() == nil; pause(ctx, bidEvery) {
		if !take(ctx, m.Desk.Now().Add(leaseFor)) {
			continue
		}
		holding, lose := context.WithCancel(ctx)
		renewed := make(chan struct{})
		go func() {
			defer close(renewed)
			defer lose()
			for pause(holding, renewEvery) && take(holding, m.Desk.Now().Add(leaseFor)) {
			}
		}()
		in := m.inboxOf(w, l)
		if err := l.Listener.Listen(holding, in); err != nil && holding.Err() == nil {
			in.Health(err)
		}
		lose()
		<-renewed
	}
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	take(leaving, time.Time{})
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-timer.C:
		return true
	}
}
