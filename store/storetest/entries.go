package storetest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

func adding(records ...ledger.Record) store.Change { return store.Change{Entries: records} }

func chains(s *suite) {
	a, b, other := s.chain("a", 5), s.chain("b", 2), s.chain("a", 4)
	s.commit(adding(a[0], b[0], a[1]))

	wrongCase, wrongN := s.chain("c", 1)[0], s.after("a", ledger.Head{N: 7, Hash: a[1].Head().Hash}, 1)[0]
	wrongCase.Case, wrongN.N = "d", 3
	s.refused("a second first entry", adding(other[0]), store.ErrStale)
	s.refused("the last entry again", adding(a[1]), store.ErrStale)
	s.refused("a gap", adding(a[3]), store.ErrStale)
	s.refused("a gap with the right prev", adding(s.after("a", ledger.Head{N: 3, Hash: a[1].Head().Hash}, 1)...), store.ErrStale)
	s.refused("another history's prev", adding(other[2]), store.ErrStale)
	s.refused("a chain that starts at 2", adding(s.after("c", ledger.Head{N: 1}, 1)...), store.ErrStale)
	s.refused("a first entry with a prev", adding(s.after("c", ledger.Head{Hash: "00"}, 1)...), store.ErrStale)
	s.refused("a gap within the change", adding(a[2], a[4]), store.ErrInvalid)
	s.refused("a wrong prev within the change", adding(a[2], other[3]), store.ErrInvalid)
	s.refused("entries out of order", adding(a[3], a[2]), store.ErrInvalid)
	s.refused("a Case that is not the line's", adding(wrongCase), store.ErrInvalid)
	s.refused("an N that is not the line's", adding(wrongN), store.ErrInvalid)
	s.refused("a line that is no entry", adding(ledger.Record{Case: "c", N: 1, Line: []byte("x")}), store.ErrInvalid)
	s.refused("no case", adding(s.chain("", 1)...), store.ErrInvalid)

	s.must(s.b.Commit(s.Context(), adding(a[2], b[1], a[3], a[4])))
	s.same("chain a", s.entries(store.EntryQuery{Case: "a"}), unsealed(a...))
	s.same("its start", s.entries(store.EntryQuery{Case: "a", Limit: 2}), unsealed(a[:2]...))
	s.same("a missing chain", s.entries(store.EntryQuery{Case: "c"}), unsealed())
	s.same("sealed entries", s.entries(store.EntryQuery{}), unsealed())
	for limit := 1; limit <= 8; limit++ {
		got := s.entries(store.EntryQuery{Unsealed: true, Limit: limit})
		s.same("unsealed entries under a limit", len(got), min(limit, 7))
		for _, records := range [][]ledger.Record{a, b} {
			mine := slices.DeleteFunc(slices.Clone(got), func(l store.Leaf) bool { return l.Case != records[0].Case })
			s.same("no earlier one left out", mine, unsealed(records...)[:min(len(mine), len(records))])
		}
	}
	for _, q := range []store.EntryQuery{{From: -1}, {Limit: -1}, {Case: "a", Unsealed: true}, {Case: "a", From: 1}} {
		_, err := collect(s.a.Entries(s.Context(), q))
		s.is(fmt.Sprintf("%+v", q), err, store.ErrInvalid)
	}
}

func entryBytes(s *suite) {
	const name = "a\"b\\\n"
	var want []ledger.Record
	var head ledger.Head
	for _, value := range append(awkwardJSON(), "\"\xff\"") {
		r := s.after(name, head, 1)[0]
		r.Line = slices.Concat([]byte(`{"extra":`+value+`,`), r.Line[1:])
		r.Details, r.Salt = []byte(value), bytes.Repeat([]byte{0, '\n'}, ledger.SaltSize/2)
		want, head = append(want, r), r.Head()
	}
	tail := s.after(name, head, 2)
	tail[0].Details = []byte("not JSON\x00")
	tail[1].Salt, tail[1].Details = nil, nil
	want = append(want, tail...)
	for _, r := range want {
		s.commit(adding(r))
	}
	got := s.entries(store.EntryQuery{Case: name})
	if len(got) != len(want) {
		s.Fatalf("got %d entries, want %d", len(got), len(want))
	}
	for i, r := range want {
		s.same("line", string(got[i].Line), string(r.Line))
		s.same("salt", got[i].Salt, r.Salt)
		s.same("details", string(got[i].Details), string(r.Details))
	}
	if erased := got[len(got)-1]; erased.Salt != nil || erased.Details != nil {
		s.Errorf("an erased entry has salt %q and details %q, want nil", erased.Salt, erased.Details)
	}
}

