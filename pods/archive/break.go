package archive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// unsealedFor is how long an entry may wait for another host to seal it.
const unsealedFor = time.Minute

// Trouble returns the break that the pod needs, or nil if it needs none. Alone
// says that no other host can hold the key. What no break can mend is an error.
func (n *Notary) Trouble(ctx context.Context, alone bool, now time.Time) (*ledger.Break, error) {
	st, err := n.check(ctx)
	behind, rolledBack := errors.AsType[behindError](err)
	if err != nil && !rolledBack || st.identity.Rev == 0 {
		return nil, err
	}
	kept, _ := ledger.ParseCheckpoint(st.kept) // there may be none
	b := &ledger.Break{
		Epoch: max(st.checkpoint.Epoch, kept.Epoch) + 1, Size: st.checkpoint.Size,
		Stored: st.tree.Value.Checkpoint, Kept: string(st.kept),
	}
	if rolledBack {
		b.Found = append(b.Found, string(behind))
	}
	taken, err := backupMarks.Get(ctx, n.store, backupKey)
	if err != nil {
		return nil, err
	}
	if !taken.Value.IsZero() {
		b.Found = append(b.Found, "the store was restored from a backup of "+taken.Value.Format(time.RFC3339))
	}
	b.Restored = len(b.Found) > 0
	lost, err := n.keyLost(ctx, st, alone, now)
	if b.NewKey = lost != ""; b.NewKey {
		b.Found = append(b.Found, lost)
	}
	if err != nil || len(b.Found) == 0 {
		return nil, err
	}
	return b, nil
}

// keyLost says what shows that the signing key is lost, or "".
func (n *Notary) keyLost(ctx context.Context, st state, alone bool, now time.Time) (found string, _ error) {
	switch signer, err := n.keys.key(); {
	case err == nil && signer.id() != st.checkpoint.Signer:
		return fmt.Sprintf("the checkpoint is signed by %s, and the signing key here is %s", st.checkpoint.Signer, signer.id()), nil
	case !errors.Is(err, ErrNoKey):
		return "", err
	case alone || st.kept != nil:
		return "the signing key is missing", nil
	}
	err := each(ctx, n.store, store.EntryQuery{Unsealed: true, Limit: 1}, func(l store.Leaf) error {
		e, err := l.Entry()
		if at, _ := time.Parse(time.RFC3339, e.At); err == nil && now.Sub(at) > unsealedFor {
			found = "there is no signing key here, and nobody has sealed an entry of " + at.Format(time.RFC3339)
		}
		return err
	})
	return found, err
}

// Intact verifies the store against its own checkpoint, so that a break is no
// way to sign what was tampered with.
func (n *Notary) Intact(ctx context.Context) error {
	st, err := n.load(ctx)
	if err != nil {
		return err
	}
	a := audit{store: n.store, Verifier: ledger.NewVerifier(ledger.Trust{
		Ledger: st.identity.Value.Ledger, Keys: st.keys,
		Checkpoint: ledger.Source{Name: "the store's checkpoint", Data: []byte(st.tree.Value.Checkpoint)},
	})}
	if err := a.run(ctx, st.tree.Value); err != nil {
		return err
	}
	if r := a.Report(); !r.OK() {
		return diverged("%s", r.Faults[0])
	}
	return nil
}

// Break records what Trouble found, and signs the first checkpoint of the next
// epoch in the same commit. Cut short, it may be made again.
func (n *Notary) Break(ctx context.Context, b ledger.Break, now time.Time) error {
	release, err := n.keys.lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	st, err := n.load(ctx)
	if err != nil {
		return err
	}
	if st.tree.Value.Checkpoint != b.Stored {
		return errors.New("another process has sealed the ledger meanwhile: stop it, and try again")
	}
	signer, err := n.nextKey(&st, b)
	if err != nil {
		return err
	}
	ch, err := n.breakChange(ctx, st.identity.Value.Ledger, b, now)
	if err != nil {
		return err
	}
	tree := &st.tree.Value
	ch.Seal = &store.Seal{From: tree.Frontier.Size}
	seal := func(l store.Leaf) error {
		tree.Frontier.Append(l.Hash())
		ch.Seal.Leaves = append(ch.Seal.Leaves, refOf(l))
		return nil
	}
	if err := errors.Join(each(ctx, n.store, store.EntryQuery{Unsealed: true}, seal), seal(store.Leaf{Record: ch.Entries[0]})); err != nil {
		return err
	}
	signed, err := ledger.Checkpoint{Ledger: st.identity.Value.Ledger, Epoch: b.Epoch, Size: tree.Frontier.Size, Root: tree.Frontier.Root()}.Sign(signer)
	tree.Checkpoint = string(signed)
	if err := errors.Join(err, store.Trees.Put(&ch, st.tree)); err != nil {
		return err
	}
	if err := n.store.Commit(ctx, ch); err != nil {
		return err
	}
	return n.writeCopy(signer, *tree)
}

