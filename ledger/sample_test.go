package ledger_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/mod/sumdb/note"

	"github.com/podwright/podwright/ledger"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A book is a ledger under construction, with its key.
type book struct {
	id      string
	signer  note.Signer
	public  string
	chains  map[string]*ledger.Chain
	records []ledger.Record
}

// newBook deals entries to the cases c0, c1… in turn.
func newBook(entries, cases int) *book {
	b := &book{id: "f00d", chains: map[string]*ledger.Chain{}}
	b.rekey()
	for i := range entries {
		b.add(fmt.Sprint("c", i%cases), "read", map[string]int{"amount": i})
	}
	return b
}

func (b *book) rekey() {
	secret, public, err := note.GenerateKey(rand.Reader, "podwright")
	b.signer, b.public = must(note.NewSigner(must(secret, err))), public+"\n"
}

func (b *book) add(id, kind string, details any) {
	if b.chains[id] == nil {
		b.chains[id] = &ledger.Chain{Ledger: b.id, Case: id, Pod: strings.Repeat("ab", 32)}
	}
	ev := ledger.Event{At: time.Unix(1767605400, 0), Kind: kind, Actor: "manager", Details: details}
	b.records = append(b.records, must(b.chains[id].Append(ev)))
}

func (b *book) checkpoint() []byte {
	var tree ledger.Tree
	for _, r := range b.records {
		tree.Append(r.Hash())
	}
	return must(ledger.Checkpoint{Ledger: b.id, Epoch: 1, Size: tree.Size, Root: tree.Root()}.Sign(b.signer))
}

// files is an export.
type files map[string][]byte

func (b *book) export() files {
	f := write(b.records)
	f[ledger.CheckpointFile], f[ledger.KeysFile] = b.checkpoint(), []byte(b.public)
	return f
}

func write(records []ledger.Record) files {
	var entries, hashes, payloads bytes.Buffer
	w := ledger.NewWriter(&entries, &hashes, &payloads)
	for _, r := range records {
		must(0, w.Add(r))
	}
	must(w.Finish())
	return files{ledger.EntriesFile: entries.Bytes(), ledger.HashesFile: hashes.Bytes(), ledger.PayloadsFile: payloads.Bytes()}
}

func (f files) with(name string, data []byte) files {
	f = maps.Clone(f)
	f[name] = data
	return f
}

func (f files) verify(outside []byte) ledger.Report {
	fsys := fstest.MapFS{}
	for name, data := range f {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return must(ledger.VerifyExport(fsys, outside))
}

func wantOK(t *testing.T, r ledger.Report) {
	t.Helper()
	if !r.OK() {
		t.Fatalf("faults: %v", r.Faults)
	}
}

func wantFault(t *testing.T, r ledger.Report, text string) {
	t.Helper()
	if r.OK() || !slices.ContainsFunc(r.Faults, func(f ledger.Fault) bool { return strings.Contains(f.String(), text) }) {
		t.Errorf("want a fault with %q, got %q", text, r.Faults)
	}
}
