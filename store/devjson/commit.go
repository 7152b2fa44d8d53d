package devjson

import (
	"bytes"
	"context"
	"slices"

	"github.com/podwright/podwright/store"
)

// maxChange keeps every row and entry within a span's size.
const maxChange = 1 << 30

// A request is a change that waits to be written.
type request struct {
	change  store.Change
	encoded []byte
	err     error
	done    chan struct{}
}

// Commit implements store.Store. Whichever caller gets the turn writes all the
// changes that are waiting, with one sync. If Commit returns the context's
// error, the change was not saved.
func (s *Store) Commit(ctx context.Context, ch store.Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := ch.Validate(); err != nil {
		return err
	}
	req := &request{change: ch, encoded: encodeChange(ch), done: make(chan struct{})}
	if len(req.encoded) > maxChange {
		return store.Invalid("the change has %d bytes; the limit is %d", len(req.encoded), maxChange)
	}
	s.queueMu.Lock()
	s.queue = append(s.queue, req)
	s.queueMu.Unlock()

	var err error
	select {
	case <-req.done:
	case <-ctx.Done():
		err = ctx.Err()
	case s.turn <- struct{}{}:
		err = s.lead(ctx, req)
		<-s.turn
	}
	if err != nil && s.withdraw(req) {
		return err
	}
	<-req.done
	return req.err
}

// withdraw takes a request out of the queue, unless a writer has it already.
func (s *Store) withdraw(req *request) bool {
	s.queueMu.Lock()
	defer s.queueMu.Unlock()
	i := slices.Index(s.queue, req)
	if i >= 0 {
		s.queue = slices.Delete(s.queue, i, i+1)
	}
	return i >= 0
}

// lead answers every waiting request, or returns an error and answers none.
func (s *Store) lead(ctx context.Context, own *request) error {
	select {
	case <-own.done:
		return nil
	default:
	}
	if s.journal == nil {
		return errClosed
	}
	return s.lock.with(ctx, func() error {
		if err := s.Writable(); err != nil {
			return err
		}
		if err := s.catchUp(); err != nil {
			return err
		}
		s.queueMu.Lock()
		group := s.queue
		s.queue = nil
		s.queueMu.Unlock()

		err := s.writeGroup(group)
		for _, req := range group {
			// A refusal may rest on a change that was then not saved, so it goes too.
			if err != nil {
				req.err = err
			}
			close(req.done)
		}
		return nil
	})
}

// writeGroup saves the changes that pass the fence, and notes why others do not.
func (s *Store) writeGroup(group []*request) error {
	j := s.journal
	f := newFence(j)
	var lines []byte
	seq := j.lines
	for _, req := range group {
		if req.err = f.admit(req.change); req.err == nil && len(req.encoded) > 0 {
			lines = appendLine(lines, seq, req.encoded)
			seq++
		}
	}
	if len(lines) == 0 {
		return nil
	}
	s.mu.Lock()
	s.writing = true
	s.mu.Unlock()

	err := j.write(lines)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.writing = false
	if err != nil {
		return err
	}
	for line := range bytes.Lines(lines) {
		if err := j.add(line[:len(line)-1]); err != nil {
			return err
		}
	}
	close(s.changed)
	s.changed = make(chan struct{})
	return nil
}
