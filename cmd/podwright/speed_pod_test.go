//go:build unix

package main

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

// BenchmarkExpensePod takes claims from submit through approval to a stored PDF
// and a sealed ledger, 32 at once, with the mesh running on the dev store.
func BenchmarkExpensePod(b *testing.B) {
	p := newPilot(b)
	paceCollector()
	p.onDev(time.Time{}, func(stopped *desk.Desk) {
		w := &watched{Store: stopped.Store}
		d := desk.New(w, stopped.Files, time.Now)
		m := &mesh.Mesh{Desk: d, Notary: archive.NewNotary(w, p.dir+"/keys"), Log: slog.New(slog.DiscardHandler)}
		ctx, stop := context.WithCancel(b.Context())
		defer stop()
		var daemon errgroup.Group
		daemon.Go(func() error { return m.Run(ctx) })

		b.ResetTimer()
		before := cpuTime()
		senders, sending := errgroup.WithContext(ctx)
		senders.SetLimit(32)
		for i := range b.N {
			senders.Go(func() error { return w.claim(sending, d, i) })
		}
		p.must(senders.Wait())
		p.must(m.Notary.Seal(ctx))
		b.StopTimer()
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "cases/s")
		b.ReportMetric((cpuTime()-before).Seconds()*1000/float64(b.N), "cpu-ms/case")
		b.ReportMetric(float64(w.commits.Load())/float64(b.N), "commits/case")
		stop()
		p.must(daemon.Wait())
	})
	p.ok(fmt.Sprintf("verifies: .* in %d case", b.N), "ledger", "verify")
}

func cpuTime() time.Duration {
	var use syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &use) // it fails only on a wrong argument
	return time.Duration(use.Utime.Nano() + use.Stime.Nano())
}

// claimOf is a receipt like no other, under the limit at which the director is asked.
func claimOf(i int) desk.Request {
	date := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -i/40_000)
	text := fmt.Appendf(nil, "Merchant: Timber Yard %d\nDate: %s\nTotal: %.2f\n", i, date.Format(time.DateOnly), 1+float64(i%40_000)/100)
	return desk.Request{Uploads: []read.Upload{{Name: "receipt.txt", Data: text}}, As: "joiner", Via: viaTerminal()}
}

// A watched store says when a case comes to rest, so that nobody need poll.
type watched struct {
	store.Store
	commits atomic.Int64
	rests   sync.Map // a channel of statuses for each case
}

func (w *watched) rest(id string) chan cases.Status {
	c, _ := w.rests.LoadOrStore(id, make(chan cases.Status, 16))
	return c.(chan cases.Status)
}

func (w *watched) Commit(ctx context.Context, ch store.Change) error {
	if err := w.Store.Commit(ctx, ch); err != nil {
		return err
	}
	w.commits.Add(1)
	for _, row := range ch.Rows {
		if row.Table != store.Cases.Name || !row.Due.IsZero() && row.Due.Before(time.Now()) {
			continue
		}
		for _, tag := range row.Tags {
			if status := cases.Status(tag); status == cases.Waiting || status == cases.Held || status == cases.Done {
				w.rest(row.Key) <- status
			}
		}
	}
	return nil
}

func (w *watched) await(ctx context.Context, id string, want cases.Status) error {
	select {
	case got := <-w.rest(id):
		if got != want {
			return fmt.Errorf("case %s is %s, not %s", id, got, want)
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *watched) claim(ctx context.Context, d *desk.Desk, i int) error {
	receipt, err := d.Submit(ctx, claimOf(i))
	if err != nil {
		return err
	}
	id := receipt.Cases[0]
	defer w.rests.Delete(id)
	if err := w.await(ctx, id, cases.Waiting); err != nil {
		return err
	}
	shown, err := d.Load(ctx, id)
	if err != nil {
		return err
	}
	if _, err := d.Decide(ctx, id, cases.Decision{Word: "approve", By: "manager", Via: viaTerminal(), Digest: shown.Case.Digest()}); err != nil {
		return err
	}
	return w.await(ctx, id, cases.Done)
}
