package devjson

import (
	"context"
	"maps"
	"time"

	"github.com/podwright/podwright/store"
)

const (
	wakePoll  = 100 * time.Millisecond // for due times and other processes' commits
	wakePause = time.Second            // before a case that did not move is offered again
)

// An offer is a case at one revision.
type offer struct {
	key string
	rev int64
}

// Wake implements store.Store. It returns nil when ctx ends. If the journal
// cannot be read, it ends its workers' context and returns the error.
func (s *Store) Wake(ctx context.Context, workers int, carry func(ctx context.Context, key string)) error {
	if workers < 1 {
		return store.Invalid("Wake needs at least one worker, not %d", workers)
	}
	w := &waker{store: s, idle: workers, finished: make(chan offer, workers), paused: map[offer]time.Time{}}
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for w.idle < workers {
			w.finish(<-w.finished)
		}
	}()
	if err := w.run(ctx, carry); ctx.Err() == nil {
		return err
	}
	return nil
}

// A waker is the state of one call of Wake.
type waker struct {
	store    *Store
	idle     int
	finished chan offer
	paused   map[offer]time.Time
}

func (w *waker) run(ctx context.Context, carry func(context.Context, string)) error {
	poll := time.NewTicker(wakePoll)
	defer poll.Stop()
	for {
		offers, changed, err := w.claim(ctx)
		if err != nil {
			return err
		}
		for _, o := range offers {
			go func() {
				defer func() { w.finished <- o }()
				carry(ctx, o.key)
			}()
		}
		select {
		case o := <-w.finished:
			w.finish(o)
		case <-changed:
		case now := <-poll.C:
			maps.DeleteFunc(w.paused, func(_ offer, until time.Time) bool { return now.After(until) })
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// claim takes a due case for each idle worker. The channel closes at this
// process's next commit.
func (w *waker) claim(ctx context.Context) (offers []offer, changed <-chan struct{}, err error) {
	err = w.store.viewLatest(ctx, func(j *journal) error {
		changed = w.store.changed
		j.each(store.RowQuery{Table: store.Cases.Name, DueBy: time.Now()}, func(r *rowRef) bool {
			o := offer{r.key, r.rev}
			if _, paused := w.paused[o]; paused || w.idle == 0 {
				return w.idle > 0
			}
			if _, taken := w.store.carrying.LoadOrStore(o.key, nil); !taken {
				offers = append(offers, o)
				w.idle--
			}
			return true
		})
		return nil
	})
	return offers, changed, err
}

func (w *waker) finish(o offer) {
	w.idle++
	w.paused[o] = time.Now().Add(wakePause)
	w.store.carrying.Delete(o.key)
}
