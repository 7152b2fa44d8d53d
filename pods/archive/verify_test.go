package archive_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/store"
)

func edit(l *store.Leaf) bool {
	l.Line = bytes.Replace(l.Line, []byte("reader"), []byte("manager"), 1)
	return true
}

func TestVerifyNamesWhatWasDoneToAStore(t *testing.T) {
	p := founded(t)
	p.add("a", 4)
	p.seal()
	p.add("a", 3)
	p.wantSound(4, 3)
	remove := func(*store.Leaf) bool { return false }
	for _, c := range []struct {
		n      int64
		change func(*store.Leaf) bool
		want   string
	}{
		{2, edit, "chain: leaf 1, case a, entry 2"},
		{2, edit, "unproved: leaves 0 to 3"},
		{5, edit, "chain: case a, entry 5"},
		{7, edit, "head: case a, entry 7"},
		{2, remove, "removed: leaf 1"},
		{6, remove, "case a, entry 6: was removed"},
		{7, remove, "head: case a, entry 7"},
		{3, func(l *store.Leaf) bool { l.Details = []byte("9"); return true }, "payload: leaf 2, case a, entry 3"},
		{6, func(l *store.Leaf) bool { l.Salt, l.Details = nil, nil; return true }, "case a, entry 6: details are missing"},
		{3, func(l *store.Leaf) bool { l.Case = "b"; return true }, "stored as"},
		{5, func(l *store.Leaf) bool { l.Index = 4; return true }, "no checkpoint covers it"},
	} {
		p.through(func(l *store.Leaf) bool { return l.N != c.n || c.change(l) }).wantFault(nil, c.want)
	}
	p.through(func(l *store.Leaf) bool { return l.N < 4 }).wantDiverged("the last of them is gone")
}

func TestVerifyHoldsRowsToChains(t *testing.T) {
	p := founded(t)
	id := must(p.Found(t.Context()))
	var ch store.Change
	for _, name := range []string{"rowless", ledger.PodCase} {
		chain := ledger.Chain{Ledger: id.Ledger, Case: name}
		ch.Entries = append(ch.Entries, must(chain.Append(ledger.Event{Kind: "opened"})))
	}
	must(0, p.store.Commit(t.Context(), ch))
	p.wantFault(nil, "head: case rowless")
	p.wantFault(nil, "head: case pod")
}

func TestVerifyWithAWriteBetweenAnyTwoReads(t *testing.T) {
	p := founded(t)
	p.add("a", 2)
	p.seal()
	p.add("a", 2)
	for _, sealing := range []bool{true, false} {
		writes := 0
		busy := p.through(func(*store.Leaf) bool {
			if writes++; writes < 20 {
				p.add(fmt.Sprint("c", writes%3), 1)
				p.add("a", 1)
			}
			if sealing && writes%2 == 0 {
				p.seal()
			}
			return true
		})
		if r := must(busy.Verify(t.Context(), nil)); !r.OK() {
			t.Errorf("%q", r.Faults)
		}
	}
}

func TestPodWithNoLedger(t *testing.T) {
	p := open(t, t.TempDir(), newKeys(t))
	must(0, p.Check(t.Context()))
	p.wantSound(0, 0)
	p.wantFault(founded(t).kept(), "outside checkpoint")
	if _, err := p.Export(t.Context(), t.TempDir()); err == nil {
		t.Error("nothing was exported without an error")
	}
}

func TestExport(t *testing.T) {
	p := founded(t)
	p.add("a", 3)
	p.seal()
	kept := p.kept()
	p.add("b", 2)
	dir := filepath.Join(t.TempDir(), "out")
	if x := must(p.Export(t.Context(), dir)); x.Entries != 5 || x.Unsealed != 0 {
		t.Errorf("%+v", x)
	}
	wantMode(t, dir, 0o700)
	var names []string
	for _, f := range must(os.ReadDir(dir)) {
		names = append(names, f.Name())
		wantMode(t, filepath.Join(dir, f.Name()), 0o600)
	}
	if want := []string{"checkpoint", "entries.jsonl", "hashes", "key.pub", "payloads.jsonl"}; !slices.Equal(names, want) {
		t.Errorf("files %v", names)
	}
	if _, err := p.Export(t.Context(), dir); err == nil {
		t.Error("a full folder was written into")
	}
	if r := must(archive.VerifyExport(os.DirFS(dir), kept)); !r.OK() || r.Entries != 5 || r.Cases != 2 {
		t.Errorf("%+v", r)
	}

	dir = t.TempDir()
	if _, err := p.through(edit).Export(t.Context(), dir); !errors.Is(err, archive.ErrDiverged) || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("export of an edited store: %v, leaving %v", err, must(os.ReadDir(dir)))
	}
}

func TestTailShowsTheLast(t *testing.T) {
	p := founded(t)
	p.add("a", 3)
	p.seal()
	p.add("a", 2)
	for last, want := range map[int][]int64{0: nil, 1: {5}, 3: {3, 4, 5}, 9: {1, 2, 3, 4, 5}} {
		var got []int64
		must(0, archive.Tail(t.Context(), p.store, last, false, func(l store.Leaf) error { got = append(got, l.N); return nil }))
		if !slices.Equal(got, want) {
			t.Errorf("last %d: %v", last, got)
		}
	}
}

func TestTailFollowsEachEntryOnce(t *testing.T) {
	p := founded(t)
	p.add("a", 2)
	// The entry that the tail has just found unsealed is sealed under its feet.
	var once sync.Once
	racing := p.through(func(l *store.Leaf) bool {
		if l.N == 3 {
			once.Do(p.seal)
		}
		return true
	})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var got []int64
	must(0, archive.Tail(ctx, racing.store, 1, true, func(l store.Leaf) error {
		switch got = append(got, l.N); l.N {
		case 2, 4:
			p.add("a", 2)
		case 6:
			p.seal()
			p.add("a", 1)
		case 7:
			stop()
		}
		return nil
	}))
	if want := []int64{2, 3, 4, 5, 6, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
