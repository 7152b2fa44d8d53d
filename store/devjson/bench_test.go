package devjson

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

const commitsPerCase = 8

// caseStep is a commit of a 2 KB case row and one ledger entry.
func caseStep(b *testing.B, chain *ledger.Chain) store.Change {
	row := store.Row{
		Table: store.Cases.Name, Key: chain.Case, Rev: chain.Head.N, Due: time.Now().Add(time.Hour),
		Tags: []string{"waiting"}, Data: []byte(`"` + strings.Repeat("x", 2048) + `"`),
	}
	r, err := chain.Append(ledger.Event{At: time.Now(), Kind: "stepped", Actor: "reader", Details: strings.Repeat("y", 100)})
	if err != nil {
		b.Error(err)
	}
	return store.Change{Rows: []store.Row{row}, Entries: []ledger.Record{r}}
}

func newChain(i int64) *ledger.Chain {
	return &ledger.Chain{Ledger: "bench", Case: hashOf(fmt.Append(nil, i))[:20], Pod: hashOf(nil)}
}

// populate writes a journal of sealed cases directly, with one sync.
func populate(b *testing.B, cases int64) string {
	dir := b.TempDir()
	f, err := os.Create(filepath.Join(dir, JournalName))
	must(b, err)
	w := bufio.NewWriter(f)
	_, err = w.WriteString(header)
	for seq := int64(0); err == nil && seq < cases*commitsPerCase; {
		for chain := newChain(seq); err == nil && chain.Head.N < commitsPerCase; seq++ {
			ch := caseStep(b, chain)
			ch.Seal = &store.Seal{From: seq, Leaves: []store.EntryRef{{Case: chain.Case, N: chain.Head.N}}}
			_, err = w.Write(appendLine(nil, seq+1, encodeChange(ch)))
		}
	}
	must(b, errors.Join(err, w.Flush(), f.Sync(), f.Close()))
	return dir
}

func BenchmarkStore(b *testing.B) {
	for _, cases := range []int64{100, 100_000} {
		b.Run(fmt.Sprint("cases=", cases), func(b *testing.B) {
			dir := populate(b, cases)
			b.Run("open", func(b *testing.B) { benchOpen(b, dir) })
			s := open(b, dir)
			var ids atomic.Int64
			for _, writers := range []int{1, 32} {
				b.Run(fmt.Sprint("commit/writers=", writers), func(b *testing.B) { benchCommit(b, s, writers, &ids) })
			}
			b.Run("due", func(b *testing.B) {
				for b.Loop() {
					for _, err := range s.Rows(b.Context(), store.RowQuery{Table: store.Cases.Name, DueBy: time.Now()}) {
						must(b, err)
					}
				}
			})
		})
	}
}

func benchOpen(b *testing.B, dir string) {
	var s *Store
	var err error
	for b.Loop() {
		if s != nil {
			must(b, s.Close())
		}
		s, err = Open(dir)
		must(b, err)
	}
	var mem runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&mem)
	b.ReportMetric(float64(mem.HeapAlloc)/1e6, "heap-MB")
	b.ReportMetric(float64(s.journal.end)/1e6, "journal-MB")
	must(b, s.Close())
}

func benchCommit(b *testing.B, s *Store, writers int, ids *atomic.Int64) {
	var started atomic.Int64
	var wg sync.WaitGroup
	for range writers {
		wg.Go(func() {
			for chain := newChain(-ids.Add(1)); started.Add(1) <= int64(b.N); {
				if err := s.Commit(b.Context(), caseStep(b, chain)); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}
