package archive

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// backupMarks has one row, the time of the backup. It is a backup's last commit,
// so it shows that the backup is whole, and goes with it wherever it is restored
// until a break clears it.
var backupMarks = store.Table[time.Time]{Name: store.Identities.Name}

const (
	backupKey   = "backup"
	backupTries = 10
)

// ErrBusy means that the source changed during every try at a backup.
var ErrBusy = errors.New("the pod kept changing, so no consistent backup could be taken")

// Backup copies a source that may be in use, until one pass finds it unchanged.
// It writes the public half of the keys folder to keysTo.
func (c Copy) Backup(ctx context.Context, keysTo string, now func() time.Time) error {
	source := NewNotary(c.From.Store, c.Keys)
	c.From.Store = unleased{c.From.Store}
	for try := 1; ; try++ {
		err := c.Run(ctx)
		if err == nil { // a case may have come between the files and the rows
			err = c.copyFiles(ctx, true, 0)
		}
		if err == nil {
			break
		}
		if !errors.Is(err, errMismatch) && !errors.Is(err, store.ErrStale) && !errors.Is(err, store.ErrInvalid) && !errors.Is(err, ErrOtherHistory) {
			return err
		}
		if try == backupTries {
			return fmt.Errorf("%w: %w", ErrBusy, err)
		}
	}
	c.Keys = keysTo
	if err := c.Open(ctx, ""); err != nil {
		return err
	}
	st, err := source.load(ctx)
	if err != nil {
		return err
	}
	tree, err := store.Trees.Get(ctx, c.To.Store, store.TreeKey)
	if err != nil {
		return err
	}
	if err := keyring(keysTo).fill(st.keys.Data, []byte(tree.Value.Checkpoint)); err != nil {
		return err
	}
	taken, err := backupMarks.Get(ctx, c.To.Store, backupKey)
	taken.Value = now().UTC()
	var ch store.Change
	if err := errors.Join(err, backupMarks.Put(&ch, taken)); err != nil {
		return err
	}
	return c.To.Store.Commit(ctx, ch)
}

// unleased hides the leases, which even an idle daemon keeps renewing.
type unleased struct{ store.Store }

func (u unleased) Rows(ctx context.Context, q store.RowQuery) iter.Seq2[store.Row, error] {
	return func(yield func(store.Row, error) bool) {
		for row, err := range u.Store.Rows(ctx, q) {
			if lease := q.Table == store.Leases.Name && strings.HasPrefix(row.Key, "lease/"); !lease && !yield(row, err) {
				return
			}
		}
	}
}

// fill writes whichever of the public files the folder lacks, and replaces none.
func (k keyring) fill(keys, checkpoint []byte) error {
	for name, data := range map[string][]byte{ledger.KeysFile: keys, ledger.CheckpointFile: checkpoint} {
		there, err := k.read(name)
		if err == nil && there == nil {
			err = disk.WriteFile(k.path(name), data, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A Backup is one that has been read through and found whole.
type Backup struct {
	Taken   time.Time
	Entries int64
	Cases   int

	place Place
	keys  string
	state state
}

// OpenBackup verifies a backup's ledger, its cases and every file that they cite.
func OpenBackup(ctx context.Context, p Place, keysDir string) (Backup, error) {
	n := NewNotary(p.Store, keysDir)
	taken, err := backupMarks.Get(ctx, p.Store, backupKey)
	if err != nil {
		return Backup{}, err
	}
	b := Backup{Taken: taken.Value, place: p, keys: keysDir}
	if b.state, err = n.load(ctx); errors.Is(err, ErrHalfCopied) || err == nil && (b.Taken.IsZero() || b.state.kept == nil) {
		return b, errors.New("it is not a whole backup")
	}
	report, err := n.Verify(ctx, nil)
	if err != nil {
		return b, err
	}
	if !report.OK() {
		return b, errors.New(report.Faults[0].String())
	}
	b.Entries, b.Cases = report.Entries+report.Unsealed, report.Cases
	for row, err := range store.Cases.Find(ctx, p.Store, store.RowQuery{}) {
		if err != nil {
			return b, err
		}
		for _, file := range citations(&row.Value) {
			if _, err := p.Files.Get(ctx, file.shelf, file.hash); err != nil {
				return b, fmt.Errorf("a file of case %s: %w", row.Key, err)
			}
		}
	}
	return b, nil
}

// Fits refuses a backup that is not of the ledger in the pod's keys folder.
func (b Backup) Fits(keysDir string) error {
	k := keyring(keysDir)
	data, err := k.read(ledger.CheckpointFile)
	if err != nil {
		return err
	}
	if kept, err := ledger.ParseCheckpoint(data); err == nil && kept.Ledger != b.state.identity.Value.Ledger {
		return fmt.Errorf("the backup is of ledger %s, and this pod's is %s: name one of this pod's backups", b.state.identity.Value.Ledger, kept.Ledger)
	}
	if data, err = k.read(ledger.KeysFile); err != nil || data == nil {
		return err
	}
	keys, err := ledger.ParseKeys(data)
	if err == nil {
		_, err = keys.Open([]byte(b.state.tree.Value.Checkpoint))
	}
	if err != nil {
		return fmt.Errorf("check the backup's checkpoint with %s: %w", k.path(ledger.KeysFile), err)
	}
	return nil
}

// Into is the copy that fills a place from the backup.
func (b Backup) Into(to Place) Copy { return Copy{From: b.place, To: to, Keys: b.keys} }

// Restore fills an empty place, or finishes doing so. The pod's keys folder gets
// the backup's checkpoint only if it has none.
func (b Backup) Restore(ctx context.Context, to Place, keysDir string) error {
	c := b.Into(to)
	if err := c.Run(ctx); err != nil {
		return err
	}
	c.Keys = keysDir
	if err := c.Open(ctx, ""); err != nil {
		return err
	}
	release, err := keyring(keysDir).lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	return keyring(keysDir).fill(b.state.keys.Data, b.state.kept)
}
