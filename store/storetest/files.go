package storetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/podwright/podwright/store"
)

func files(s *suite) {
	a, b := s.backend.Files(s.T), s.backend.Files(s.T)
	ctx := s.Context()
	var hash string
	for _, data := range [][]byte{{}, []byte("\x00\xff\r\n"), bytes.Repeat([]byte("page"), 1<<18)} {
		hash = fmt.Sprintf("%x", sha256.Sum256(data))
		for _, shelf := range []store.Shelf{store.Incoming, store.Documents} {
			_, err := b.Get(ctx, shelf, hash)
			s.is("a file not yet on this shelf", err, store.ErrNotFound)
			for range 2 {
				got, err := a.Put(ctx, shelf, data)
				s.must(err)
				s.same("the hash", got, hash)
			}
			got, err := b.Get(ctx, shelf, hash)
			s.must(err)
			s.same("the bytes", string(got), string(data))
		}
	}
	for _, bad := range []string{"", hash[:62], hash + "00", strings.ToUpper(hash), "../documents/" + hash, hash[:63] + "/"} {
		_, err := b.Get(ctx, store.Incoming, bad)
		s.is("the hash "+bad, err, store.ErrInvalid)
	}
	for _, bad := range []store.Shelf{"", "other", "incoming/../documents"} {
		_, err := b.Get(ctx, bad, hash)
		s.is("Get from the shelf "+string(bad), err, store.ErrInvalid)
		_, err = a.Put(ctx, bad, nil)
		s.is("Put on the shelf "+string(bad), err, store.ErrInvalid)
	}
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	_, err := a.Put(ctx, store.Incoming, []byte("late"))
	s.is("a cancelled Put", err, context.Canceled)
}

func fileRaces(s *suite) {
	handles := []store.Files{s.backend.Files(s.T), s.backend.Files(s.T)}
	data := bytes.Repeat([]byte("same"), 1<<16)
	s.must(errors.Join(together(racers, func(i int) error {
		hash, err := handles[i%2].Put(s.Context(), store.Documents, data)
		if err != nil {
			return err
		}
		got, err := handles[(i+1)%2].Get(s.Context(), store.Documents, hash)
		if err == nil && !bytes.Equal(got, data) {
			return fmt.Errorf("got %d bytes back, want the %d that were put", len(got), len(data))
		}
		return err
	})...))
}
