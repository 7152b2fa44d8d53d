package supabase

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/podwright/podwright/store"
)

// Erase implements store.Store, in one transaction.
func (s *Store) Erase(ctx context.Context, e store.Erasure) (err error) {
	listed, err := e.Listed()
	if err != nil {
		return err
	}
	jobs := s.planJobs(ctx, e.Rows)
	defer func() { jobs.settle(err == nil) }()
	c, err := columnsOf(e.Change, jobs)
	if err != nil {
		return err
	}
	var refusal error
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// Other writers wait for this transaction, so a stalled client must lose it.
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '10s'`); err != nil {
			return err
		}
		var answer *string
		if err := tx.QueryRow(ctx, s.in(commitStatement), c.arguments()...).Scan(&answer); err != nil {
			return err
		}
		if refusal = refusalOf(answer); refusal != nil {
			return refusal
		}
		return tx.SendBatch(ctx, s.removals(e, listed, &refusal)).Close()
	})
	switch {
	case refusal != nil:
		return refusal
	case err == nil:
		return nil
	case unreachable(err) || ctx.Err() != nil:
		return fmt.Errorf("the erasure may or may not have been saved: %w", s.explain(err))
	}
	return fmt.Errorf("the database refused the erasure (podwright provision supabase repairs the schema): %w", s.explain(err))
}

// removals sets stale if a row to drop has changed.
func (s *Store) removals(e store.Erasure, listed map[store.EntryRef][]string, stale *error) *pgx.Batch {
	var b pgx.Batch
	for _, row := range e.Drop {
		b.Queue(s.in(`DELETE FROM @schema.`+relation(row.Table)+` WHERE key = $1 AND rev = $2`), row.Key, row.Rev).Exec(func(tag pgconn.CommandTag) error {
			if tag.RowsAffected() == 0 {
				*stale = fmt.Errorf("%s %q is not at revision %d: %w", row.Table, row.Key, row.Rev, store.ErrStale)
			}
			return *stale
		})
	}
	for ref := range listed {
		b.Queue(s.in(`SELECT @schema.erase_payloads($1, $2)`), ref.Case, ref.N)
	}
	for hash, ref := range e.Documents {
		b.Queue(s.in(`INSERT INTO @schema.erasures (name, case_id, n) VALUES ($1, $2, $3)`), hash, ref.Case, ref.N)
	}
	return &b
}
