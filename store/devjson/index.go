package devjson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/btree"

	"github.com/podwright/podwright/store"
)

// A span is where one row or entry lies in the journal. Its checksum catches an
// edit made after the line was indexed.
type span struct {
	offset int64
	line   int64
	size   uint32
	sum    uint32
}

// An index finds rows and entries. It holds none of their data.
type index struct {
	tables   map[store.TableName]*table
	chains   map[string]*chain
	leaves   []leafRef // the sealed entries, in leaf order
	unsealed []leafRef // in commit order; may still hold some that were sealed since
	entries  int
}

type table struct {
	rows  map[string]*rowRef
	byKey *btree.BTreeG[*rowRef]
	byDue *btree.BTreeG[*rowRef] // only rows with a due time
}

type rowRef struct {
	span
	key  string
	rev  int64
	due  time.Time
	tags []string
}

type chain struct {
	name    string
	entries []entryRef
	sealed  int64 // entries are sealed in chain order, so these are the first
}

type entryRef struct {
	span
	index int64
}

type leafRef struct {
	chain *chain
	n     int64
}

func (l leafRef) isSealed() bool { return l.n <= l.chain.sealed }

func newIndex() index {
	const degree = 32
	x := index{tables: map[store.TableName]*table{}, chains: map[string]*chain{}}
	for _, name := range store.TableNames() {
		x.tables[name] = &table{
			rows:  map[string]*rowRef{},
			byKey: btree.NewG(degree, func(a, b *rowRef) bool { return a.key < b.key }),
			byDue: btree.NewG(degree, func(a, b *rowRef) bool {
				return cmp.Or(a.due.Compare(b.due), strings.Compare(a.key, b.key)) < 0
			}),
		}
	}
	return x
}

// addRow allows revisions to be skipped, so that a rewrite can drop old ones.
func (x *index) addRow(row store.Row, at span) error {
	t := x.tables[row.Table]
	if t == nil {
		return fmt.Errorf("there is no table %q", row.Table)
	}
	ref := t.rows[row.Key]
	if ref == nil {
		ref = &rowRef{key: row.Key}
		t.rows[row.Key] = ref
		t.byKey.ReplaceOrInsert(ref)
	}
	if row.Rev <= ref.rev {
		return fmt.Errorf("%s %q goes from revision %d to %d", row.Table, row.Key, ref.rev, row.Rev)
	}
	if !ref.due.IsZero() {
		t.byDue.Delete(ref)
	}
	ref.span, ref.rev, ref.due, ref.tags = at, row.Rev, row.Due, row.Tags
	if !ref.due.IsZero() {
		t.byDue.ReplaceOrInsert(ref)
	}
	return nil
}

func (x *index) addEntry(name string, n int64, at span) error {
	c := x.chains[name]
	if c == nil {
		c = &chain{name: name}
		x.chains[name] = c
	}
	if n != int64(len(c.entries))+1 {
		return fmt.Errorf("entry %d of case %q follows entry %d", n, name, len(c.entries))
	}
	c.entries = append(c.entries, entryRef{span: at, index: store.Unsealed})
	x.unsealed = append(x.unsealed, leafRef{c, n})
	x.entries++
	return nil
}

func (x *index) addLeaf(ref store.EntryRef, at int64) error {
	c := x.chains[ref.Case]
	if c == nil || ref.N != c.sealed+1 || ref.N > int64(len(c.entries)) || at != int64(len(x.leaves)) {
		return fmt.Errorf("entry %d of case %q cannot be leaf %d", ref.N, ref.Case, at)
	}
	c.entries[ref.N-1].index = at
	c.sealed++
	x.leaves = append(x.leaves, leafRef{c, ref.N})
	// Sweeping only once half are sealed keeps the cost of a leaf constant.
	if len(x.unsealed) > 2*(x.entries-len(x.leaves)) {
		x.unsealed = slices.DeleteFunc(x.unsealed, leafRef.isSealed)
	}
	return nil
}

// each visits the rows that match q, in its order, while visit returns true.
func (x *index) each(q store.RowQuery, visit func(*rowRef) bool) {
	t := x.tables[q.Table]
	if q.DueBy.IsZero() {
		t.byKey.AscendGreaterOrEqual(&rowRef{key: q.Prefix}, func(r *rowRef) bool {
			return strings.HasPrefix(r.key, q.Prefix) && (!r.matches(q) || visit(r))
		})
		return
	}
	t.byDue.Ascend(func(r *rowRef) bool {
		return !r.due.After(q.DueBy) && (!r.matches(q) || visit(r))
	})
}

func (r *rowRef) matches(q store.RowQuery) bool {
	return strings.HasPrefix(r.key, q.Prefix) &&
		(q.Tag == "" || slices.Contains(r.tags, q.Tag)) &&
		(q.DueBy.IsZero() || !r.due.IsZero() && !r.due.After(q.DueBy))
}
