// Package desk is the one door to a pod's cases, for the command line and for
// every channel: submit, answer, decide and look up.
package desk

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/store"
)

// ErrNoVersion means that no version of the pod has been stored yet.
var ErrNoVersion = errors.New("the pod has not run yet")

// A Desk is safe for concurrent use, and any number may share a store.
type Desk struct {
	Store store.Store
	Files store.Files

	clock    func() time.Time
	standing atomic.Pointer[store.Stored[store.Current]] // as last read
	mu       sync.Mutex
	identity *store.Identity
	versions map[string]*pods.Pod
}

// New returns a desk that takes the time from clock.
func New(s store.Store, files store.Files, clock func() time.Time) *Desk {
	return &Desk{Store: s, Files: files, clock: clock, versions: map[string]*pods.Pod{}}
}

// Now is the desk's time, as finely as every store keeps it.
func (d *Desk) Now() time.Time { return d.clock().UTC().Truncate(time.Microsecond) }

func (d *Desk) id(ctx context.Context) (*store.Identity, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.identity == nil {
		row, err := store.Identities.Get(ctx, d.Store, store.IdentityKey)
		if err != nil {
			return nil, err
		}
		if row.Rev == 0 {
			return nil, ErrNoVersion
		}
		d.identity = &row.Value
	}
	return d.identity, nil
}

const maxTries = 200

// retry runs try again for as long as other writers come first.
func retry(ctx context.Context, try func() error) error {
	for n := range maxTries {
		if err := try(); !errors.Is(err, store.ErrStale) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Duration(n+1) * time.Millisecond)):
		}
	}
	return fmt.Errorf("nothing was saved in %d tries: %w", maxTries, store.ErrStale)
}
