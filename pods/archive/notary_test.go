package archive_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/store"
)

func wantMode(t *testing.T, path string, mode os.FileMode) {
	t.Helper()
	if got := must(os.Stat(path)).Mode().Perm(); got != mode && runtime.GOOS != "windows" {
		t.Errorf("%s has mode %o, want %o", path, got, mode)
	}
}

func TestRacingFoundersAgree(t *testing.T) {
	data, folders := t.TempDir(), []string{newKeys(t), newKeys(t)}
	ids := make([]store.Identity, 8)
	var wg sync.WaitGroup
	for i := range ids {
		p := open(t, data, folders[i%2])
		wg.Go(func() { ids[i] = must(p.Found(t.Context())) })
	}
	wg.Wait()
	for _, id := range ids {
		if id.Ledger == "" || id.Ledger != ids[0].Ledger || len(id.ClaimKey) != 32 || !bytes.Equal(id.ClaimKey, ids[0].ClaimKey) {
			t.Fatalf("identities differ: %v", ids)
		}
	}
	holders := 0
	for _, keys := range folders {
		p := open(t, data, keys)
		p.add("a", 1)
		if err := p.Seal(t.Context()); !errors.Is(err, archive.ErrNoKey) {
			must(0, err)
			holders++
			wantMode(t, keys, 0o700)
			wantMode(t, filepath.Join(keys, "key"), 0o600)
		}
	}
	if holders != 1 {
		t.Errorf("%d folders hold a key", holders)
	}
}

func TestFoundingSurvivesACrash(t *testing.T) {
	first := founded(t)
	secret := must(os.ReadFile(filepath.Join(first.keys, "key")))
	for name, data := range map[string]string{"before the commit": t.TempDir(), "after it": first.data} {
		p := open(t, data, t.TempDir())
		must(0, os.WriteFile(filepath.Join(p.keys, "key"), secret, 0o600))
		must(p.Found(t.Context()))
		p.add("a", 2)
		p.seal()
		p.wantSound(2, 0)
		if !bytes.Equal(must(os.ReadFile(filepath.Join(p.keys, "key.pub"))), must(os.ReadFile(filepath.Join(first.keys, "key.pub")))) {
			t.Errorf("%s: the key was replaced", name)
		}
	}
}

func TestKeysOfAnotherStoreAreRefused(t *testing.T) {
	p := founded(t)
	for text, data := range map[string]string{"it is empty": t.TempDir(), "is of ledger": founded(t).data} {
		q := open(t, data, p.keys)
		if _, err := q.Found(t.Context()); !errors.Is(err, archive.ErrDiverged) || !strings.Contains(err.Error(), p.keys) {
			t.Errorf("Found: %v", err)
		}
		q.wantDiverged(text)
		q.wantFault(nil, p.keys)
	}
}

func TestKeylessProcessOnlyAppends(t *testing.T) {
	p := founded(t)
	q := open(t, p.data, newKeys(t))
	must(q.Found(t.Context()))
	q.add("a", 3)
	must(0, q.Check(t.Context()))
	if err := q.Seal(t.Context()); !errors.Is(err, archive.ErrNoKey) {
		t.Errorf("Seal: %v", err)
	}
	q.wantSound(0, 3)
	if x := must(q.Export(t.Context(), t.TempDir())); x.Entries != 0 || x.Unsealed != 3 {
		t.Errorf("%+v", x)
	}
	if _, err := os.Stat(q.keys); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the keys folder was made: %v", err)
	}
	p.seal()
	q.wantSound(3, 0)
}

func TestSealCoversManyBatchesAndThenRests(t *testing.T) {
	p := founded(t)
	p.add("a", 4001)
	p.seal()
	p.wantSound(4001, 0)
	before := must(store.Trees.Get(t.Context(), p.store, store.TreeKey))
	p.seal()
	if after := must(store.Trees.Get(t.Context(), p.store, store.TreeKey)); after.Rev != before.Rev || after.Value.Checkpoint != string(p.kept()) {
		t.Errorf("after an idle seal: %+v, with %s kept", after, p.kept())
	}
}

func TestRacingSealersAndVerifiers(t *testing.T) {
	p := founded(t)
	var wg sync.WaitGroup
	for i := range 4 {
		q := open(t, p.data, p.keys)
		wg.Go(func() {
			for j := range 12 {
				q.add(fmt.Sprint(i, "-", j%3), 2)
				if r := must(q.Verify(t.Context(), q.kept())); !r.OK() {
					t.Errorf("while others wrote: %q", r.Faults)
				}
				q.seal()
			}
		})
	}
	wg.Wait()
	p.wantSound(96, 0)
	if !bytes.Contains(p.kept(), []byte("\n96\n")) {
		t.Errorf("kept %s", p.kept())
	}
}

func TestRolledBackStore(t *testing.T) {
	p := founded(t)
	p.add("a", 3)
	p.seal()
	oldData, oldKeys := copyOf(t, p.data), copyOf(t, p.keys)
	p.add("a", 2)
	p.seal()

	back := open(t, oldData, p.keys)
	back.add("b", 1)
	back.wantDiverged("rolled back")
	back.wantFault(nil, "cut: leaves 3 to 4")

	// With the keys rolled back too, only an outside checkpoint tells.
	fork := open(t, oldData, oldKeys)
	for _, size := range []int64{4, 5, 6} {
		fork.seal()
		fork.wantSound(size, 0)
		fork.wantFault(p.kept(), "the outside checkpoint")
		if size > 4 {
			back.wantDiverged("rewritten")
		}
		fork.add("b", 1)
	}
	must(0, os.Remove(filepath.Join(p.keys, "key")))
	back.wantDiverged("rewritten")
}

func TestLaggingCopyCatchesUp(t *testing.T) {
	for _, frontier := range []string{"", "junk", `{"size":3,"peaks":[]}`} {
		p := founded(t)
		p.add("a", 3)
		p.seal()
		q := open(t, p.data, copyOf(t, p.keys))
		if frontier != "" {
			must(0, os.WriteFile(filepath.Join(q.keys, "frontier"), []byte(frontier), 0o600))
		}
		p.add("a", 4)
		p.seal()
		q.seal()
		if !bytes.Equal(q.kept(), p.kept()) {
			t.Errorf("frontier %q: kept %s", frontier, q.kept())
		}
	}
}

func TestNothingIsSignedOnAForgedTree(t *testing.T) {
	other := must(store.Trees.Get(t.Context(), founded(t).store, store.TreeKey)).Value
	for text, forge := range map[string]func(*store.Tree){
		"does not give the root": func(tree *store.Tree) { tree.Frontier.Peaks[0][0] ^= 1 },
		"does not hold":          func(tree *store.Tree) { tree.Checkpoint = strings.Replace(tree.Checkpoint, "\n3\n", "\n2\n", 1) },
		"not a known key":        func(tree *store.Tree) { *tree = other },
	} {
		p := founded(t)
		p.add("a", 3)
		p.seal()
		tree := must(store.Trees.Get(t.Context(), p.store, store.TreeKey))
		forge(&tree.Value)
		var ch store.Change
		must(0, store.Trees.Put(&ch, tree))
		must(0, p.store.Commit(t.Context(), ch))
		p.add("a", 1)
		p.wantDiverged(text)
		p.wantFault(nil, text)
	}
}
