package devjson

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/store"
)

// Files returns the store's files, each kept as files/SHELF/HASH.
func (s *Store) Files() store.Files { return files{dir: filepath.Join(s.dir, "files")} }

type files struct{ dir string }

func (f files) Put(ctx context.Context, shelf store.Shelf, data []byte) (string, error) {
	if err := errors.Join(ctx.Err(), shelf.Validate(), writable(filepath.Dir(f.dir))); err != nil {
		return "", err
	}
	hash := hashOf(data)
	dir := filepath.Join(f.dir, string(shelf))
	err := disk.MkdirAll(dir)
	if err == nil {
		err = disk.WriteFile(filepath.Join(dir, hash), data, 0o600)
	}
	if err != nil {
		// A good copy may be there already, and Windows will not replace an open file.
		if _, missing := f.Get(ctx, shelf, hash); missing != nil || disk.SyncDir(dir) != nil {
			return "", fmt.Errorf("save a file in the dev store: %w", err)
		}
	}
	return hash, nil
}

func (f files) Get(ctx context.Context, shelf store.Shelf, hash string) ([]byte, error) {
	if err := errors.Join(ctx.Err(), shelf.Validate(), store.ValidateHash(hash)); err != nil {
		return nil, err
	}
	path := filepath.Join(f.dir, string(shelf), hash)
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("file %s: %w", path, store.ErrNotFound)
	case err != nil:
		return nil, err
	case hashOf(data) != hash:
		return nil, fmt.Errorf("file %s no longer matches its hash: restore it from a backup", path)
	}
	return data, nil
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
