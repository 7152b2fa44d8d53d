package devjson

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = time.Millisecond

// A fileLock excludes other processes. Its files are apart from the journal, so
// the journal can be replaced while it is held.
type fileLock struct {
	main *flock.Flock
	// next is held while waiting for main. Without it a busy writer would take
	// main again before a process that polls could see it free.
	next *flock.Flock
}

func newFileLock(dir string) *fileLock {
	return &fileLock{
		main: flock.New(filepath.Join(dir, "journal.lock")),
		next: flock.New(filepath.Join(dir, "next.lock")),
	}
}

// with runs do under the lock. Only one goroutine may be inside it.
func (l *fileLock) with(ctx context.Context, do func() error) error {
	if err := acquire(ctx, l.next); err != nil {
		return err
	}
	err := acquire(ctx, l.main)
	release(l.next)
	if err != nil {
		return err
	}
	defer release(l.main)
	return do()
}

func acquire(ctx context.Context, f *flock.Flock) error {
	_, err := f.TryLockContext(ctx, lockPoll)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("wait for %s, which another podwright process may hold (resume or end it if it is suspended): %w", f.Path(), err)
	}
	return fmt.Errorf("lock the dev store: %w", err)
}

// release drops the error, which must not make a saved commit look lost.
func release(f *flock.Flock) { _ = f.Unlock() }
