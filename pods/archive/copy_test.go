package archive_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

func (p *pod) place() archive.Place {
	return archive.Place{Store: p.store, Files: p.store.(*devjson.Store).Files()}
}

// pilot has sealed and unsealed entries, files, and a row in every table.
func pilot(t *testing.T, entries int) *pod {
	p, ctx := founded(t), t.Context()
	p.add("a", entries)
	p.add("b", 2)
	p.add("a", 1)
	p.seal()
	p.add("b", 2)
	file := func(shelf store.Shelf, text string) *cases.File {
		return &cases.File{SHA256: must(p.place().Files.Put(ctx, shelf, []byte(text)))}
	}
	c := must(store.Cases.Get(ctx, p.store, "a"))
	c.Value.Files = []cases.File{*file(store.Incoming, "request")}
	c.Value.Document, c.Value.Copy = file(store.Documents, "document"), file(store.Documents, "copy")
	c.Value.Status, c.Value.Due = cases.Waiting, time.UnixMicro(2e15+1).UTC()
	var ch store.Change
	must(0, store.Cases.Put(&ch, c))
	for _, table := range store.TableNames() {
		if table != store.Cases.Name {
			ch.Rows = append(ch.Rows, store.Row{Table: table, Key: "cursor", Due: c.Value.Due, Tags: []string{"z", "y"}, Data: []byte(`{"b":1,"a":"<"}`)})
		}
	}
	must(0, p.store.Commit(ctx, ch))
	return p
}

// towards returns an empty pod that shares p's keys, and the copy into it.
func (p *pod) towards() (*pod, archive.Copy) {
	to := open(p.t, p.t.TempDir(), p.keys)
	return to, archive.Copy{From: p.place(), To: to.place(), Keys: p.keys}
}

func (p *pod) rows(table store.TableName) (rows []store.Row) {
	for row, err := range p.store.Rows(p.t.Context(), store.RowQuery{Table: table}) {
		if row.Rev = 0; must(row, err).Key != store.ArrivalKey {
			rows = append(rows, row)
		}
	}
	return rows
}

func (p *pod) contents() (all []any) {
	for _, table := range store.TableNames() {
		all = append(all, p.rows(table))
	}
	for _, q := range []store.EntryQuery{{}, {Unsealed: true}} {
		for l, err := range p.store.Entries(p.t.Context(), q) {
			all = append(all, must(l, err))
		}
	}
	for _, path := range must(filepath.Glob(filepath.Join(p.data, "files", "*", "*"))) {
		all = append(all, strings.TrimPrefix(path, p.data), must(os.ReadFile(path)))
	}
	return all
}

// meddled is a store whose commits pass through a function.
type meddled struct {
	store.Store
	commit func(store.Change) error
}

func (m meddled) Commit(_ context.Context, ch store.Change) error { return m.commit(ch) }

var errCut = errors.New("cut short")

// cut fails commit number n, before or after it is saved.
func cut(ctx context.Context, c archive.Copy, n int, saved bool) archive.Copy {
	to := c.To.Store
	c.To.Store = meddled{to, func(ch store.Change) error {
		if n--; n != 0 {
			return to.Commit(ctx, ch)
		}
		if saved {
			must(0, to.Commit(ctx, ch))
		}
		return errCut
	}}
	return c
}

func (p *pod) wantHalfCopied() {
	p.t.Helper()
	ctx := p.t.Context()
	_, foundErr := p.Found(ctx)
	_, verifyErr := p.Verify(ctx, nil)
	for _, err := range []error{p.Check(ctx), p.Seal(ctx), foundErr, verifyErr, archive.Usable(ctx, p.store)} {
		if !errors.Is(err, archive.ErrHalfCopied) {
			p.t.Errorf("want ErrHalfCopied, got %v", err)
		}
	}
}

func TestCopySurvivesAFailureAtEveryCommit(t *testing.T) {
	from, ctx := pilot(t, 1100), t.Context()
	want := from.contents()
	for _, saved := range []bool{false, true} {
		for n := 1; ; n++ {
			to, c := from.towards()
			err := cut(ctx, c, n, saved).Run(ctx)
			if err == nil && n > 10 {
				break
			}
			if !errors.Is(err, errCut) {
				t.Fatalf("commit %d: %v", n, err)
			}
			if n > 1 || saved {
				to.wantHalfCopied()
			}
			must(0, c.Run(ctx))
			to.wantHalfCopied()
			if err := cut(ctx, c, 1, saved).Open(ctx, t.TempDir()); !errors.Is(err, errCut) {
				t.Fatal(err)
			}
			must(0, c.Open(ctx, t.TempDir()))
			if must(0, to.Check(ctx)); !reflect.DeepEqual(to.contents(), want) {
				t.Fatalf("after a failure at commit %d the copy differs", n)
			}
		}
	}
}

