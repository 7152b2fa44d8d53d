// Package mesh is the daemon. It carries each case from member to member until
// it waits, and knows no concrete store, connector or job.
package mesh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/agents"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

const (
	// DefaultWorkers stands in for a Mesh's Workers of 0.
	DefaultWorkers = 32
	sealEvery      = 500 * time.Millisecond
)

// A Mesh runs one pod. Several may share a store.
type Mesh struct {
	Desk   *desk.Desk
	Notary *archive.Notary
	Log    *slog.Logger
	// Wire opens the links that a version has settings for. Without it, none is wired.
	Wire func(*pods.Pod) []Link
	// PublicURL is where the daemon is reached from outside, with no last slash. It may be empty.
	PublicURL string
	// Model is nil if none is set.
	Model connectors.Model
	// Workers is how many cases are carried at once.
	Workers int
	// Print is nil for the PDF.
	Print agents.Printer
	// Observer may be nil.
	Observer Observer
	// Drain is how long the steps and sends under way may go on once the mesh is told to stop.
	Drain time.Duration
	// Halt, if set, is a cause of stopping that leaves no time to drain.
	Halt error

	mu      sync.Mutex
	wiring  *wiring
	replies replyCap
}

// Run carries cases as they fall due, until ctx ends.
func (m *Mesh) Run(ctx context.Context) error {
	return m.sealing(ctx, func(ctx context.Context) error {
		ctx, stop := context.WithCancel(ctx)
		var supervisor sync.WaitGroup
		defer supervisor.Wait()
		defer stop()
		supervisor.Go(func() { m.supervise(ctx) })
		return m.Desk.Store.Wake(ctx, cmp.Or(m.Workers, DefaultWorkers), func(ctx context.Context, id string) {
			if err := m.Carry(ctx, id); errors.Is(err, desk.ErrPaused) {
				m.awaitResume(ctx)
			} else if err != nil && ctx.Err() == nil {
				m.Log.Error("step failed", "case", id, "error", err)
			}
		})
	})
}

// UntilIdle takes in what has arrived, does all that is due, and returns. A case that fails does not stop
// the others, and its error is returned at the end.
func (m *Mesh) UntilIdle(ctx context.Context) error {
	return m.sealing(ctx, func(ctx context.Context) error {
		p, err := m.Desk.Running(ctx)
		if err != nil {
			return err
		}
		w := m.wire(p)
		if err := m.welcome(ctx, w); err != nil {
			return err
		}
		var mu sync.Mutex
		errs := []error{m.drain(ctx, w, false)}
		failed := map[string]bool{}
		for {
			if paused, err := m.Desk.Paused(ctx); paused || err != nil {
				if paused {
					m.Log.Warn("the pod is paused, so requests are stored and nothing more is done")
				}
				return errors.Join(append(errs, err)...)
			}
			due, err := m.dueCases(ctx, failed)
			if err != nil || len(due) == 0 {
				return errors.Join(append(errs, err, m.sendNotices(ctx, p))...)
			}
			var g errgroup.Group
			g.SetLimit(cmp.Or(m.Workers, DefaultWorkers))
			for _, id := range due {
				g.Go(func() error {
					if err := m.Carry(ctx, id); err != nil && ctx.Err() == nil && !errors.Is(err, desk.ErrPaused) {
						mu.Lock()
						defer mu.Unlock()
						failed[id], errs = true, append(errs, fmt.Errorf("case %s: %w", id, err))
					}
					return ctx.Err()
				})
			}
			if err := g.Wait(); err != nil {
				return err
			}
		}
	})
}

func (m *Mesh) dueCases(ctx context.Context, except map[string]bool) ([]string, error) {
	var ids []string
	for row, err := range m.Desk.Store.Rows(ctx, store.RowQuery{Table: store.Cases.Name, DueBy: m.Desk.Now()}) {
		if err != nil {
			return nil, err
		}
		if !except[row.Key] {
			ids = append(ids, row.Key)
		}
	}
	return ids, nil
}

// sealing runs work with the ledger sealed behind it. A ledger that no longer
// extends the last checkpoint stops the work.
func (m *Mesh) sealing(ctx context.Context, work func(context.Context) error) error {
	defer m.Close()
	g, running := errgroup.WithContext(ctx)
	running, stop := context.WithCancel(running)
	g.Go(func() error {
		defer stop()
		return work(running)
	})
	g.Go(func() error {
		tick := time.NewTicker(sealEvery)
		defer tick.Stop()
		for failing := false; ; {
			select {
			case <-running.Done():
				return nil
			case <-tick.C:
			}
			switch err := m.Notary.Seal(running); {
			case errors.Is(err, archive.ErrDiverged):
				return err
			case err != nil && !errors.Is(err, archive.ErrNoKey) && running.Err() == nil:
				if !failing {
					m.Log.Error("sealing failed, and will be tried until it works", "error", err)
				}
				failing = true
			case failing:
				m.Log.Info("sealing works again")
				failing = false
			}
		}
	})
	return g.Wait()
}
