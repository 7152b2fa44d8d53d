package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// A watched store tells a client when its case has come to rest, as the peer's
// workflow tells its own: in the process, once the commit is durable.
type watched struct {
	store.Store
	rests sync.Map // a channel of rows for each case, by its id
}

func (w *watched) Commit(ctx context.Context, ch store.Change) error {
	if err := w.Store.Commit(ctx, ch); err != nil {
		return err
	}
	for _, row := range ch.Rows {
		if row.Table == store.Cases.Name && !slices.Contains(row.Tags, string(cases.Working)) {
			row.Rev++
			w.restsOf(row.Key) <- row
		}
	}
	return nil
}

func (w *watched) restsOf(id string) chan store.Row {
	rests, _ := w.rests.LoadOrStore(id, make(chan store.Row, 1))
	return rests.(chan store.Row)
}

// await returns the case at its next rest, which must have that status.
func (w *watched) await(ctx context.Context, id string, status cases.Status) (store.Row, error) {
	select {
	case row := <-w.restsOf(id):
		if !slices.Contains(row.Tags, string(status)) {
			return row, fmt.Errorf("case %s should be %s: %s", id, status, row.Data)
		}
		return row, nil
	case <-ctx.Done():
		return store.Row{}, fmt.Errorf("case %s is not %s: %w", id, status, ctx.Err())
	}
}

// noDocument and noFiles make the last step as empty as the peer's.
func noDocument(*pods.Pod, *cases.Case, render.Audience) ([]byte, error) { return nil, nil }

type noFiles struct{ store.Files }

func (noFiles) Put(_ context.Context, _ store.Shelf, data []byte) (string, error) {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:]), nil
}
