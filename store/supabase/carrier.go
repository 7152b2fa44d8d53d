package supabase

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/podwright/podwright/store"
)

const (
	wakePause = time.Second            // before a case that is still due is offered again
	busyPause = 250 * time.Millisecond // before a case that is being carried is looked at again
)

// An offer is a job's arguments: a case at one revision. offer_case writes them.
type offer struct {
	Case string `json:"case"`
	Rev  int64  `json:"rev"`
}

func (offer) Kind() string { return "carry" }

// A carrier works the jobs of one call of Wake. It never fails a job: the case
// counts its own failures, and River would give up on it.
type carrier struct {
	river.WorkerDefaults[offer]
	store *Store
	ctx   context.Context
	carry func(context.Context, string)
	log   *slog.Logger
	busy  sync.RWMutex // read-locked by each job at work
}

// wait returns when no job is at work. Once ctx has ended, no other begins.
func (w *carrier) wait() {
	w.busy.Lock()
	defer w.busy.Unlock()
}

func (w *carrier) Work(_ context.Context, job *river.Job[offer]) error {
	w.busy.RLock()
	defer w.busy.RUnlock()
	s, key := w.store, job.Args.Case
	if _, taken := s.carrying.LoadOrStore(key, job.ID); taken {
		return river.JobSnooze(busyPause)
	}
	defer s.carrying.Delete(key)
	switch rows, err := s.Get(w.ctx, store.Cases.Name, key); {
	case err != nil:
		return river.JobSnooze(w.pause())
	case rows[0].Rev != job.Args.Rev || rows[0].Due.IsZero():
		return nil // a later commit has seen to the case
	case time.Now().Before(rows[0].Due):
		return river.JobSnooze(min(time.Until(rows[0].Due).Abs(), wakePause)) // the database's clock is ahead
	}
	e := &errand{store: s, key: key}
	w.carry(context.WithValue(w.ctx, errandKey{}, e), key)
	rev, owed := e.outcome()
	if rev == 0 {
		return river.JobSnooze(w.pause())
	}
	if owed {
		w.offerAgain(key, rev)
	}
	return nil
}

// pause is nothing for a daemon that is stopping, so that another takes over at once.
func (w *carrier) pause() time.Duration {
	if w.ctx.Err() != nil {
		return 0
	}
	return wakePause
}

// offerAgain makes the job that a commit left out. If it cannot, the sweep will.
func (w *carrier) offerAgain(key string, rev int64) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), stopWait)
	defer cancel()
	s := w.store
	if _, err := s.pool.Exec(ctx, s.in(`SELECT @schema.offer_case($1, $2, now() + $3::interval)`), key, rev, w.pause()); err != nil {
		w.log.Error("cannot offer a case again", "case", key, "error", s.explain(err))
	}
}

// An errand is one call of carry. It travels in the context, so that the steps
// which the worker goes straight on from need no job. A nil errand carries nothing.
type errand struct {
	store *Store
	key   string

	mu   sync.Mutex
	rev  int64 // the last revision that it saved, or 0
	owed bool  // that revision is due and has no job
}

type errandKey struct{}

func (s *Store) errandOf(ctx context.Context) *errand {
	if e, ok := ctx.Value(errandKey{}).(*errand); ok && e.store == s {
		return e
	}
	return nil
}

func (e *errand) carries(row store.Row) bool {
	return e != nil && row.Table == store.Cases.Name && row.Key == e.key
}

func (e *errand) goesOn(row store.Row, now time.Time) bool {
	return e.carries(row) && !row.Due.IsZero() && !row.Due.After(now)
}

func (e *errand) saved(rows []store.Row, now time.Time) {
	for _, row := range rows {
		if e.carries(row) {
			e.mu.Lock()
			e.rev, e.owed = row.Rev+1, e.goesOn(row, now)
			e.mu.Unlock()
		}
	}
}

func (e *errand) outcome() (rev int64, owed bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.rev, e.owed
}