func seals(s *suite) {
	a, b := s.chain("a", 4), s.chain("b", 2)
	s.commit(adding(a[0], a[1], a[2], b[0]))
	s.commit(store.Change{Seal: seal(0, b[0], a[0])})
	s.commit(store.Change{Seal: seal(2)})
	s.same("unsealed", s.entries(store.EntryQuery{Unsealed: true}), unsealed(a[1], a[2]))

	// A copy between stores seals entries in the change that adds them.
	s.must(s.b.Commit(s.Context(), store.Change{Entries: []ledger.Record{b[1], a[3]}, Seal: seal(2, a[1], b[1], a[2])}))
	want := []store.Leaf{leaf(b[0], 0), leaf(a[0], 1), leaf(a[1], 2), leaf(b[1], 3), leaf(a[2], 4)}
	s.same("leaf order", s.entries(store.EntryQuery{}), want)
	s.same("from 3", s.entries(store.EntryQuery{From: 3}), want[3:])
	s.same("two from 1", s.entries(store.EntryQuery{From: 1, Limit: 2}), want[1:3])
	s.same("from the end", s.entries(store.EntryQuery{From: 5}), unsealed())
	s.same("from past the end", s.entries(store.EntryQuery{From: 99}), unsealed())
	s.same("unsealed", s.entries(store.EntryQuery{Unsealed: true}), unsealed(a[3]))
	s.same("a chain with its places", s.entries(store.EntryQuery{Case: "a"}),
		[]store.Leaf{want[1], want[2], want[4], leaf(a[3], store.Unsealed)})
}

func badSeals(s *suite) {
	a := s.chain("a", 4)
	s.commit(store.Change{Entries: a[:3], Seal: seal(0, a[0])})
	for what, c := range map[string]struct {
		seal *store.Seal
		want error
	}{
		"From too low":        {seal(0, a[1]), store.ErrStale},
		"From too high":       {seal(2, a[1]), store.ErrStale},
		"no leaves, bad From": {seal(0), store.ErrStale},
		"already sealed":      {seal(1, a[0], a[1]), store.ErrStale},
		"an unknown case":     {seal(1, a[1], s.chain("x", 1)[0]), store.ErrInvalid},
		"past the chain":      {seal(1, a[1], a[2], a[3]), store.ErrInvalid},
		"one left out":        {seal(1, a[2]), store.ErrInvalid},
		"out of chain order":  {seal(1, a[2], a[1]), store.ErrInvalid},
		"one twice":           {seal(1, a[1], a[1]), store.ErrInvalid},
	} {
		s.refused(what, store.Change{Rows: []store.Row{row("checkpoint", 0, "1")}, Seal: c.seal}, c.want)
	}
	s.same("rows saved", s.keys(store.RowQuery{}), []string{})
	s.same("leaves", s.entries(store.EntryQuery{}), []store.Leaf{leaf(a[0], 0)})
	s.commit(store.Change{Seal: seal(1, a[1], a[2])})
}

func entriesWhileCommitting(s *suite) {
	a := s.chain("a", many)
	s.commit(adding(a...))
	s.same("a long chain", len(s.entries(store.EntryQuery{Case: "a"})), many)
	for range 20 {
		for _, err := range s.a.Entries(s.Context(), store.EntryQuery{Unsealed: true}) {
			s.must(err)
			break
		}
	}
	var got []ledger.Record
	for l, err := range s.a.Entries(s.Context(), store.EntryQuery{Unsealed: true}) {
		s.must(err)
		if got = append(got, l.Record); len(got)%100 == 0 {
			from := len(got) - 100
			s.commit(store.Change{Seal: seal(int64(from), got[from:]...)})
		}
	}
	s.same("each entry once, though they were being sealed", len(got), many)
	next := 0
	for l, err := range s.a.Entries(s.Context(), store.EntryQuery{}) {
		s.must(err)
		if next >= many || l.Index != int64(next) || !bytes.Equal(l.Line, a[next].Line) {
			s.Fatalf("leaf %d is entry %d, with index %d", next, l.N, l.Index)
		}
		if next++; next%400 == 0 {
			s.commit(adding(s.chain(fmt.Sprint(next), 1)...))
		}
	}
	s.same("leaves", next, many)
}
