package storetest

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

const racers = 16

func atomicCommit(s *suite) {
	a, b := s.chain("a", 2), s.chain("b", 1)
	s.commit(store.Change{Rows: []store.Row{row("old", 0, "1")}, Entries: a[:1]})
	good := func() store.Change {
		return store.Change{
			Rows:    []store.Row{row("new", 0, "2"), row("old", 1, "2")},
			Entries: []ledger.Record{b[0], a[1]},
			Seal:    seal(0, a[0]),
		}
	}
	staleRow, staleEntry, staleSeal := good(), good(), good()
	staleRow.Rows[1].Rev = 0
	staleEntry.Entries[1] = a[0]
	staleSeal.Seal.From = 1
	for what, ch := range map[string]store.Change{"a stale row": staleRow, "a stale entry": staleEntry, "a stale seal": staleSeal} {
		s.refused(what, ch, store.ErrStale)
		s.same("rows after "+what, s.get("new", "old"), []store.Row{row("new", 0, ""), row("old", 1, "1")})
		s.same("entries after "+what, s.entries(store.EntryQuery{Unsealed: true}), unsealed(a[0]))
	}
	s.commit(good())
	s.same("rows", s.get("new", "old"), []store.Row{row("new", 1, "2"), row("old", 2, "2")})
}

func under(s *suite) {
	current := func(rev int64) store.Row {
		return store.Row{Table: store.Currents.Name, Key: store.CurrentKey, Rev: rev, Data: []byte("{}")}
	}
	change := func(key string, under int64) store.Change {
		return store.Change{Rows: []store.Row{row(key, 0, "1")}, Under: under}
	}
	s.refused("a change under a pod that has not run", change("a", 1), store.ErrStale)
	s.put(current(0))
	s.put(current(1))
	for i, err := range together(racers, func(i int) error {
		return s.a.Commit(s.Context(), change(fmt.Sprint(i%4, "/", i), int64(i%4)))
	}) {
		s.is(fmt.Sprint("a change under revision ", i%4), err, []error{nil, store.ErrStale, nil, store.ErrStale}[i%4])
	}
	s.same("rows under an old revision", s.keys(store.RowQuery{Prefix: "1/"}), []string(nil))
	s.same("rows under the stored revision", len(s.keys(store.RowQuery{Prefix: "2/"})), racers/4)
}

// race commits rival changes at once. Each also makes a row of its own, which
// must exist for the one winner alone.
func (s *suite) race(name string, rival func(i int) store.Change) (winner int) {
	s.Helper()
	changes := make([]store.Change, racers)
	for i := range changes {
		changes[i] = rival(i)
		changes[i].Rows = append([]store.Row{row(fmt.Sprint(name, "/", i), 0, "1")}, changes[i].Rows...)
	}
	var won []string
	for i, err := range together(racers, func(i int) error { return s.either(i).Commit(s.Context(), changes[i]) }) {
		if err == nil {
			winner, won = i, append(won, changes[i].Rows[0].Key)
		} else {
			s.is("a loser of "+name, err, store.ErrStale)
		}
	}
	if len(won) != 1 {
		s.Fatalf("%s: the winners are %v, want one", name, won)
	}
	s.same("rows of "+name, s.keys(store.RowQuery{Prefix: name + "/"}), won)
	return winner
}

func races(s *suite) {
	for rev := range int64(3) {
		winner := s.race(fmt.Sprint("revision ", rev), func(i int) store.Change {
			// Opposite orders would deadlock a back end that locks rows as they come.
			keys := []string{"x", "y", "x"}[i%2:]
			return store.Change{Rows: []store.Row{row(keys[0], rev, strconv.Itoa(i)), row(keys[1], rev, strconv.Itoa(i))}}
		})
		data := strconv.Itoa(winner)
		s.same("the winner's rows", s.get("x", "y"), []store.Row{row("x", rev+1, data), row("y", rev+1, data)})
	}
	var head ledger.Head
	for n := range 2 {
		s.race(fmt.Sprint("entry ", n), func(int) store.Change { return adding(s.after("a", head, 1)...) })
		chain := s.entries(store.EntryQuery{Case: "a"})
		s.same("the chain's length", len(chain), n+1)
		head = chain[len(chain)-1].Head()
	}
	var records []ledger.Record
	winner := s.race("seal", func(i int) store.Change {
		records = append(records, s.chain(strconv.Itoa(i), 1)...)
		s.commit(adding(records[i]))
		return store.Change{Seal: seal(0, records[i])}
	})
	s.same("the tree", s.entries(store.EntryQuery{}), []store.Leaf{leaf(records[winner], 0)})
}

