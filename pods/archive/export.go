package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// Exported says what an export holds.
type Exported struct {
	Ledger   string `json:"ledger"`
	Entries  int64  `json:"entries"`
	Unsealed int64  `json:"unsealed"` // left out, because the checkpoint does not cover them
	Root     string `json:"root"`
}

// Export seals if it can, and writes the sealed ledger to dir, which must be
// new or empty. The checkpoint is written last, so an export that was
// interrupted does not verify.
func (n *Notary) Export(ctx context.Context, dir string) (Exported, error) {
	if names, err := os.ReadDir(dir); len(names) > 0 {
		return Exported{}, fmt.Errorf("export to %s: it is not empty; name a new or empty folder", dir)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return Exported{}, fmt.Errorf("export to %s: %w", dir, err)
	}
	if err := n.Seal(ctx); err != nil && !errors.Is(err, ErrNoKey) && !errors.Is(err, store.ErrReadOnly) {
		return Exported{}, err
	}
	st, err := n.check(ctx)
	if err != nil {
		return Exported{}, err
	}
	if st.identity.Rev == 0 {
		return Exported{}, errors.New("the pod has no ledger yet: it starts with the first run or submit")
	}
	done := Exported{Ledger: st.checkpoint.Ledger, Entries: st.checkpoint.Size, Root: st.checkpoint.Root.String()}
	err = each(ctx, n.store, store.EntryQuery{Unsealed: true}, func(store.Leaf) error { done.Unsealed++; return nil })
	if err != nil {
		return Exported{}, err
	}
	out := folder{dir: dir}
	if err := n.write(ctx, &out, st); err != nil {
		out.discard()
		return Exported{}, fmt.Errorf("export to %s: %w", dir, err)
	}
	return done, nil
}

func (n *Notary) write(ctx context.Context, out *folder, st state) error {
	if err := out.create(ledger.EntriesFile, ledger.HashesFile, ledger.PayloadsFile, ledger.KeysFile); err != nil {
		return err
	}
	w := ledger.NewWriter(out.files[0], out.files[1], out.files[2])
	if err := eachLeaf(ctx, n.store, 0, st.checkpoint.Size, func(l store.Leaf) error { return w.Add(l.Record) }); err != nil {
		return err
	}
	tree, err := w.Finish()
	if err != nil {
		return err
	}
	if !tree.Matches(st.checkpoint) {
		return diverged("its entries do not give the root in its checkpoint")
	}
	if _, err := out.files[3].Write(st.keys.Data); err != nil {
		return err
	}
	for _, f := range out.files {
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return disk.WriteFile(filepath.Join(out.dir, ledger.CheckpointFile), []byte(st.tree.Value.Checkpoint), 0o600)
}

// A folder is an export that is being written.
type folder struct {
	dir   string
	files []*os.File
}

func (o *folder) create(names ...string) error {
	if err := disk.MkdirAll(o.dir); err != nil {
		return err
	}
	if err := disk.Private(o.dir); err != nil {
		return err
	}
	for _, name := range names {
		f, err := os.OpenFile(filepath.Join(o.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		o.files = append(o.files, f)
	}
	return nil
}

// discard removes what was written, so that the folder can be used again.
func (o *folder) discard() {
	for _, f := range o.files {
		_ = f.Close()
		_ = os.Remove(f.Name())
	}
}
