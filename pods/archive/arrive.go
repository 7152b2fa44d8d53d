package archive

import (
	"context"
	"os"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// standing reads a store's identity and arrival at one moment.
func standing(ctx context.Context, s store.Store) (id store.Stored[store.Identity], arrival store.Stored[store.Arrival], err error) {
	rows, err := s.Get(ctx, store.Identities.Name, store.IdentityKey, store.ArrivalKey)
	if err != nil {
		return id, arrival, err
	}
	if id, err = store.Identities.Decode(rows[0]); err == nil {
		arrival, err = store.Arrivals.Decode(rows[1])
	}
	return id, arrival, err
}

func unfinished(arrival store.Stored[store.Arrival]) bool {
	return arrival.Rev > 0 && !arrival.Value.Open
}

// Usable returns ErrHalfCopied for a store that a copy has begun to fill and
// not opened. A Notary makes this test itself.
func Usable(ctx context.Context, s store.Store) error {
	_, arrival, err := standing(ctx, s)
	if err == nil && unfinished(arrival) {
		return ErrHalfCopied
	}
	return err
}

// Arrived returns the target's record of a Run from this source that succeeded.
func (c Copy) Arrived(ctx context.Context) (store.Stored[store.Arrival], error) {
	source, _, err := standing(ctx, c.From.Store)
	if err != nil {
		return store.Stored[store.Arrival]{}, err
	}
	_, arrival, err := standing(ctx, c.To.Store)
	if err == nil && (!arrival.Value.Whole || arrival.Value.From != source.Value.Ledger) {
		err = otherHistory("it has no whole copy of ledger %s", source.Value.Ledger)
	}
	return arrival, err
}

// Open puts the target to use, once Run has succeeded. After a fresh copy it
// signs the new ledger's first checkpoint, and moves the old one from the keys
// folder to aside, which then serves to verify the source.
func (c Copy) Open(ctx context.Context, aside string) error {
	keys := keyring(c.Keys)
	release, err := keys.lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	arrival, err := c.Arrived(ctx)
	if err != nil || arrival.Value.Open {
		return err
	}
	arrival.Value.Open = true
	if !arrival.Value.Fresh {
		return c.mark(ctx, store.Change{}, arrival)
	}
	if err := keys.setAside(keyring(aside)); err != nil {
		return err
	}
	signer, _, err := keys.makeKey()
	if err != nil {
		return err
	}
	id, _, err := standing(ctx, c.To.Store)
	if err != nil {
		return err
	}
	var ch store.Change
	tree, err := firstTree(&ch, id.Value.Ledger, signer)
	if err != nil {
		return err
	}
	if err := c.mark(ctx, ch, arrival); err != nil {
		return err
	}
	return NewNotary(c.To.Store, c.Keys).writeCopy(signer, tree)
}

// setAside moves all that is about one ledger. The caller holds the lock.
func (k keyring) setAside(to keyring) error {
	if err := disk.MkdirAll(string(to)); err != nil {
		return err
	}
	for _, name := range []string{ledger.CheckpointFile, frontierFile, ledger.KeysFile} {
		data, err := k.read(name)
		if err != nil {
			return err
		}
		if data == nil {
			continue
		}
		if err := disk.WriteFile(to.path(name), data, 0o600); err != nil {
			return err
		}
		if err := os.Remove(k.path(name)); err != nil {
			return err
		}
	}
	return nil
}
