package archive

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// VerifyExport checks an export, against an outside checkpoint too unless that
// is nil. It needs no store and no key.
func VerifyExport(fsys fs.FS, checkpoint []byte) (ledger.Report, error) {
	if ledger.IsPartial(fsys) {
		return verifyPack(fsys, checkpoint)
	}
	return ledger.VerifyExport(fsys, checkpoint)
}

// Verify checks the store against its own checkpoint, the keys folder, and an
// outside checkpoint unless that is nil. It writes nothing, and others may
// append and seal meanwhile. An error means that it could not look.
func (n *Notary) Verify(ctx context.Context, checkpoint []byte) (ledger.Report, error) {
	st, err := n.load(ctx)
	if err != nil {
		return ledger.Report{}, err
	}
	if st.identity.Rev == 0 {
		return n.verifyUnfounded(ctx, st, checkpoint)
	}
	t := ledger.Trust{
		Ledger: st.identity.Value.Ledger, Keys: st.keys,
		Checkpoint: ledger.Source{Name: "the store's checkpoint", Data: []byte(st.tree.Value.Checkpoint)},
	}
	if st.kept != nil && !st.superseded {
		t.Witnesses = append(t.Witnesses, ledger.Source{Name: n.keys.path(ledger.CheckpointFile), Data: st.kept})
	}
	if checkpoint != nil {
		t.Witnesses = append(t.Witnesses, ledger.Outside(checkpoint))
	}
	a := audit{Verifier: ledger.NewVerifier(t), store: n.store}
	if st.keys.Name == storeKeys && checkpoint == nil {
		a.Note("The key was taken from the store itself, so a ledger that was rewritten and signed anew would also pass.")
	}
	if len(t.Witnesses) == 0 {
		a.Note("There is no checkpoint from outside the store, so a store that was rolled back would also pass. Give one with --checkpoint.")
	}
	if err := a.run(ctx, st.tree.Value); err != nil {
		return ledger.Report{}, err
	}
	return a.Report(), nil
}

// verifyUnfounded passes a store with no identity only if nothing shows that
// it ever had one.
func (n *Notary) verifyUnfounded(ctx context.Context, st state, outside []byte) (ledger.Report, error) {
	r := ledger.Report{Faults: []ledger.Fault{}, Notes: []string{}}
	gone := func(evidence string) {
		r.Faults = append(r.Faults, ledger.Fault{Code: ledger.CodeCut, Problem: "the store has no ledger identity, but " + evidence})
	}
	if st.kept != nil {
		gone(n.keys.path(ledger.CheckpointFile) + " shows that it had one")
	}
	if outside != nil {
		gone("an outside checkpoint was given")
	}
	var entries int
	for _, q := range []store.EntryQuery{{Unsealed: true, Limit: 1}, {Limit: 1}} {
		if err := each(ctx, n.store, q, func(store.Leaf) error { entries++; return nil }); err != nil {
			return ledger.Report{}, err
		}
	}
	if entries > 0 {
		id, err := store.Identities.Get(ctx, n.store, store.IdentityKey)
		if err != nil {
			return ledger.Report{}, err
		}
		if id.Rev > 0 { // founded just now
			return n.Verify(ctx, outside)
		}
		gone("it has entries")
	}
	if r.Passed = len(r.Faults) == 0; r.Passed {
		r.Notes = append(r.Notes, "The pod has no ledger yet.")
	}
	return r, nil
}

// An audit feeds a store that may be growing to a verifier.
type audit struct {
	*ledger.Verifier
	store store.Store
}

