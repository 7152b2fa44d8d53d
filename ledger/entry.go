// Package ledger is the tamper-evident record: entries, the tree that seals
// them, signed checkpoints, and the verifier. It does no I/O beyond the readers
// and writers that it is handed. docs/ledger.md gives the byte formats.
package ledger

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/tlog"
)

// PodCase is the chain that holds the events of the pod itself.
const PodCase = "pod"

// SaltSize is the number of random bytes hashed in front of an entry's details.
const SaltSize = 32

// MaxLine is the most bytes that an entry's line may have.
const MaxLine = 4096

const timeLayout = "2006-01-02T15:04:05.000000Z"

// An Entry is the parsed form of one line. A line can never be erased, so it
// holds nothing personal.
type Entry struct {
	V       int    `json:"v"`
	Ledger  string `json:"ledger"`
	Case    string `json:"case"`
	N       int64  `json:"n"`
	Prev    string `json:"prev"`
	At      string `json:"at"`
	Kind    string `json:"kind"`
	Actor   string `json:"actor"`
	Pod     string `json:"pod"`
	Payload string `json:"payload"`
}

// A Record is an entry as it is stored. Line is serialised once, and from then
// on copied and hashed as bytes. Salt and Details are nil once erased.
type Record struct {
	Case    string
	N       int64
	Line    []byte
	Salt    []byte
	Details []byte
}

// A Head is the end of one case's chain. The zero Head is an empty chain.
type Head struct {
	N    int64  `json:"n"`
	Hash string `json:"hash"`
}

// An Event is something to be recorded. Details is marshalled as JSON.
type Event struct {
	At      time.Time
	Kind    string
	Actor   string
	Details any
}

// A Chain appends events to one case.
type Chain struct {
	Ledger string // the ledger's id
	Case   string
	Pod    string // the hash of the pod version in force
	Head   Head
}

// Append makes the next record and moves the chain's head to it.
func (c *Chain) Append(ev Event) (Record, error) {
	details, err := json.Marshal(ev.Details)
	if err != nil {
		return Record{}, fmt.Errorf("details of %s entry: %w", ev.Kind, err)
	}
	salt := make([]byte, SaltSize)
	rand.Read(salt)
	line, err := json.Marshal(Entry{
		V: 1, Ledger: c.Ledger, Case: c.Case, N: c.Head.N + 1, Prev: c.Head.Hash,
		At: ev.At.UTC().Format(timeLayout), Kind: ev.Kind, Actor: ev.Actor,
		Pod: c.Pod, Payload: PayloadHash(salt, details),
	})
	if err != nil {
		return Record{}, err
	}
	if len(line) > MaxLine {
		return Record{}, fmt.Errorf("%s entry is %d bytes, over the limit of %d: use a shorter id for its actor", ev.Kind, len(line), MaxLine)
	}
	r := Record{Case: c.Case, N: c.Head.N + 1, Line: line, Salt: salt, Details: details}
	c.Head = r.Head()
	return r, nil
}

// Hash is the RFC 6962 leaf hash of the record's line.
func (r Record) Hash() tlog.Hash { return tlog.RecordHash(r.Line) }

// Head is the head of a chain that ends with r.
func (r Record) Head() Head {
	h := r.Hash()
	return Head{N: r.N, Hash: hex.EncodeToString(h[:])}
}

// Entry parses the record's line.
func (r Record) Entry() (Entry, error) {
	var e Entry
	err := json.Unmarshal(r.Line, &e)
	return e, err
}

// PayloadHash is the value of an entry's payload key.
func PayloadHash(salt, details []byte) string {
	h := sha256.New()
	h.Write(salt)
	h.Write(details)
	return hex.EncodeToString(h.Sum(nil))
}
