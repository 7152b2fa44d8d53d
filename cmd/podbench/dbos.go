package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// The peer is set up for speed: workflows start in the process and not from a
// queue, statements are prepared, its connections stay open, and a verdict
// arrives by LISTEN. A transaction pooler would allow neither of the last.
type dbosSide struct{ url string }

func installDBOS(ctx context.Context, url string) (*dbosSide, error) {
	s := &dbosSide{url}
	e, err := s.launch(ctx, url, false)
	if err != nil {
		return nil, err
	}
	return s, e.close()
}

func (s *dbosSide) open(ctx context.Context, route func(string) string, _ int) (engine, error) {
	return s.launch(ctx, route(s.url), true)
}

func (s *dbosSide) launch(ctx context.Context, url string, installed bool) (*dbosEngine, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.MinConns, config.MaxConns = connections, connections
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	e := &dbosEngine{pool: pool}
	e.ctx, err = dbos.NewContext(ctx, dbos.Config{
		AppName: "podbench", ApplicationVersion: "1", SystemDBPool: pool, SkipMigrations: installed,
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})),
	})
	if err != nil {
		pool.Close()
		return nil, err
	}
	dbos.RegisterWorkflow(e.ctx, e.workflow)
	if err := dbos.Launch(e.ctx); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (s *dbosSide) finished(ctx context.Context) (n int, err error) {
	conn, err := pgx.Connect(ctx, s.url)
	if err != nil {
		return 0, err
	}
	err = conn.QueryRow(ctx, `SELECT count(*) FROM dbos.workflow_status WHERE status = 'SUCCESS'`).Scan(&n)
	return n, errors.Join(err, conn.Close(ctx))
}

type dbosEngine struct {
	ctx     dbos.Context
	pool    *pgxpool.Pool
	waiting sync.Map // a channel for each workflow, by its id
}

func (e *dbosEngine) workflow(ctx dbos.Context, key string) (bool, error) {
	empty := func(context.Context) (bool, error) { return true, nil }
	for range 3 {
		if _, err := dbos.RunAsStep(ctx, empty); err != nil {
			return false, err
		}
	}
	if reached, ok := e.waiting.LoadAndDelete(key); ok {
		close(reached.(chan struct{}))
	}
	verdict, err := dbos.Recv[string](ctx, "verdict", patience)
	if err != nil {
		return false, err
	}
	if verdict != "approve" {
		return false, fmt.Errorf("the verdict arrived as %q", verdict)
	}
	return dbos.RunAsStep(ctx, empty)
}

func (e *dbosEngine) run(ctx context.Context, key string, waiting func()) error {
	reached := make(chan struct{})
	e.waiting.Store(key, reached)
	handle, err := dbos.RunWorkflow(e.ctx, e.workflow, key, dbos.WithWorkflowID(key))
	if err != nil {
		return err
	}
	select {
	case <-reached:
		waiting()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := dbos.Send(e.ctx, key, "approve", "verdict"); err != nil {
		return err
	}
	_, err = handle.GetResult()
	return err
}

func (e *dbosEngine) settle(context.Context) error { return nil }

func (e *dbosEngine) close() error {
	defer e.pool.Close()
	return dbos.Shutdown(e.ctx, 10*time.Second)
}
