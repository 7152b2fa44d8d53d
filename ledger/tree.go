package ledger

import (
	"crypto/sha256"
	"math/bits"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// A Tree is an RFC 6962 tree kept as its frontier, which is enough to extend
// it and to find its root. The zero Tree is empty.
type Tree struct {
	Size int64 `json:"size"`
	// Peaks are the roots of the complete subtrees, largest first: one for each
	// bit that is set in Size.
	Peaks []tlog.Hash `json:"peaks"`
}

// Append adds one leaf hash.
func (t *Tree) Append(h tlog.Hash) {
	for n := t.Size; n&1 == 1; n >>= 1 {
		last := len(t.Peaks) - 1
		h = tlog.NodeHash(t.Peaks[last], h)
		t.Peaks = t.Peaks[:last]
	}
	t.Peaks = append(t.Peaks, h)
	t.Size++
}

// Root is the tree's hash.
func (t *Tree) Root() tlog.Hash {
	if len(t.Peaks) == 0 {
		return sha256.Sum256(nil)
	}
	root := t.Peaks[len(t.Peaks)-1]
	for _, peak := range slices.Backward(t.Peaks[:len(t.Peaks)-1]) {
		root = tlog.NodeHash(peak, root)
	}
	return root
}

// Matches reports whether t is the tree that c describes. A Tree that was read
// from storage must match a checkpoint before it is extended.
func (t *Tree) Matches(c Checkpoint) bool {
	return t.Size == c.Size && len(t.Peaks) == bits.OnesCount64(uint64(t.Size)) && t.Root() == c.Root
}

// A replay rebuilds a tree, and keeps the roots that it had at chosen sizes.
type replay struct {
	tree  Tree
	sizes []int64
	roots map[int64]tlog.Hash
}

func newReplay(sizes []int64) *replay {
	r := &replay{sizes: sizes}
	r.roots = map[int64]tlog.Hash{0: r.tree.Root()}
	return r
}

func (r *replay) add(h tlog.Hash) {
	r.tree.Append(h)
	if slices.Contains(r.sizes, r.tree.Size) {
		r.roots[r.tree.Size] = r.tree.Root()
	}
}

func (r *replay) extends(c Checkpoint) bool {
	root, ok := r.roots[c.Size]
	return ok && root == c.Root
}
