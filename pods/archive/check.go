package archive

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// Check returns an error that wraps ErrDiverged unless the store's checkpoint
// is properly signed and extends the one in the keys folder. It writes nothing,
// needs no signing key, and passes a pod that has no ledger yet. It returns
// ErrHalfCopied for a store that a copy has not opened.
func (n *Notary) Check(ctx context.Context) error {
	_, err := n.check(ctx)
	return err
}

func (n *Notary) check(ctx context.Context) (state, error) {
	st, err := n.belonging(ctx)
	if err != nil || st.identity.Rev == 0 {
		return st, err
	}
	keys, err := ledger.ParseKeys(st.keys.Data)
	if err != nil {
		return st, diverged("the keys from %s: %v", st.keys.Name, err)
	}
	tree := st.tree.Value
	switch st.checkpoint, err = keys.Open([]byte(tree.Checkpoint)); {
	case err != nil:
		return st, diverged("its checkpoint %v", err)
	case st.checkpoint.Ledger != st.identity.Value.Ledger:
		return st, diverged("it holds ledger %q, but its checkpoint is of ledger %s", st.identity.Value.Ledger, st.checkpoint.Ledger)
	case !tree.Frontier.Matches(st.checkpoint):
		return st, diverged("its tree does not give the root in its checkpoint")
	}
	if err := n.holdsLastLeaf(ctx, st.checkpoint.Size); err != nil {
		return st, err
	}
	if st.kept == nil || st.superseded || string(st.kept) == tree.Checkpoint {
		return st, nil
	}
	kept, err := keys.Open(st.kept)
	if err != nil {
		return st, diverged("%s %v", n.keys.path(ledger.CheckpointFile), err)
	}
	return st, n.extends(ctx, st.checkpoint, kept)
}

func (n *Notary) holdsLastLeaf(ctx context.Context, size int64) error {
	if size == 0 {
		return nil
	}
	for _, err := range n.store.Entries(ctx, store.EntryQuery{From: size - 1, Limit: 1}) {
		return err
	}
	return diverged("its checkpoint covers %d entries, but the last of them is gone", size)
}

// extends shows that stored follows from kept, by the leaves between the two.
func (n *Notary) extends(ctx context.Context, stored, kept ledger.Checkpoint) error {
	const path = "keys/" + ledger.CheckpointFile // a break records these words, so no home folder is named
	if stored.Epoch < kept.Epoch {
		return behind("the store is of epoch %d, but %s is of epoch %d, so it was rolled back", stored.Epoch, path, kept.Epoch)
	}
	if stored.Size < kept.Size {
		return behind("the store has %d sealed entries, but %s covers %d, so it was rolled back or cut off", stored.Size, path, kept.Size)
	}
	data, err := n.keys.read(frontierFile)
	if err != nil {
		return err
	}
	var tree ledger.Tree
	if json.Unmarshal(data, &tree) != nil || !tree.Matches(kept) {
		tree = ledger.Tree{}
	}
	for _, c := range []ledger.Checkpoint{kept, stored} {
		err := eachLeaf(ctx, n.store, tree.Size, c.Size, func(l store.Leaf) error {
			tree.Append(l.Hash())
			return nil
		})
		if err != nil {
			return err
		}
		if !tree.Matches(c) {
			return behind("the store's %d sealed entries do not extend the %d that %s covers, so its history was rewritten", stored.Size, kept.Size, path)
		}
	}
	return nil
}

// eachLeaf visits the sealed entries with indexes in [from, to).
func eachLeaf(ctx context.Context, s store.Store, from, to int64, visit func(store.Leaf) error) error {
	if from >= to {
		return nil
	}
	read := func(ctx context.Context) iter.Seq2[store.Leaf, error] {
		return s.Entries(ctx, store.EntryQuery{From: from, Limit: int(to - from)})
	}
	return alongside(ctx, read, func(l store.Leaf) int { return len(l.Line) + len(l.Details) }, func(l store.Leaf) error {
		if l.Index >= to { // reached only where earlier leaves are gone
			return nil
		}
		return visit(l)
	})
}

func each(ctx context.Context, s store.Store, q store.EntryQuery, visit func(store.Leaf) error) error {
	for leaf, err := range s.Entries(ctx, q) {
		if err == nil {
			err = visit(leaf)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