func TestCopyGoesOnAfterTheSourceGrew(t *testing.T) {
	from, ctx := pilot(t, 1), t.Context()
	to, c := from.towards()
	must(0, c.Run(ctx))
	from.add("b", 1)
	from.seal()
	from.add("c", 1)
	must(0, c.Run(ctx))
	must(0, c.Open(ctx, t.TempDir()))
	if to.wantSound(7, 1); !reflect.DeepEqual(to.contents(), from.contents()) {
		t.Error("the copy differs")
	}
}

func TestFreshCopy(t *testing.T) {
	ctx := t.Context()
	for n := 1; n <= 6; n++ {
		from, aside := pilot(t, 1), t.TempDir()
		old := from.kept()
		to, c := from.towards()
		c.Fresh = true
		broken := cut(ctx, c, n, n%2 == 1)
		err := broken.Run(ctx)
		if err == nil {
			err = broken.Open(ctx, aside)
		} else {
			must(0, c.Run(ctx))
		}
		if !errors.Is(err, errCut) {
			t.Fatalf("commit %d: %v", n, err)
		}
		must(0, c.Open(ctx, aside))
		was, is := must(open(t, from.data, aside).Found(ctx)), must(to.Found(ctx))
		if was.Ledger == is.Ledger || !bytes.Equal(was.ClaimKey, is.ClaimKey) {
			t.Errorf("the identity went from %v to %v", was, is)
		}
		var counts []int
		for _, table := range []store.TableName{"marks", "versions", "cases", "traits", "claims", "records"} {
			counts = append(counts, len(to.rows(table)))
		}
		if got := fmt.Sprint(counts); got != "[3 0 0 1 1 0]" || !bytes.Equal(open(t, from.data, aside).kept(), old) {
			t.Errorf("rows %s, or the old checkpoint is lost", got)
		}
		to.add("new", 1)
		to.seal()
		to.wantSound(1, 0)
		open(t, from.data, aside).wantSound(4, 2)
	}
}

func TestCopyRefuses(t *testing.T) {
	ctx := t.Context()
	altering := func(change func(*store.Change)) func(_, _ *pod, c *archive.Copy) {
		return func(_, to *pod, c *archive.Copy) {
			c.To.Store = meddled{to.store, func(ch store.Change) error { change(&ch); return to.store.Commit(ctx, ch) }}
		}
	}
	for text, arrange := range map[string]func(from, to *pod, c *archive.Copy){
		"and the source has ledger": func(_, _ *pod, c *archive.Copy) { c.To = founded(t).place() },
		"in use there already":      func(_, _ *pod, c *archive.Copy) { must(0, c.Run(ctx)); must(0, c.Open(ctx, "")) },
		"no ledger identity": func(_, to *pod, _ *archive.Copy) {
			must(0, to.store.Commit(ctx, store.Change{Rows: []store.Row{{Table: store.Claims.Name, Key: "k", Data: []byte("{}")}}}))
		},
		`apart, at entry 5 of case "b"`: func(from, to *pod, c *archive.Copy) { must(0, c.Run(ctx)); to.add("b", 1); from.add("b", 1) },
		`apart, at entry 3 of case "b"`: func(from, _ *pod, c *archive.Copy) {
			twin := open(t, copyOf(t, from.data), copyOf(t, from.keys))
			twin.seal()
			must(0, archive.Copy{From: twin.place(), To: c.To, Keys: twin.keys}.Run(ctx))
		},
		"leave out --fresh": func(_, _ *pod, c *archive.Copy) { must(0, c.Run(ctx)); c.Fresh = true },
		"fails verification": func(from, _ *pod, c *archive.Copy) {
			c.From.Store = filtered{from.store, func(l *store.Leaf) bool { return l.Index != 1 }}
		},
		"a file of case a": func(from, _ *pod, _ *archive.Copy) {
			must(0, os.RemoveAll(filepath.Join(from.data, "files", "incoming")))
		},
		"rows of cases have other bytes": altering(func(ch *store.Change) {
			if len(ch.Rows) > 0 && ch.Rows[0].Table == store.Cases.Name {
				ch.Rows[0].Due = time.Time{}
			}
		}),
		"0 rows of claims, not 1": altering(func(ch *store.Change) {
			if len(ch.Rows) > 0 && ch.Rows[0].Table == store.Claims.Name {
				ch.Rows = nil
			}
		}),
		"sealed entries have other bytes": altering(func(ch *store.Change) {
			if ch.Seal != nil {
				ch.Entries[0].Details = []byte("7")
			}
		}),
		"the tree's root": altering(func(ch *store.Change) {
			if ch.Seal != nil {
				ch.Seal.Leaves[0], ch.Seal.Leaves[1] = ch.Seal.Leaves[1], ch.Seal.Leaves[0]
			}
		}),
	} {
		from := pilot(t, 1)
		to, c := from.towards()
		arrange(from, to, &c)
		before := must(store.Arrivals.Get(ctx, c.To.Store, store.ArrivalKey))
		if err := c.Run(ctx); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("want an error with %q, got %v", text, err)
		}
		if before.Rev == 0 && c.Open(ctx, t.TempDir()) == nil {
			t.Errorf("%s: the target was opened", text)
		}
	}
}
