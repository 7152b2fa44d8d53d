package supabase_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/supabase"
)

const (
	victimURL, victimPod = "PODWRIGHT_TEST_VICTIM_URL", "PODWRIGHT_TEST_VICTIM_POD"
	shortLease           = time.Second
)

// wake runs Wake until the test ends, and expects no error of it.
func (p pod) wake(s *supabase.Store, workers int, carry func(context.Context, string)) {
	done := make(chan error, 1)
	go func() { done <- s.Wake(p.Context(), workers, carry) }()
	p.Cleanup(func() { p.must(receive(p, done)) })
}

// watch settles each case that falls due, and then sends its key.
func (p pod) watch(s *supabase.Store) <-chan string {
	keys := make(chan string, 10)
	p.wake(s, 2, func(ctx context.Context, key string) {
		if rows, err := s.Get(ctx, store.Cases.Name, key); err == nil && s.Commit(ctx, caseRow(key, rows[0].Rev, time.Time{})) == nil {
			keys <- key
		}
	})
	return keys
}

func receive[T any](t testing.TB, c <-chan T) T {
	t.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(time.Minute):
		t.Fatal("nothing happened for a minute")
		panic("unreachable")
	}
}

func TestTwoDaemonsShareCases(t *testing.T) {
	t.Parallel()
	const workers, steps = 40, 4
	p := newPod(t, pgtest.Project(t))
	daemons := []*supabase.Store{p.open(), p.open()}
	for i := range 2 * workers {
		p.must(daemons[0].Commit(t.Context(), caseRow(strconv.Itoa(i), 0, time.Now())))
	}
	// No worker goes on until every case has one, which takes both daemons.
	taken, finished, gate := make(chan string, 4*workers), make(chan error, 4*workers), make(chan struct{})
	for _, s := range daemons {
		p.wake(s, workers, func(ctx context.Context, key string) {
			taken <- key
			select {
			case <-gate:
			case <-ctx.Done():
			}
			var err error
			for rev := range int64(steps) {
				err = errors.Join(err, s.Commit(ctx, caseRow(key, rev+1, time.Now())))
			}
			finished <- errors.Join(err, s.Commit(ctx, caseRow(key, steps+1, time.Time{})))
		})
	}
	seen := map[string]bool{}
	for range 2 * workers {
		seen[receive(t, taken)] = true
	}
	close(gate)
	for range 2 * workers {
		p.must(receive(t, finished))
	}
	var jobs int
	p.super("SELECT count(*) FROM @schema.river_job WHERE (args ->> 'rev')::int > 1", &jobs)
	if len(seen) != 2*workers || jobs != 0 {
		t.Errorf("%d cases were carried and their steps made %d jobs, want %d and 0", len(seen), jobs, 2*workers)
	}
}

