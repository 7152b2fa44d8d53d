package archive

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

const (
	// sealBatch is the most entries that one commit seals.
	sealBatch = 2000
	// copyWait is how long a sealer waits for another to leave the keys folder.
	copyWait = 2 * time.Second
)

// Seal gives every entry that was committed before the call its place in the
// tree, and then advances the checkpoint in the keys folder. It makes the test
// of Check first, and then returns ErrNoKey if there is no signing key.
func (n *Notary) Seal(ctx context.Context) error {
	refused := int64(-1) // the revision on which a commit was last refused
	for {
		st, err := n.check(ctx)
		if err != nil {
			return err
		}
		signer, err := n.keys.key()
		if err != nil || st.identity.Rev == 0 {
			return err
		}
		if st.tree.Rev == refused {
			return diverged("it refuses to seal at leaf %d, where its checkpoint ends", st.checkpoint.Size)
		}
		sealed, err := n.sealSome(ctx, signer, &st)
		if errors.Is(err, store.ErrStale) {
			refused = st.tree.Rev
			continue
		}
		if err != nil {
			return err
		}
		if err := n.advance(ctx, signer, st); err != nil || sealed < sealBatch {
			return err
		}
	}
}

// sealSome seals one batch, and moves st to the checkpoint that covers it.
func (n *Notary) sealSome(ctx context.Context, signer key, st *state) (int, error) {
	tree := &st.tree.Value
	seal := store.Seal{From: tree.Frontier.Size}
	err := each(ctx, n.store, store.EntryQuery{Unsealed: true, Limit: sealBatch}, func(l store.Leaf) error {
		tree.Frontier.Append(l.Hash())
		seal.Leaves = append(seal.Leaves, refOf(l))
		return nil
	})
	if err != nil || len(seal.Leaves) == 0 {
		return 0, err
	}
	if signer.id() != st.checkpoint.Signer {
		return 0, diverged("its checkpoint is signed by %s, but %s is the key %s", st.checkpoint.Signer, n.keys.path(secretFile), signer.id())
	}
	st.checkpoint.Size, st.checkpoint.Root = tree.Frontier.Size, tree.Frontier.Root()
	signed, err := st.checkpoint.Sign(signer)
	if err != nil {
		return 0, err
	}
	tree.Checkpoint = string(signed)
	ch := store.Change{Seal: &seal}
	if err := store.Trees.Put(&ch, st.tree); err != nil {
		return 0, err
	}
	return len(seal.Leaves), n.store.Commit(ctx, ch)
}

// advance brings the checkpoint in the keys folder up to the store's.
func (n *Notary) advance(ctx context.Context, signer key, st state) error {
	if string(st.kept) == st.tree.Value.Checkpoint {
		return nil
	}
	wait, cancel := context.WithTimeout(ctx, copyWait)
	defer cancel()
	release, err := n.keys.lock(wait)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil // the copy may lag, and a frozen process must not stop the others
	}
	if err != nil {
		return err
	}
	defer release()
	kept, err := n.keys.read(ledger.CheckpointFile)
	if err != nil {
		return err
	}
	if string(kept) != string(st.kept) {
		// Another process has advanced it, so what was checked is out of date.
		if st, err = n.check(ctx); err != nil || string(st.kept) == st.tree.Value.Checkpoint {
			return err
		}
	}
	return n.writeCopy(signer, st.tree.Value)
}

// writeCopy keeps a checkpoint that the store has. The caller holds the lock.
func (n *Notary) writeCopy(signer key, tree store.Tree) error {
	public, err := n.keys.read(ledger.KeysFile)
	if err == nil && public == nil {
		err = disk.WriteFile(n.keys.path(ledger.KeysFile), []byte(signer.public), 0o600)
	}
	if err != nil {
		return err
	}
	frontier, err := json.Marshal(tree.Frontier)
	if err != nil {
		return err
	}
	if err := disk.WriteFile(n.keys.path(frontierFile), frontier, 0o600); err != nil {
		return err
	}
	return disk.WriteFile(n.keys.path(ledger.CheckpointFile), []byte(tree.Checkpoint), 0o600)
}
