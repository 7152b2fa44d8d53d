// Package archive looks after a pod's ledger in its store: it founds, seals,
// verifies, exports, tails and copies it.
package archive

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

var (
	// ErrNoKey means that this process may append to the ledger, but not seal it.
	ErrNoKey = errors.New("no signing key")
	// ErrDiverged means that the store does not hold the history that was
	// signed. Nothing should be built on it.
	ErrDiverged = errors.New("the store does not match the signed ledger")
)

// A Notary holds a store to the key and checkpoint in a keys folder. It is safe
// for concurrent use, within a process and between processes.
type Notary struct {
	store store.Store
	keys  keyring
}

// NewNotary touches neither the store nor the folder.
func NewNotary(s store.Store, keysDir string) *Notary {
	return &Notary{store: s, keys: keyring(keysDir)}
}

// A state is the ledger's standing in the keys folder and in the store.
type state struct {
	kept       []byte // the folder's checkpoint, or nil
	superseded bool   // a break has taken account of kept
	keys       ledger.Source
	identity   store.Stored[store.Identity]
	tree       store.Stored[store.Tree]

	checkpoint ledger.Checkpoint // the store's, once check has accepted it
}

const storeKeys = "the store itself"

// load reads the folder first: it is written after the store, so in this order
// it is never ahead of an honest one.
func (n *Notary) load(ctx context.Context) (st state, err error) {
	if st.kept, err = n.keys.read(ledger.CheckpointFile); err != nil {
		return st, err
	}
	var arrival store.Stored[store.Arrival]
	if st.identity, arrival, err = standing(ctx, n.store); err != nil {
		return st, err
	}
	if unfinished(arrival) {
		return st, ErrHalfCopied
	}
	if st.identity.Rev > 0 {
		if st.tree, err = store.Trees.Get(ctx, n.store, store.TreeKey); err != nil {
			return st, err
		}
	}
	if st.superseded, err = n.superseded(ctx, st); err != nil {
		return st, err
	}
	if st.keys, err = n.keys.trusted(); st.keys.Data == nil {
		st.keys = ledger.Source{Name: storeKeys, Data: []byte(st.tree.Value.Keys)}
	}
	return st, err
}

// Found returns the ledger's identity. For a store that has none it makes one,
// with the signing key; for any other it never makes a key.
func (n *Notary) Found(ctx context.Context) (store.Identity, error) {
	st, err := n.belonging(ctx)
	if err != nil || st.identity.Rev > 0 {
		return st.identity.Value, err
	}
	release, err := n.keys.lock(ctx)
	if err != nil {
		return store.Identity{}, err
	}
	defer release()
	if st, err = n.belonging(ctx); err != nil || st.identity.Rev > 0 {
		return st.identity.Value, err
	}
	signer, made, err := n.keys.makeKey()
	if err != nil {
		return store.Identity{}, err
	}
	id, err := n.found(ctx, signer)
	if !errors.Is(err, store.ErrStale) {
		return id, err
	}
	// A process with another keys folder came first, so this key signs nothing.
	if made {
		if err := os.Remove(n.keys.path(secretFile)); err != nil {
			return store.Identity{}, err
		}
	}
	if st, err = n.belonging(ctx); err == nil && st.identity.Rev == 0 {
		err = diverged("it has a checkpoint but no identity")
	}
	return st.identity.Value, err
}

func (n *Notary) found(ctx context.Context, signer key) (store.Identity, error) {
	id := store.Identity{Ledger: hex.EncodeToString(random(16)), ClaimKey: random(32)}
	var ch store.Change
	tree, err := firstTree(&ch, id.Ledger, signer)
	if err != nil {
		return store.Identity{}, err
	}
	if err := store.Identities.Put(&ch, store.Stored[store.Identity]{Key: store.IdentityKey, Value: id}); err != nil {
		return store.Identity{}, err
	}
	if err := n.store.Commit(ctx, ch); err != nil {
		return store.Identity{}, err
	}
	return id, n.writeCopy(signer, tree)
}

// firstTree adds a ledger's empty tree, signed, to the change.
func firstTree(ch *store.Change, id string, signer key) (store.Tree, error) {
	tree := store.Tree{Keys: signer.public}
	signed, err := ledger.Checkpoint{Ledger: id, Epoch: ledger.FirstEpoch, Root: tree.Frontier.Root()}.Sign(signer)
	if err != nil {
		return tree, err
	}
	tree.Checkpoint = string(signed)
	return tree, store.Trees.Put(ch, store.Stored[store.Tree]{Key: store.TreeKey, Value: tree})
}

func random(size int) []byte {
	b := make([]byte, size)
	rand.Read(b)
	return b
}

// belonging loads the state, and refuses a keys folder from another ledger.
func (n *Notary) belonging(ctx context.Context) (state, error) {
	st, err := n.load(ctx)
	if err != nil || st.kept == nil {
		return st, err
	}
	path := n.keys.path(ledger.CheckpointFile)
	kept, err := ledger.ParseCheckpoint(st.kept)
	switch {
	case err != nil:
		return state{}, diverged("%s %v", path, err)
	case st.identity.Rev == 0:
		return state{}, fmt.Errorf("%w: it is empty, but %s shows that ledger %s had %d entries; run `podwright restore`, or move %s away to start a new ledger",
			ErrDiverged, path, kept.Ledger, kept.Size, n.keys)
	case kept.Ledger != st.identity.Value.Ledger:
		return state{}, fmt.Errorf("%w: it holds ledger %q, but %s is of ledger %s; put back the store or the keys folder that belongs with the other",
			ErrDiverged, st.identity.Value.Ledger, path, kept.Ledger)
	}
	return st, nil
}

func diverged(format string, args ...any) error {
	return fmt.Errorf("%w: %s; run `podwright ledger verify`, and restore what it names from a backup", ErrDiverged, fmt.Sprintf(format, args...))
}
