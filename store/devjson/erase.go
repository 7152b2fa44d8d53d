package devjson

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// Erase implements store.Store. It replaces the journal with one that has a
// line for each commit, and only the latest revision of any row. Other
// processes notice the new file at their next read.
func (s *Store) Erase(ctx context.Context, e store.Erasure) error {
	listed, err := e.Listed()
	if err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return s.lock.with(ctx, func() error {
		if err := errors.Join(s.Writable(), s.catchUp()); err != nil {
			return err
		}
		r, err := newRewrite(s.journal, e, listed)
		if err != nil {
			return err
		}
		if err := sweep(s.journal.path); err != nil {
			return err
		}
		tmp, err := os.CreateTemp(s.dir, "."+JournalName+".*")
		if err != nil {
			return err
		}
		if err = errors.Join(r.write(ctx, tmp, e.Change), tmp.Sync(), tmp.Close()); err == nil {
			err = s.replace(tmp.Name())
		}
		if err != nil {
			return fmt.Errorf("rewrite the dev store: %w", errors.Join(err, sweep(r.journal.path)))
		}
		return nil
	})
}

// replace lets go of the old journal first, as on Windows only NTFS replaces an open file.
func (s *Store) replace(with string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.journal
	err := errors.Join(old.file.Close(), disk.Replace(with, old.path))
	fresh, unread := old.reload()
	s.journal = fresh
	return errors.Join(err, unread)
}

// A rewrite is a journal with what is to be left out of it.
type rewrite struct {
	journal *journal
	gone    map[rowID]bool             // replaced or dropped
	listed  map[string]map[string]bool // entries' hashes, by case
}

func newRewrite(j *journal, e store.Erasure, listed map[store.EntryRef][]string) (*rewrite, error) {
	if err := errors.Join(newFence(j).admit(e.Change), newFence(j).admit(store.Change{Rows: e.Drop})); err != nil {
		return nil, err
	}
	r := &rewrite{journal: j, gone: map[rowID]bool{}, listed: map[string]map[string]bool{}}
	for _, rows := range [][]store.Row{e.Rows, e.Drop} {
		for _, row := range rows {
			r.gone[rowID{row.Table, row.Key}] = true
		}
	}
	for ref, hashes := range listed {
		if r.listed[ref.Case] == nil {
			r.listed[ref.Case] = map[string]bool{}
		}
		for _, hash := range hashes {
			r.listed[ref.Case][hash] = true
		}
	}
	return r, nil
}

// write copies what stays, and adds the last commit.
func (r *rewrite) write(ctx context.Context, to io.Writer, last store.Change) error {
	j := r.journal
	in := bufio.NewReader(io.NewSectionReader(j.file, int64(len(header)), j.end-int64(len(header))))
	out := bufio.NewWriter(to) // it keeps its first error for Flush
	_, _ = out.WriteString(header)
	for seq := int64(1); seq < j.lines; seq++ {
		line, err := in.ReadBytes('\n')
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		// A new checksum must not make damage look sound.
		if line = line[:len(line)-1]; !intact(line) {
			return &DamageError{File: j.path, Line: seq + 1, Reason: "it changed while this process had it open", Entries: entriesOn(line)}
		}
		kept, err := r.keep(&parser{b: line})
		if err != nil {
			return err
		}
		_, _ = out.Write(appendLine(nil, seq, encodeChange(kept)))
	}
	_, _ = out.Write(appendLine(nil, j.lines, encodeChange(last)))
	return out.Flush()
}

// keep reads a commit, and returns what stays of it.
func (r *rewrite) keep(p *parser) (store.Change, error) {
	var ch store.Change
	p.number(`{"seq":`)
	p.list(`,"rows":[`, func() {
		row := p.row()
		if p.err != nil || r.gone[rowID{row.Table, row.Key}] {
			return
		}
		if t := r.journal.tables[row.Table]; t != nil && t.rows[row.Key] != nil && t.rows[row.Key].rev == row.Rev {
			row.Rev-- // a change names the revision before
			ch.Rows = append(ch.Rows, row)
		}
	})
	p.list(`,"entries":[`, func() { ch.Entries = append(ch.Entries, r.strip(p.record())) })
	if p.accept(`,"seal":`) {
		ch.Seal = &store.Seal{From: p.number(`{"from":`)}
		p.list(`,"leaves":[`, func() { ch.Seal.Leaves = append(ch.Seal.Leaves, p.ref()) })
	}
	return ch, p.err
}

func (r *rewrite) strip(record ledger.Record) ledger.Record {
	if hashes := r.listed[record.Case]; hashes != nil && hashes[record.Head().Hash] {
		if e, err := record.Entry(); err == nil && store.Erasable(e.Kind) {
			record.Salt, record.Details = nil, nil
		}
	}
	return record
}

func (f files) Delete(ctx context.Context, shelf store.Shelf, hash string) error {
	if err := errors.Join(ctx.Err(), shelf.Validate(), store.ValidateHash(hash), writable(filepath.Dir(f.dir))); err != nil {
		return err
	}
	path := filepath.Join(f.dir, string(shelf), hash)
	for _, err := range []error{sweep(path), os.Remove(path), disk.SyncDir(filepath.Dir(path))} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("delete a file in the dev store: %w", err)
		}
	}
	return nil
}

// sweep removes the temporary copies of a file that dead writers left.
func sweep(path string) error {
	dir := filepath.Dir(path)
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "."+filepath.Base(path)+".") {
			err = errors.Join(err, os.Remove(filepath.Join(dir, e.Name())))
		}
	}
	return err
}