func TestFiveConnectionsAtMost(t *testing.T) {
	t.Parallel()
	const cases = 100
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	keys := p.watch(s)
	var wg sync.WaitGroup
	for i := range cases {
		wg.Go(func() {
			err := s.Commit(t.Context(), caseRow(strconv.Itoa(i), 0, time.Now()))
			for _, failed := range s.Rows(t.Context(), store.RowQuery{Table: store.Cases.Name}) {
				err = errors.Join(err, failed)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	for range cases {
		receive(t, keys)
	}
	wg.Wait()
	var conns int // the pool keeps all that it has opened
	p.super("SELECT count(*) FROM pg_stat_activity WHERE usename = '@role'", &conns)
	if conns < 1 || conns > 5 {
		t.Errorf("the daemon holds %d connections, want 1 to 5", conns)
	}
}

func TestACaseLeftDueIsOfferedAgain(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	s.SetLease(time.Hour) // so that no sweep helps
	p.must(s.Commit(t.Context(), caseRow("a", 0, time.Now())))
	saved := make(chan error, 3)
	dues := []time.Duration{0, 50 * time.Millisecond, time.Hour}
	p.wake(s, 1, func(ctx context.Context, key string) {
		rev := int64(4 - len(dues))
		due := time.Now().Add(dues[0])
		dues = dues[1:]
		saved <- s.Commit(ctx, caseRow(key, rev, due))
	})
	for range 3 {
		p.must(receive(t, saved))
	}
}

// idle returns once a worker of s has carried a case and is free again.
func (p pod) idle(s *supabase.Store, carry func(context.Context, string)) {
	running := make(chan error, 1)
	p.must(s.Commit(p.Context(), caseRow("first", 0, time.Now())))
	p.wake(s, 2, func(ctx context.Context, key string) {
		if key == "first" {
			running <- s.Commit(ctx, caseRow(key, 1, time.Time{}))
		} else {
			carry(ctx, key)
		}
	})
	p.must(receive(p, running))
}

func TestADaemonsOwnCaseGoesStraightToAWorker(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	s.SetLease(time.Hour) // so that no sweep helps
	visits, leave := make(chan error), make(chan time.Time)
	p.idle(s, func(ctx context.Context, key string) {
		rows, err := s.Get(ctx, store.Cases.Name, key)
		visits <- err
		visits <- s.Commit(ctx, caseRow(key, rows[0].Rev, <-leave))
	})
	jobs := func() (all string) {
		p.super(`SELECT coalesce(string_agg(args ->> 'rev' || ' ' || state || ' ' || attempt, ', '), '') FROM @schema.river_job WHERE args ->> 'case' = 'a'`, &all)
		return all
	}
	p.must(s.Commit(t.Context(), caseRow("a", 0, time.Now())))
	p.must(receive(t, visits))
	if got := jobs(); got != "1 running 0" {
		t.Errorf("the jobs are %q, want a running one that River never fetched", got)
	}
	leave <- time.Now().Add(48 * time.Hour)
	p.must(receive(t, visits))
	if got := jobs(); got != "" {
		t.Errorf("a case that waits for days has the jobs %q", got)
	}
}

func TestAnOwnCaseLeftDueIsOfferedAgain(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	s.SetLease(time.Hour)
	keys := make(chan string, 100)
	p.idle(s, func(_ context.Context, key string) { keys <- key })
	p.must(s.Commit(t.Context(), caseRow("a", 0, time.Now())))
	// A refused commit must give its worker back.
	for range 3 {
		if err := s.Commit(t.Context(), caseRow("b", 7, time.Now())); !errors.Is(err, store.ErrStale) {
			t.Fatalf("a stale commit ended with %v", err)
		}
	}
	for range 2 {
		if key := receive(t, keys); key != "a" {
			t.Fatalf("%q was carried, want a", key)
		}
	}
}

func TestABusyDaemonLeavesCasesToAnIdleOne(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	busy, taken := p.open(), make(chan string, 2)
	p.idle(busy, func(ctx context.Context, key string) {
		taken <- key
		<-ctx.Done()
	})
	for _, key := range []string{"slow", "slower"} {
		p.must(busy.Commit(t.Context(), caseRow(key, 0, time.Now())))
		receive(t, taken)
	}
	p.must(busy.Commit(t.Context(), caseRow("quick", 0, time.Now())))
	// Until the busy daemon has fetched it, if River thinks that it has room.
	for fetched, end := false, time.Now().Add(2*time.Second); !fetched && time.Now().Before(end); {
		p.super(`SELECT attempted_at IS NOT NULL FROM @schema.river_job WHERE args ->> 'case' = 'quick'`, &fetched)
	}
	if key := receive(t, p.watch(p.open())); key != "quick" {
		t.Errorf("%q was carried, want quick", key)
	}
}

func TestAnOwnCaseThatFallsDueAgainIsNotLeftWithoutAJob(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s, saved := p.open(), make(chan error)
	p.idle(s, func(ctx context.Context, key string) {
		saved <- errors.Join(s.Commit(ctx, caseRow(key, 1, time.Now().Add(time.Minute))), s.Commit(ctx, caseRow(key, 2, time.Now())))
		<-ctx.Done()
	})
	p.must(s.Commit(t.Context(), caseRow("a", 0, time.Now())))
	p.must(receive(t, saved))
	var running int
	if p.super(`SELECT count(*) FROM @schema.river_job WHERE args ->> 'case' = 'a' AND state = 'running'`, &running); running != 1 {
		t.Errorf("the case has %d running jobs, so a sweep would give it to a second daemon", running)
	}
}

// victim is a daemon that takes one step, and then hangs until it is killed.
func victim(url, pod string) {
	s, err := supabase.Open(context.Background(), supabase.Config{URL: url, Pod: pod})
	if err != nil {
		log.Fatal(err)
	}
	s.SetLease(shortLease)
	log.Fatal(s.Wake(context.Background(), 1, func(ctx context.Context, key string) {
		fmt.Fprintln(os.Stdout, s.Commit(ctx, caseRow(key, 1, time.Now())))
		_, err := io.Copy(io.Discard, os.Stdin)
		log.Fatal("the test has gone: ", err)
	}))
}

func TestAKilledWorkersCaseMovesAgain(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	s.SetLease(2 * shortLease)
	p.must(s.Commit(t.Context(), caseRow("a", 0, time.Now())))
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), victimURL+"="+p.url, victimPod+"="+p.name), os.Stderr
	_, err := cmd.StdinPipe()
	p.must(err)
	out, err := cmd.StdoutPipe()
	p.must(err)
	p.must(cmd.Start())
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the victim's step ended with %q, %v", line, err)
	}

	// A timer that outlasts the lease shows that a live worker keeps its case.
	keys := p.watch(s)
	p.must(s.Commit(t.Context(), caseRow("timer", 0, time.Now().Add(3*shortLease))))
	if key := receive(t, keys); key != "timer" {
		t.Fatalf("%q was taken from a live worker", key)
	}
	p.must(cmd.Process.Kill())
	if cmd.Wait() == nil {
		t.Error("the victim ended by itself")
	}
	if key := receive(t, keys); key != "a" {
		t.Errorf("%q was carried, want a", key)
	}
}
