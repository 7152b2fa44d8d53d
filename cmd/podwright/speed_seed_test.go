//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/store"
)

// built returns the path of the real binary, since the tests' own is larger.
func (p pilot) built() string {
	path := filepath.Join(p.t.TempDir(), "podwright")
	if out, err := exec.CommandContext(p.t.Context(), "go", "build", "-o", path, ".").CombinedOutput(); err != nil {
		p.t.Fatalf("go build: %v\n%s", err, out)
	}
	return path
}

// open works on whichever store the pod is on.
func (p pilot) open(do func(*folder)) {
	p.ok("", "run", "--until-idle")
	p.must((&app{dir: p.dir, sealedOff: true}).reading(p.t.Context(), func(f *folder) error {
		do(f)
		return nil
	}))
}

// A mould is the commits of one real case, from which others are cast quickly.
type mould struct {
	store.Store
	id      string
	commits []store.Change
	entries []ledger.Entry
}

func (m *mould) Commit(ctx context.Context, ch store.Change) error {
	m.commits = append(m.commits, ch)
	for _, r := range ch.Entries {
		e, err := r.Entry()
		if err != nil {
			return err
		}
		m.entries = append(m.entries, e)
	}
	return m.Store.Commit(ctx, ch)
}

// newMould takes a claim to its approval gate, or to its end.
func (p pilot) newMould(f *folder, finish bool) *mould {
	ctx, m := p.t.Context(), &mould{Store: f.Store}
	d := desk.New(m, f.Files, time.Now)
	carrier := &mesh.Mesh{Desk: d, Log: slog.New(slog.DiscardHandler)}
	receipt, err := d.Submit(ctx, claimOf(0))
	p.must(err)
	m.id = receipt.Cases[0]
	p.must(carrier.Carry(ctx, m.id))
	if finish {
		w, err := d.Load(ctx, m.id)
		p.must(err)
		_, err = d.Decide(ctx, m.id, cases.Decision{Word: "approve", By: "manager", Via: viaTerminal(), Digest: w.Case.Digest()})
		p.must(err)
		p.must(carrier.Carry(ctx, m.id))
	}
	p.must(f.notary.Seal(ctx))
	return m
}

// cast returns the commits of the i-th copy, which has its own id, claims and chain.
func (m *mould) cast(i int) (commits []store.Change, err error) {
	own := func(s string) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s, i))) }
	id := own(m.id)[:len(m.id)]
	chain, was := ledger.Chain{Ledger: m.entries[0].Ledger, Case: id, Pod: m.entries[0].Pod}, ""
	for _, model := range m.commits {
		ch := store.Change{Rows: slices.Clone(model.Rows)}
		for _, r := range model.Entries {
			e := m.entries[r.N-1]
			was = r.Head().Hash
			if r, err = chain.Append(ledger.Event{At: time.Now(), Kind: e.Kind, Actor: e.Actor, Details: json.RawMessage(r.Details)}); err != nil {
				return nil, err
			}
			ch.Entries = append(ch.Entries, r)
		}
		for k := range ch.Rows {
			row := &ch.Rows[k]
			if row.Key = strings.ReplaceAll(row.Key, m.id, id); !strings.Contains(row.Key, id) {
				row.Key = row.Key[:len(row.Key)-len(id)] + own(row.Key)[:len(id)]
			}
			row.Data = bytes.ReplaceAll(bytes.ReplaceAll(row.Data, []byte(m.id), []byte(id)), []byte(was), []byte(chain.Head.Hash))
		}
		commits = append(commits, ch)
	}
	return commits, nil
}

// asOne is a change that leaves what the commits would.
func asOne(commits []store.Change) (all store.Change) {
	rows := map[[2]string]store.Row{}
	for _, ch := range commits {
		for _, row := range ch.Rows {
			row.Rev = 0
			rows[[2]string{string(row.Table), row.Key}] = row
		}
		all.Entries = append(all.Entries, ch.Entries...)
	}
	all.Rows = slices.Collect(maps.Values(rows))
	return all
}

// fill stores and seals the copies from one number up to another. The dev store
// keeps every revision, so it gets each commit; Supabase gets only their result.
func (p pilot) fill(f *folder, m *mould, from, to int) {
	const round = 200
	for ; from < to; from += round {
		var g errgroup.Group
		var bulk []store.Change
		for i := from; i < min(from+round, to); i++ {
			commits, err := m.cast(i)
			if p.must(err); f.backend.kind == "Supabase" {
				bulk = append(bulk, commits...)
				continue
			}
			g.Go(func() (err error) {
				for k := 0; k < len(commits) && err == nil; k++ {
					err = f.Store.Commit(p.t.Context(), commits[k])
				}
				return err
			})
		}
		p.must(g.Wait())
		p.must(f.Store.Commit(p.t.Context(), asOne(bulk)))
		p.must(f.notary.Seal(p.t.Context()))
	}
}

// moveToSupabase is for a pilot that has no case yet.
func (p pilot) moveToSupabase() {
	p.ok("", "run", "--until-idle")
	p.provision()
	p.ok("is now on", "migrate", "--yes")
}
