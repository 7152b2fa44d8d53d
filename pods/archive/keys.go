package archive

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/sumdb/note"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
)

// The files in the keys folder, beside ledger.KeysFile and ledger.CheckpointFile.
const (
	secretFile = "key"
	// frontierFile saves reading the whole ledger to show that it extends the
	// kept checkpoint. It counts only while it matches that checkpoint.
	frontierFile = "frontier"
	lockFile     = "lock"
)

// A keyring is the keys folder.
type keyring string

func (k keyring) path(name string) string { return filepath.Join(string(k), name) }

// read returns nil for a file that does not exist.
func (k keyring) read(name string) ([]byte, error) {
	data, err := disk.ReadFile(k.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// lock keeps other processes from writing in the folder until release.
func (k keyring) lock(ctx context.Context) (release func(), err error) {
	if err := disk.MkdirAll(string(k)); err != nil {
		return nil, err
	}
	l := flock.New(k.path(lockFile))
	if _, err := l.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", k, err)
	}
	return func() { _ = l.Close() }, nil
}

// A key signs checkpoints.
type key struct {
	note.Signer
	public string // the verifier key, as a line
}

// id names the key as ledger.Checkpoint.Signer does.
func (k key) id() string { return fmt.Sprintf("%s+%08x", k.Name(), k.KeyHash()) }

// key returns the signing key, or ErrNoKey.
func (k keyring) key() (key, error) {
	data, err := k.read(secretFile)
	if err != nil {
		return key{}, err
	}
	if data == nil {
		return key{}, ErrNoKey
	}
	secret := strings.TrimSpace(string(data))
	signer, err := note.NewSigner(secret)
	if err != nil {
		return key{}, fmt.Errorf("%s is not a signing key: restore it from a backup", k.path(secretFile))
	}
	// PRIVATE+KEY+name+hash+base64(algorithm, seed), as NewSigner has checked.
	seed, err := base64.StdEncoding.DecodeString(strings.SplitN(secret, "+", 5)[4])
	if err != nil {
		return key{}, err
	}
	public, err := note.NewEd25519VerifierKey(signer.Name(), ed25519.PublicKey(ed25519.NewKeyFromSeed(seed[1:])[ed25519.SeedSize:]))
	return key{signer, public + "\n"}, err
}

// makeKey makes the signing key, unless a crash left one. The caller holds the lock.
func (k keyring) makeKey() (_ key, made bool, _ error) {
	if found, err := k.key(); !errors.Is(err, ErrNoKey) {
		return found, false, err
	}
	secret, _, err := note.GenerateKey(rand.Reader, "podwright")
	if err != nil {
		return key{}, false, err
	}
	if err := disk.Private(string(k)); err != nil {
		return key{}, false, err
	}
	if err := disk.WriteFile(k.path(secretFile), []byte(secret+"\n"), 0o600); err != nil {
		return key{}, false, err
	}
	fresh, err := k.key()
	return fresh, true, err
}

// trusted returns the verifier keys that the folder vouches for, with no data
// if it has none.
func (k keyring) trusted() (ledger.Source, error) {
	data, err := k.read(ledger.KeysFile)
	if data != nil || err != nil {
		return ledger.Source{Name: k.path(ledger.KeysFile), Data: data}, err
	}
	own, err := k.key()
	if errors.Is(err, ErrNoKey) {
		return ledger.Source{}, nil
	}
	return ledger.Source{Name: k.path(secretFile), Data: []byte(own.public)}, err
}
