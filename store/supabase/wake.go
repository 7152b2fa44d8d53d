package supabase

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/podwright/podwright/store"
)

const (
	wakePoll = 100 * time.Millisecond
	// defaultLease is how long a running job may go without a heartbeat before
	// its daemon counts as dead. The heart beats four times in a lease.
	defaultLease = 20 * time.Second
	// stopWait is how long River may take to record its last jobs. Any that it
	// leaves running are swept.
	stopWait = 5 * time.Second
	// logEvery keeps an outage, which fails every poll, from flooding the log.
	logEvery = 30 * time.Second
)

// Wake implements store.Store. It rides out an outage, and returns an error
// only if the store is closed or its password is refused.
func (s *Store) Wake(ctx context.Context, workers int, carry func(ctx context.Context, key string)) error {
	if workers < 1 {
		return store.Invalid("Wake needs at least one worker, not %d", workers)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(s.life, stop)()
	w := &carrier{store: s, ctx: running, carry: carry, workers: make(chan struct{}, workers), log: slog.New(sparse{s.log.Handler(), new(atomic.Int64)})}
	client, err := s.riverClient(w, workers)
	if err != nil {
		return fmt.Errorf("set up River: %w", err)
	}
	// The heart beats until the last worker has returned.
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var heart sync.WaitGroup
	defer heart.Wait()
	defer stopBeating()
	heart.Go(func() { s.keepUp(beating, w.log) })

	s.carrier.Store(w)
	defer s.carrier.CompareAndSwap(w, nil)

	// River must outlive ctx, to record the jobs that ctx cuts short.
	for running.Err() == nil {
		if err = client.Start(beating); err == nil {
			break
		}
		w.log.Error("cannot wake cases", "error", s.explain(err))
		select {
		case <-running.Done():
		case <-time.After(wakePause):
		}
	}
	<-running.Done()
	stopping, cancel := context.WithTimeout(beating, stopWait)
	defer cancel()
	if err := client.Stop(stopping); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		w.log.Error("cannot stop River", "error", s.explain(err))
	}
	w.wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(s.life)
}

func (s *Store) riverClient(w *carrier, workers int) (*river.Client[pgx.Tx], error) {
	bundle := river.NewWorkers()
	river.AddWorker(bundle, w)
	return river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		Schema:                      s.schema,
		Workers:                     bundle,
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: min(workers, river.QueueNumWorkersMax)}},
		PollOnly:                    true,
		FetchCooldown:               2 * time.Millisecond,
		FetchPollInterval:           wakePoll,
		JobTimeout:                  -1, // a carry may last minutes; the lease finds the dead
		CompletedJobRetentionPeriod: time.Minute,
		ReindexerIndexNames:         []string{}, // the daemon does not own them
		Logger:                      w.log,
	})
}

// keepUp renews the lease of the jobs that this store is working on, drops
// those of dead daemons, and gives a job to each case that has none and is due
// within a lease. River's own rescuer goes by age alone, so it cannot tell a
// long carry from a dead one.
func (s *Store) keepUp(ctx context.Context, log *slog.Logger) {
	tick := time.NewTicker(s.lease / 4)
	defer tick.Stop()
	for {
		if err := s.sweep(ctx); err != nil && ctx.Err() == nil && s.life.Err() == nil {
			log.Error("cannot look for due cases", "error", s.explain(err))
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// These statements skip locked jobs and insert in one order, so they cannot
// deadlock with River or with each other.
const (
	renewJobs = `UPDATE @schema.river_job SET attempted_at = now() WHERE id IN (
		SELECT id FROM @schema.river_job WHERE args ->> 'case' = ANY($1) AND state = 'running' FOR UPDATE SKIP LOCKED)`
	dropDeadJobs = `DELETE FROM @schema.river_job WHERE id IN (
		SELECT id FROM @schema.river_job WHERE state = 'running' AND attempted_at < now() - $1::interval FOR UPDATE SKIP LOCKED)`
	offerOrphans = `SELECT @schema.offer_case(key, rev, due) FROM @schema.cases c
		WHERE due <= now() + $1::interval AND NOT EXISTS (
			SELECT FROM @schema.river_job j WHERE j.args ->> 'case' = c.key COLLATE "default" AND j.finalized_at IS NULL)
		ORDER BY due, key`
)

func (s *Store) sweep(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var mine []string
	for key := range s.carrying.Range {
		mine = append(mine, key.(string))
	}
	if _, err := s.pool.Exec(ctx, s.in(renewJobs), mine); err != nil {
		return err
	}
	if _, err := s.pool.Exec(ctx, s.in(dropDeadJobs), s.lease); err != nil {
		return err
	}
	_, err := s.pool.Exec(ctx, s.in(offerOrphans), s.lease)
	return err
}

// sparse passes on errors only, and at most one in logEvery.
type sparse struct {
	slog.Handler
	last *atomic.Int64
}

func (h sparse) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelError && h.Handler.Enabled(ctx, level)
}

func (h sparse) Handle(ctx context.Context, r slog.Record) error {
	last := h.last.Load()
	if r.Time.Sub(time.Unix(0, last)) < logEvery || !h.last.CompareAndSwap(last, r.Time.UnixNano()) {
		return nil
	}
	return h.Handler.Handle(ctx, r)
}
