package archive

import (
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"
)

// alongside visits the items in order, while another goroutine reads the next.
func alongside[T any](ctx context.Context, read func(context.Context) iter.Seq2[T, error], size func(T) int, visit func(T) error) error {
	g, ctx := errgroup.WithContext(ctx)
	batches := make(chan []T, 1)
	g.Go(func() error {
		defer close(batches)
		return inBatches(read(ctx), size, func(batch []T) error {
			select {
			case batches <- slices.Clone(batch):
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	g.Go(func() error {
		for batch := range batches {
			for _, item := range batch {
				if err := visit(item); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return g.Wait()
}