func staleFailsAlone(s *suite) {
	s.put(row("taken", 0, "1"))
	changes := make([]store.Change, 4*racers)
	want := make([]error, len(changes))
	for i := range changes {
		key := strconv.Itoa(i)
		changes[i] = store.Change{Rows: []store.Row{row(key, 0, "1")}, Entries: s.chain(key, 1)}
		switch ch := &changes[i]; i % 6 {
		case 1:
			ch.Rows, want[i] = append(ch.Rows, row("taken", 0, "2")), store.ErrStale
		case 3:
			ch.Entries, want[i] = s.chain(key, 2)[1:], store.ErrStale
		case 5:
			ch.Seal, want[i] = seal(0, s.chain("unknown", 1)...), store.ErrInvalid
		}
	}
	errs := together(len(changes), func(i int) error { return s.a.Commit(s.Context(), changes[i]) })
	for i, err := range errs {
		key := strconv.Itoa(i)
		s.is("change "+key, err, want[i])
		s.same("its row was saved", s.get(key)[0].Rev == 1, want[i] == nil)
		s.same("its entry was saved", len(s.entries(store.EntryQuery{Case: key})) == 1, want[i] == nil)
	}
}

// noLostUpdate also shows that a Get never sees half of a commit.
func noLostUpdate(s *suite) {
	const writers, each = 4, 10
	s.must(errors.Join(together(writers, func(i int) error {
		for done := 0; done < each; {
			rows, err := s.either(i).Get(s.Context(), store.Cases.Name, "x", "y")
			if err != nil {
				return err
			}
			rev := rows[0].Rev
			if rows[1].Rev != rev {
				return fmt.Errorf("rows that change together are at revisions %d and %d", rev, rows[1].Rev)
			}
			data := fmt.Sprint(rev + 1)
			err = s.either(i).Commit(s.Context(), store.Change{Rows: []store.Row{row("x", rev, data), row("y", rev, data)}})
			if err == nil {
				done++
			} else if !errors.Is(err, store.ErrStale) {
				return err
			}
		}
		return nil
	})...))
	s.same("the count", s.get("x"), []store.Row{row("x", writers*each, strconv.Itoa(writers*each))})
}

func reopen(s *suite) {
	a := s.chain("a", 3)
	s.commit(store.Change{Rows: []store.Row{dueRow("a", 0, past(1), "old")}, Entries: a[:2]})
	s.commit(store.Change{Rows: []store.Row{dueRow("a", 1, past(2), "new")}, Seal: seal(0, a[0])})
	s.must(errors.Join(s.a.Close(), s.b.Close()))
	if s.a.Commit(s.Context(), store.Change{Rows: []store.Row{row("late", 0, "1")}}) == nil {
		s.Error("a closed handle took a commit")
	}

	s.a, s.b = s.open(), s.open()
	s.same("keys", s.keys(store.RowQuery{}), []string{"a"})
	s.same("rows", s.rows(store.RowQuery{Table: store.Cases.Name, Tag: "new", DueBy: past(2)}), []store.Row{dueRow("a", 2, past(2), "new")})
	s.same("entries", s.entries(store.EntryQuery{Case: "a"}), []store.Leaf{leaf(a[0], 0), leaf(a[1], store.Unsealed)})
	s.refused("an old revision", store.Change{Rows: []store.Row{row("a", 1, "1")}}, store.ErrStale)
	s.commit(store.Change{Rows: []store.Row{row("a", 2, "1")}, Entries: a[2:], Seal: seal(1, a[1], a[2])})
}

func cancelled(s *suite) {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	s.is("Commit", s.a.Commit(ctx, store.Change{Rows: []store.Row{row("a", 0, "1")}}), context.Canceled)
	_, err := s.a.Get(ctx, store.Cases.Name, "a")
	s.is("Get", err, context.Canceled)
	_, err = collect(s.a.Rows(ctx, store.RowQuery{Table: store.Cases.Name}))
	s.is("Rows", err, context.Canceled)
	_, err = collect(s.a.Entries(ctx, store.EntryQuery{}))
	s.is("Entries", err, context.Canceled)
	s.put(row("a", 0, "2"))

	// A caller who gives up midway must not take down those grouped with it.
	for i, err := range together(2*racers, func(i int) error {
		ctx, cancel := context.WithCancel(s.Context())
		defer cancel()
		if i%2 == 1 {
			go cancel()
		}
		return s.a.Commit(ctx, store.Change{Rows: []store.Row{row(strconv.Itoa(i), 0, "1")}})
	}) {
		if i%2 == 0 || err == nil {
			s.is("a patient caller", err, nil)
			s.same("its revision", s.get(strconv.Itoa(i))[0].Rev, int64(1))
		}
	}
}
