package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// IsPartial reports whether an export holds chosen entries with their proofs.
func IsPartial(fsys fs.FS) bool {
	_, err := fs.Stat(fsys, ProofsFile)
	return err == nil
}

// A Proved entry is one that a partial export shows to be under its checkpoint.
type Proved struct {
	Entry
	Details  []byte // nil if they were erased or are withheld
	Withheld bool
}

type partial struct {
	*Verifier
	visit            func(Proved)
	payloads         *queue[[]byte]
	next             int64 // the least leaf that may come
	proved, withheld int64
	// older holds the nodes that give the outside checkpoint's root, as the proofs reveal them.
	older map[subtree]*tlog.Hash
}

// VerifyPartial checks a partial export as VerifyExport does a whole one, and
// shows visit each entry. What visit saw counts only if the report is OK.
func VerifyPartial(fsys fs.FS, outside []byte, visit func(Proved)) (Report, error) {
	keys, err1 := readSmall(fsys, KeysFile)
	own, err2 := readSmall(fsys, CheckpointFile)
	if err := errors.Join(err1, err2); err != nil {
		return Report{}, err
	}
	t := Trust{Keys: keys, Checkpoint: own}
	if outside != nil {
		t.Witnesses = []Source{Outside(outside)}
	}
	x := &partial{Verifier: NewVerifier(t), visit: visit, older: map[subtree]*tlog.Hash{}}
	for _, w := range x.witnesses {
		for _, s := range peaksOf(w.Size) {
			x.older[s] = nil
		}
	}
	if err := x.read(fsys); err != nil {
		return Report{}, err
	}
	x.judgeEpochs()
	x.judgeOutside(outside != nil)
	return x.conclude(), nil
}

func (x *partial) read(fsys fs.FS) error {
	entries, proofs := openLines(fsys, EntriesFile, maxSmall), openLines(fsys, ProofsFile, maxSmall)
	payloads := openLines(fsys, PayloadsFile, maxPayloadLine)
	x.payloads = &queue[[]byte]{read: payloads.next}
	for raw, ok := proofs.next(); ok; raw, ok = proofs.next() {
		var p proof
		if json.Unmarshal(raw, &p) != nil {
			x.Fault(Fault{Code: CodeFile, File: ProofsFile, Lines: only(proofs.lines), Problem: "not a proof"})
			entries.next()
		} else if p.Hash != nil {
			x.prove(p, *p.Hash, Fault{File: ProofsFile, Lines: only(proofs.lines)})
		} else if raw, ok := entries.next(); ok {
			x.entry(parseLine(raw), p, entries.lines)
		} else {
			x.Fault(Fault{Code: CodeRemoved, File: ProofsFile, Lines: only(proofs.lines), Problem: "proves an entry that is not here"})
		}
	}
	if _, more := entries.next(); more {
		x.Fault(Fault{Code: CodeInserted, File: EntriesFile, Lines: only(entries.lines), Problem: "has no proof"})
	}
	if x.payloads.peek(0) != nil {
		x.Fault(Fault{Code: CodePayload, File: PayloadsFile, Lines: only(payloads.lines), Problem: "is malformed, out of order, or belongs to no entry"})
	}
	var errs []error
	for _, f := range []*lineFile{entries, proofs, payloads} {
		if f.problem != "" {
			x.Fault(Fault{Code: CodeFile, File: f.name, Problem: f.problem})
		}
		errs = append(errs, f.close())
	}
	return errors.Join(errs...)
}

func (x *partial) prove(p proof, h tlog.Hash, at Fault) bool {
	switch {
	case !x.stated:
		return false
	case tlog.CheckRecord(p.Path, x.own.Size, x.own.Root, p.Leaf, h) != nil:
		at.Code, at.Problem = CodeEdited, "its proof does not give the checkpoint's root"
	case p.Leaf < x.next:
		at.Code, at.Problem = CodeMoved, "is repeated or out of leaf order"
	default:
		x.next = p.Leaf + 1
		subtree{0, x.own.Size}.climb(p.Leaf, h, p.Path, func(s subtree, h tlog.Hash) {
			if _, wanted := x.older[s]; wanted {
				x.older[s] = &h
			}
		})
		return true
	}
	x.Fault(at)
	return false
}

