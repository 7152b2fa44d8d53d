package supabase

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/store"
)

const (
	callTimeout = 30 * time.Second // for one round trip, with its retries
	retryFor    = 3 * time.Second  // while the database is away
)

// retry repeats do for a short while if the database cannot be reached, so do
// must be safe to repeat.
func (s *Store) retry(ctx context.Context, do func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	giveUp := time.Now().Add(retryFor)
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		if err := errors.Join(ctx.Err(), context.Cause(s.life)); err != nil {
			return err
		}
		err := do(limited)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case !unreachable(err):
			return s.explain(err)
		}
		s.pool.Reset() // the idle connections are likely dead too
		if time.Now().After(giveUp) {
			return s.explain(err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// explain readies an error from the database for the caller.
func (s *Store) explain(err error) error {
	if unreachable(err) {
		return fmt.Errorf("%w: %w", store.ErrUnavailable, sql.Explain(err, s.url))
	}
	return sql.Explain(err, s.url)
}

// unreachable reports whether err may pass once the database or the network is back.
func unreachable(err error) bool {
	if errors.Is(err, context.Canceled) || wrongPassword(err) {
		return false
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// A pooler gives its own failures catch-all codes, but ends the session with them.
		return refusal.Severity == "FATAL" && !strings.HasPrefix(refusal.Code, "28") && refusal.Code != "3D000" ||
			strings.HasPrefix(refusal.Code, "08") || strings.HasPrefix(refusal.Code, "57")
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// wrongPassword goes by words too, since poolers send catch-all codes.
func wrongPassword(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || refusal.Severity != "FATAL" {
		return false
	}
	says := strings.ToLower(refusal.Message)
	return refusal.Code == "28P01" || strings.Contains(says, "authentication failed") || strings.Contains(says, "wrong password")
}

// A watcher sees every login and statement of the pool, River's included.
type watcher struct{ store *Store }

type cancelKey struct{}

// TraceQueryStart gives a timeout to the statements that River runs without one.
func (watcher) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	return context.WithValue(ctx, cancelKey{}, cancel)
}

func (watcher) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	if cancel, ok := ctx.Value(cancelKey{}).(context.CancelFunc); ok {
		cancel()
	}
}

func (watcher) TraceConnectStart(ctx context.Context, _ pgx.TraceConnectStartData) context.Context {
	return ctx
}

// TraceConnectEnd ends the store at a refused password, because ten failed
// logins make Supabase block new ones.
func (w watcher) TraceConnectEnd(_ context.Context, data pgx.TraceConnectEndData) {
	if wrongPassword(data.Err) {
		w.store.end(w.store.explain(data.Err))
	}
}
