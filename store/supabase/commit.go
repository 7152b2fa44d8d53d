package supabase

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/podwright/podwright/store"
)

// maxCommits is the most changes in a group. Each may be a subtransaction, and
// Postgres slows down when a transaction has more than 64.
const maxCommits = 64

// Commit implements store.Store. After ErrUnavailable or the end of ctx, the
// change may or may not have been saved. It is never saved twice.
func (s *Store) Commit(ctx context.Context, ch store.Change) error {
	if err := ch.Validate(); err != nil {
		return err
	}
	jobs := s.planJobs(ctx, ch.Rows)
	c, err := columnsOf(ch, jobs)
	if err == nil {
		err = join(ctx, s.life, s.commits, c, c.bytes)
	}
	jobs.settle(err == nil)
	return err
}

// commitGroup saves changes as one, which costs the database far less. If that
// is refused, it saves each for itself, so that only the faulty ones fail.
func (s *Store) commitGroup(changes []*columns) ([]error, error) {
	var conn *pgxpool.Conn
	if err := s.retry(context.Background(), func(ctx context.Context) (err error) {
		conn, err = s.pool.Acquire(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	defer conn.Release()
	if len(changes) > 1 && !slices.ContainsFunc(changes, func(c *columns) bool { return c.sealFrom.Valid }) {
		if refusals, err := s.send(conn, merge(changes)); err != nil || refusals[0] == nil {
			return make([]error, len(changes)), err
		}
	}
	return s.send(conn, changes...)
}

// send saves changes in one round trip and one transaction, and returns the refusal of each.
func (s *Store) send(conn *pgxpool.Conn, changes ...*columns) ([]error, error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	var batch pgx.Batch
	statement, answers := s.in(commitStatement), make([]*string, len(changes))
	for i, c := range changes {
		batch.Queue(statement, c.arguments()...).QueryRow(func(row pgx.Row) error { return row.Scan(&answers[i]) })
	}
	// Close reads on until the server says that it has committed.
	err := conn.SendBatch(ctx, &batch).Close()
	if unreachable(err) {
		s.pool.Reset()
		return nil, fmt.Errorf("the change may or may not have been saved: %w", s.explain(err))
	}
	if err != nil {
		return nil, fmt.Errorf("save a change: %w", s.explain(err))
	}
	refusals := make([]error, len(answers))
	for i, answer := range answers {
		refusals[i] = refusalOf(answer)
	}
	return refusals, nil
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
