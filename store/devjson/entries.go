package devjson

import (
	"fmt"

	"github.com/podwright/podwright/store"
)

// A place is an entry's number in commit order, from 0.
type place int32

// blockSize lets the index grow without copying what it has.
const blockSize = 1 << 14

// An entryIndex finds ledger entries. There are millions, so it holds no
// pointer for any one of them.
type entryIndex struct {
	blocks  [][]entryRef
	entries place // how many there are
	chains  map[string]*chain
	leaves  []place // the sealed entries, in leaf order
	oldest  place   // all before this are sealed
}

type entryRef struct {
	span
	next place // in its chain
	leaf int32
}

type chain struct {
	first, last place
	toSeal      place // entries are sealed in chain order, and this is the next
	n, sealed   int32
}

func (x *entryIndex) entry(at place) *entryRef { return &x.blocks[at/blockSize][at%blockSize] }

func (x *entryIndex) addEntry(name string, n int64, at span) error {
	c := x.chains[name]
	if c == nil {
		c = &chain{first: x.entries}
		x.chains[name] = c
	}
	if n != int64(c.n)+1 {
		return fmt.Errorf("entry %d of case %q follows entry %d", n, name, c.n)
	}
	if x.entries%blockSize == 0 {
		x.blocks = append(x.blocks, make([]entryRef, blockSize))
	}
	*x.entry(x.entries) = entryRef{span: at, leaf: store.Unsealed}
	if c.n > 0 {
		x.entry(c.last).next = x.entries
	}
	if c.sealed == c.n {
		c.toSeal = x.entries
	}
	c.last = x.entries
	c.n++
	x.entries++
	return nil
}

func (x *entryIndex) addLeaf(ref store.EntryRef, at int64) error {
	c := x.chains[ref.Case]
	if c == nil || ref.N != int64(c.sealed)+1 || c.sealed == c.n || at != int64(len(x.leaves)) {
		return fmt.Errorf("entry %d of case %q cannot be leaf %d", ref.N, ref.Case, at)
	}
	x.leaves = append(x.leaves, c.toSeal)
	e := x.entry(c.toSeal)
	e.leaf, c.toSeal = int32(at), e.next
	c.sealed++
	for x.oldest < x.entries && x.entry(x.oldest).leaf != store.Unsealed {
		x.oldest++
	}
	return nil
}

// pick returns the entries that match q, in its order.
func (x *entryIndex) pick(q store.EntryQuery) (places []place) {
	room := func() bool { return q.Limit == 0 || len(places) < q.Limit }
	switch c := x.chains[q.Case]; {
	case q.Case != "" && c == nil:
	case q.Case != "":
		for at := c.first; len(places) < int(c.n) && room(); at = x.entry(at).next {
			places = append(places, at)
		}
	case q.Unsealed:
		for at := x.oldest; at < x.entries && room(); at++ {
			if x.entry(at).leaf == store.Unsealed {
				places = append(places, at)
			}
		}
	default:
		// Leaves are only appended to, so this needs no copy.
		places = x.leaves[min(q.From, int64(len(x.leaves))):]
		if !room() {
			places = places[:q.Limit]
		}
	}
	return places
}
