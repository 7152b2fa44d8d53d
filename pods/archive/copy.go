package archive

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/podwright/podwright/store"
)

var (
	// ErrHalfCopied means that a copy into the store has not finished.
	ErrHalfCopied = errors.New("the store holds a copy that is not finished: run `podwright migrate` or `podwright restore` again in the pod's folder to finish it")
	// ErrOtherHistory means that a copy would mix two histories.
	ErrOtherHistory = errors.New("the target holds another history")
)

// A Place is a store with its files.
type Place struct {
	Store store.Store
	Files store.Files
}

// A Copy takes a pod from one store to another. Run fills the target and Open
// puts it to use; either may be cut short and called again. Between the two the
// caller can retire the source, so that the stores never both take writes.
type Copy struct {
	From, To Place
	Keys     string // the pod's keys folder
	// Fresh starts a new ledger, and takes only claims, traits and cursors.
	Fresh bool
	// Progress, unless nil, hears how many of a part's items are done.
	Progress func(part string, done, of int64)
}

// Check returns an error that wraps ErrOtherHistory unless the target is empty
// or holds an unfinished copy of the source. It writes nothing.
func (c Copy) Check(ctx context.Context) error {
	source, _, err := standing(ctx, c.From.Store)
	if err != nil {
		return err
	}
	if source.Rev == 0 {
		return errors.New("the source has no ledger, so there is nothing to copy")
	}
	target, arrival, err := standing(ctx, c.To.Store)
	switch {
	case err != nil:
		return err
	case target.Rev == 0:
		return c.checkEmpty(ctx)
	case !unfinished(arrival) && target.Value.Ledger == source.Value.Ledger:
		return otherHistory("this ledger is in use there already, so the two may have grown apart")
	case !unfinished(arrival) || arrival.Value.From != source.Value.Ledger:
		return otherHistory("it has ledger %s, and the source has ledger %s", target.Value.Ledger, source.Value.Ledger)
	case arrival.Value.Fresh && !c.Fresh:
		return fmt.Errorf("%w: a copy with --fresh was begun there; add --fresh to finish it, or use an empty target", ErrOtherHistory)
	case !arrival.Value.Fresh && c.Fresh:
		return fmt.Errorf("%w: a copy of the whole pod was begun there; leave out --fresh to finish it, or use an empty target", ErrOtherHistory)
	case c.Fresh:
		return nil
	}
	_, err = c.overlap(ctx)
	return err
}

func (c Copy) checkEmpty(ctx context.Context) error {
	inv, err := takeInventory(ctx, c.To.Store, false)
	if err == nil && !inv.empty() {
		return otherHistory("it has rows or entries, but no ledger identity")
	}
	return err
}

func otherHistory(format string, args ...any) error {
	return fmt.Errorf("%w: %s; check that it is the right target, or use an empty one", ErrOtherHistory, fmt.Sprintf(format, args...))
}

// Run verifies the source, copies what the target lacks, and compares the two.
// Nothing may write to the source meanwhile, though it may grow between runs.
func (c Copy) Run(ctx context.Context) error {
	if err := c.Check(ctx); err != nil {
		return err
	}
	if err := c.verifySource(ctx); err != nil {
		return err
	}
	want, err := takeInventory(ctx, c.From.Store, c.Fresh)
	if err != nil {
		return err
	}
	arrival, err := c.begin(ctx)
	if err != nil {
		return err
	}
	if !c.Fresh {
		if err := c.copyFiles(ctx, arrival.Rev > 1, want.rows[store.Cases.Name].count); err != nil {
			return err
		}
		if err := c.copyLedger(ctx, want.sealed.count+want.unsealed.count); err != nil {
			return err
		}
	}
	for _, table := range tablesOf(c.Fresh) {
		if err := c.copyRows(ctx, table, want.rows[table].count); err != nil {
			return err
		}
	}
	if err := c.compare(ctx); err != nil {
		return err
	}
	arrival.Value.Whole = true
	return c.mark(ctx, store.Change{}, arrival)
}

func (c Copy) verifySource(ctx context.Context) error {
	report, err := NewNotary(c.From.Store, c.Keys).Verify(ctx, nil)
	if err != nil || report.OK() {
		return err
	}
	var first []string
	for _, f := range report.Faults[:min(len(report.Faults), 3)] {
		first = append(first, f.String())
	}
	return diverged("the source fails verification: %s", strings.Join(first, "; "))
}

// begin closes the target to other uses. The identity goes in the same commit,
// so of this and a process that founds a ledger there, only one succeeds.
func (c Copy) begin(ctx context.Context) (arrival store.Stored[store.Arrival], err error) {
	source, _, err := standing(ctx, c.From.Store)
	if err != nil {
		return arrival, err
	}
	if _, arrival, err = standing(ctx, c.To.Store); err != nil {
		return arrival, err
	}
	var ch store.Change
	if !unfinished(arrival) || arrival.Value.From != source.Value.Ledger {
		id := store.Stored[store.Identity]{Key: store.IdentityKey, Value: source.Value}
		if c.Fresh {
			id.Value.Ledger = hex.EncodeToString(random(16))
		}
		if err := store.Identities.Put(&ch, id); err != nil {
			return arrival, err
		}
	}
	arrival.Value = store.Arrival{From: source.Value.Ledger, Fresh: c.Fresh}
	err = c.mark(ctx, ch, arrival)
	arrival.Rev++
	return arrival, err
}

func (c Copy) mark(ctx context.Context, ch store.Change, arrival store.Stored[store.Arrival]) error {
	if err := store.Arrivals.Put(&ch, arrival); err != nil {
		return err
	}
	return c.To.Store.Commit(ctx, ch)
}

func (c Copy) progress(part string, done, of int64) {
	if c.Progress != nil {
		c.Progress(part, done, of)
	}
}
