// Package devjson is the store for development and pilots: one journal of JSON
// Lines, and a folder of files. Any number of processes on one machine may have
// it open.
//
// The first line of journal.jsonl names the format. Each later line is a commit:
//
//	{"format":"podwright-journal","version":1}
//	{"seq":1,"rows":[ROW,…],"entries":[ENTRY,…],"seal":SEAL,"sum":"8 hex digits"}
//
//	ROW    {"table":"cases","key":"ID","rev":1,"due":"RFC 3339","tags":["…"],"data":BYTES}
//	ENTRY  {"case":"ID","n":1,"line":BYTES,"salt":BYTES,"details":BYTES}
//	SEAL   {"from":0,"leaves":[["ID",1],…]}
//	BYTES  {"size":2,"json":{}} or {"base64":"…"} or null
//
// Keys come in this order, with no space between tokens; rows, entries, seal,
// due and tags are left out when empty. The seq counts from 1. The sum is the
// CRC-32C of the line up to the comma before "sum". It catches accidents; the
// ledger's checkpoints catch forgery and lines cut off the end. Each size lets
// a reader step over inline JSON without parsing it.
package devjson

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/store"
)

// JournalName is the journal's name within the store's folder.
const JournalName = "journal.jsonl"

// openPatience is how long Open waits for another process's commit.
const openPatience = 30 * time.Second

var errClosed = errors.New("the dev store is closed")

// A Store is one process's handle on a dev store.
type Store struct {
	dir  string
	lock *fileLock

	// turn admits one goroutine to take the file lock and to change the journal.
	turn chan struct{}

	mu      sync.RWMutex
	journal *journal      // nil once closed
	writing bool          // we hold the file lock and have read all before it
	changed chan struct{} // closed and replaced at each commit

	queueMu sync.Mutex
	queue   []*request

	carrying sync.Map // the keys that Wake has handed out
}

var _ store.Store = (*Store)(nil)

// Open opens the store in dir, and makes it if there is none. It returns a
// *DamageError if the journal is not as it was written.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = disk.MkdirAll(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open the dev store: %w", err)
	}
	s := &Store{dir: dir, lock: newFileLock(dir), turn: make(chan struct{}, 1), changed: make(chan struct{})}
	if err := s.load(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// load reads most of the journal without the lock, so that opening a large
// store does not hold up the daemon. A line that was whole under the lock stays.
func (s *Store) load() error {
	var whole int64
	err := s.patiently(func() (err error) {
		path := filepath.Join(s.dir, JournalName)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := disk.WriteFile(path, []byte(header), 0o600); err != nil {
				return fmt.Errorf("make the dev store: %w", err)
			}
		}
		if s.journal, err = openJournal(path); err != nil {
			return err
		}
		whole, err = s.journal.lastNewline()
		return err
	})
	if err != nil {
		return err
	}
	if _, err := s.journal.scan(whole); err != nil {
		return err
	}
	return s.patiently(s.catchUp)
}

func (s *Store) patiently(do func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), openPatience)
	defer cancel()
	return s.lock.with(ctx, do)
}

// Close waits for a commit that is under way. It is safe to repeat.
func (s *Store) Close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.journal
	if j == nil {
		return nil
	}
	s.journal = nil
	return j.file.Close()
}

// view runs look on the index as it stands.
func (s *Store) view(ctx context.Context, look func(*journal) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.journal == nil {
		return errClosed
	}
	return look(s.journal)
}

// viewLatest runs look on an index that holds every commit that has returned,
// in any process. New bytes are read only under the lock, since until their
// writer lets go of it they may yet be cut off.
func (s *Store) viewLatest(ctx context.Context, look func(*journal) error) error {
	behind := false
	err := s.view(ctx, func(j *journal) error {
		if behind = !s.writing && !j.current(); behind {
			return nil
		}
		return look(j)
	})
	if !behind {
		return err
	}
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	err = s.lock.with(ctx, s.catchUp)
	<-s.turn
	if err != nil {
		return err
	}
	return s.view(ctx, look)
}

// catchUp reads what others have written. The caller holds the file lock.
func (s *Store) catchUp() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.journal == nil {
		return errClosed
	}
	if size, ok := s.journal.continues(); ok {
		return s.journal.follow(size)
	}
	fresh, err := s.journal.reload()
	if err != nil {
		return err
	}
	old := s.journal
	s.journal = fresh
	return old.file.Close()
}
