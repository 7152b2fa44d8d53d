package ledger_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/podwright/podwright/ledger"
)

func TestSoundExport(t *testing.T) {
	wantOK(t, newBook(0, 1).export().verify(nil))
	b := newBook(7, 3)
	kept := b.checkpoint()
	b.add(ledger.PodCase, "applied", nil)
	r := b.export().verify(nil)
	if wantOK(t, r); r.Entries != 8 || r.Cases != 3 || r.Ledger != "f00d" || r.KeyFrom != "the export itself" || len(r.Notes) != 1 {
		t.Errorf("%+v", r)
	}
	mailed := "\ufeff\r\n  " + strings.TrimSpace(strings.ReplaceAll(string(kept), "\n", " \r\n"))
	for _, outside := range [][]byte{kept, []byte(mailed), b.checkpoint()} {
		r := b.export().verify(outside)
		if wantOK(t, r); r.KeyFrom != "the outside checkpoint" {
			t.Errorf("key from %q", r.KeyFrom)
		}
	}
}

func TestOutsideCheckpointExposesForgeries(t *testing.T) {
	for name, c := range map[string]struct {
		forge func(*book)
		want  string
	}{
		"cut tail":    {func(b *book) { b.records = b.records[:6] }, "cut: leaves 6 to 8"},
		"rewritten":   {func(b *book) { b.records = newBook(12, 3).records }, "unproved: leaves 0 to 8"},
		"another key": {(*book).rekey, "not a known key"},
		"a key beside the real one": {func(b *book) {
			genuine := b.public
			b.rekey()
			b.public += genuine
			b.add("c0", "approved", nil)
		}, "signed anew"},
		"another ledger": {func(b *book) { b.id, b.records = "beef", nil }, "is of ledger f00d"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBook(9, 3)
			kept := b.checkpoint()
			c.forge(b)
			wantOK(t, b.export().verify(nil))
			wantFault(t, b.export().verify(kept), c.want)
		})
	}
	wantFault(t, newBook(1, 1).export().verify([]byte{}), "the outside checkpoint: is not a checkpoint")
}

func TestASignatureExcusesNoBadLine(t *testing.T) {
	for _, edit := range [][2]string{
		{`"v":1`, `"v":2`}, {`"v":1`, `"v": 1`}, {`"n":1`, `"n":01`}, {`"n":1`, `"n":+1`}, {`"n":1`, `"n":2`},
		{`"prev":""`, `"prev":"00"`}, {`.000000Z`, `Z`}, {`-01-`, `-13-`}, {`"kind"`, `"Kind"`}, {`abab`, `ABAB`},
		{`"}`, `","x":1}`}, {`"}`, `"} `}, {`manager`, "\x1b[2J"}, {`manager`, "\xff"}, {`f00d`, `beef`}, {`"c0"`, "\"\x1b\""},
	} {
		b := newBook(1, 1)
		b.records[0].Line = bytes.Replace(b.records[0].Line, []byte(edit[0]), []byte(edit[1]), 1)
		wantFault(t, b.export().verify(nil), "malformed: entries.jsonl, line 1")
	}
}

func TestPayloads(t *testing.T) {
	erase := func(b *book, i int) { b.records[i].Salt, b.records[i].Details = nil, nil }
	list := func(b *book, kind string, i int) {
		b.add(ledger.PodCase, kind, ledger.Erasure{Entries: []string{b.records[i].Head().Hash}})
	}
	for name, c := range map[string]struct {
		change func(*book)
		want   string
	}{
		"erased": {func(b *book) { list(b, "erased", 1); erase(b, 1) }, ""},
		"erasure sealed first": {func(b *book) {
			list(b, "erased", 3)
			erase(b, 3)
			b.records[3], b.records[4] = b.records[4], b.records[3]
		}, ""},
		"missing":              {func(b *book) { erase(b, 1) }, "case c1, entry 1: details are missing"},
		"another was listed":   {func(b *book) { list(b, "erased", 2); erase(b, 1) }, "case c1, entry 1: details are missing"},
		"listed by no erasure": {func(b *book) { list(b, "read", 1); erase(b, 1) }, "case c1, entry 1: details are missing"},
		"erasure erased":       {func(b *book) { list(b, "erased", 1); list(b, "erased", 4); erase(b, 4) }, "never erased"},
		"erasure with more":    {func(b *book) { b.add("c0", "erased", map[string]any{"entries": []string{}, "who": "x"}) }, "details of an erased entry"},
		"edited":               {func(b *book) { b.records[2].Details = []byte("{}") }, "case c0, entry 2: salt and details"},
		"details moved into the salt": {func(b *book) {
			r := &b.records[2]
			r.Salt, r.Details = append(r.Salt, r.Details[0]), r.Details[1:]
		}, "case c0, entry 2: salt and details"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBook(4, 2)
			c.change(b)
			r := b.export().verify(nil)
			if c.want != "" {
				wantFault(t, r, c.want)
			} else if wantOK(t, r); r.Erased != 1 {
				t.Errorf("%d erased", r.Erased)
			}
		})
	}
	b := newBook(4, 2)
	twice := write(append(slices.Clone(b.records), b.records[1]))[ledger.PayloadsFile]
	wantFault(t, b.export().with(ledger.PayloadsFile, twice).verify(nil), "payloads.jsonl, line 5, case c1, entry 1")
}

func FuzzVerifyExport(f *testing.F) {
	good := newBook(4, 2).export()
	names := []string{ledger.EntriesFile, ledger.HashesFile, ledger.PayloadsFile, ledger.CheckpointFile, ledger.KeysFile}
	for i := range names {
		f.Add(uint8(i), uint16(40), uint16(3), []byte(`"\u001b`))
	}
	f.Fuzz(func(t *testing.T, file uint8, at, drop uint16, insert []byte) {
		name := names[int(file)%len(names)]
		data := good[name]
		from := int(at) % (len(data) + 1)
		changed := slices.Concat(data[:from], insert, data[min(len(data), from+int(drop)):])
		r := good.with(name, changed).verify(nil)
		// A further key or signature changes nothing that was signed.
		added := file%5 >= 3 && bytes.HasPrefix(changed, data)
		if r.OK() != bytes.Equal(changed, data) && !added {
			t.Errorf("ok is %v for %s:\n%s", r.OK(), name, changed)
		}
		for _, fault := range r.Faults {
			if strings.ContainsFunc(fault.String(), unicode.IsControl) {
				t.Errorf("unsafe to print: %q", fault)
			}
		}
	})
}

func BenchmarkVerifyExport(b *testing.B) {
	const entries = 200_000
	dir := b.TempDir()
	for name, data := range newBook(entries, entries/10).export() {
		must(0, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	for b.Loop() {
		if r := must(ledger.VerifyExport(os.DirFS(dir), nil)); !r.OK() {
			b.Fatal(r.Faults)
		}
	}
	b.ReportMetric(float64(entries*b.N)/b.Elapsed().Seconds(), "entries/s")
}
