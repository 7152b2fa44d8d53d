package ledger

import (
	"fmt"
	"strconv"
	"strings"
)

// A Report is the outcome of a verification.
type Report struct {
	Passed bool   `json:"ok"`
	Ledger string `json:"ledger"`
	// Entries counts the entries that were proved against a signed checkpoint.
	Entries  int64     `json:"entries"`
	Cases    int       `json:"cases"`    // chains seen, apart from the pod's own
	Unsealed int64     `json:"unsealed"` // entries that no signature covers
	Erased   int64     `json:"erased"`   // entries whose details a recorded erasure removed
	Root     string    `json:"root"`     // in base64, as the checkpoint states it
	Key      string    `json:"key"`      // the name and hash of the key that signed it
	KeyFrom  string    `json:"key_from"`
	Breaks   []BreakAt `json:"breaks,omitempty"`
	Faults   []Fault   `json:"faults"`
	Notes    []string  `json:"notes"`
}

// OK reports whether the verification ran to its end and found no fault.
func (r Report) OK() bool { return r.Passed && len(r.Faults) == 0 }

// A Code is the kind of a fault.
type Code string

// The codes. docs/ledger.md explains each.
const (
	CodeFile       Code = "file"
	CodeCheckpoint Code = "checkpoint"
	CodeMalformed  Code = "malformed"
	CodeEdited     Code = "edited"
	CodeRemoved    Code = "removed"
	CodeMoved      Code = "moved"
	CodeInserted   Code = "inserted"
	CodeCut        Code = "cut"
	CodeUnproved   Code = "unproved"
	CodeChain      Code = "chain"
	CodePayload    Code = "payload"
	CodeHead       Code = "head"
	CodeBreak      Code = "break"
)

// A Span is a run of lines or leaves, with both ends included.
type Span struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

func only(i int64) *Span { return &Span{i, i} }

// A Fault is one thing found wrong, with as much of its place as is known.
// Where it spans several entries, Case and N name the first.
type Fault struct {
	Code    Code   `json:"code"`
	File    string `json:"file,omitempty"`
	Lines   *Span  `json:"lines,omitempty"`  // counted from 1
	Leaves  *Span  `json:"leaves,omitempty"` // counted from 0
	Case    string `json:"case,omitempty"`
	N       int64  `json:"n,omitempty"`
	Problem string `json:"problem"`
}

// String is one line that is safe to print, whatever the ledger held.
func (f Fault) String() string {
	var place []string
	if f.File != "" {
		place = append(place, f.File)
	}
	place = f.Lines.describe(place, "line", "lines")
	place = f.Leaves.describe(place, "leaf", "leaves")
	if f.Case != "" {
		quoted := strconv.QuoteToASCII(f.Case)
		if quoted == `"`+f.Case+`"` {
			quoted = f.Case
		}
		if f.Leaves != nil && f.Leaves.Last > f.Leaves.First {
			place = append(place, "starting at case "+quoted)
		} else {
			place = append(place, "case "+quoted)
		}
	}
	if f.N > 0 {
		place = append(place, fmt.Sprintf("entry %d", f.N))
	}
	if len(place) == 0 {
		return fmt.Sprintf("%s: %s", f.Code, f.Problem)
	}
	return fmt.Sprintf("%s: %s: %s", f.Code, strings.Join(place, ", "), f.Problem)
}

func (s *Span) describe(place []string, one, many string) []string {
	switch {
	case s == nil:
		return place
	case s.First == s.Last:
		return append(place, fmt.Sprintf("%s %d", one, s.First))
	}
	return append(place, fmt.Sprintf("%s %d to %d", many, s.First, s.Last))
}

func (s *Span) leadsTo(next *Span) bool {
	if s == nil || next == nil {
		return s == next
	}
	return s.Last+1 == next.First
}

// absorb widens f to take in the same fault at the next place.
func (f *Fault) absorb(next Fault) bool {
	if f.Problem != next.Problem || f.File != next.File || f.Lines == nil && f.Leaves == nil ||
		!f.Lines.leadsTo(next.Lines) || !f.Leaves.leadsTo(next.Leaves) {
		return false
	}
	if f.Lines != nil {
		f.Lines = &Span{f.Lines.First, next.Lines.Last}
	}
	if f.Leaves != nil {
		f.Leaves = &Span{f.Leaves.First, next.Leaves.Last}
	}
	return true
}

// maxListed is how many faults of one code a report lists.
const maxListed = 20

// Fault adds a fault to the report.
func (v *Verifier) Fault(f Fault) {
	if n := len(v.report.Faults); n > 0 && v.report.Faults[n-1].absorb(f) {
		return
	}
	if v.found[f.Code]++; v.found[f.Code] > maxListed {
		v.unlisted++
		return
	}
	v.report.Faults = append(v.report.Faults, f)
}

// Note adds something that is no fault, but limits what the report means.
func (v *Verifier) Note(text string) { v.report.Notes = append(v.report.Notes, text) }
