package supabase

import (
	"context"
	"fmt"
	"time"

	"github.com/podwright/podwright/store"
)

const (
	// laneCount is how many groups of one kind may be on their way at once.
	laneCount = 2
	// groupBytes closes a group early, so that large changes travel alone.
	groupBytes = 1 << 20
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
// for no company, so a lone call is not slowed. send returns an error for each
// request, or one for them all.
func serve[T any](life context.Context, queue <-chan *call[T], most int, send func([]T) ([]error, error)) {
	for {
		var calls []*call[T]
		select {
		case first := <-queue:
			calls = gather(first, queue, most)
		case <-life.Done():
			return
		}
		requests := make([]T, len(calls))
		for i, c := range calls {
			requests[i] = c.request
		}
		each, err := send(requests)
		for i, c := range calls {
			if err != nil {
				c.done <- err
			} else {
				c.done <- each[i]
			}
		}
	}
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
