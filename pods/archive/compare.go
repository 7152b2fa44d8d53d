package archive

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// tablesOf lists the tables that a copy takes.
func tablesOf(fresh bool) []store.TableName {
	if fresh {
		return []store.TableName{store.Identities.Name, store.Traits.Name, store.Claims.Name}
	}
	return store.TableNames()
}

// rowsOf yields the rows of one table that a copy takes.
func rowsOf(ctx context.Context, s store.Store, table store.TableName, fresh bool) iter.Seq2[store.Row, error] {
	var stay []string
	if table == store.Identities.Name {
		if stay = []string{store.ArrivalKey}; fresh {
			stay = append(stay, store.IdentityKey, store.CurrentKey, store.TreeKey)
		}
	}
	return func(yield func(store.Row, error) bool) {
		for row, err := range s.Rows(ctx, store.RowQuery{Table: table}) {
			if !slices.Contains(stay, row.Key) && !yield(row, err) {
				return
			}
		}
	}
}

type sum [sha256.Size]byte

func sumOf(parts ...[]byte) sum {
	h := sha256.New()
	for _, part := range parts {
		h.Write(binary.AppendUvarint(nil, uint64(len(part))))
		h.Write(part)
	}
	return sum(h.Sum(nil))
}

// rowSum leaves out the revision, which each store counts for itself.
func rowSum(r store.Row) sum {
	parts := [][]byte{[]byte(r.Key), r.Data, strconv.AppendInt(nil, r.Due.UnixMicro(), 10)}
	for _, tag := range r.Tags {
		parts = append(parts, []byte(tag))
	}
	return sumOf(parts...)
}

func leafSum(l store.Leaf) sum {
	return sumOf(l.Line, l.Salt, l.Details, strconv.AppendInt(nil, l.Index, 10))
}

// A tally stands for a set of distinct items, in any order.
type tally struct {
	count int64
	sum   sum
}

func (t *tally) add(s sum) {
	t.count++
	subtle.XORBytes(t.sum[:], t.sum[:], s[:])
}

// An inventory tallies all that a copy takes from a store, but for its files.
type inventory struct {
	rows             map[store.TableName]tally
	sealed, unsealed tally
	tree             ledger.Tree
}

func takeInventory(ctx context.Context, s store.Store, fresh bool) (inventory, error) {
	inv := inventory{rows: map[store.TableName]tally{}}
	for _, table := range tablesOf(fresh) {
		var t tally
		for row, err := range rowsOf(ctx, s, table, fresh) {
			if err != nil {
				return inv, err
			}
			t.add(rowSum(row))
		}
		inv.rows[table] = t
	}
	if fresh {
		return inv, nil
	}
	err := each(ctx, s, store.EntryQuery{}, func(l store.Leaf) error {
		inv.sealed.add(leafSum(l))
		inv.tree.Append(l.Hash())
		return nil
	})
	if err != nil {
		return inv, err
	}
	err = each(ctx, s, store.EntryQuery{Unsealed: true}, func(l store.Leaf) error {
		inv.unsealed.add(leafSum(l))
		return nil
	})
	return inv, err
}

func (inv inventory) empty() bool {
	n := inv.sealed.count + inv.unsealed.count
	for _, t := range inv.rows {
		n += t.count
	}
	return n == 0
}

// compare reads both stores anew, so it also notices a source that has changed.
func (c Copy) compare(ctx context.Context) error {
	var want, got inventory
	g, reading := errgroup.WithContext(ctx)
	g.Go(func() (err error) { want, err = takeInventory(reading, c.From.Store, c.Fresh); return err })
	g.Go(func() (err error) { got, err = takeInventory(reading, c.To.Store, c.Fresh); return err })
	if err := g.Wait(); err != nil {
		return err
	}
	for _, table := range tablesOf(c.Fresh) {
		if err := differ("rows of "+string(table), want.rows[table], got.rows[table]); err != nil {
			return err
		}
	}
	if want.tree.Root() != got.tree.Root() {
		return mismatch("the tree's root is %s, not %s", got.tree.Root(), want.tree.Root())
	}
	if err := differ("sealed entries", want.sealed, got.sealed); err != nil {
		return err
	}
	return differ("unsealed entries", want.unsealed, got.unsealed)
}

func differ(what string, want, got tally) error {
	switch {
	case want.count != got.count:
		return mismatch("it has %d %s, not %d", got.count, what, want.count)
	case want != got:
		return mismatch("its %s have other bytes", what)
	}
	return nil
}

var errMismatch = errors.New("the copy differs from the source")

func mismatch(format string, args ...any) error {
	return fmt.Errorf("%w: %s; see that nothing else writes to either store, or use an empty target", errMismatch, fmt.Sprintf(format, args...))
}
