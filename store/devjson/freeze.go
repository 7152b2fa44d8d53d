package devjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/store"
)

const (
	// stateName exists only while the store is frozen or retired.
	stateName  = "state.json"
	attendName = "attend.lock"
)

var (
	// ErrAttended means that Seize found a daemon or a migration at work.
	ErrAttended  = errors.New("the pod is running, or another migrate is: stop it first")
	errMigrating = errors.New("`podwright migrate` is moving this pod: wait until it has finished")
)

// A State says whether a store takes writes. The zero State does.
type State struct {
	Frozen  bool   `json:"frozen"`
	MovedTo string `json:"moved_to,omitempty"` // set once it is retired
}

// Retired reports whether the store is frozen for good.
func (st State) Retired() bool { return st.MovedTo != "" }

// State reads the state as every process sees it.
func (s *Store) State() (State, error) { return readState(s.dir) }

func readState(dir string) (st State, err error) {
	path := filepath.Join(dir, stateName)
	data, err := disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return st, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &st)
	}
	if err != nil {
		return st, fmt.Errorf("read %s, which says whether `podwright migrate` has moved this store: %w", path, err)
	}
	return st, nil
}

// Writable returns an error that matches store.ErrReadOnly, and gives the
// remedy, if the store is frozen or retired.
func (s *Store) Writable() error { return writable(s.dir) }

func writable(dir string) error {
	switch st, err := readState(dir); {
	case err != nil:
		return err
	case st.Retired():
		return fmt.Errorf("%w: this dev store is retired, and the pod has moved to %s; "+
			"run `podwright migrate` to finish the move, and see that the environment does not set PODWRIGHT_STORE to dev", store.ErrReadOnly, st.MovedTo)
	case st.Frozen:
		return fmt.Errorf("%w: `podwright migrate` has frozen it; if that is no longer running, "+
			"run it again to finish the move, or give up with `podwright migrate --abandon`", store.ErrReadOnly)
	}
	return nil
}

// Freeze waits for a commit that is under way, and refuses all later ones in
// every process, until Thaw. It outlasts this process. Reading still works.
func (s *Store) Freeze() error {
	return s.changeState(func(path string, st State) error {
		st.Frozen = true
		return writeState(path, st)
	})
}

// Retire freezes the store for good. Writers are told that the pod has moved to
// the named place.
func (s *Store) Retire(to string) error {
	if to == "" {
		return store.Invalid("Retire needs the name of the pod's new store")
	}
	return s.changeState(func(path string, _ State) error { return writeState(path, State{Frozen: true, MovedTo: to}) })
}

// Thaw undoes Freeze. It refuses a retired store.
func (s *Store) Thaw() error {
	return s.changeState(func(path string, st State) error {
		if st.Retired() {
			return writable(s.dir)
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return disk.SyncDir(s.dir)
	})
}

// changeState holds the lock under which commits read the state.
func (s *Store) changeState(change func(path string, st State) error) error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	return s.patiently(func() error {
		st, err := s.State()
		if err != nil {
			return err
		}
		return change(filepath.Join(s.dir, stateName), st)
	})
}

func writeState(path string, st State) error {
	data, err := json.Marshal(st)
	if err != nil {
		return err
	}
	return disk.WriteFile(path, append(data, '\n'), 0o600)
}

// Attend marks a daemon as running until release, or the end of the process.
// Any number may attend. It refuses a store that is seized, frozen or retired.
func (s *Store) Attend() (release func(), err error) {
	release, err = s.hold((*flock.Flock).TryRLock, errMigrating)
	if err != nil {
		return nil, err
	}
	if err := s.Writable(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Seize keeps daemons and other migrations away until release, or the end of
// the process. It returns ErrAttended if one is there.
func (s *Store) Seize() (release func(), err error) {
	return s.hold((*flock.Flock).TryLock, ErrAttended)
}

func (s *Store) hold(try func(*flock.Flock) (bool, error), taken error) (func(), error) {
	l := flock.New(filepath.Join(s.dir, attendName))
	switch ok, err := try(l); {
	case err != nil:
		return nil, fmt.Errorf("lock the dev store: %w", err)
	case !ok:
		return nil, taken
	}
	return func() { release(l) }, nil
}
