package archive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/store"
)

const (
	shredPrefix = "shred/"
	eraseTries  = 10
)

// An Eraser takes one case, or one person's cases, out of a store.
type Eraser struct {
	Place
	Versions []*pods.Pod // every version of the pod, the running one first, then the newest
	Case     string      // a whole id
	Person   string      // an id or an address, if there is no Case
	Now      func() time.Time
}

// An Erasure says what goes and what stays.
type Erasure struct {
	Cases     []ErasedCase    `json:"cases"`
	Addresses []string        `json:"addresses,omitempty"` // the person's
	Payloads  int             `json:"payloads"`
	Records   int             `json:"records"`
	Traits    int             `json:"traits"`
	Notices   int             `json:"notices"`
	Passes    int             `json:"passes"`
	Files     []store.FileRef `json:"files"` // with those that an interrupted erasure left

	// These are the ids of cases that stay.
	Sharing   []string `json:"sharing,omitempty"`   // they cite one of the files, which stays too
	Quoting   []string `json:"quoting,omitempty"`   // they name an erased case
	Decided   []string `json:"decided,omitempty"`   // the person gave a verdict on them
	Namesakes []string `json:"namesakes,omitempty"` // someone else requested them under the person's id

	change     store.Erasure
	unfinished bool
}

// An ErasedCase is a case that an erasure takes.
type ErasedCase struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Open   bool   `json:"open"`
	Unsent int    `json:"unsent"` // queued messages, which will never go

	Subject string `json:"-"` // for the person who confirms, and not for logs
}

// Empty reports whether there is nothing to do.
func (e *Erasure) Empty() bool { return len(e.Cases)+len(e.change.Drop) == 0 && !e.unfinished }

// Run carries out a plan, and plans afresh if the pod has moved on meanwhile.
// One commit removes all but the files, and lists those for shred, so whatever
// is interrupted is finished by the next run.
func (er Eraser) Run(ctx context.Context, plan *Erasure) (*Erasure, error) {
	for try := 1; len(plan.Cases)+len(plan.change.Drop) > 0; try++ {
		err := er.Store.Erase(ctx, plan.change)
		if err == nil {
			break
		}
		if !errors.Is(err, store.ErrStale) || try == eraseTries {
			return nil, err
		}
		if plan, err = er.Plan(ctx); err != nil {
			return nil, err
		}
	}
	if err := er.shred(ctx); err != nil {
		return nil, fmt.Errorf("the words are erased, but files may remain: %w", err)
	}
	return plan, nil
}

// shred deletes the listed files that no case cites by now.
func (er Eraser) shred(ctx context.Context) error {
	lists, files, err := er.pending(ctx)
	if err != nil || len(lists) == 0 {
		return err
	}
	if files, _, err = er.uncited(ctx, files, nil); err != nil {
		return err
	}
	for _, f := range files {
		if err := er.Files.Delete(ctx, f.Shelf, f.Hash); err != nil {
			return err
		}
	}
	return er.Store.Erase(ctx, store.Erasure{Drop: lists})
}

func (er Eraser) pending(ctx context.Context) (lists []store.Row, files []store.FileRef, err error) {
	for row, err := range store.Shreds.Find(ctx, er.Store, store.RowQuery{Prefix: shredPrefix}) {
		if err != nil {
			return nil, nil, err
		}
		lists = append(lists, store.Row{Table: store.Shreds.Name, Key: row.Key, Rev: row.Rev})
		files = append(files, row.Value...)
	}
	return lists, files, nil
}

// uncited returns, once each, the files that no case but the going ones cites,
// and the cases that cite the rest.
func (er Eraser) uncited(ctx context.Context, files []store.FileRef, going map[string]bool) (free []store.FileRef, citing []string, err error) {
	cited := map[store.FileRef]bool{}
	for _, f := range files {
		cited[f] = false
	}
	for row, err := range store.Cases.Find(ctx, er.Store, store.RowQuery{}) {
		if err != nil {
			return nil, nil, err
		}
		for _, c := range citations(&row.Value) {
			f := store.FileRef{Shelf: c.shelf, Hash: c.hash}
			if _, ours := cited[f]; ours && !going[row.Key] {
				cited[f], citing = true, append(citing, row.Key)
			}
		}
	}
	free = []store.FileRef{}
	for _, f := range files {
		if !cited[f] {
			cited[f], free = true, append(free, f)
		}
	}
	return free, slices.Compact(citing), nil
}
