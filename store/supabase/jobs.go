package supabase

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/podwright/podwright/store"
)

// An errand is one call of carry. It travels in the context, so that the steps
// which the worker goes straight on from need no job.
type errand struct {
	store    *Store
	key      string
	reserved bool         // River did not hand the job out, and will not end it
	held     atomic.Int64 // if reserved, the revision that its running job names, or 0
	owed     atomic.Int64 // the revision that is due and has no job of its own, or 0
}

type errandKey struct{}

// A jobPlan says what each row of a commit does to its case's jobs.
type jobPlan []jobChange

type jobChange struct {
	next   rivertype.JobState // of the job to make, or empty
	ends   int64              // the revision whose running job is over, or 0
	settle func(saved bool)   // may be nil
}

// planJobs gives a job to each case that is due soon, unless its worker goes
// straight on with it. Later ones get theirs from the sweep.
func (s *Store) planJobs(ctx context.Context, rows []store.Row) jobPlan {
	plan, now := make(jobPlan, len(rows)), time.Now()
	e, _ := ctx.Value(errandKey{}).(*errand)
	for i, row := range rows {
		if row.Table != store.Cases.Name {
			continue
		}
		j, o, w := &plan[i], offer{row.Key, row.Rev + 1}, s.carrier.Load()
		due := !row.Due.IsZero() && !row.Due.After(now)
		carried := e != nil && e.store == s && e.key == row.Key
		if carried {
			*j = e.step(o.Rev, due)
		}
		switch {
		case carried && due:
		case due && w.reserve(o):
			j.next, j.settle = rivertype.JobStateRunning, func(saved bool) {
				if saved {
					w.start(o)
				} else {
					w.release(o)
				}
			}
		case !row.Due.IsZero() && row.Due.Before(now.Add(s.lease)):
			j.next = rivertype.JobStateAvailable
		}
	}
	return plan
}

// step is what the errand's own commit of a revision does. A reserved one has a
// running job for as long as its case is due.
func (e *errand) step(rev int64, goesOn bool) (j jobChange) {
	held := e.held.Load()
	switch {
	case !goesOn:
		j.ends, held, rev = held, 0, 0
	case e.reserved && held == 0:
		j.next, held = rivertype.JobStateRunning, rev
	}
	j.settle = func(saved bool) {
		if saved {
			e.held.Store(held)
			e.owed.Store(rev)
		}
	}
	return j
}

// settle follows the commit. If that was saved though it seemed to fail, its
// running jobs lapse with their lease.
func (p jobPlan) settle(saved bool) {
	for _, j := range p {
		if j.settle != nil {
			j.settle(saved)
		}
	}
}
