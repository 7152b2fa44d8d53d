//go:build !windows

package disk

import (
	"errors"
	"os"
)

// Open opens a file that exists, without standing in the way of Replace.
func Open(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0) }

// SyncDir makes a folder's names outlast a power cut.
func SyncDir(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Private keeps a file, or a folder and all in it, from other users.
func Private(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.Chmod(path, 0o700)
	}
	return os.Chmod(path, 0o600)
}

func mkdir(dir string) error { return os.Mkdir(dir, 0o700) }

func rename(from, to string) error { return os.Rename(from, to) }
