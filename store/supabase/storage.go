package supabase

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/store"
)

// maxObjectSize is the most that every Supabase plan takes in one object.
const maxObjectSize = 50 << 20

// Files keeps a pod's files in its two Storage buckets, each named by its hash.
type Files struct {
	url, key string
	buckets  map[store.Shelf]string
}

// NewFiles checks the project's URL and key, without dialling.
func NewFiles(url, serviceKey, pod string) (*Files, error) {
	url, badURL := storageOrigin(url)
	serviceKey, badKey := storageKey(serviceKey)
	if err := errors.Join(badURL, badKey); err != nil {
		return nil, err
	}
	incoming, documents := sql.Buckets(pod)
	return &Files{url, serviceKey, map[store.Shelf]string{store.Incoming: incoming, store.Documents: documents}}, nil
}

// Put implements store.Files.
func (f *Files) Put(ctx context.Context, shelf store.Shelf, data []byte) (string, error) {
	if err := errors.Join(ctx.Err(), shelf.Validate()); err != nil {
		return "", err
	}
	if len(data) > maxObjectSize {
		return "", store.Invalid("a file of %d bytes is over Storage's limit of %d MB", len(data), maxObjectSize>>20)
	}
	hash := objectName(data)
	_, err := f.call(ctx, http.MethodPost, shelf, hash, data)
	// The loser of a race on a write-once bucket is refused, not told of a
	// duplicate. And a restored backup has an object's row without its bytes.
	// So only reading the object back shows that it is kept.
	switch status := storageStatus(err); status {
	case http.StatusConflict, http.StatusForbidden:
		if _, unread := f.Get(ctx, shelf, hash); unread == nil || status == http.StatusConflict {
			err = unread
		}
	}
	if err != nil {
		return "", fmt.Errorf("save a file in bucket %s: %w", f.buckets[shelf], err)
	}
	return hash, nil
}

// Get implements store.Files.
func (f *Files) Get(ctx context.Context, shelf store.Shelf, hash string) ([]byte, error) {
	if err := errors.Join(ctx.Err(), shelf.Validate(), store.ValidateHash(hash)); err != nil {
		return nil, err
	}
	data, err := f.call(ctx, http.MethodGet, shelf, hash, nil)
	if err != nil {
		return nil, fmt.Errorf("file %s/%s: %w", f.buckets[shelf], hash, err)
	}
	if objectName(data) != hash {
		return nil, fmt.Errorf("file %s/%s no longer matches its hash: restore it from a copy", f.buckets[shelf], hash)
	}
	return data, nil
}

// Delete removes a file, and is safe to repeat. The database refuses it for a
// document, unless an erasure has opened the way.
func (f *Files) Delete(ctx context.Context, shelf store.Shelf, hash string) error {
	if err := errors.Join(ctx.Err(), shelf.Validate(), store.ValidateHash(hash)); err != nil {
		return err
	}
	if _, err := f.call(ctx, http.MethodDelete, shelf, hash, nil); err != nil && !errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("delete file %s/%s: %w", f.buckets[shelf], hash, err)
	}
	return nil
}

// RoundTrip proves the key by saving, reading and deleting a random file.
func (f *Files) RoundTrip(ctx context.Context) error {
	probe := []byte("Podwright self-test " + rand.Text())
	hash := objectName(probe)
	_, err := f.Put(ctx, store.Incoming, probe)
	saved := err == nil
	if saved {
		_, err = f.Get(ctx, store.Incoming, hash)
	}
	// An upload that failed or was cancelled may still have landed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if left := f.Delete(ctx, store.Incoming, hash); saved {
		return errors.Join(err, left)
	}
	return err
}

func objectName(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
