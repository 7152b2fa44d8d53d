// Package store is the contract between a pod and the place that keeps it.
// Each back end is a child package, and storetest defines what one must do.
package store

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/podwright/podwright/ledger"
)

var (
	// ErrStale means that another commit came first. Read again, then retry.
	ErrStale = errors.New("changed by another writer")
	// ErrNotFound means that there is no such file.
	ErrNotFound = errors.New("not found")
	// ErrReadOnly means that the pod is leaving this store, or has left it.
	ErrReadOnly = errors.New("the store takes no writes")
	// ErrUnavailable means that the store could not be reached. A commit that
	// ends with it may have been saved, so read again before any retry.
	ErrUnavailable = errors.New("the store cannot be reached")
)

// A Store keeps a pod's rows and its ledger. It is safe for concurrent use,
// within a process and between processes, and every read sees all commits that
// returned before it began.
type Store interface {
	// Commit saves the change durably, whole or not at all. It returns ErrStale
	// if Under or a row's Rev is not the stored revision, if an entry does not
	// extend its case's chain, or if a seal does not start at the tree's size. Of
	// two commits on one revision, one gets ErrStale. A change that is wrong in
	// itself gets ErrInvalid; see Change.Validate.
	Commit(ctx context.Context, ch Change) error

	// Erase is Commit for a change that also takes things away, whole or not at
	// all. Afterwards the store keeps no earlier revision of any row.
	Erase(ctx context.Context, e Erasure) error

	// Get returns one row for each key, in order. A row that does not exist
	// comes back with Rev 0 and no Data, ready to be created.
	Get(ctx context.Context, table TableName, keys ...string) ([]Row, error)

	// Rows yields the rows that match, in memory that does not grow with their
	// data. The caller may use the store while it iterates.
	Rows(ctx context.Context, q RowQuery) iter.Seq2[Row, error]

	// Entries yields ledger entries, byte for byte as they were committed.
	// The caller may use the store while it iterates.
	Entries(ctx context.Context, q EntryQuery) iter.Seq2[Leaf, error]

	// Wake calls carry with the key of each case whose Due has come, earliest
	// first, on at most workers goroutines, until ctx ends. It then waits for them
	// and returns nil. A case that is still due afterwards is offered again after a pause.
	// Two processes may rarely carry one case at once; its revision decides.
	Wake(ctx context.Context, workers int, carry func(ctx context.Context, key string)) error

	Close() error
}

// A Change is one atomic commit. It names no row twice.
type Change struct {
	Rows    []Row
	Entries []ledger.Record // those of one case in chain order
	Seal    *Seal
	// Under, unless 0, is the revision of Currents that the change was worked out under.
	Under int64
}

// A Row is one value in a table. Use a Table to make and read them.
type Row struct {
	Table TableName
	Key   string
	// Rev is the stored revision when read. In a commit it is the revision that
	// the writer saw, 0 for a new row; the store saves Rev+1.
	Rev  int64
	Due  time.Time // when a case next needs work, to the microsecond; zero for never
	Tags []string  // what RowQuery.Tag finds it by
	Data []byte    // compact JSON, kept byte for byte
}

// A RowQuery selects rows of one table, in byte order of their keys unless
// DueBy is set.
type RowQuery struct {
	Table  TableName
	Prefix string    // only keys that start with this
	Tag    string    // only rows with this tag
	DueBy  time.Time // only rows due at or before this, earliest first
	Limit  int       // 0 for all
}

// A Seal gives committed entries their places in the tree, from index From on.
// The checkpoint that covers them is a row of the same change.
type Seal struct {
	From   int64
	Leaves []EntryRef
}

// An EntryRef names one entry.
type EntryRef struct {
	Case string `json:"case"`
	N    int64  `json:"n"`
}

// A Leaf is a stored entry with its place in the tree.
type Leaf struct {
	ledger.Record
	Index int64 // Unsealed until a seal names it
}

// Unsealed is the Index of an entry that has no place in the tree yet.
const Unsealed = -1

// An EntryQuery selects one case's chain, the unsealed entries, or, with
// neither set, the sealed entries in leaf order from index From.
type EntryQuery struct {
	Case     string // this chain, in order
	Unsealed bool   // those of one case in chain order, with no earlier one left out
	From     int64
	Limit    int // 0 for all
}

// Files keeps bytes under their SHA-256, in lower-case hex.
type Files interface {
	// Put saves the bytes durably and returns their hash. It is safe to repeat.
	Put(ctx context.Context, shelf Shelf, data []byte) (string, error)
	// Get returns the bytes, ErrNotFound, or an error if they no longer match
	// their hash.
	Get(ctx context.Context, shelf Shelf, hash string) ([]byte, error)
	// Delete removes a file, and is safe to repeat. A back end may refuse a
	// document that no Erasure has named.
	Delete(ctx context.Context, shelf Shelf, hash string) error
}

// A Shelf separates what people sent from what the pod issued.
type Shelf string

// The shelves.
const (
	Incoming  Shelf = "incoming"
	Documents Shelf = "documents"
)
