package ledger

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/mod/sumdb/note"
)

func TestPartialProofsAtEverySize(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	secret, public, err := note.GenerateKey(rand.Reader, "podwright")
	check(err)
	signer, err := note.NewSigner(secret)
	check(err)
	sign := func(tree Tree) []byte {
		signed, err := Checkpoint{Ledger: "l", Epoch: FirstEpoch, Size: tree.Size, Root: tree.Root()}.Sign(signer)
		check(err)
		return signed
	}
	var records []Record
	var trees []Tree
	for i := range 20 {
		chain := Chain{Ledger: "l", Case: fmt.Sprint("c", i), Pod: strings.Repeat("ab", 32)}
		r, err := chain.Append(Event{At: time.Now(), Kind: "approved", Details: i})
		check(err)
		records = append(records, r)
		var tree Tree
		for _, r := range records {
			tree.Append(r.Hash())
		}
		trees = append(trees, tree)
	}
	export := func(size, chosen, anchor int, withheld bool) fstest.MapFS {
		var entries, payloads, proofs bytes.Buffer
		w := NewPartialWriter(&entries, &payloads)
		for i, r := range records[:size] {
			switch i {
			case chosen:
				check(w.Add(r, withheld))
			case anchor:
				w.Anchor(r)
			default:
				w.Skip(r)
			}
		}
		tree, err := w.Finish(&proofs)
		check(err)
		return fstest.MapFS{
			EntriesFile: {Data: entries.Bytes()}, PayloadsFile: {Data: payloads.Bytes()}, ProofsFile: {Data: proofs.Bytes()},
			KeysFile: {Data: []byte(public + "\n")}, CheckpointFile: {Data: sign(tree)},
		}
	}
	want := func(fsys fstest.MapFS, outside []byte, ok bool, text string) {
		t.Helper()
		r, err := VerifyPartial(fsys, outside, func(Proved) {})
		check(err)
		if r.OK() != ok || !strings.Contains(fmt.Sprint(r.Faults, r.Notes), text) {
			t.Fatalf("want ok=%v with %q, got %+v", ok, text, r)
		}
	}
	for size := 1; size <= len(records); size++ {
		for chosen := range size {
			anchor := (chosen*7 + 3) % size
			want(export(size, chosen, anchor, false), sign(trees[anchor]), true, "agrees with the outside checkpoint")
		}
	}
	forked := Tree{Size: 7, Peaks: trees[5].Peaks}
	want(export(20, 2, 6, false), sign(forked), false, "history was rewritten")
	want(export(20, 2, -1, false), sign(trees[12]), true, "NOT PROVED")
	want(export(9, 2, -1, false), sign(trees[12]), true, "NOT PROVED")
	want(export(9, 2, -1, true), nil, false, "marked as withheld")
}
