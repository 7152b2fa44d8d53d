package ledger

import (
	"encoding/hex"
	"fmt"
	"iter"
	"maps"
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

// noLeaf is the place of an entry that is not sealed.
const noLeaf = -1

// A Verifier checks a ledger as a stream: the sealed entries in leaf order,
// then any others, then Report. It keeps a head for each case and a hash for
// each erased entry, and nothing else that grows.
type Verifier struct {
	report   Report
	found    map[Code]int
	unlisted int

	own       Checkpoint
	stated    bool // own could be read
	witnesses []witness
	replay    *replay

	heads  map[string]*head
	bare   []bare
	erased map[tlog.Hash]bool

	// Set for an export.
	file   string
	damage *damage // nil unless the root proves the hashes file
}

type head struct {
	hash    tlog.Hash
	n, leaf int64
	broken  bool // a chain is reported once, at its first break
}

// NewVerifier starts a verification. Whatever is wrong with t is in the report.
func NewVerifier(t Trust) *Verifier {
	v := &Verifier{
		report: Report{Ledger: t.Ledger, KeyFrom: t.Keys.Name, Faults: []Fault{}, Notes: []string{}},
		found:  map[Code]int{}, heads: map[string]*head{}, erased: map[tlog.Hash]bool{},
	}
	v.open(t)
	v.replay = newReplay(v.sizes())
	return v
}

// Size is the number of leaves that the checkpoint claims.
func (v *Verifier) Size() int64 { return v.own.Size }

// Sealed checks the entry that is stored as the given leaf.
func (v *Verifier) Sealed(leaf int64, r Record) {
	l := parseLine(r.Line)
	v.replay.add(l.hash)
	v.stored(&l, leaf, r)
}

// Unsealed checks an entry that the checkpoint does not cover.
func (v *Verifier) Unsealed(r Record) {
	l := parseLine(r.Line)
	v.report.Unsealed++
	v.stored(&l, noLeaf, r)
}

func (v *Verifier) stored(l *line, leaf int64, r Record) {
	if l.wellFormed && (l.Case != r.Case || l.N != r.N) {
		v.Fault(v.at(leaf, ref{r.Case, r.N}, CodeMalformed, "the line names another entry than the one that it is stored as"))
	}
	l.Case, l.N = r.Case, r.N
	if v.checkLine(l, leaf) {
		v.checkPayload(l, leaf, digest(r.Salt, r.Details))
	}
}

// checkLine checks an entry's shape and chain, and reports whether it could be read.
func (v *Verifier) checkLine(l *line, leaf int64) bool {
	if !l.wellFormed {
		v.Fault(v.at(leaf, ref{l.Case, l.N}, CodeMalformed, "not an entry in the exact form of version 1"))
		return false
	}
	// An id that comes from a checkpoint with no good signature may be the wrong one.
	if v.own.Signer != "" && l.Ledger != v.report.Ledger {
		v.Fault(v.at(leaf, ref{l.Case, l.N}, CodeMalformed, fmt.Sprintf("belongs to another ledger, %q", l.Ledger)))
	}
	h := v.heads[l.Case]
	if h == nil {
		h = &head{}
		v.heads[strings.Clone(l.Case)] = h
	}
	if (l.N != h.n+1 || l.prev != h.hash) && !v.damage.explains(l) && !h.broken {
		h.broken = true
		v.Fault(v.chainFault(l, leaf, h))
	}
	h.hash, h.n, h.leaf = l.hash, l.N, leaf
	return true
}

func (v *Verifier) chainFault(l *line, leaf int64, h *head) Fault {
	switch {
	case l.N == h.n+1:
		return v.at(h.leaf, ref{l.Case, h.n}, CodeChain,
			fmt.Sprintf("its hash is not the prev of entry %d: one of the two was edited", l.N))
	case l.N > h.n:
		return v.at(leaf, ref{l.Case, h.n + 1}, CodeChain,
			fmt.Sprintf("was removed or moved: entry %d comes here without it", l.N))
	}
	return v.at(leaf, ref{l.Case, l.N}, CodeChain, fmt.Sprintf("is repeated or out of order: it comes after entry %d", h.n))
}

// at places a fault on one entry.
func (v *Verifier) at(leaf int64, r ref, code Code, problem string) Fault {
	f := Fault{Code: code, Case: r.id, N: r.n, Problem: problem}
	if leaf != noLeaf {
		f.Leaves = only(leaf)
	}
	if code == CodePayload && v.file != "" {
		f.File = PayloadsFile
	} else if v.file != "" {
		f.File, f.Lines = v.file, only(v.damage.lineOf(leaf))
	}
	return f
}

// Head is the end of a case's chain, as far as it has been checked.
func (v *Verifier) Head(id string) Head {
	h := v.heads[id]
	if h == nil {
		return Head{}
	}
	return Head{N: h.n, Hash: hex.EncodeToString(h.hash[:])}
}

// Chains yields the id of every chain that has been seen, in no order.
func (v *Verifier) Chains() iter.Seq[string] { return maps.Keys(v.heads) }

// Report ends the verification.
func (v *Verifier) Report() Report {
	v.judgeBare()
	v.judgeEpochs()
	v.report.Entries = v.judgeTree()
	if v.damage != nil {
		v.report.Entries = min(v.report.Entries, v.damage.matched)
	}
	v.report.Cases = len(v.heads)
	if v.heads[PodCase] != nil {
		v.report.Cases--
	}
	if v.unlisted > 0 {
		v.Note(fmt.Sprintf("%d more faults of the same kinds are not listed.", v.unlisted))
	}
	v.report.Passed = len(v.report.Faults) == 0
	return v.report
}
