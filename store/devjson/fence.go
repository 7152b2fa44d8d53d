package devjson

import (
	"fmt"
	"maps"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// A fence judges the changes of one group in turn, each against the journal
// and the changes admitted before it.
type fence struct {
	journal *journal
	revs    map[rowID]int64
	heads   map[string]ledger.Head
	sealed  map[string]int64
	size    int64 // of the tree
}

type rowID struct {
	table store.TableName
	key   string
}

func newFence(j *journal) *fence {
	return &fence{
		journal: j, size: int64(len(j.leaves)),
		revs: map[rowID]int64{}, heads: map[string]ledger.Head{}, sealed: map[string]int64{},
	}
}

// admit takes in a valid change whole, or refuses it and keeps nothing of it.
func (f *fence) admit(ch store.Change) error {
	if ch.Under != 0 && ch.Under != f.rev(store.Row{Table: store.Currents.Name, Key: store.CurrentKey}) {
		return fmt.Errorf("the pod has changed: %w", store.ErrStale)
	}
	for _, row := range ch.Rows {
		if rev := f.rev(row); rev != row.Rev {
			return fmt.Errorf("%s %q is at revision %d, not %d: %w", row.Table, row.Key, rev, row.Rev, store.ErrStale)
		}
	}
	heads, err := f.extend(ch.Entries)
	if err != nil {
		return err
	}
	if ch.Seal != nil {
		sealed, err := f.seal(*ch.Seal, heads)
		if err != nil {
			return err
		}
		maps.Copy(f.sealed, sealed)
		f.size += int64(len(ch.Seal.Leaves))
	}
	maps.Copy(f.heads, heads)
	for _, row := range ch.Rows {
		f.revs[rowID{row.Table, row.Key}] = row.Rev + 1
	}
	return nil
}

func (f *fence) rev(row store.Row) int64 {
	if rev, ok := f.revs[rowID{row.Table, row.Key}]; ok {
		return rev
	}
	if ref := f.journal.tables[row.Table].rows[row.Key]; ref != nil {
		return ref.rev
	}
	return 0
}

func (f *fence) head(name string) (ledger.Head, error) {
	c := f.journal.chains[name]
	if head, ok := f.heads[name]; ok || c == nil {
		return head, nil
	}
	last, err := f.journal.leaf(c.last)
	return last.Head(), err
}

// extend returns the heads that the records lead to. Change.Validate has
// checked the links among them, which leaves the first of each case.
func (f *fence) extend(records []ledger.Record) (map[string]ledger.Head, error) {
	heads := map[string]ledger.Head{}
	for _, r := range records {
		if _, ok := heads[r.Case]; !ok {
			if err := f.link(r); err != nil {
				return nil, err
			}
		}
		heads[r.Case] = r.Head()
	}
	return heads, nil
}

func (f *fence) link(r ledger.Record) error {
	head, err := f.head(r.Case)
	if err != nil {
		return err
	}
	e, err := r.Entry()
	if err != nil {
		return err
	}
	if r.N != head.N+1 || e.Prev != head.Hash {
		return fmt.Errorf("entry %d does not extend the %d entries of case %q: %w", r.N, head.N, r.Case, store.ErrStale)
	}
	return nil
}

// seal returns how far each chain would be sealed. Its own change leads to heads.
func (f *fence) seal(seal store.Seal, heads map[string]ledger.Head) (map[string]int64, error) {
	if seal.From != f.size {
		return nil, fmt.Errorf("the tree has %d leaves, not %d: %w", f.size, seal.From, store.ErrStale)
	}
	sealed := map[string]int64{}
	for _, ref := range seal.Leaves {
		length := max(heads[ref.Case].N, f.heads[ref.Case].N)
		done := max(sealed[ref.Case], f.sealed[ref.Case])
		if c := f.journal.chains[ref.Case]; c != nil {
			length, done = max(length, int64(c.n)), max(done, int64(c.sealed))
		}
		switch {
		case ref.N <= done:
			return nil, fmt.Errorf("entry %d of case %q is sealed already: %w", ref.N, ref.Case, store.ErrStale)
		case ref.N > length:
			return nil, store.Invalid("the seal names entry %d of case %q, which does not exist", ref.N, ref.Case)
		case ref.N > done+1:
			return nil, store.Invalid("the seal names entry %d of case %q before entry %d", ref.N, ref.Case, done+1)
		}
		sealed[ref.Case] = ref.N
	}
	return sealed, nil
}
