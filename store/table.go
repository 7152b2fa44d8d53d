package store

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"time"
)

// A TableName is one of TableNames.
type TableName string

// A Table gives the rows of one table their type.
type Table[T any] struct {
	Name TableName
	// index derives what the store can search by.
	index func(*T) (due time.Time, tags []string)
}

// Stored is a value with the revision that it was read at. Rev is 0, and Value
// is zero, if there is no such row yet.
type Stored[T any] struct {
	Key   string
	Rev   int64
	Value T
}

// Get reads one row.
func (t Table[T]) Get(ctx context.Context, s Store, key string) (Stored[T], error) {
	all, err := t.GetAll(ctx, s, key)
	if err != nil {
		return Stored[T]{}, err
	}
	return all[0], nil
}

// GetAll reads one row for each key, in one round trip.
func (t Table[T]) GetAll(ctx context.Context, s Store, keys ...string) ([]Stored[T], error) {
	if len(keys) == 0 {
		return nil, nil
	}
	rows, err := s.Get(ctx, t.Name, keys...)
	if err != nil {
		return nil, err
	}
	all := make([]Stored[T], len(rows))
	for i, row := range rows {
		if all[i], err = t.Decode(row); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Find yields the rows of this table that match q.
func (t Table[T]) Find(ctx context.Context, s Store, q RowQuery) iter.Seq2[Stored[T], error] {
	q.Table = t.Name
	return func(yield func(Stored[T], error) bool) {
		for row, err := range s.Rows(ctx, q) {
			var v Stored[T]
			if err == nil {
				v, err = t.Decode(row)
			}
			if !yield(v, err) || err != nil {
				return
			}
		}
	}
}

// Decode gives a row its type.
func (t Table[T]) Decode(row Row) (Stored[T], error) {
	v := Stored[T]{Key: row.Key, Rev: row.Rev}
	if row.Rev == 0 {
		return v, nil
	}
	if err := json.Unmarshal(row.Data, &v.Value); err != nil {
		return v, fmt.Errorf("read %s %q: %w", t.Name, row.Key, err)
	}
	return v, nil
}

// Put adds v to the change, fenced by v.Rev.
func (t Table[T]) Put(ch *Change, v Stored[T]) error {
	data, err := json.Marshal(v.Value)
	if err != nil {
		return fmt.Errorf("write %s %q: %w", t.Name, v.Key, err)
	}
	row := Row{Table: t.Name, Key: v.Key, Rev: v.Rev, Data: data}
	if t.index != nil {
		row.Due, row.Tags = t.index(&v.Value)
	}
	ch.Rows = append(ch.Rows, row)
	return nil
}
