package storetest

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/podwright/podwright/store"
)

// patience only bounds a test that would otherwise hang.
const patience = time.Minute

// A visit is one call of carry, which returns when leave is closed.
type visit struct {
	key   string
	at    time.Time
	leave chan struct{}
}

// wake runs Wake on handle b until the test ends.
func (s *suite) wake(workers int) <-chan visit {
	visits := make(chan visit)
	done := make(chan error, 1)
	go func() {
		done <- s.b.Wake(s.Context(), workers, func(ctx context.Context, key string) {
			v := visit{key, time.Now(), make(chan struct{})}
			select {
			case visits <- v:
			case <-ctx.Done():
			}
			select {
			case <-v.leave:
			case <-ctx.Done():
			}
		})
	}()
	s.Cleanup(func() { s.is("Wake", receive(s, done), nil) })
	return visits
}

func receive[T any](s *suite, c <-chan T) T {
	s.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(patience):
		s.Fatalf("nothing happened for %v", patience)
		panic("unreachable")
	}
}

// settle ends a visit as a worker does that leaves the case nothing to do.
func (s *suite) settle(v visit) {
	s.Helper()
	s.put(row(v.key, s.get(v.key)[0].Rev, "{}"))
	close(v.leave)
}

func wakeInOrder(s *suite) {
	s.put(row("never", 0, "{}"), dueRow("tomorrow", 0, time.Now().Add(24*time.Hour)),
		dueRow("called off", 0, past(0)), dueRow("put off", 0, past(0)))
	s.put(row("called off", 1, "{}"), dueRow("put off", 1, time.Now().Add(time.Hour)))
	s.put(dueRow("a", 0, past(3)), dueRow("b", 0, past(1)), dueRow("c", 0, past(2)))
	visits := s.wake(1)
	for _, want := range []string{"b", "c", "a"} {
		v := receive(s, visits)
		s.same("the next case", v.key, want)
		s.settle(v)
	}
	for i, h := range []store.Store{s.a, s.b} {
		key := strconv.Itoa(i)
		s.must(h.Commit(s.Context(), store.Change{Rows: []store.Row{dueRow(key, 0, time.Now())}}))
		v := receive(s, visits)
		s.same("a case made while Wake runs", v.key, key)
		s.settle(v)
	}
}

func wakeLater(s *suite) {
	visits := s.wake(2)
	s.put(dueRow("a", 0, time.Now().Add(time.Hour)))
	due := time.Now().Add(200 * time.Millisecond).Truncate(time.Microsecond)
	s.put(dueRow("a", 1, due))
	if v := receive(s, visits); v.key != "a" || v.at.Before(due) {
		s.Errorf("%q was carried at %v, want a at %v or after", v.key, v.at, due)
	}
}

func wakeAgain(s *suite) {
	s.put(dueRow("stuck", 0, past(0)), dueRow("next", 0, past(1)))
	visits := s.wake(1)
	v := receive(s, visits)
	left := time.Now()
	close(v.leave)

	v = receive(s, visits)
	s.same("the case behind a stuck one", v.key, "next")
	s.settle(v)
	v = receive(s, visits)
	if pause := v.at.Sub(left); v.key != "stuck" || pause < 100*time.Millisecond {
		s.Errorf("%q was carried after %v, want stuck after a pause", v.key, pause)
	}

	s.put(dueRow("stuck", 1, past(2)))
	close(v.leave)
	s.same("a case made due while it was carried", receive(s, visits).key, "stuck")
}

func wakeWorkers(s *suite) {
	const workers = 3
	visits := s.wake(workers)
	s.put(dueRow("held", 0, past(0)))
	receive(s, visits)
	s.put(dueRow("held", 1, past(0)))

	// The first case is due anew but still carried, so two workers share the rest.
	want := []string{"0", "1", "2", "3", "4", "5"}
	for _, key := range want {
		s.put(dueRow(key, 0, past(1)))
	}
	var got []string
	var freed time.Time
	for range len(want) / 2 {
		pair := []visit{receive(s, visits), receive(s, visits)}
		for _, v := range pair {
			if got = append(got, v.key); v.at.Before(freed) {
				s.Errorf("%q was carried while all %d workers were busy", v.key, workers)
			}
		}
		freed = time.Now()
		s.settle(pair[0])
		s.settle(pair[1])
	}
	slices.Sort(got)
	s.same("the cases carried", got, want)
}

func wakeCancelled(s *suite) {
	s.is("no workers", s.b.Wake(s.Context(), 0, nil), store.ErrInvalid)
	s.put(dueRow("a", 0, past(0)))
	ctx, cancel := context.WithCancel(s.Context())
	defer cancel()
	var returned atomic.Bool
	done := make(chan error, 1)
	go func() {
		done <- s.a.Wake(ctx, 1, func(ctx context.Context, _ string) {
			cancel()
			<-ctx.Done()
			// A worker that is winding down may still commit.
			ch := store.Change{Rows: []store.Row{row("parting", 0, "1")}}
			returned.Store(s.a.Commit(context.WithoutCancel(ctx), ch) == nil)
		})
	}()
	s.is("Wake", receive(s, done), nil)
	s.same("its worker had returned", returned.Load(), true)
	s.same("the case that was left", receive(s, s.wake(1)).key, "a")
}