func (x *partial) entry(l line, p proof, number int64) {
	at := Fault{File: EntriesFile, Lines: only(number), Case: l.Case, N: l.N}
	proved := x.prove(p, l.hash, at)
	if l.Case == PodCase { // of which only erasures and breaks are here
		x.heads[PodCase] = &head{hash: l.prev, n: l.N - 1}
	}
	if !x.checkLine(&l, p.Leaf) {
		return
	}
	digested, details := x.takePayload(ref{l.Case, l.N})
	switch {
	case !p.Withheld:
		x.checkPayload(&l, p.Leaf, digested)
	case digested.present || !MayWithhold(l.Kind):
		at.Code, at.Problem = CodePayload, fmt.Sprintf("is marked as withheld, which this %q entry cannot be", l.Kind)
		x.Fault(at)
	default:
		x.withheld++
	}
	if proved {
		x.proved++
		x.visit(Proved{l.Entry, details, p.Withheld})
	}
}

func (x *partial) takePayload(want ref) (payload, []byte) {
	raw := x.payloads.peek(0)
	if raw == nil {
		return payload{}, nil
	}
	var body struct {
		Details []byte `json:"details"`
	}
	r, p, ok := parsePayload(*raw)
	if !ok || r != want || json.Unmarshal(*raw, &body) != nil {
		return payload{}, nil
	}
	x.payloads.pop()
	return p, body.Details
}

// olderRoot is the root that the export's tree had at a size, if its proofs tell.
func (x *partial) olderRoot(size int64) (tlog.Hash, bool) {
	if size == x.own.Size {
		return x.own.Root, true
	}
	var t Tree
	for _, s := range peaksOf(size) {
		if x.older[s] == nil {
			return tlog.Hash{}, false
		}
		t.Peaks = append(t.Peaks, *x.older[s])
	}
	return t.Root(), size < x.own.Size
}

func (x *partial) judgeOutside(given bool) {
	x.report.KeyFrom = "the export itself"
	if !given {
		x.Note("The key was taken from the export itself, so a ledger that was rewritten and signed anew would also pass. To rule that out, give a checkpoint that was kept elsewhere with --checkpoint.")
	}
	if len(x.witnesses) == 0 || x.own.Signer == "" {
		return
	}
	w := x.witnesses[0]
	root, known := x.olderRoot(w.Size)
	if w.Signer == x.own.Signer {
		x.report.KeyFrom = "the outside checkpoint"
	}
	const remedy = " Ask for a new pack, made with evidence --checkpoint and that file."
	switch {
	case w.Signer != x.own.Signer && !known:
		x.Fault(Fault{Code: CodeCheckpoint, File: w.name, Problem: "is signed by another key than the pack's checkpoint, and no proof links the two." + remedy})
	case known && root == w.Root:
		x.Note(fmt.Sprintf("The pack agrees with the outside checkpoint, which covers the ledger's first %d entries of %d. Any later ones rest on the signature of the pack's key alone.", w.Size, x.own.Size))
	case known:
		x.Fault(Fault{Code: CodeUnproved, File: w.name, Problem: fmt.Sprintf("states another root for the first %d entries than the pack's proofs give: the history was rewritten", w.Size)})
	default:
		x.Note(fmt.Sprintf("NOT PROVED: that the outside checkpoint (%d entries) and the pack's (%d) are of one history. The pack holds no proof that links them, so only the ledger's id and key were compared.%s", w.Size, x.own.Size, remedy))
	}
}

func (x *partial) conclude() Report {
	x.judgeBare()
	r := &x.report
	if delete(x.heads, PodCase); len(x.heads) == 0 && len(r.Faults) == 0 {
		x.Fault(Fault{Code: CodeCut, File: EntriesFile, Problem: "holds no case"})
	}
	if r.Cases = len(x.heads); x.own.Signer != "" {
		r.Entries = x.proved
	}
	if x.withheld > 0 {
		x.Note(fmt.Sprintf("Entries whose details are withheld: %d. Their lines are proved, and none is an approver's verdict or an issue.", x.withheld))
	}
	if x.unlisted > 0 {
		x.Note(fmt.Sprintf("%d more faults of the same kinds are not listed.", x.unlisted))
	}
	r.Notes = slices.Insert(r.Notes, 0, "This is a partial export. It cannot prove that a case has no later entry, such as a reversal, or that no other case belongs in it: a whole export can.")
	r.Passed = len(r.Faults) == 0
	return *r
}