// nextKey readies the keys folder for the next epoch, and keeps the old checkpoint.
func (n *Notary) nextKey(st *state, b ledger.Break) (key, error) {
	signer, err := n.keys.key()
	if errors.Is(err, ErrNoKey) {
		if !b.NewKey {
			return key{}, errors.New("there is no signing key here: record the break on the host that has it")
		}
		signer, _, err = n.keys.makeKey()
	}
	if err != nil {
		return key{}, err
	}
	keys := string(st.keys.Data)
	if !slices.Contains(slices.Collect(strings.Lines(keys)), signer.public) {
		keys += signer.public
	}
	st.tree.Value.Keys = keys
	old := st.kept
	if old == nil {
		old = []byte(b.Stored)
	}
	if err := disk.WriteFile(n.keys.path(fmt.Sprintf("%s.%d", ledger.CheckpointFile, b.Epoch-1)), old, 0o600); err != nil {
		return key{}, err
	}
	return signer, disk.WriteFile(n.keys.path(ledger.KeysFile), []byte(keys), 0o600)
}

// breakChange is the entry, with the rows that it changes.
func (n *Notary) breakChange(ctx context.Context, id string, b ledger.Break, now time.Time) (ch store.Change, _ error) {
	current, err := store.Currents.Get(ctx, n.store, store.CurrentKey)
	if err != nil {
		return ch, err
	}
	if current.Rev == 0 {
		return ch, fmt.Errorf("the store is from before the pod first ran: restore a later backup, or start anew with an empty store and without %s", n.keys)
	}
	taken, err := backupMarks.Get(ctx, n.store, backupKey)
	if err != nil {
		return ch, err
	}
	chain := ledger.Chain{Ledger: id, Case: ledger.PodCase, Pod: current.Value.Version, Head: current.Value.Head}
	entry, err := chain.Append(ledger.Event{At: now, Kind: ledger.KindBreak, Actor: pods.Operator, Details: b})
	ch.Entries, current.Value.Head, taken.Value = []ledger.Record{entry}, chain.Head, time.Time{}
	if b.Restored {
		current.Value.Restored = &cases.Break{Epoch: b.Epoch, At: now}
	}
	err = errors.Join(err, store.Currents.Put(&ch, current), backupMarks.Put(&ch, taken))
	return ch, err
}

// superseded reports whether a break has taken account of the kept checkpoint,
// which then lags as any other may.
func (n *Notary) superseded(ctx context.Context, st state) (found bool, _ error) {
	kept, err1 := ledger.ParseCheckpoint(st.kept)
	stored, err2 := ledger.ParseCheckpoint([]byte(st.tree.Value.Checkpoint))
	if older := err1 == nil && err2 == nil && kept.Epoch < stored.Epoch; !older {
		return false, nil
	}
	err := each(ctx, n.store, store.EntryQuery{Case: ledger.PodCase}, func(l store.Leaf) error {
		if b := ledger.ParseBreak(l.Details); b != nil && l.Index != store.Unsealed && b.Kept == string(st.kept) {
			found = true
		}
		return nil
	})
	return found, err
}

// A behindError says how a store that is sound in itself fails to extend the kept checkpoint.
type behindError string

func (e behindError) Error() string {
	return fmt.Sprintf("%v: %s; if it was restored, run `podwright ledger break --reason TEXT`, and if not, `podwright ledger verify`", ErrDiverged, string(e))
}

func (behindError) Unwrap() error { return ErrDiverged }

func behind(format string, args ...any) error { return behindError(fmt.Sprintf(format, args...)) }
