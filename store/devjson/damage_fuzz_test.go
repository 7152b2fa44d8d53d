package devjson

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

// Whatever is done to a journal, it is refused untouched, or opens with commits
// that were really made and loses at most a last line that has no end.
func FuzzEditedJournal(f *testing.F) {
	good, dir := bytes.Join(sample(f), nil), f.TempDir()
	f.Add(uint16(len(good)-9), uint16(9), []byte("\x00\x00"))
	f.Add(uint16(len(good)-1), uint16(1), []byte("\r\n"))
	f.Add(uint16(len(header)), uint16(0), good[len(header):])
	f.Fuzz(func(t *testing.T, at, drop uint16, insert []byte) {
		from := int(at) % (len(good) + 1)
		edited := slices.Concat(good[:from], insert, good[min(len(good), from+int(drop)):])
		writeJournal(t, dir, edited)
		s, err := Open(dir)
		if err != nil {
			if !bytes.Equal(readJournal(t, dir), edited) {
				t.Fatalf("the journal was changed, and refused: %v", err)
			}
			if _, named := errors.AsType[*DamageError](err); !named && bytes.HasPrefix(edited, []byte(header)) {
				t.Fatalf("the damage is not named: %v", err)
			}
			return
		}
		kept, whole := readJournal(t, dir), edited[:bytes.LastIndexByte(edited, '\n')+1]
		must(t, errors.Join(s.Commit(t.Context(), put("next", 0)), s.Close()))
		if !bytes.HasPrefix(good, kept) || !bytes.HasPrefix(kept, whole) {
			t.Fatalf("%q opened as %q", edited, kept)
		}
	})
}
