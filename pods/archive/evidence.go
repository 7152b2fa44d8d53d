package archive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// A Scope says what goes into an evidence pack.
type Scope struct {
	Cases    []string
	From, To string // the period's dates, if it is one
	// Checkpoint is an older one that the pack should be provably consistent with, or nil.
	Checkpoint []byte
}

// Packed says what an evidence pack holds.
type Packed struct {
	Cases    []string `json:"cases"`
	Entries  int64    `json:"entries"`
	Withheld int      `json:"withheld"` // entries without their details, which name another case
	Unsealed int      `json:"unsealed"` // left out, because the checkpoint does not cover them
	// Mentioned are the other cases that are named in details which cannot be withheld.
	Mentioned []string `json:"mentioned"`
}

// Evidence seals if it can, and writes a pack to dir, which must be new or
// empty. The summary is written last, so a pack that was interrupted does not verify.
func (n *Notary) Evidence(ctx context.Context, files store.Files, dir string, scope Scope) (Packed, error) {
	if names, err := os.ReadDir(dir); len(names) > 0 {
		return Packed{}, fmt.Errorf("write evidence to %s: it is not empty; name a new or empty folder", dir)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return Packed{}, fmt.Errorf("write evidence to %s: %w", dir, err)
	}
	if err := n.Seal(ctx); err != nil && !errors.Is(err, ErrNoKey) && !errors.Is(err, store.ErrReadOnly) {
		return Packed{}, err
	}
	st, err := n.check(ctx)
	if err != nil {
		return Packed{}, err
	}
	p := &packer{
		store: n.store, files: files, out: folder{dir: dir}, done: Packed{Cases: scope.Cases, Mentioned: []string{}},
		sealed: map[string]int64{}, bare: map[string]bool{}, others: map[string]bool{},
	}
	if err := p.write(ctx, st, scope); err != nil {
		p.out.discard()
		for _, name := range []string{casesFolder, versionsFolder, manifestFile, summaryFile, ledger.CheckpointFile, ledger.KeysFile} {
			_ = os.RemoveAll(filepath.Join(dir, name))
		}
		return Packed{}, fmt.Errorf("write evidence to %s: %w", dir, err)
	}
	return p.done, nil
}

type packer struct {
	store  store.Store
	files  store.Files
	out    folder
	done   Packed
	sealed map[string]int64 // for each case of the pack, how many entries it has there
	bare   map[string]bool  // the hashes of its entries whose details were erased
	others map[string]bool  // for what looks like an id, whether it is another case's
}

func (p *packer) write(ctx context.Context, st state, scope Scope) error {
	for _, id := range scope.Cases {
		p.sealed[id] = 0
	}
	var anchor int64
	if scope.Checkpoint != nil {
		c, err := ledger.ParseCheckpoint(ledger.Outside(scope.Checkpoint).Data)
		if err != nil {
			return fmt.Errorf("the file given with --checkpoint %w", err)
		}
		if anchor = c.Size; anchor > st.checkpoint.Size {
			return diverged("it has fewer entries than the checkpoint that was given")
		}
	}
	if err := p.export(ctx, st, anchor); err != nil {
		return err
	}
	for _, id := range scope.Cases {
		c, err := store.Cases.Get(ctx, p.store, id)
		if err != nil {
			return err
		}
		if p.sealed[id] == 0 {
			return fmt.Errorf("no entry of case %s is sealed yet: run this where the signing key is", id)
		}
		p.done.Unsealed += int(c.Value.Head.N - p.sealed[id])
	}
	m := manifest{Format: packFormat, From: scope.From, To: scope.To}
	described, err := json.Marshal(m)
	if err := errors.Join(err, p.put(manifestFile, append(described, '\n')),
		p.put(ledger.KeysFile, st.keys.Data), p.put(ledger.CheckpointFile, []byte(st.tree.Value.Checkpoint))); err != nil {
		return err
	}
	return p.enclose(ctx, m, scope.Checkpoint)
}

