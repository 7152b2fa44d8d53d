package devjson

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/store"
)

func TestTornTailAtEveryByte(t *testing.T) {
	lines, dir := sample(t), t.TempDir()
	last := lines[3]
	for n := range len(last) {
		writeJournal(t, dir, lines[0], lines[1], lines[2])
		live := open(t, dir)
		writeJournal(t, dir, lines[0], lines[1], lines[2], last[:n])
		want := "a b"
		if n == len(last)-1 {
			want = "a b c" // it lacks only its newline
		}
		s := live
		if n%2 == 1 {
			s = open(t, dir)
		}
		wantKeys(t, s, want)
		must(t, s.Commit(t.Context(), put("d", 0)))
		wantKeys(t, live, want+" d")
		wantKeys(t, open(t, dir), want+" d")
	}
}

func TestDamageAtEveryByte(t *testing.T) {
	whole, dir := bytes.Join(sample(t), nil), t.TempDir()
	for at, was := range whole {
		line := 1 + bytes.Count(whole[:at], []byte("\n"))
		for _, now := range [][]byte{{was ^ 1}, {was ^ 0x20}, {'\n'}, {}} {
			if bytes.Equal(now, []byte{was}) || len(now) == 0 && at == len(whole)-1 {
				continue
			}
			damaged := slices.Concat(whole[:at], now, whole[at+1:])
			writeJournal(t, dir, damaged)
			_, err := Open(dir)
			named := wantDamage(t, err, line)
			if line == 3 && !slices.Equal(now, []byte("\n")) && !slices.Contains(named, store.EntryRef{Case: "b", N: 1}) {
				t.Fatalf("byte %d: %v does not name the entry", at, err)
			}
			if !bytes.Equal(readJournal(t, dir), damaged) {
				t.Fatalf("byte %d: a damaged journal was changed", at)
			}
		}
	}
}

func TestDamagedLines(t *testing.T) {
	l := sample(t)
	whole := bytes.Join(l, nil)
	for name, c := range map[string]struct {
		journal []byte
		line    int
		says    string
	}{
		"removed":     {slices.Concat(l[0], l[1], l[3]), 3, "commit 3 in place of commit 2"},
		"reordered":   {slices.Concat(l[0], l[2], l[1], l[3]), 2, "reordered"},
		"repeated":    {slices.Concat(whole, l[3]), 5, "repeated"},
		"blank":       {slices.Concat(whole, []byte("\n")), 5, "checksum"},
		"edited":      {bytes.Replace(whole, []byte("why"), []byte("how"), 1), 3, `entry 1 of case "b"`},
		"no header":   {slices.Concat(l[1], l[2]), 1, "starts with"},
		"empty":       {nil, 1, "starts with"},
		"torn header": {l[0][:9], 1, "starts with"},
		"CRLF":        {bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")), 1, "line endings"},
		"BOM":         {slices.Concat([]byte("\ufeff"), whole), 1, "byte order mark"},
		"old row":     {appendLine(slices.Clone(whole), 4, encodeChange(put("a", 0))), 5, "revision 1 to 1"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writeJournal(t, dir, c.journal)
			_, err := Open(dir)
			wantDamage(t, err, c.line)
			for _, want := range []string{c.says, filepath.Join(dir, JournalName), "backup"} {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("%q does not say %q", err, want)
				}
			}
		})
	}
}

func TestChangedWhileOpen(t *testing.T) {
	l := sample(t)
	start := func(t *testing.T) (*Store, string) {
		dir := t.TempDir()
		writeJournal(t, dir, l...)
		return open(t, dir), dir
	}
	rewritten := slices.Concat(l[0], appendLine(nil, 1, nil), l[2], l[3])

	t.Run("replaced", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows will not replace an open file")
		}
		s, dir := start(t)
		must(t, disk.WriteFile(filepath.Join(dir, JournalName), rewritten, 0o600))
		must(t, s.Commit(t.Context(), put("d", 0)))
		wantKeys(t, s, "b c d")
		wantKeys(t, open(t, dir), "b c d")

		must(t, os.Remove(filepath.Join(dir, JournalName)))
		if s.Commit(t.Context(), put("e", 0)) == nil {
			t.Error("a commit went to a journal that was removed")
		}
	})
	t.Run("rewritten in place", func(t *testing.T) {
		s, dir := start(t)
		writeJournal(t, dir, appendLine(appendLine(slices.Clone(rewritten), 4, encodeChange(put("d", 0))), 5, encodeChange(put("e", 0))))
		wantKeys(t, s, "b c d e")
	})
	t.Run("shortened", func(t *testing.T) {
		s, dir := start(t)
		writeJournal(t, dir, l[:3]...)
		_, err := s.Get(t.Context(), store.Cases.Name, "a")
		wantDamage(t, err, 4)
		wantDamage(t, s.Commit(t.Context(), put("d", 0)), 4)
		wantDamage(t, s.Wake(t.Context(), 1, func(context.Context, string) {}), 4)
		writeJournal(t, dir, l...)
		wantKeys(t, s, "a b c")
	})
	t.Run("edited", func(t *testing.T) {
		s, dir := start(t)
		writeJournal(t, dir, bytes.Replace(bytes.Join(l, nil), []byte("hello"), []byte("jello"), 1))
		_, err := s.Get(t.Context(), store.Cases.Name, "a")
		wantDamage(t, err, 2)
	})
}

// FuzzJournal gives each line a good checksum, or little would reach the parser.
func FuzzJournal(f *testing.F) {
	var seed []byte
	for _, line := range sample(f)[1:] {
		seed = append(append(seed, line[len(`{"seq":1`):len(line)-sumSize-1]...), '\n')
	}
	f.Add(seed, []byte(`{"seq":4,"ro`))
	f.Add([]byte(`,"rows":[{"table":"cases","key":"\"","rev":1,"data":{"size":9223372036854775807,"json":1}}]`), []byte("\n"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, changes, tail []byte) {
		journal, seq := []byte(header), int64(0)
		for change := range bytes.Lines(changes) {
			seq++
			journal = appendLine(journal, seq, bytes.TrimSuffix(change, []byte("\n")))
		}
		writeJournal(t, dir, journal, tail)
		s, err := Open(dir)
		if err != nil {
			if _, ok := errors.AsType[*DamageError](err); !ok || !bytes.Equal(readJournal(t, dir), slices.Concat(journal, tail)) {
				t.Fatalf("got error %v, want damage and an untouched journal", err)
			}
			return
		}
		defer func() { must(t, s.Close()) }()
		if !bytes.HasPrefix(readJournal(t, dir), journal) {
			t.Fatal("whole lines were cut off")
		}
		for _, err := range s.Rows(t.Context(), store.RowQuery{Table: store.Cases.Name}) {
			must(t, err)
		}
		for _, q := range []store.EntryQuery{{}, {Unsealed: true}} {
			for _, err := range s.Entries(t.Context(), q) {
				must(t, err)
			}
		}
	})
}
