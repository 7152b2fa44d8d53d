package console

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/provision/provisiontest"
	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/supabase"
)

// BenchmarkPages serves each page to the owner with 100,000 cases stored.
func BenchmarkPages(b *testing.B) {
	b.Run("dev", func(b *testing.B) { benchPages(b, nil) })
	b.Run("postgres", func(b *testing.B) {
		st, err := supabase.Open(b.Context(), supabase.Config{URL: provisiontest.Pod(b, pgtest.Own(b), "bench"), Pod: "bench"})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = st.Close() })
		benchPages(b, st)
	})
}

func benchPages(b *testing.B, st store.Store) {
	const stored = 100_000
	p := inspect(b, st)
	id := p.seed(stored)
	before, start := liveHeap(), time.Now()
	p.must(p.server.Catalog.Load(b.Context()))
	load, size := time.Since(start), liveHeap()-before
	p.shows("/inspect/cases", "100,000 cases")
	for _, page := range [][2]string{
		{"pod", "/inspect"}, {"cases", "/inspect/cases"}, {"last-page", "/inspect/cases?page=2000"},
		{"search", "/inspect/cases?q=timber+4711"}, {"waiting", "/inspect/cases?on=manager&oldest=1"},
		{"timeline", "/inspect/cases/" + id}, {"charts", "/inspect/charts?by=month"},
		{"inbox", "/"}, {"requests", "/requests"}, {"form", "/forms/claim"}, {"case", "/cases/" + id},
	} {
		b.Run(page[0], func(b *testing.B) {
			p := *p
			p.TB = b
			for b.Loop() {
				p.get(page[1], http.StatusOK)
			}
			b.ReportMetric(load.Seconds(), "load-s")
			b.ReportMetric(size/stored, "B/case")
		})
	}
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// seed runs two real cases, and stores copies of their rows over the past year
// until there are n, of which one in twenty waits. It returns the finished one.
func (p *inspected) seed(n int) string {
	done := p.claim(`{"merchant": "Northern Timber", "date": "2026-07-01", "amount": "84.50", "category": "supplies"}`, false)
	p.approve(done)
	waiting := p.claim(`{"merchant": "City Cabs", "date": "2026-07-02", "amount": "23.00", "category": "travel"}`, false)
	models, err := store.Cases.GetAll(p.Context(), p.desk.Store, done, waiting)
	p.must(err)
	random := rand.New(rand.NewPCG(1, 2))
	var ch store.Change
	for i := 2; i < n; i++ {
		c := models[i%20/19].Value
		c.ID = fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())[:len(done)]
		c.Subject = fmt.Sprintf("Receipts for the work at site %d", i)
		c.Opened = p.now.Add(-time.Duration(random.IntN(365*24*60)) * time.Minute)
		c.Use = cases.Use{Calls: 1, Input: random.IntN(4000), Output: random.IntN(400)}
		if c.Issue != nil {
			c.Issue.At = c.Opened.Add(time.Duration(random.IntN(30*60)) * time.Minute)
			c.Issue.Signatures[0].At = c.Issue.At
		} else {
			c.Wait.Since = c.Opened.Add(time.Duration(random.IntN(30*60)) * time.Minute)
		}
		p.must(store.Cases.Put(&ch, store.Stored[cases.Case]{Key: c.ID, Value: c}))
		if len(ch.Rows) == 1000 || i == n-1 {
			p.must(p.desk.Store.Commit(p.Context(), ch))
			ch = store.Change{}
		}
	}
	p.must(p.mesh.Notary.Seal(p.Context()))
	return done
}
