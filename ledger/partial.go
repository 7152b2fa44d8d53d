package ledger

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// ProofsFile takes the place of HashesFile in a partial export.
const ProofsFile = "proofs.jsonl"

// A proof is one line of ProofsFile. One with a Hash is an anchor: it has no
// entry, and is there to link the export to an older checkpoint.
type proof struct {
	Leaf     int64            `json:"leaf"`
	Hash     *tlog.Hash       `json:"hash,omitempty"`
	Withheld bool             `json:"withheld,omitempty"`
	Path     tlog.RecordProof `json:"proof"`
}

// MayWithhold reports whether a partial export may leave out the details of
// this kind of entry. The owner's words on a hold are among them because the
// line alone gives the word, who said it and when.
func MayWithhold(kind string) bool {
	return slices.Contains([]string{
		"checked", "thought", "held", "requested", "asked", "reminded", "expired", "heard", "failed",
		"sending", "resent", "settled", "delivery", "released", "retried", "closed",
	}, kind)
}

// A PartialWriter is shown every leaf once, in order, and writes the chosen
// ones. It keeps only the nodes that their proofs need.
type PartialWriter struct {
	out    *Writer
	tree   Tree
	marked []bool // for each peak, whether a chosen leaf is under it
	nodes  map[int64]tlog.Hash
	proofs []proof
}

// NewPartialWriter starts a partial export at leaf 0.
func NewPartialWriter(entries, payloads io.Writer) *PartialWriter {
	return &PartialWriter{out: NewWriter(entries, io.Discard, payloads), nodes: map[int64]tlog.Hash{}}
}

// Skip passes over the next leaf.
func (w *PartialWriter) Skip(r Record) { w.grow(r.Hash(), false) }

// Anchor proves the next leaf's hash and shows no more of it, so that a
// checkpoint which ends there can be compared with the export.
func (w *PartialWriter) Anchor(r Record) {
	h := r.Hash()
	w.proofs = append(w.proofs, proof{Leaf: w.tree.Size, Hash: &h})
	w.grow(h, true)
}

// Add writes the next leaf, without its details if they are withheld.
func (w *PartialWriter) Add(r Record, withheld bool) error {
	if withheld {
		r.Salt, r.Details = nil, nil
	}
	w.proofs = append(w.proofs, proof{Leaf: w.tree.Size, Withheld: withheld})
	w.grow(r.Hash(), true)
	return w.out.Add(r)
}

func (w *PartialWriter) grow(leaf tlog.Hash, marked bool) {
	h, level, n := leaf, 0, w.tree.Size
	for peak := len(w.marked) - 1; n&1 == 1; peak, level, n = peak-1, level+1, n>>1 {
		left := w.tree.Peaks[peak]
		if marked = marked || w.marked[peak]; marked {
			w.nodes[tlog.StoredHashIndex(level, n-1)], w.nodes[tlog.StoredHashIndex(level, n)] = left, h
		}
		h, w.marked = tlog.NodeHash(left, h), w.marked[:peak]
	}
	w.marked = append(w.marked, marked)
	w.tree.Append(leaf)
}

// Finish writes the proofs, and returns the tree of all that it was shown.
func (w *PartialWriter) Finish(proofs io.Writer) (Tree, error) {
	for i, s := range peaksOf(w.tree.Size) {
		w.nodes[s.storedIndex()] = w.tree.Peaks[i]
	}
	out := bufio.NewWriter(proofs)
	for _, p := range w.proofs {
		var err error
		if p.Path, err = tlog.ProveRecord(w.tree.Size, p.Leaf, tlog.HashReaderFunc(w.read)); err != nil {
			return Tree{}, err
		}
		if err := json.NewEncoder(out).Encode(p); err != nil {
			return Tree{}, err
		}
	}
	_, err := w.out.Finish()
	return w.tree, errors.Join(err, out.Flush())
}

func (w *PartialWriter) read(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		var ok bool
		if hashes[i], ok = w.nodes[index]; !ok {
			return nil, fmt.Errorf("node %d of the tree was not kept", index)
		}
	}
	return hashes, nil
}
