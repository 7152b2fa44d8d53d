package devjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/storetest"
)

type backend string

func (b backend) Open(t *testing.T) store.Store  { return open(t, string(b)) }
func (b backend) Files(t *testing.T) store.Files { return open(t, string(b)).Files() }

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Backend { return backend(t.TempDir()) })
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, dir string) *Store {
	tb.Helper()
	s, err := Open(dir)
	must(tb, err)
	tb.Cleanup(func() { must(tb, s.Close()) })
	return s
}

func put(key string, rev int64) store.Change {
	return store.Change{Rows: []store.Row{{Table: store.Cases.Name, Key: key, Rev: rev, Data: []byte(`{"note":"hello"}`)}}}
}

func wantKeys(t *testing.T, s *Store, want string) {
	t.Helper()
	var keys []string
	for row, err := range s.Rows(t.Context(), store.RowQuery{Table: store.Cases.Name}) {
		must(t, err)
		keys = append(keys, row.Key)
	}
	if got := strings.Join(keys, " "); got != want {
		t.Fatalf("the cases are %q, want %q", got, want)
	}
}

func wantDamage(t *testing.T, err error, line int) []store.EntryRef {
	t.Helper()
	damage, ok := errors.AsType[*DamageError](err)
	if !ok || damage.Line != int64(line) {
		t.Fatalf("got error %v, want damage on line %d", err, line)
	}
	return damage.Entries
}

func readJournal(tb testing.TB, dir string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(dir, JournalName))
	must(tb, err)
	return data
}

func writeJournal(tb testing.TB, dir string, parts ...[]byte) {
	tb.Helper()
	must(tb, os.WriteFile(filepath.Join(dir, JournalName), bytes.Join(parts, nil), 0o600))
}

// sample returns the lines of a journal: the header, case a, case b with an
// entry, and case c with a seal.
func sample(tb testing.TB) [][]byte {
	tb.Helper()
	dir := tb.TempDir()
	s := open(tb, dir)
	b, c := put("b", 0), put("c", 0)
	b.Rows[0].Due, b.Rows[0].Tags = time.Date(2026, 1, 5, 9, 30, 0, 1000, time.UTC), []string{"working"}
	b.Entries = []ledger.Record{{Case: "b", N: 1, Line: []byte(`{"case":"b","n":1,"prev":""}`), Salt: []byte{1, 2}, Details: []byte(`"why"`)}}
	c.Seal = &store.Seal{Leaves: []store.EntryRef{{Case: "b", N: 1}}}
	for _, ch := range []store.Change{put("a", 0), b, c} {
		must(tb, s.Commit(tb.Context(), ch))
	}
	return bytes.SplitAfter(readJournal(tb, dir), []byte("\n"))[:4]
}

// Stores outlive releases, so these bytes change only with the format's version.
func TestFormat(t *testing.T) {
	want, err := os.ReadFile("testdata/v1.jsonl")
	must(t, err)
	lines := sample(t)
	if got := bytes.Join(lines, nil); !bytes.Equal(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, line := range lines {
		if !json.Valid(line) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestNewerVersion(t *testing.T) {
	dir := t.TempDir()
	newer := []byte(`{"format":"podwright-journal","version":2,"more":1}` + "\nno newline")
	writeJournal(t, dir, newer)
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "version 2") || !strings.Contains(err.Error(), "newer podwright") {
		t.Errorf("got error %v, want one that names version 2", err)
	}
	if !bytes.Equal(readJournal(t, dir), newer) {
		t.Error("the journal was changed")
	}
}

func TestPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no mode bits")
	}
	dir := filepath.Join(t.TempDir(), "data")
	_, err := open(t, dir).Files().Put(t.Context(), store.Incoming, []byte("receipt"))
	must(t, err)
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestChangedFile(t *testing.T) {
	dir := t.TempDir()
	files := open(t, dir).Files()
	hash, err := files.Put(t.Context(), store.Incoming, []byte("42.90"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "files", "incoming", hash), []byte("92.90"), 0o600))
	if got, err := files.Get(t.Context(), store.Incoming, hash); got != nil || err == nil || errors.Is(err, store.ErrNotFound) {
		t.Fatalf("got %q and error %v, want a mismatch", got, err)
	}
	_, err = files.Put(t.Context(), store.Incoming, []byte("42.90"))
	must(t, err)
	_, err = files.Get(t.Context(), store.Incoming, hash)
	must(t, err)
}
