package archive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/podwright/podwright/store"
)

const tailPoll = 200 * time.Millisecond

// Tail emits the last entries, the sealed before the unsealed. With follow it
// then emits each new entry once, each case's in order, and returns nil when
// ctx ends.
func Tail(ctx context.Context, s store.Store, last int, follow bool, emit func(store.Leaf) error) error {
	if last < 0 {
		return fmt.Errorf("cannot show the last %d entries: give 0 or more", last)
	}
	t := tail{store: s, seen: map[store.EntryRef]bool{}}
	err := t.start(ctx, last, emit)
	for err == nil && follow {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(tailPoll):
			err = t.poll(ctx, emit)
		}
	}
	if follow && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

type tail struct {
	store store.Store
	next  int64                   // the first leaf not yet read
	seen  map[store.EntryRef]bool // entries that were met before they were sealed
}

func (t *tail) start(ctx context.Context, last int, emit func(store.Leaf) error) error {
	tree, err := store.Trees.Get(ctx, t.store, store.TreeKey)
	if err != nil {
		return err
	}
	t.next = max(0, tree.Value.Frontier.Size-int64(last))
	var recent []store.Leaf
	err = t.poll(ctx, func(l store.Leaf) error {
		if recent = append(recent, l); len(recent) > last {
			recent = recent[1:]
		}
		return nil
	})
	for i := 0; err == nil && i < len(recent); i++ {
		err = emit(recent[i])
	}
	return err
}

// poll reads the unsealed entries first and emits them last, so that a seal in
// between neither hides an entry nor puts it behind a later one of its case.
func (t *tail) poll(ctx context.Context, emit func(store.Leaf) error) error {
	var fresh []store.Leaf
	waiting := map[store.EntryRef]bool{}
	err := each(ctx, t.store, store.EntryQuery{Unsealed: true}, func(l store.Leaf) error {
		if !t.seen[refOf(l)] {
			fresh, waiting[refOf(l)] = append(fresh, l), true
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = each(ctx, t.store, store.EntryQuery{From: t.next}, func(l store.Leaf) error {
		t.next = l.Index + 1
		delete(waiting, refOf(l))
		if t.seen[refOf(l)] {
			delete(t.seen, refOf(l))
			return nil
		}
		return emit(l)
	})
	for i := 0; err == nil && i < len(fresh); i++ {
		if l := fresh[i]; waiting[refOf(l)] {
			t.seen[refOf(l)] = true
			err = emit(l)
		}
	}
	return err
}

func refOf(l store.Leaf) store.EntryRef { return store.EntryRef{Case: l.Case, N: l.N} }
