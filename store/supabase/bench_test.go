package supabase_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
)

// BenchmarkCases starts cases and has Wake carry each through five steps, with
// a ledger entry in every commit and fsync on.
func BenchmarkCases(b *testing.B) {
	p := newPod(b, pgtest.Own(b))
	s := p.open()
	finished := make(chan error, b.N)
	p.wake(s, 32, func(ctx context.Context, key string) {
		var err error
		chain := ledger.Chain{Case: key}
		for rev := range int64(5) {
			ch := caseRow(key, rev+1, time.Now())
			if ch.Entries = p.entries(&chain, 1); rev == 4 {
				ch.Rows[0].Due = time.Time{}
			}
			err = errors.Join(err, s.Commit(ctx, ch))
		}
		finished <- err
	})
	b.ResetTimer()
	var g errgroup.Group
	g.SetLimit(32)
	for i := range b.N {
		g.Go(func() error { return s.Commit(b.Context(), caseRow(fmt.Sprint(i), 0, time.Now())) })
	}
	p.must(g.Wait())
	for range b.N {
		p.must(receive(b, finished))
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "cases/s")
}

// BenchmarkCopy writes 10,000 sealed cases of 12 entries, 250 to a commit, as a
// migration does, and reads the entries back.
func BenchmarkCopy(b *testing.B) {
	const cases, each, batch = 10_000, 12, 250
	db := pgtest.Own(b)
	for b.Loop() {
		p := newPod(b, db)
		s := p.open()
		for first := 0; first < cases; first += batch {
			ch := store.Change{Seal: &store.Seal{From: int64(first * each)}}
			for i := range batch {
				key := fmt.Sprint(first + i)
				ch.Rows = append(ch.Rows, caseRow(key, 0, time.Time{}).Rows...)
				ch.Entries = append(ch.Entries, p.entries(&ledger.Chain{Case: key}, each)...)
			}
			for _, r := range ch.Entries {
				ch.Seal.Leaves = append(ch.Seal.Leaves, store.EntryRef{Case: r.Case, N: r.N})
			}
			p.must(s.Commit(b.Context(), ch))
		}
		read := 0
		for _, err := range s.Entries(b.Context(), store.EntryQuery{}) {
			p.must(err)
			read++
		}
		if read != cases*each {
			b.Fatalf("read %d entries back, want %d", read, cases*each)
		}
	}
}
