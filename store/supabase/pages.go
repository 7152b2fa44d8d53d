package supabase

import (
	"context"
	"fmt"
	"iter"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/store"
)

const pageSize = 500

// A pager makes the query for the size items that follow last, which is nil at first.
type pager[T any] func(last *T, size int) (statement string, args []any)

// Rows implements store.Store.
func (s *Store) Rows(ctx context.Context, q store.RowQuery) iter.Seq2[store.Row, error] {
	if err := q.Validate(); err != nil || impossible(q.Prefix) || impossible(q.Tag) {
		return nothing[store.Row](err)
	}
	return pages(ctx, s, q.Limit, scanRow(q.Table), func(last *store.Row, size int) (string, []any) {
		statement, order := selectRows+relation(q.Table)+" WHERE true", "key"
		var args []any
		and := func(condition string, values ...any) {
			var places []any
			for _, v := range values {
				args = append(args, v)
				places = append(places, len(args))
			}
			statement += " AND " + fmt.Sprintf(condition, places...)
		}
		if q.Prefix != "" {
			and("key >= $%[1]d AND starts_with(key, $%[1]d)", q.Prefix)
		}
		if q.Tag != "" {
			and("tags @> ARRAY[$%d::text]", q.Tag)
		}
		if !q.DueBy.IsZero() {
			order = "due, key"
			and("due <= $%d", timestamp(q.DueBy))
		}
		if last != nil && q.DueBy.IsZero() {
			and("key > $%d", last.Key)
		} else if last != nil {
			and("(due, key) > ($%d, $%d)", last.Due, last.Key)
		}
		return fmt.Sprintf("%s ORDER BY %s LIMIT %d", statement, order, size), args
	})
}

// selectLeaves completes a page of (case_id, n, idx). LIMIT 1 keeps the planner
// to lookups by key, however stale its statistics are. An entry that was cut
// from the ledger comes back with no line, so that it is missed.
const selectLeaves = `
SELECT x.case_id, x.n, x.idx, l.line, p.salt, p.details FROM (%[1]s ORDER BY %[2]s LIMIT %[3]d) x
LEFT JOIN LATERAL (SELECT line FROM @schema.ledger WHERE case_id = x.case_id AND n = x.n LIMIT 1) l ON true
LEFT JOIN LATERAL (SELECT salt, details FROM @schema.payloads WHERE case_id = x.case_id AND n = x.n LIMIT 1) p ON true
ORDER BY %[2]s`

// Entries implements store.Store.
func (s *Store) Entries(ctx context.Context, q store.EntryQuery) iter.Seq2[store.Leaf, error] {
	if err := q.Validate(); err != nil || impossible(q.Case) {
		return nothing[store.Leaf](err)
	}
	return pages(ctx, s, q.Limit, scanLeaf, func(last *store.Leaf, size int) (string, []any) {
		if last == nil {
			last = &store.Leaf{Index: q.From - 1}
		}
		switch {
		case q.Case != "":
			const chain = `SELECT case_id, n, coalesce((SELECT idx FROM @schema.leaves WHERE case_id = e.case_id AND n = e.n), -1) AS idx
				FROM @schema.ledger e WHERE case_id = $1 AND n > $2`
			return fmt.Sprintf(selectLeaves, chain, "n", size), []any{q.Case, last.N}
		case q.Unsealed:
			const queue = `SELECT case_id, n, -1 AS idx FROM @schema.unsealed WHERE (case_id, n) > ($1, $2)`
			return fmt.Sprintf(selectLeaves, queue, "case_id, n", size), []any{last.Case, last.N}
		}
		const tree = `SELECT case_id, n, idx FROM @schema.leaves WHERE idx > $1`
		return fmt.Sprintf(selectLeaves, tree, "idx", size), []any{last.Index}
	})
}

func scanLeaf(r pgx.CollectableRow) (l store.Leaf, err error) {
	err = r.Scan(&l.Case, &l.N, &l.Index, &l.Line, &l.Salt, &l.Details)
	if err == nil && l.Line == nil {
		err = fmt.Errorf("entry %d of case %q has been removed from the ledger table: restore it from a backup", l.N, l.Case)
	}
	return l, err
}

// pages reads each page whole, so that no connection is held while the caller iterates.
func pages[T any](ctx context.Context, s *Store, limit int, scan pgx.RowToFunc[T], next pager[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var last *T
		for seen := 0; limit == 0 || seen < limit; seen += pageSize {
			size := pageSize
			if limit > 0 {
				size = min(size, limit-seen)
			}
			statement, args := next(last, size)
			var page []T
			if err := s.retry(ctx, func(ctx context.Context) (err error) {
				rows, _ := s.pool.Query(ctx, s.in(statement), args...)
				page, err = pgx.CollectRows(rows, scan)
				return err
			}); err != nil {
				nothing[T](err)(yield)
				return
			}
			for _, item := range page {
				if !yield(item, nil) {
					return
				}
			}
			if len(page) < size {
				return
			}
			last = &page[size-1]
		}
	}
}

// nothing yields only err, if there is one.
func nothing[T any](err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err != nil {
			yield(*new(T), err)
		}
	}
}
