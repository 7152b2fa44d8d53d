package ledger

import (
	"math/bits"

	"golang.org/x/mod/sumdb/tlog"
)

// A subtree is the leaves from lo up to, and not including, hi.
type subtree struct{ lo, hi int64 }

// storedIndex is tlog's number for a complete subtree.
func (s subtree) storedIndex() int64 {
	level := bits.TrailingZeros64(uint64(s.hi - s.lo))
	return tlog.StoredHashIndex(level, s.lo>>level)
}

func peaksOf(size int64) []subtree {
	var peaks []subtree
	for lo := int64(0); lo < size; lo = peaks[len(peaks)-1].hi {
		peaks = append(peaks, subtree{lo, lo + 1<<(bits.Len64(uint64(size-lo))-1)})
	}
	return peaks
}

// climb shows each node on and beside the path of a proof that has been
// checked, and returns the hash of s.
func (s subtree) climb(leaf int64, h tlog.Hash, path tlog.RecordProof, see func(subtree, tlog.Hash)) tlog.Hash {
	if len(path) > 0 {
		mid := s.lo + 1<<(bits.Len64(uint64(s.hi-s.lo-1))-1)
		left, right := subtree{s.lo, mid}, subtree{mid, s.hi}
		beside, rest := path[len(path)-1], path[:len(path)-1]
		if leaf < mid {
			see(right, beside)
			h = tlog.NodeHash(left.climb(leaf, h, rest, see), beside)
		} else {
			see(left, beside)
			h = tlog.NodeHash(beside, right.climb(leaf, h, rest, see))
		}
	}
	see(s, h)
	return h
}
