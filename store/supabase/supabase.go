// Package supabase keeps a pod in a Supabase project: its rows and ledger in
// Postgres, and its files in Storage. It keeps no session state, so it works
// through a transaction pooler.
package supabase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/store"
)

const defaultConns = 5

var errClosed = errors.New("the store is closed")

// Config says which pod to open, and where.
type Config struct {
	URL, Pod string
	Options  sql.Options
	MaxConns int          // River's included; 0 for 5
	Log      *slog.Logger // for trouble that Wake rides out; nil for slog's default
}

// A Store implements store.Store on a provisioned schema.
type Store struct {
	pool   *pgxpool.Pool
	url    string
	schema string
	log    *slog.Logger
	lease  time.Duration

	// life ends with its cause when the store is closed or its password is refused.
	life  context.Context
	end   context.CancelCauseFunc
	lanes sync.WaitGroup

	commits  chan *call[*columns]
	gets     chan *call[*lookup]
	carrying sync.Map                // the keys of the cases that are being carried
	carrier  atomic.Pointer[carrier] // set while Wake runs
}

// Open connects, and refuses a schema that is not the one that this binary knows.
func Open(ctx context.Context, cfg Config) (*Store, error) {
	if cfg.Pod == "" || cfg.MaxConns < 0 || cfg.MaxConns > 1000 {
		return nil, store.Invalid("a store needs a pod's name and 1 to 1000 connections, not %q and %d", cfg.Pod, cfg.MaxConns)
	}
	config, err := sql.Connect(cfg.URL, cfg.Options)
	if err != nil {
		return nil, err
	}
	s := &Store{
		url: cfg.URL, schema: sql.Schema(cfg.Pod), log: cmp.Or(cfg.Log, slog.Default()), lease: defaultLease,
		commits: make(chan *call[*columns]), gets: make(chan *call[*lookup]),
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	config.MaxConns = int32(cmp.Or(cfg.MaxConns, defaultConns))
	config.ConnConfig.Tracer = watcher{s}
	config.BeforeConnect = func(context.Context, *pgx.ConnConfig) error { return context.Cause(s.life) }
	if s.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, s.explain(err)
	}
	if err := s.checkSchema(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	lanes := max(2, int(config.MaxConns)/3)
	s.lanes.Go(func() { serve(s.life, s.commits, maxCommits, lanes, s.commitGroup) })
	s.lanes.Go(func() { serve(s.life, s.gets, maxGets, lanes, s.getGroup) })
	return s, nil
}

func (s *Store) checkSchema(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var have int
	err := s.pool.QueryRow(ctx, s.in(`SELECT coalesce(max(number), 0) FROM @schema.migrations`)).Scan(&have)
	var code string
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		code = refusal.Code
	}
	const remedy = "run podwright provision supabase"
	switch want := len(sql.Migrations(s.schema)); {
	case code == "42P01" || code == "3F000" || err == nil && have == 0:
		return fmt.Errorf("the database has no tables in schema %s: check that the URL names this pod's project, or %s", s.schema, remedy)
	case code == "42501":
		return fmt.Errorf("the database user may not read schema %s: use this pod's own URL, or %s to repair its grants (%w)", s.schema, remedy, s.explain(err))
	case err != nil:
		return s.explain(err)
	case have < want:
		return fmt.Errorf("schema %s is at migration %d, older than this podwright's %d: %s", s.schema, have, want, remedy)
	case have > want:
		return fmt.Errorf("schema %s is at migration %d, newer than this podwright's %d: upgrade podwright", s.schema, have, want)
	}
	return nil
}

// Close waits for the statements in flight, and releases the connections.
func (s *Store) Close() error {
	s.end(errClosed)
	s.lanes.Wait()
	s.pool.Close()
	return nil
}

// in fills the pod's schema into a statement.
func (s *Store) in(statement string) string {
	return strings.ReplaceAll(statement, "@schema", pgx.Identifier{s.schema}.Sanitize())
}

// relation names the Postgres table behind one of store.TableNames.
func relation(table store.TableName) string {
	switch table {
	case store.Traits.Name:
		return "entities"
	case store.Records.Name:
		return "issued_items"
	}
	return string(table)
}
