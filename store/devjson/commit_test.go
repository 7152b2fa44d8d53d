package devjson

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// A faultyFile lets a test stand between the store and its disk.
type faultyFile struct {
	file
	room   int          // if above 0, the most that a write can take
	onSync func() error // if set, runs in place of a sync
}

func (f *faultyFile) WriteAt(b []byte, off int64) (int, error) {
	if f.room == 0 {
		return f.file.WriteAt(b, off)
	}
	n, err := f.file.WriteAt(b[:min(f.room, len(b))], off)
	return n, errors.Join(err, syscall.ENOSPC)
}

func (f *faultyFile) Sync() error {
	if f.onSync == nil {
		return f.file.Sync()
	}
	return f.onSync()
}

func faulty(s *Store) *faultyFile {
	f := &faultyFile{file: s.journal.file}
	s.journal.file = f
	return f
}

func TestDiskFullAtEveryByte(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	must(t, s.Commit(t.Context(), put("a", 0)))
	before, f := readJournal(t, dir), faulty(s)
	for f.room = len(before) - len(header); f.room > 0; f.room-- {
		if err := s.Commit(t.Context(), put("b", 0)); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("with room for %d bytes: got error %v", f.room, err)
		}
		if !bytes.Equal(readJournal(t, dir), before) {
			t.Fatalf("with room for %d bytes: the write was not cut off", f.room)
		}
		wantKeys(t, s, "a")
	}
	must(t, s.Commit(t.Context(), put("b", 0)))
	wantKeys(t, open(t, dir), "a b")
}

// The line is whole on disk here, and is cut off when its sync fails.
func TestNobodySeesAWriteInFlight(t *testing.T) {
	dir := t.TempDir()
	writer, other := open(t, dir), open(t, dir)
	f := faulty(writer)
	f.onSync = func() error {
		f.onSync = nil
		wantKeys(t, writer, "")
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if rows, err := other.Get(ctx, store.Cases.Name, "a"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v and error %v, want the reader to wait", rows, err)
		}
		ctx, cancel = context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if err := other.Commit(ctx, put("gave up", 0)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got error %v, want the other writer to wait", err)
		}
		return syscall.EIO
	}
	if err := writer.Commit(t.Context(), put("a", 0)); !errors.Is(err, syscall.EIO) {
		t.Fatalf("got error %v, want the sync's", err)
	}
	must(t, other.Commit(t.Context(), put("b", 0)))
	wantKeys(t, other, "b")
	wantKeys(t, writer, "b")
}

func TestCommitsShareASync(t *testing.T) {
	const keys = 10
	s := open(t, t.TempDir())
	syncs := 0
	faulty(s).onSync = func() error { syncs++; return nil }

	s.turn <- struct{}{}
	errs := make(chan error)
	for i := range 2 * keys {
		go func() { errs <- s.Commit(t.Context(), put(strconv.Itoa(i%keys), 0)) }()
	}
	for waiting := 0; waiting < 2*keys; runtime.Gosched() {
		s.queueMu.Lock()
		waiting = len(s.queue)
		s.queueMu.Unlock()
	}
	<-s.turn
	stale := 0
	for range 2 * keys {
		if err := <-errs; errors.Is(err, store.ErrStale) {
			stale++
		} else {
			must(t, err)
		}
	}
	if syncs != 1 || stale != keys {
		t.Errorf("got %d syncs and %d stale changes, want 1 and %d", syncs, stale, keys)
	}
	wantKeys(t, s, "0 1 2 3 4 5 6 7 8 9")
}

func TestUnsealedInCommitOrder(t *testing.T) {
	s := open(t, t.TempDir())
	for _, name := range []string{"c", "a", "d", "b"} {
		r, err := (&ledger.Chain{Case: name}).Append(ledger.Event{})
		must(t, err)
		must(t, s.Commit(t.Context(), store.Change{Entries: []ledger.Record{r}}))
	}
	must(t, s.Commit(t.Context(), store.Change{Seal: &store.Seal{Leaves: []store.EntryRef{{Case: "d", N: 1}}}}))
	got := ""
	for leaf, err := range s.Entries(t.Context(), store.EntryQuery{Unsealed: true}) {
		must(t, err)
		got += leaf.Case
	}
	if got != "cab" {
		t.Errorf("got %q, want cab", got)
	}
}
