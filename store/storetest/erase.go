package storetest

import (
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

func (s *suite) entry(after ledger.Record, kind string, listed ...ledger.Record) ledger.Record {
	var details ledger.Erasure
	for _, r := range listed {
		details.Entries = append(details.Entries, r.Head().Hash)
	}
	c := ledger.Chain{Ledger: "test", Case: after.Case, Head: after.Head()}
	r, err := c.Append(ledger.Event{At: past(0), Kind: kind, Actor: "operator", Details: details})
	s.must(err)
	return r
}

func erasure(s *suite) {
	ctx := s.Context()
	a, b := s.chain("a", 2), s.chain("b", 1)
	broke := s.entry(a[1], "break")
	trait := store.Row{Table: store.Traits.Name, Key: "d/k", Data: []byte(`{}`)}
	s.commit(store.Change{Rows: []store.Row{row("a", 0, `"words"`), row("b", 0, `1`), trait}, Entries: []ledger.Record{a[0], a[1], broke, b[0]}, Seal: seal(0, a[0], b[0])})
	s.put(row("b", 1, `2`))
	files := s.backend.Files(s.T)
	hash, err := files.Put(ctx, store.Documents, []byte("words"))
	s.must(err)

	erased := s.entry(broke, ledger.KindErased, a[0], broke, b[0])
	with := func(caseRev, traitRev int64) store.Erasure {
		trait.Rev = traitRev
		return store.Erasure{
			Change: store.Change{Rows: []store.Row{row("a", caseRev, `"stub"`)}, Entries: []ledger.Record{erased}},
			Drop:   []store.Row{trait}, Documents: map[string]store.EntryRef{hash: {Case: "a", N: erased.N}},
		}
	}
	s.is("a stale case", s.a.Erase(ctx, with(2, 1)), store.ErrStale)
	s.is("a stale row to drop", s.a.Erase(ctx, with(1, 2)), store.ErrStale)
	s.is("dropping a claim", s.a.Erase(ctx, store.Erasure{Drop: []store.Row{{Table: store.Claims.Name, Key: "k", Rev: 1}}}), store.ErrInvalid)
	s.same("the chain after refusals", s.entries(store.EntryQuery{Case: "a"}), append([]store.Leaf{leaf(a[0], 0)}, unsealed(a[1], broke)...))

	s.must(s.a.Erase(ctx, with(1, 1)))
	a[0].Salt, a[0].Details = nil, nil
	s.same("the erased chain", s.entries(store.EntryQuery{Case: "a"}), append([]store.Leaf{leaf(a[0], 0)}, unsealed(a[1], broke, erased)...))
	s.same("the tree", s.entries(store.EntryQuery{}), []store.Leaf{leaf(a[0], 0), leaf(b[0], 1)})
	s.same("the cases", s.get("a", "b"), []store.Row{row("a", 2, `"stub"`), row("b", 2, `2`)})
	s.same("the traits", s.rows(store.RowQuery{Table: store.Traits.Name}), []store.Row{})

	again := s.entry(erased, ledger.KindErased, erased)
	s.must(s.b.Erase(ctx, store.Erasure{Change: store.Change{Entries: []ledger.Record{again}}}))
	s.same("an erased entry that was listed", s.entries(store.EntryQuery{Case: "a"})[3:], unsealed(erased, again))
	trait.Rev = 0
	s.put(row("b", 2, `3`), trait)

	for range 2 {
		s.must(files.Delete(ctx, store.Documents, hash))
		s.must(files.Delete(ctx, store.Incoming, hash))
	}
	_, err = files.Get(ctx, store.Documents, hash)
	s.is("a deleted document", err, store.ErrNotFound)
	s.is("deleting by a path", files.Delete(ctx, store.Incoming, "../documents/"+hash), store.ErrInvalid)
}
