package ledger_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/podwright/podwright/ledger"
)

func TestEveryPositionIsCovered(t *testing.T) {
	b := newBook(3, 2)
	good := b.export()
	for name, data := range good {
		for i := range data {
			changes := map[string][]byte{"cut": data[:i], "drop": slices.Delete(slices.Clone(data), i, i+1), "return": slices.Insert(slices.Clone(data), i, '\r')}
			for _, bit := range []byte{0x01, 0x20} {
				flipped := slices.Clone(data)
				flipped[i] ^= bit
				changes[fmt.Sprint("flip ", bit)] = flipped
			}
			for how, changed := range changes {
				if good.with(name, changed).verify(nil).OK() {
					t.Fatalf("%s at byte %d of %s passed", how, i, name)
				}
			}
		}
	}
}

func TestAnEditIsOneFaultThatNamesItsEntry(t *testing.T) {
	b := newBook(6, 2)
	good := b.export()
	start := 0
	for leaf, rec := range b.records {
		for i := 0; i < len(rec.Line); i += 3 {
			data := slices.Clone(good[ledger.EntriesFile])
			data[start+i] ^= 1
			r := good.with(ledger.EntriesFile, data).verify(nil)
			want := fmt.Sprintf("[edited: entries.jsonl, line %d, leaf %d, case %s, entry %d: not what was sealed]", leaf+1, leaf, rec.Case, rec.N)
			if got := fmt.Sprint(r.Faults); got != want || r.Entries != 5 {
				t.Fatalf("byte %d: %d proved, %s, want %s", i, r.Entries, got, want)
			}
		}
		start += len(rec.Line) + 1
	}
}

func TestRearrangedEntries(t *testing.T) {
	type records = []ledger.Record
	b := newBook(60, 3)
	forged := newBook(60, 3).records
	move := func(from, to int) func(records) records {
		return func(r records) records { return slices.Insert(slices.Delete(r, from, from+1), to, b.records[from]) }
	}
	for _, c := range []struct {
		name            string
		change          func(records) records
		pinned, unaided string // with the hashes as they were, and with them made to fit
	}{
		{"remove", func(r records) records { return slices.Delete(r, 10, 11) },
			"removed: entries.jsonl, leaf 10, case c1, entry 4", "case c1, entry 4: was removed or moved"},
		{"remove the end of a chain", func(r records) records { return slices.Delete(r, 57, 58) },
			"removed: entries.jsonl, leaf 57, case c0, entry 20", "cut: leaves 0 to 59"},
		{"remove a run", func(r records) records { return slices.Delete(r, 10, 40) },
			"removed: entries.jsonl, leaves 10 to 39", "case c1, entry 4: was removed or moved"},
		{"cut", func(r records) records { return r[:50] }, "cut: entries.jsonl, leaves 50 to 59", "only 50 are here"},
		{"swap", move(10, 11), "moved: entries.jsonl, line 11, leaf 11, case c2, entry 4", "unproved: leaves 0 to 59"},
		{"move later", move(10, 59), "moved: entries.jsonl, line 60, leaf 10, case c1, entry 4", "case c1, entry 4"},
		{"move earlier", move(40, 2), "moved: entries.jsonl, line 3, leaf 40, case c1, entry 14", "entry 14 comes here"},
		{"duplicate", func(r records) records { return slices.Insert(r, 11, r[10]) },
			"inserted: entries.jsonl, line 12, case c1, entry 4", "case c1, entry 4: is repeated"},
		{"insert", func(r records) records { return slices.Insert(r, 5, forged[30]) },
			"inserted: entries.jsonl, line 6, case c0, entry 11", "entry 11 comes here"},
		{"replace", func(r records) records { r[0] = forged[0]; return r },
			"edited: entries.jsonl, line 1, leaf 0, case c0, entry 1", "line 1, leaf 0, case c0, entry 1: its hash is not the prev"},
	} {
		t.Run(c.name, func(t *testing.T) {
			changed := write(c.change(slices.Clone(b.records)))
			f := b.export().with(ledger.EntriesFile, changed[ledger.EntriesFile])
			r := f.verify(nil)
			if wantFault(t, r, c.pinned); len(r.Faults) != 1 {
				t.Errorf("want one fault, got %q", r.Faults)
			}
			r = f.with(ledger.HashesFile, changed[ledger.HashesFile]).with(ledger.PayloadsFile, changed[ledger.PayloadsFile]).verify(nil)
			if wantFault(t, r, c.unaided); len(r.Faults) > 4 || r.Entries != 0 {
				t.Errorf("%d proved, with faults %q", r.Entries, r.Faults)
			}
		})
	}
}

func TestLargeDamageIsARange(t *testing.T) {
	b := newBook(9000, 100)
	good := b.export()
	for want, kept := range map[string][]ledger.Record{
		"cut: entries.jsonl, leaves 10 to 8999":     b.records[:10],
		"removed: entries.jsonl, leaves 10 to 4999": slices.Delete(slices.Clone(b.records), 10, 5000),
		"unproved: entries.jsonl, leaves 8202 to":   slices.Concat(b.records[:10], newBook(8990, 100).records),
	} {
		r := good.with(ledger.EntriesFile, write(kept)[ledger.EntriesFile]).verify(nil)
		if wantFault(t, r, want); len(r.Faults) > 2 {
			t.Errorf("%d faults for %q", len(r.Faults), want)
		}
	}
}

func TestLinesBeyondTheCheckpointAreNotVerified(t *testing.T) {
	b := newBook(4, 2)
	signed := b.checkpoint()
	b.add("c0", "approved", nil)
	b.add("c0", "issued", nil)
	r := b.export().with(ledger.CheckpointFile, signed).verify(nil)
	wantFault(t, r, "entries.jsonl, lines 5 to 6, case c0, entry 3: beyond the checkpoint")
	if r.Entries != 4 || r.Unsealed != 2 {
		t.Errorf("%d proved and %d unsealed", r.Entries, r.Unsealed)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	b := newBook(5, 2)
	for name, data := range b.export() {
		f := b.export()
		wantFault(t, f.with(name, []byte("junk\n")).verify(nil), name)
		wantFault(t, f.with(name, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))).verify(nil), name)
		wantFault(t, f.with(name, bytes.Repeat([]byte("x"), 2<<20)).verify(nil), name)
		delete(f, name)
		wantFault(t, f.verify(nil), name+": is missing")
	}
	other := slices.Clone(b.records)
	other[2].Line = []byte("other")
	r := b.export().with(ledger.HashesFile, write(other)[ledger.HashesFile]).verify(nil)
	if wantFault(t, r, "hashes, line 3"); len(r.Faults) != 1 {
		t.Errorf("the entries are whole, but: %q", r.Faults)
	}
}