func (a audit) run(ctx context.Context, tree store.Tree) error {
	c, err := ledger.ParseCheckpoint([]byte(tree.Checkpoint))
	if err != nil { // which the verifier has reported
		c.Size = tree.Frontier.Size
	} else if !tree.Frontier.Matches(c) {
		a.Fault(ledger.Fault{Code: ledger.CodeCheckpoint, Problem: "the store's tree does not give the root in its checkpoint"})
	}
	var next int64
	err = eachLeaf(ctx, a.store, 0, c.Size, func(l store.Leaf) error {
		if l.Index > next {
			a.Fault(ledger.Fault{Code: ledger.CodeRemoved, Leaves: &ledger.Span{First: next, Last: l.Index - 1}, Problem: "sealed, but not in the store"})
		}
		next = l.Index + 1
		a.Sealed(l.Index, l.Record)
		return nil
	})
	if err != nil {
		return err
	}
	if err := a.newer(ctx, c.Size); err != nil {
		return err
	}
	return a.heads(ctx)
}

// newer checks what the checkpoint does not cover. The unsealed come first, so
// that an entry which is sealed meanwhile is met at least once.
func (a audit) newer(ctx context.Context, size int64) error {
	end := size
	for _, q := range []store.EntryQuery{{Unsealed: true}, {From: size}} {
		err := each(ctx, a.store, q, func(l store.Leaf) error {
			end = max(end, l.Index+1)
			if l.N == a.Head(l.Case).N+1 {
				a.Unsealed(l.Record)
			}
			return a.catchUp(ctx, l.Case, l.N)
		})
		if err != nil {
			return err
		}
	}
	now, err := store.Trees.Get(ctx, a.store, store.TreeKey)
	if signed := max(size, now.Value.Frontier.Size); err == nil && signed < end {
		a.Fault(ledger.Fault{Code: ledger.CodeInserted, Leaves: &ledger.Span{First: signed, Last: end - 1}, Problem: "stored as sealed, but no checkpoint covers it"})
	}
	return err
}

// catchUp checks a case's chain up to entry n.
func (a audit) catchUp(ctx context.Context, id string, n int64) error {
	from := a.Head(id).N
	if from >= n {
		return nil
	}
	return each(ctx, a.store, store.EntryQuery{Case: id}, func(l store.Leaf) error {
		if l.N > from && l.N <= n && (l.Index == store.Unsealed || l.Index >= a.Size()) {
			a.Unsealed(l.Record)
		}
		return nil
	})
}

// heads holds each row to its chain. A row is read after the entries that have
// been checked, so an honest one may be ahead of them but is never behind.
func (a audit) heads(ctx context.Context) error {
	chains := slices.Sorted(a.Chains())
	hasRow := make([]bool, len(chains))
	read := func(ctx context.Context) iter.Seq2[store.Row, error] {
		return a.store.Rows(ctx, store.RowQuery{Table: store.Cases.Name})
	}
	err := alongside(ctx, read, func(row store.Row) int { return len(row.Data) }, func(row store.Row) error {
		c, err := store.Cases.Decode(row)
		if err != nil {
			return err
		}
		if i, ok := slices.BinarySearch(chains, c.Key); ok {
			hasRow[i] = true
		}
		return a.head(ctx, c.Key, c.Value.Head)
	})
	if err != nil {
		return err
	}
	for i, id := range chains {
		if !hasRow[i] && id != ledger.PodCase {
			a.Fault(ledger.Fault{Code: ledger.CodeHead, Case: id, Problem: "has entries, but the case itself is gone from the store"})
		}
	}
	current, err := store.Currents.Get(ctx, a.store, store.CurrentKey)
	if err != nil {
		return err
	}
	return a.head(ctx, ledger.PodCase, current.Value.Head)
}

func (a audit) head(ctx context.Context, id string, want ledger.Head) error {
	if err := a.catchUp(ctx, id, want.N); err != nil {
		return err
	}
	switch got := a.Head(id); {
	case got.N != want.N:
		a.Fault(ledger.Fault{Code: ledger.CodeHead, Case: id, N: min(got.N, want.N) + 1,
			Problem: fmt.Sprintf("the chain has %d entries, but the stored case says %d", got.N, want.N)})
	case got != want:
		a.Fault(ledger.Fault{Code: ledger.CodeHead, Case: id, N: got.N, Problem: "is not the last entry that the stored case names: one of the two was edited"})
	}
	return nil
}
