package supabase

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/podwright/podwright/store"
)

const (
	wakePause = time.Second            // before a case that is still due is offered again
	busyPause = 250 * time.Millisecond // before a case that is being carried is looked at again
)

// An offer is a job's arguments: a case at one revision.
type offer struct {
	Case string `json:"case"`
	Rev  int64  `json:"rev"`
}

func (offer) Kind() string { return "carry" }

// A carrier works the jobs of one call of Wake. It never fails a job: the case
// counts its own failures, and River would give up on it.
type carrier struct {
	river.WorkerDefaults[offer]
	store   *Store
	ctx     context.Context
	carry   func(context.Context, string)
	log     *slog.Logger
	workers chan struct{} // holds one token for each case being carried
	busy    sync.RWMutex  // read-locked by each job at work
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
	if _, taken := s.carrying.LoadOrStore(key, nil); taken {
		return river.JobSnooze(busyPause)
	}
	defer s.carrying.Delete(key)
	select {
	case w.workers <- struct{}{}:
		defer func() { <-w.workers }()
	case <-time.After(busyPause): // reserved cases have the workers, and another daemon may be idle
		return river.JobSnooze(busyPause)
	case <-w.ctx.Done():
		return river.JobSnooze(0)
	}
	switch rows, err := s.Get(w.ctx, store.Cases.Name, key); {
	case err != nil:
		return river.JobSnooze(w.pause())
	case rows[0].Rev != job.Args.Rev || rows[0].Due.IsZero():
		return nil // a later commit has seen to the case
	case time.Now().Before(rows[0].Due):
		return river.JobSnooze(min(time.Until(rows[0].Due).Abs(), wakePause)) // the database's clock is ahead
	}
	switch e := w.run(job.Args, false); {
	case e.owed.Load() == job.Args.Rev:
		return river.JobSnooze(w.pause())
	case e.owed.Load() > 0:
		w.offerAgain(e)
	}
	return nil
}

// reserve sets an idle worker aside for a case that is about to be committed,
// which saves it the way through River. Either start or release must follow.
func (w *carrier) reserve(o offer) bool {
	if w == nil || !w.busy.TryRLock() {
		return false
	}
	if w.ctx.Err() == nil {
		select {
		case w.workers <- struct{}{}:
			if _, taken := w.store.carrying.LoadOrStore(o.Case, nil); !taken {
				return true
			}
			<-w.workers
		default:
		}
	}
	w.busy.RUnlock()
	return false
}

func (w *carrier) release(o offer) {
	w.store.carrying.Delete(o.Case)
	<-w.workers
	w.busy.RUnlock()
}

// start carries a reserved case, whose job was committed as running.
func (w *carrier) start(o offer) {
	go func() {
		defer w.release(o)
		if e := w.run(o, true); e.owed.Load() > 0 {
			w.offerAgain(e)
		}
	}()
}

// run carries a case, and returns the errand as that leaves it.
func (w *carrier) run(o offer, reserved bool) *errand {
	e := &errand{store: w.store, key: o.Case, reserved: reserved}
	if e.owed.Store(o.Rev); reserved {
		e.held.Store(o.Rev)
	}
	w.carry(context.WithValue(w.ctx, errandKey{}, e), o.Case)
	return e
}

// pause is nothing for a daemon that is stopping, so that another takes over at once.
func (w *carrier) pause() time.Duration {
	if w.ctx.Err() != nil {
		return 0
	}
	return wakePause
}

// offerAgain makes the job that a commit left out, in place of the errand's
// running one. If it cannot, the sweep will.
func (w *carrier) offerAgain(e *errand) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), stopWait)
	defer cancel()
	s := w.store
	var b pgx.Batch
	b.Queue(s.in(`DELETE FROM @schema.river_job WHERE args ->> 'case' = $1 AND finalized_at IS NULL AND (args ->> 'rev')::bigint = $2`), e.key, e.held.Load())
	b.Queue(s.in(`SELECT @schema.offer_case($1, $2, now() + $3::interval)`), e.key, e.owed.Load(), w.pause())
	if err := s.pool.SendBatch(ctx, &b).Close(); err != nil {
		w.log.Error("cannot offer a case again", "case", e.key, "error", s.explain(err))
	}
}
