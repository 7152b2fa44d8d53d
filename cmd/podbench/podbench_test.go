package main

import (
	"io"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/sql/pgtest"
)

func TestBothSidesFinishEveryCase(t *testing.T) {
	r, err := compare(t.Context(), plan{singles: 1, many: 2, crowd: 3}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	const want = (2 + 2) + (3 + 2 + 1 + 3) // near and far, each after its unmeasured cases
	if r.Podwright.Cases != want || r.DBOS.Cases != want {
		t.Errorf("the database holds %d and %d finished cases, want %d of each", r.Podwright.Cases, r.DBOS.Cases, want)
	}
	if least := 2 * oneWay.Seconds() * 1000; r.RoundTripMS < least || r.FarWaitMS < 4*least {
		t.Errorf("a round trip took %v ms and four commits %v ms, so the proxy was passed by", r.RoundTripMS, r.FarWaitMS)
	}
}

// BenchmarkNear is Podwright's side alone, for profiling.
func BenchmarkNear(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	side, err := installPodwright(b.Context(), pgtest.Own(b).AdminURL)
	must(err)
	defer side.remove()
	e, err := side.open(b.Context(), direct, 32)
	must(err)
	s := session{b.Context(), e, new(atomic.Int64)}
	var g errgroup.Group
	g.SetLimit(32)
	for b.Loop() {
		g.Go(func() error { return s.one(func() {}) })
	}
	must(g.Wait())
	must(e.close())
}
