package devjson

import (
	"context"
	"fmt"
	"iter"

	"github.com/podwright/podwright/store"
)

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, table store.TableName, keys ...string) ([]store.Row, error) {
	if err := table.Validate(); err != nil {
		return nil, err
	}
	rows := make([]store.Row, len(keys))
	err := s.viewLatest(ctx, func(j *journal) (err error) {
		for i, key := range keys {
			rows[i] = store.Row{Table: table, Key: key}
			if ref := j.tables[table].rows[key]; ref != nil {
				if rows[i], err = j.row(ref); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Rows implements store.Store. It picks the keys first, then yields each row
// as it stands by then, if it still matches.
func (s *Store) Rows(ctx context.Context, q store.RowQuery) iter.Seq2[store.Row, error] {
	return func(yield func(store.Row, error) bool) {
		keys, err := s.pickRows(ctx, q)
		for i := 0; err == nil && i < len(keys); i++ {
			var row store.Row
			err = s.view(ctx, func(j *journal) (err error) {
				if ref := j.tables[q.Table].rows[keys[i]]; ref != nil && ref.matches(q) {
					row, err = j.row(ref)
				}
				return err
			})
			if err == nil && row.Rev > 0 && !yield(row, nil) {
				return
			}
		}
		if err != nil {
			yield(store.Row{}, err)
		}
	}
}

func (s *Store) pickRows(ctx context.Context, q store.RowQuery) (keys []string, err error) {
	if err := q.Validate(); err != nil {
		return nil, err
	}
	err = s.viewLatest(ctx, func(j *journal) error {
		j.each(q, func(r *rowRef) bool {
			keys = append(keys, r.key)
			return len(keys) != q.Limit
		})
		return nil
	})
	return keys, err
}

// Entries implements store.Store. It yields the entries that matched when it
// began, and the unsealed ones in commit order.
func (s *Store) Entries(ctx context.Context, q store.EntryQuery) iter.Seq2[store.Leaf, error] {
	return func(yield func(store.Leaf, error) bool) {
		places, err := s.pickEntries(ctx, q)
		for i := 0; err == nil && i < len(places); i++ {
			var leaf store.Leaf
			err = s.view(ctx, func(j *journal) (err error) {
				if leaf, err = j.leaf(places[i]); err == nil && q.Case != "" && leaf.Case != q.Case {
					return j.replaced()
				}
				return err
			})
			if q.Unsealed {
				leaf.Index = store.Unsealed
			}
			if err == nil && !yield(leaf, nil) {
				return
			}
		}
		if err != nil {
			yield(store.Leaf{}, err)
		}
	}
}

func (s *Store) pickEntries(ctx context.Context, q store.EntryQuery) (places []place, err error) {
	if err := q.Validate(); err != nil {
		return nil, err
	}
	err = s.viewLatest(ctx, func(j *journal) error {
		places = j.pick(q)
		return nil
	})
	return places, err
}

func (j *journal) row(ref *rowRef) (store.Row, error) {
	p, err := j.read(ref.span)
	if err != nil {
		return store.Row{}, err
	}
	row := p.row()
	return row, p.err
}

// leaf reads an entry. A rewrite keeps each in its place.
func (j *journal) leaf(at place) (store.Leaf, error) {
	if at >= j.entries {
		return store.Leaf{}, j.replaced()
	}
	e := j.entry(at)
	p, err := j.read(e.span)
	if err != nil {
		return store.Leaf{}, err
	}
	leaf := store.Leaf{Record: p.record(), Index: int64(e.leaf)}
	return leaf, p.err
}

func (j *journal) replaced() error {
	return fmt.Errorf("%s was replaced by a journal with other entries while they were being read", j.path)
}
