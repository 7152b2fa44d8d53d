package devjson

import (
	"errors"
	"strings"
	"testing"

	"github.com/podwright/podwright/store"
)

func wantReadOnly(t *testing.T, s *Store, text string) {
	t.Helper()
	_, putErr := s.Files().Put(t.Context(), store.Incoming, []byte("late"))
	_, attendErr := s.Attend()
	for _, err := range []error{s.Commit(t.Context(), put("late", 0)), putErr, attendErr} {
		if !errors.Is(err, store.ErrReadOnly) || !strings.Contains(err.Error(), text) {
			t.Errorf("want ErrReadOnly with %q, got %v", text, err)
		}
	}
}

func TestFreezeThawRetire(t *testing.T) {
	dir := t.TempDir()
	earlier, mover := open(t, dir), open(t, dir)
	must(t, earlier.Commit(t.Context(), put("a", 0)))

	must(t, mover.Freeze())
	for _, s := range []*Store{earlier, mover, open(t, dir)} {
		wantReadOnly(t, s, "podwright migrate")
		wantKeys(t, s, "a")
	}
	must(t, mover.Thaw())
	must(t, earlier.Commit(t.Context(), put("a", 1)))

	must(t, mover.Retire("the new home"))
	must(t, mover.Freeze())
	if err := mover.Thaw(); !errors.Is(err, store.ErrReadOnly) {
		t.Errorf("thawing a retired store: %v", err)
	}
	wantReadOnly(t, earlier, "moved to the new home")
	wantKeys(t, open(t, dir), "a")
}

func TestNoCommitLandsAfterFreeze(t *testing.T) {
	dir := t.TempDir()
	writer, mover := open(t, dir), open(t, dir)
	must(t, writer.Commit(t.Context(), put("a", 0)))
	last := make(chan int64)
	go func() {
		rev := int64(1)
		for writer.Commit(t.Context(), put("a", rev)) == nil {
			rev++
		}
		last <- rev
	}()
	must(t, mover.Freeze())
	rows, err := mover.Get(t.Context(), store.Cases.Name, "a")
	must(t, err)
	if rev := <-last; rev != rows[0].Rev {
		t.Errorf("frozen at revision %d, but the writer reached %d", rows[0].Rev, rev)
	}
}

func TestDaemonsAndMigrationsExcludeEachOther(t *testing.T) {
	dir := t.TempDir()
	daemon, mover := open(t, dir), open(t, dir)
	first, err := daemon.Attend()
	must(t, err)
	second, err := daemon.Attend()
	must(t, err)
	first()
	if _, err := mover.Seize(); !errors.Is(err, ErrAttended) {
		t.Fatalf("seizing beside a daemon: %v", err)
	}
	second()
	done, err := mover.Seize()
	must(t, err)
	if _, err := daemon.Attend(); !errors.Is(err, errMigrating) {
		t.Errorf("attending a seized store: %v", err)
	}
	if _, err := daemon.Seize(); !errors.Is(err, ErrAttended) {
		t.Errorf("seizing twice: %v", err)
	}
	done()
	again, err := daemon.Attend()
	must(t, err)
	again()
}
