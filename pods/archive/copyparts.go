package archive

import (
	"context"
	"fmt"
	"iter"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

const (
	// A commit of a copy ends at whichever limit it meets first.
	batchItems = 1000
	batchBytes = 4 << 20

	fileWorkers = 8
	// recentFiles bounds the memory that saves sending a shared file twice.
	recentFiles = 4096
)

// inBatches hands over items in slices that are valid only during the call.
func inBatches[T any](items iter.Seq2[T, error], size func(T) int, do func([]T) error) error {
	var batch []T
	var bytes int
	for item, err := range items {
		if err != nil {
			return err
		}
		batch, bytes = append(batch, item), bytes+size(item)
		if len(batch) < batchItems && bytes < batchBytes {
			continue
		}
		if err := do(batch); err != nil {
			return err
		}
		batch, bytes = batch[:0], 0
	}
	if len(batch) == 0 {
		return nil
	}
	return do(batch)
}

func (c Copy) copyRows(ctx context.Context, table store.TableName, total int64) error {
	var done int64
	size := func(r store.Row) int { return len(r.Data) }
	return inBatches(rowsOf(ctx, c.From.Store, table, c.Fresh), size, func(rows []store.Row) error {
		keys := make([]string, len(rows))
		for i, row := range rows {
			keys[i] = row.Key
		}
		there, err := c.To.Store.Get(ctx, table, keys...)
		if err != nil {
			return err
		}
		var ch store.Change
		for i, row := range rows {
			if row.Rev = there[i].Rev; row.Rev == 0 || rowSum(row) != rowSum(there[i]) {
				ch.Rows = append(ch.Rows, row)
			}
		}
		if len(ch.Rows) > 0 {
			if err := c.To.Store.Commit(ctx, ch); err != nil {
				return fmt.Errorf("copy %s: %w", table, err)
			}
		}
		done += int64(len(rows))
		c.progress(string(table), done, total)
		return nil
	})
}

// An overlap is the part of the source's ledger that the target has.
type overlap struct {
	sealed   int64
	unsealed map[string]int64 // the last entry of each chain that ends unsealed
}

// overlap refuses a target with an entry that the source lacks.
func (c Copy) overlap(ctx context.Context) (overlap, error) {
	o := overlap{unsealed: map[string]int64{}}
	apart := func(l store.Leaf) error {
		return otherHistory("the two have grown apart, at entry %d of case %q", l.N, l.Case)
	}
	next, stop := iter.Pull2(c.From.Store.Entries(ctx, store.EntryQuery{}))
	defer stop()
	err := each(ctx, c.To.Store, store.EntryQuery{}, func(l store.Leaf) error {
		own, err, ok := next()
		if err == nil && (!ok || leafSum(own) != leafSum(l)) {
			return apart(l)
		}
		o.sealed++
		return err
	})
	if err != nil {
		return o, err
	}
	err = each(ctx, c.To.Store, store.EntryQuery{Unsealed: true}, func(l store.Leaf) error {
		var found bool
		err := each(ctx, c.From.Store, store.EntryQuery{Case: l.Case, Limit: int(l.N)}, func(own store.Leaf) error {
			own.Index = store.Unsealed
			found = leafSum(own) == leafSum(l)
			return nil
		})
		if err == nil && !found {
			return apart(l)
		}
		o.unsealed[l.Case] = l.N
		return err
	})
	return o, err
}

func (c Copy) copyLedger(ctx context.Context, total int64) error {
	o, err := c.overlap(ctx)
	if err != nil {
		return err
	}
	done := o.sealed
	size := func(l store.Leaf) int { return len(l.Line) + len(l.Details) }
	for _, q := range []store.EntryQuery{{From: o.sealed}, {Unsealed: true}} {
		err := inBatches(c.From.Store.Entries(ctx, q), size, func(leaves []store.Leaf) error {
			if err := c.To.Store.Commit(ctx, o.change(leaves)); err != nil {
				return fmt.Errorf("copy the ledger: %w", err)
			}
			done += int64(len(leaves))
			c.progress("ledger", done, total)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// change adds the leaves that the target lacks, and gives the sealed their places.
func (o overlap) change(leaves []store.Leaf) store.Change {
	var ch store.Change
	if first := leaves[0].Index; first != store.Unsealed {
		ch.Seal = &store.Seal{From: first}
	}
	for _, l := range leaves {
		if l.N > o.unsealed[l.Case] {
			ch.Entries = append(ch.Entries, l.Record)
		}
		if ch.Seal != nil {
			ch.Seal.Leaves = append(ch.Seal.Leaves, refOf(l))
		}
	}
	return ch
}

// A citation is a file that a case needs.
type citation struct {
	shelf store.Shelf
	hash  string
}

func citations(c *cases.Case) []citation {
	var all []citation
	for _, f := range c.Files {
		all = append(all, citation{store.Incoming, f.SHA256})
	}
	for _, f := range []*cases.File{c.Document, c.Copy} {
		if f != nil {
			all = append(all, citation{store.Documents, f.SHA256})
		}
	}
	return all
}

func (c Copy) copyFiles(ctx context.Context, resumed bool, total int64) error {
	g, sending := errgroup.WithContext(ctx)
	g.SetLimit(fileWorkers + 1)
	g.Go(func() error {
		var done int64
		recent := map[citation]bool{}
		for row, err := range store.Cases.Find(sending, c.From.Store, store.RowQuery{}) {
			if err != nil {
				return err
			}
			if len(recent) > recentFiles {
				clear(recent)
			}
			for _, file := range citations(&row.Value) {
				if !recent[file] {
					recent[file] = true
					g.Go(func() error { return c.copyFile(sending, row.Key, file, resumed) })
				}
			}
			if done++; done < total {
				c.progress("files, by case", done, total)
			}
		}
		return nil
	})
	if err := g.Wait(); err != nil || total == 0 {
		return err
	}
	c.progress("files, by case", total, total)
	return nil
}

// copyFile succeeds only once it has read the file from the target, with the
// hash that the case cites.
func (c Copy) copyFile(ctx context.Context, id string, file citation, resumed bool) error {
	if resumed && c.readBack(ctx, file) == nil {
		return nil
	}
	data, err := c.From.Files.Get(ctx, file.shelf, file.hash)
	if err == nil {
		_, err = c.To.Files.Put(ctx, file.shelf, data)
	}
	if err == nil {
		err = c.readBack(ctx, file)
	}
	if err != nil {
		return fmt.Errorf("copy a file of case %s: %w", id, err)
	}
	return nil
}

// readBack relies on Get, which checks the hash.
func (c Copy) readBack(ctx context.Context, file citation) error {
	_, err := c.To.Files.Get(ctx, file.shelf, file.hash)
	return err
}
