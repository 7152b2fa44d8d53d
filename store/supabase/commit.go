package supabase

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/podwright/podwright/store"
)

// maxCommits is the most changes in a group. Each is a subtransaction, and
// Postgres slows down when a transaction has more than 64.
const maxCommits = 64

// Commit implements store.Store. After ErrUnavailable or the end of ctx, the
// change may or may not have been saved. It is never sent twice.
func (s *Store) Commit(ctx context.Context, ch store.Change) error {
	if err := ch.Validate(); err != nil {
		return err
	}
	e, now := s.errandOf(ctx), time.Now()
	c, err := columnsOf(ch, e, now)
	if err != nil {
		return err
	}
	if err := join(ctx, s.life, s.commits, c, c.bytes); err != nil {
		return err
	}
	e.saved(ch.Rows, now)
	return nil
}

// commitGroup saves changes in one statement, and so in one transaction.
func (s *Store) commitGroup(changes []*columns) ([]error, error) {
	var all columns
	for _, c := range changes {
		all.add(c)
	}
	var conn *pgxpool.Conn
	if err := s.retry(context.Background(), func(ctx context.Context) (err error) {
		conn, err = s.pool.Acquire(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	defer conn.Release()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	rows, _ := conn.Query(ctx, s.in(commitStatement), all.arguments()...)
	// CollectRows reads on until the server says that it has committed.
	answers, err := pgx.CollectRows(rows, pgx.RowTo[*string])
	if unreachable(err) {
		s.pool.Reset()
		return nil, fmt.Errorf("the change may or may not have been saved: %w", s.explain(err))
	}
	if err != nil {
		return nil, fmt.Errorf("save a change: %w", s.explain(err))
	}
	errs := make([]error, len(changes))
	for i := range errs {
		errs[i] = refusalOf(answers[i])
	}
	return errs, nil
}

// refusalOf reads an answer of commit_change: null, or a SQLSTATE and a message.
func refusalOf(answer *string) error {
	if answer == nil {
		return nil
	}
	switch code, message := (*answer)[:5], (*answer)[5:]; code {
	case "PW001":
		return fmt.Errorf("%w: %q", store.ErrStale, message)
	case "PW100":
		return store.Invalid("%q", message)
	case "42501", "42P01", "42703":
		return fmt.Errorf("the database refused the change with %q: run podwright provision supabase to repair the schema", message)
	default:
		return fmt.Errorf("the database refused the change with %q (SQLSTATE %s)", message, code)
	}
}
