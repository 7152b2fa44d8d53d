package supabase

import (
	"context"
	"fmt"
	"time"

	"github.com/podwright/podwright/store"
)

const (
	// groupBytes closes a group early, so that large changes travel alone.
	groupBytes = 1 << 20
	// laneEvery is the distance that is worth one more group on its way.
	laneEvery = 4 * time.Millisecond
)

// A call is one caller's request, waiting to share a round trip with others.
type call[T any] struct {
	request T
	bytes   int
	done    chan error
}

// join hands a request to the next group, and waits for its answer. A caller
// who gives up after the group has left does not stop it.
func join[T any](ctx, life context.Context, queue chan<- *call[T], request T, bytes int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if life.Err() != nil {
		return context.Cause(life)
	}
	c := &call[T]{request, bytes, make(chan error, 1)}
	select {
	case queue <- c:
	case <-ctx.Done():
		return ctx.Err()
	case <-life.Done():
		return context.Cause(life)
	case <-time.After(callTimeout):
		return fmt.Errorf("%w: the database has kept this request waiting for %v", store.ErrUnavailable, callTimeout)
	}
	select {
	case err := <-c.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// serve sends, as one group, whatever came while the last was away. It waits
// for no company, so a lone call is not slowed. The farther the database, the
// more groups may be on their way at once, up to lanes. send returns an error
// for each request, or one for them all.
func serve[T any](life context.Context, queue <-chan *call[T], most, lanes int, send func([]T) ([]error, error)) {
	back, away, quickest := make(chan time.Duration), 0, callTimeout
	for {
		open := queue
		if away >= min(lanes, 1+int(quickest/laneEvery)) {
			open = nil
		}
		select {
		case first := <-open:
			calls := gather(first, queue, most)
			away++
			go func() { back <- answer(calls, send) }()
		case took := <-back:
			away, quickest = away-1, min(quickest, took)
		case <-life.Done():
			for range away {
				<-back
			}
			return
		}
	}
}

// answer sends one group, and returns how long its round trip took.
func answer[T any](calls []*call[T], send func([]T) ([]error, error)) time.Duration {
	requests := make([]T, len(calls))
	for i, c := range calls {
		requests[i] = c.request
	}
	began := time.Now()
	each, err := send(requests)
	took := time.Since(began)
	for i, c := range calls {
		if err != nil {
			c.done <- err
			took = callTimeout // a failure says nothing of the distance
		} else {
			c.done <- each[i]
		}
	}
	return took
}

func gather[T any](first *call[T], queue <-chan *call[T], most int) []*call[T] {
	calls := []*call[T]{first}
	for bytes := first.bytes; len(calls) < most && bytes < groupBytes; {
		select {
		case c := <-queue:
			calls, bytes = append(calls, c), bytes+c.bytes
		default:
			return calls
		}
	}
	return calls
}
