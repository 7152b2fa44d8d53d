package archive_test

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A pod is one process's view of a pod's folder.
type pod struct {
	*archive.Notary
	t          *testing.T
	data, keys string
	store      store.Store
}

func open(t *testing.T, data, keys string) *pod {
	s := must(devjson.Open(data))
	t.Cleanup(func() { must(0, s.Close()) })
	return &pod{Notary: archive.NewNotary(s, keys), t: t, data: data, keys: keys, store: s}
}

func newKeys(t *testing.T) string { return filepath.Join(t.TempDir(), "keys") }

func founded(t *testing.T) *pod {
	p := open(t, t.TempDir(), newKeys(t))
	must(p.Found(t.Context()))
	return p
}

func copyOf(t *testing.T, dir string) string {
	to := t.TempDir()
	must(0, os.CopyFS(to, os.DirFS(dir)))
	return to
}

// add commits entries to a case, with its row.
func (p *pod) add(id string, entries int) {
	ctx := p.t.Context()
	c := must(store.Cases.Get(ctx, p.store, id))
	identity := must(store.Identities.Get(ctx, p.store, store.IdentityKey))
	chain := ledger.Chain{Ledger: identity.Value.Ledger, Case: id, Pod: strings.Repeat("ab", 32), Head: c.Value.Head}
	var ch store.Change
	for i := range entries {
		ch.Entries = append(ch.Entries, must(chain.Append(ledger.Event{At: time.Now(), Kind: "read", Actor: "reader", Details: i})))
	}
	c.Value.Head = chain.Head
	must(0, store.Cases.Put(&ch, c))
	must(0, p.store.Commit(ctx, ch))
}

func (p *pod) seal() { must(0, p.Seal(p.t.Context())) }

func (p *pod) kept() []byte { return must(os.ReadFile(filepath.Join(p.keys, "checkpoint"))) }

func (p *pod) wantSound(sealed, unsealed int64) {
	p.t.Helper()
	if r := must(p.Verify(p.t.Context(), nil)); !r.OK() || r.Entries != sealed || r.Unsealed != unsealed {
		p.t.Errorf("want %d sealed and %d unsealed, got %+v", sealed, unsealed, r)
	}
}

func (p *pod) wantFault(outside []byte, text string) {
	p.t.Helper()
	r := must(p.Verify(p.t.Context(), outside))
	for _, f := range r.Faults {
		if strings.Contains(f.String(), text) && !r.OK() {
			return
		}
	}
	p.t.Errorf("want a fault with %q, got %q", text, r.Faults)
}

// wantDiverged also checks that nothing was signed.
func (p *pod) wantDiverged(text string) {
	p.t.Helper()
	ctx := p.t.Context()
	before := must(store.Trees.Get(ctx, p.store, store.TreeKey)).Rev
	_, exportErr := p.Export(ctx, p.t.TempDir())
	for _, err := range []error{p.Check(ctx), p.Seal(ctx), exportErr} {
		if !errors.Is(err, archive.ErrDiverged) || !strings.Contains(err.Error(), text) {
			p.t.Errorf("want ErrDiverged with %q, got %v", text, err)
		}
	}
	if must(store.Trees.Get(ctx, p.store, store.TreeKey)).Rev != before {
		p.t.Error("a checkpoint was signed")
	}
}

// through returns the pod as it looks when its entries pass through a filter.
func (p *pod) through(filter func(*store.Leaf) (keep bool)) *pod {
	q := *p
	q.store = filtered{p.store, filter}
	q.Notary = archive.NewNotary(q.store, p.keys)
	return &q
}

type filtered struct {
	store.Store
	keep func(*store.Leaf) bool
}

func (f filtered) Entries(ctx context.Context, q store.EntryQuery) iter.Seq2[store.Leaf, error] {
	return func(yield func(store.Leaf, error) bool) {
		for l, err := range f.Store.Entries(ctx, q) {
			if (err != nil || f.keep(&l)) && !yield(l, err) {
				return
			}
		}
	}
}