func (p *packer) export(ctx context.Context, st state, anchor int64) error {
	if err := p.out.create(ledger.EntriesFile, ledger.PayloadsFile, ledger.ProofsFile); err != nil {
		return err
	}
	w := ledger.NewPartialWriter(p.out.files[0], p.out.files[1])
	err := eachLeaf(ctx, p.store, 0, st.checkpoint.Size, func(l store.Leaf) error {
		switch {
		case p.wants(l.Record):
			return p.add(ctx, w, l.Record)
		case l.Index == anchor-1:
			w.Anchor(l.Record)
		default:
			w.Skip(l.Record)
		}
		return nil
	})
	if err != nil {
		return err
	}
	tree, err := w.Finish(p.out.files[2])
	if err == nil && !tree.Matches(st.checkpoint) {
		return diverged("its entries do not give the root in its checkpoint")
	}
	for _, f := range p.out.files {
		err = errors.Join(err, f.Sync(), f.Close())
	}
	return err
}

// wants takes the pack's cases, every break, and the erasures that account for missing details.
func (p *packer) wants(r ledger.Record) bool {
	if _, ok := p.sealed[r.Case]; ok || r.Case != ledger.PodCase {
		return ok
	}
	e, _ := r.Entry() // a line that cannot be read is not wanted, and the root judges it
	var erasure ledger.Erasure
	return e.Kind == ledger.KindBreak || e.Kind == ledger.KindErased && json.Unmarshal(r.Details, &erasure) == nil &&
		slices.ContainsFunc(erasure.Entries, func(hash string) bool { return p.bare[hash] })
}

func (p *packer) add(ctx context.Context, w *ledger.PartialWriter, r ledger.Record) error {
	e, err := r.Entry()
	if err != nil {
		return diverged("an entry of case %s cannot be read", r.Case)
	}
	others, err := p.othersIn(ctx, r.Details)
	if err != nil {
		return err
	}
	if p.sealed[r.Case] = r.N; r.Case == ledger.PodCase {
		delete(p.sealed, r.Case)
	}
	if len(r.Details) == 0 {
		p.bare[r.Head().Hash] = true
	}
	withheld := len(others) > 0 && ledger.MayWithhold(e.Kind)
	if withheld {
		p.done.Withheld++
	} else if len(others) > 0 {
		p.done.Mentioned = slices.Compact(slices.Sorted(slices.Values(append(p.done.Mentioned, others...))))
	}
	return w.Add(r, withheld)
}

var hexRun = regexp.MustCompile(`[0-9a-f]{16,}`)

// othersIn lists the cases outside the pack that details name. Whatever the pod
// quotes from another case, such as a trait's old value, comes with that case's id.
func (p *packer) othersIn(ctx context.Context, details []byte) (others []string, err error) {
	for _, run := range hexRun.FindAll(details, -1) {
		id := string(run)
		if _, ours := p.sealed[id]; ours || len(id) != 16 {
			continue
		}
		if _, known := p.others[id]; !known {
			row, err := store.Cases.Get(ctx, p.store, id)
			if err != nil {
				return nil, err
			}
			p.others[id] = row.Rev > 0
		}
		if p.others[id] {
			others = append(others, id)
		}
	}
	return others, nil
}

// enclose reads the export as an auditor will, and adds what its entries name.
func (p *packer) enclose(ctx context.Context, m manifest, outside []byte) error {
	pk, err := readPack(os.DirFS(p.out.dir), outside)
	if err != nil {
		return err
	}
	if !pk.report.OK() {
		return diverged("%s", pk.report.Faults[0].String())
	}
	p.done.Entries = pk.report.Entries
	for _, d := range pk.dossiers {
		for _, f := range enclosures(d) {
			data, err := p.files.Get(ctx, f.shelf, f.SHA256)
			if err != nil {
				return fmt.Errorf("fetch %s of case %s: %w", f.Name, d.ID, err)
			}
			if err := p.put(f.path, data); err != nil {
				return err
			}
		}
	}
	for _, hash := range slices.Sorted(maps.Keys(pk.versions)) {
		row, err := store.Versions.Get(ctx, p.store, hash)
		if err != nil {
			return err
		}
		if !pk.takeVersion(hash, row.Value.Files) {
			return diverged("version %s is missing or was changed", hash)
		}
		for name, data := range row.Value.Files {
			if err := p.put(versionsFolder+"/"+hash+"/"+name, data); err != nil {
				return err
			}
		}
	}
	return p.put(summaryFile, pk.summary(m))
}

func (p *packer) put(name string, data []byte) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a name inside the pack", name)
	}
	path := filepath.Join(p.out.dir, name)
	if err := disk.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
