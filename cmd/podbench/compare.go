package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/sql/pgtest"
)

const (
	connections = 15 // a free Supabase project's pool
	// patience ends a measurement in which a case has stuck.
	patience = 3 * time.Minute
)

// A plan is how much to measure.
type plan struct {
	each        time.Duration // for which new cases are started
	singles     int           // cases whose median wait is taken
	many, crowd int           // cases at once
}

// A side is one of the two engines, installed in the database.
type side interface {
	// open starts the engine on a pool whose connections go by route.
	open(ctx context.Context, route func(url string) string, atOnce int) (engine, error)
	// finished reads back from the database how many cases are done.
	finished(ctx context.Context) (int, error)
}

// An engine runs the workload: a start, three steps, an approval and a last step.
type engine interface {
	// run takes one case to its end, and calls waiting once its third step is durable.
	run(ctx context.Context, key string, waiting func()) error
	// settle finishes the work that the engine does behind its cases.
	settle(ctx context.Context) error
	close() error
}

func compare(ctx context.Context, p plan, progress io.Writer) (r report, err error) {
	url, remove, err := pgtest.Server()
	if err != nil {
		return r, fmt.Errorf("start Postgres: %w", err)
	}
	defer remove()
	far, err := newDelayer(url)
	if err != nil {
		return r, err
	}
	defer far.close()
	if err := r.describe(ctx, far.route(url)); err != nil {
		return r, err
	}
	ours, err := installPodwright(ctx, url)
	if err != nil {
		return r, fmt.Errorf("provision the pod: %w", err)
	}
	defer ours.remove()
	peer, err := installDBOS(ctx, url)
	if err != nil {
		return r, fmt.Errorf("install DBOS: %w", err)
	}
	fmt.Fprintln(progress, "Measuring DBOS…")
	if r.DBOS, err = p.measure(ctx, peer, far); err != nil {
		return r, fmt.Errorf("DBOS: %w", err)
	}
	fmt.Fprintln(progress, "Measuring Podwright…")
	if r.Podwright, err = p.measure(ctx, ours, far); err != nil {
		return r, fmt.Errorf("the pod: %w", err)
	}
	r.NearRatio, r.FarRatio = r.Podwright.Near/r.DBOS.Near, r.Podwright.Far/r.DBOS.Far
	r.Far256Ratio, r.FarWaitMS = r.Podwright.Far256/r.DBOS.Far256, r.Podwright.FarWaitMS
	return r, nil
}

// describe notes what the figures are measured against.
func (r *report) describe(ctx context.Context, farURL string) (err error) {
	conn, err := pgx.Connect(ctx, farURL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	var durable bool
	const settings = `SELECT split_part(current_setting('server_version'), ' ', 1),
		current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'`
	if err := conn.QueryRow(ctx, settings).Scan(&r.Postgres, &durable); err != nil {
		return err
	}
	if !durable {
		return errors.New("the server does not sync its commits, so the figures would mean nothing")
	}
	r.Cores = runtime.NumCPU()
	r.RoundTripMS, err = median(9, func(stop func()) error {
		defer stop()
		return conn.Ping(ctx)
	})
	return err
}

func (p plan) measure(ctx context.Context, s side, far *delayer) (f figures, err error) {
	var ran atomic.Int64
	with := func(route func(string) string, atOnce int, do func(session) error) error {
		ctx, cancel := context.WithTimeout(ctx, p.each+patience)
		defer cancel()
		e, err := s.open(ctx, route, atOnce)
		if err != nil {
			return err
		}
		// Unmeasured cases open the connections and prepare their statements.
		session := session{ctx, e, &ran}
		if _, err = session.rate(min(atOnce, connections), 0); err == nil {
			err = do(session)
		}
		return errors.Join(err, e.close())
	}
	if err := with(direct, p.many, func(s session) (err error) {
		f.Near, err = s.rate(p.many, p.each)
		return err
	}); err != nil {
		return f, err
	}
	if err := with(far.route, p.crowd, func(s session) (err error) {
		if f.Far, err = s.rate(p.many, p.each); err != nil {
			return err
		}
		if f.FarWaitMS, err = median(p.singles, s.one); err != nil {
			return err
		}
		f.Far256, err = s.rate(p.crowd, p.each)
		return err
	}); err != nil {
		return f, err
	}
	if f.Cases, err = s.finished(ctx); err == nil && f.Cases != int(ran.Load()) {
		err = fmt.Errorf("%d cases were run, but the database holds %d finished", ran.Load(), f.Cases)
	}
	return f, err
}

// A session is an open engine, with the count of all that its side has run.
type session struct {
	ctx context.Context
	engine
	ran *atomic.Int64
}

func (s session) one(waiting func()) error {
	s.ran.Add(1)
	return s.run(s.ctx, rand.Text(), waiting)
}

// rate has each client run case after case for a while. The clock stops when
// the last has ended and the engine has settled.
func (s session) rate(clients int, while time.Duration) (float64, error) {
	before, began := s.ran.Load(), time.Now()
	g, ctx := errgroup.WithContext(s.ctx)
	client := session{ctx, s.engine, s.ran}
	for range clients {
		g.Go(func() error {
			for {
				if err := client.one(func() {}); err != nil || time.Since(began) >= while {
					return err
				}
			}
		})
	}
	if err := g.Wait(); err != nil {
		return 0, err
	}
	err := s.settle(s.ctx)
	return float64(s.ran.Load()-before) / time.Since(began).Seconds(), err
}

// median is of the milliseconds from each call of do to its call of stop.
func median(n int, do func(stop func()) error) (float64, error) {
	took := make([]time.Duration, n)
	for i := range took {
		began := time.Now()
		if err := do(func() { took[i] = time.Since(began) }); err != nil {
			return 0, err
		}
	}
	slices.Sort(took)
	return took[n/2].Seconds() * 1000, nil
}
