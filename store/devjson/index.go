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
	size   uint32
	sum    uint32
}

// An index finds rows and entries. It holds none of their data.
type index struct {
	entryIndex
	tables map[store.TableName]*table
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

func newIndex() index {
	const degree = 32
	x := index{tables: map[store.TableName]*table{}, entryIndex: entryIndex{chains: map[string]*chain{}}}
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
