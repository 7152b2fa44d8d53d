// Package storetest is the one suite that defines a back end of package store.
// It assumes nothing that only a local file gives: calls may be slow, times are
// kept to the microsecond, and unsealed entries of different cases have no order.
package storetest

import (
	"errors"
	"iter"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// A Backend is one fresh, empty store.
type Backend interface {
	// Open returns a handle that shares nothing with the others but the store
	// itself, as another process's would. The suite closes it, once.
	Open(t *testing.T) store.Store
	// Files returns a handle on the store's files, likewise independent.
	Files(t *testing.T) store.Files
}

// Run tests a back end. It calls open once for each of its tests, in turn.
func Run(t *testing.T, open func(t *testing.T) Backend) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(*suite)
	}{
		{"Revisions", revisions}, {"RowBytes", rowBytes}, {"Keys", oddKeys}, {"DueTimes", dueTimes},
		{"InvalidRows", invalidRows}, {"RowQueries", rowQueries}, {"RowsWhileCommitting", rowsWhileCommitting},
		{"Chains", chains}, {"EntryBytes", entryBytes}, {"Seals", seals}, {"BadSeals", badSeals},
		{"EntriesWhileCommitting", entriesWhileCommitting},
		{"Atomic", atomicCommit}, {"Under", under}, {"Races", races}, {"StaleFailsAlone", staleFailsAlone},
		{"NoLostUpdate", noLostUpdate}, {"Reopen", reopen}, {"Cancelled", cancelled},
		{"WakeInOrder", wakeInOrder}, {"WakeLater", wakeLater}, {"WakeAgain", wakeAgain},
		{"WakeWorkers", wakeWorkers}, {"WakeCancelled", wakeCancelled},
		{"Files", files}, {"FileRaces", fileRaces}, {"Erasure", erasure},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := &suite{T: t, backend: open(t)}
			s.a, s.b = s.open(), s.open()
			test.run(s)
		})
	}
}

// A suite is one test's store. Its helpers write through a and read through b,
// so every test also shows that a commit is seen at once from elsewhere.
type suite struct {
	*testing.T
	backend Backend
	a, b    store.Store
}

type closeOnce struct {
	store.Store
	close func() error
}

func (c closeOnce) Close() error { return c.close() }

func (s *suite) open() store.Store {
	h := s.backend.Open(s.T)
	once := closeOnce{h, sync.OnceValue(h.Close)}
	s.Cleanup(func() { s.is("Close", once.Close(), nil) })
	return once
}

// either spreads concurrent callers over both handles.
func (s *suite) either(i int) store.Store { return []store.Store{s.a, s.b}[i%2] }

func (s *suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *suite) is(what string, got, want error) {
	s.Helper()
	if !errors.Is(got, want) {
		s.Errorf("%s: got error %v, want %v", what, got, want)
	}
}

// same counts nil and empty as equal.
func (s *suite) same(what string, got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (s *suite) commit(ch store.Change) {
	s.Helper()
	s.must(s.a.Commit(s.Context(), ch))
}

func (s *suite) put(rows ...store.Row) {
	s.Helper()
	s.commit(store.Change{Rows: rows})
}

func (s *suite) refused(what string, ch store.Change, want error) {
	s.Helper()
	s.is(what, s.a.Commit(s.Context(), ch), want)
}

func (s *suite) get(keys ...string) []store.Row {
	s.Helper()
	rows, err := s.b.Get(s.Context(), store.Cases.Name, keys...)
	s.must(err)
	return rows
}

func (s *suite) rows(q store.RowQuery) []store.Row {
	s.Helper()
	rows, err := collect(s.b.Rows(s.Context(), q))
	s.must(err)
	return rows
}

// keys queries the cases.
func (s *suite) keys(q store.RowQuery) (keys []string) {
	s.Helper()
	q.Table = store.Cases.Name
	for _, r := range s.rows(q) {
		keys = append(keys, r.Key)
	}
	return keys
}

func (s *suite) entries(q store.EntryQuery) []store.Leaf {
	s.Helper()
	leaves, err := collect(s.b.Entries(s.Context(), q))
	s.must(err)
	return leaves
}

// chain makes the first n records of a case. Each call makes a different history.
func (s *suite) chain(name string, n int) []ledger.Record { return s.after(name, ledger.Head{}, n) }

func (s *suite) after(name string, head ledger.Head, n int) []ledger.Record {
	c := ledger.Chain{Ledger: "test", Case: name, Head: head}
	records := make([]ledger.Record, n)
	for i := range records {
		var err error
		records[i], err = c.Append(ledger.Event{At: past(0), Kind: "noted", Actor: "operator", Details: i})
		s.must(err)
	}
	return records
}

func collect[T any](seq iter.Seq2[T, error]) (all []T, err error) {
	for v, err := range seq {
		if err != nil {
			return all, err
		}
		all = append(all, v)
	}
	return all, nil
}

// together runs n calls at once, and returns their errors.
func together(n int, do func(i int) error) []error {
	errs := make([]error, n)
	start := make(chan struct{})
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			<-start
			errs[i] = do(i)
		})
	}
	close(start)
	wg.Wait()
	return errs
}

func past(seconds int) time.Time { return time.Date(2020, 1, 1, 0, 0, seconds, 0, time.UTC) }

func row(key string, rev int64, data string) store.Row {
	return store.Row{Table: store.Cases.Name, Key: key, Rev: rev, Data: []byte(data)}
}

func dueRow(key string, rev int64, due time.Time, tags ...string) store.Row {
	r := row(key, rev, "{}")
	r.Due, r.Tags = due, tags
	return r
}

func leaf(r ledger.Record, index int64) store.Leaf { return store.Leaf{Record: r, Index: index} }

func unsealed(records ...ledger.Record) (leaves []store.Leaf) {
	for _, r := range records {
		leaves = append(leaves, leaf(r, store.Unsealed))
	}
	return leaves
}

func seal(from int64, records ...ledger.Record) *store.Seal {
	s := &store.Seal{From: from}
	for _, r := range records {
		s.Leaves = append(s.Leaves, store.EntryRef{Case: r.Case, N: r.N})
	}
	return s
}
