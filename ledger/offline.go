package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// VerifyExport checks an export, against an outside checkpoint too unless that
// is nil. A missing or malformed file is a fault; an error means that a file
// which is there could not be read.
func VerifyExport(fsys fs.FS, outside []byte) (Report, error) {
	keys, err1 := readSmall(fsys, KeysFile)
	own, err2 := readSmall(fsys, CheckpointFile)
	if err := errors.Join(err1, err2); err != nil {
		return Report{}, err
	}
	t := Trust{Keys: keys, Checkpoint: own}
	if outside != nil {
		t.Witnesses = []Source{Outside(outside)}
	}
	x := &export{Verifier: NewVerifier(t), spare: map[ref]spare{}}
	x.file = EntriesFile
	x.noteKey(outside != nil)
	if err := errors.Join(x.proveHashes(fsys), x.readEntries(fsys)); err != nil {
		return Report{}, err
	}
	return x.Report(), nil
}

// An export is a Verifier fed from files.
type export struct {
	*Verifier
	hashesRead bool // every line of the hashes file is a hash
	payloads   *lineFile
	spare      map[ref]spare // payloads that were read ahead of their entries
}

type spare struct {
	payload
	line int64
}

func (x *export) noteKey(outside bool) {
	if len(x.witnesses) > 0 && x.own.Signer != "" && x.witnesses[0].Signer != x.own.Signer {
		x.Note(fmt.Sprintf("The outside checkpoint covers %d entries, under an earlier key. The present key was taken from the export itself, so anyone could have made the rest: get a checkpoint from after the break too.", x.witnesses[0].Size))
	} else if len(x.witnesses) > 0 && x.own.Signer != "" {
		x.report.KeyFrom = "the outside checkpoint"
		if w := x.witnesses[0]; w.Size < x.own.Size {
			x.Note(fmt.Sprintf("The outside checkpoint covers the first %d entries. The other %d rest on the same key's signature alone.", w.Size, x.own.Size-w.Size))
		}
		return
	}
	x.report.KeyFrom = "the export itself"
	if !outside {
		x.Note("The key was taken from the export itself, so a ledger that was rewritten and signed anew would also pass. To rule that out, give a checkpoint that was kept elsewhere with --checkpoint.")
	}
}

// proveHashes holds the hashes file to the root. If it passes, it tells exactly
// what was sealed at each leaf.
func (x *export) proveHashes(fsys fs.FS) error {
	f := openLines(fsys, HashesFile, maxSmall)
	r := newReplay(x.sizes())
	x.hashesRead = f.file != nil
	for raw, ok := f.next(); ok; raw, ok = f.next() {
		h, ok := parseHex(string(raw))
		if !ok {
			x.hashesRead = false
			x.Fault(Fault{Code: CodeFile, File: HashesFile, Lines: only(f.lines), Problem: "not a hash in lower-case hex"})
		}
		if x.stated && f.lines > x.own.Size {
			x.Fault(Fault{Code: CodeFile, File: HashesFile, Lines: only(f.lines), Problem: problemBeyond})
		} else {
			r.add(h)
		}
	}
	if x.stated && r.extends(x.own) {
		x.replay, x.damage = r, &damage{lost: map[tlog.Hash]*gap{}}
	}
	return x.finish(f)
}

func (x *export) finish(f *lineFile) error {
	if f.problem != "" {
		x.Fault(Fault{Code: CodeFile, File: f.name, Problem: f.problem})
	}
	return f.close()
}

func (x *export) readEntries(fsys fs.FS) error {
	entries, hashFile := openLines(fsys, EntriesFile, maxSmall), openLines(fsys, HashesFile, maxSmall)
	x.payloads = openLines(fsys, PayloadsFile, maxPayloadLine)
	next, wait := readAhead(func() (line, bool) {
		raw, ok := entries.next()
		return parseLine(raw), ok
	})
	lines := &queue[line]{read: next}
	hashes := &queue[tlog.Hash]{read: func() (tlog.Hash, bool) {
		raw, ok := hashFile.next()
		h, _ := parseHex(string(raw))
		return h, ok && hashFile.lines <= x.own.Size
	}}
	if x.damage != nil {
		x.byHashes(lines, hashes)
	} else {
		x.byChains(lines, hashes)
	}
	wait()
	return errors.Join(x.finish(entries), x.finish(x.payloads), hashFile.close())
}

// byHashes compares the entries with hashes that the root has proved.
func (x *export) byHashes(lines *queue[line], hashes *queue[tlog.Hash]) {
	d := x.damage
	for l, h := lines.peek(0), hashes.peek(0); l != nil || h != nil; l, h = lines.peek(0), hashes.peek(0) {
		if l != nil && h != nil && l.hash == *h {
			x.check(l, hashes.taken)
			lines.pop()
			hashes.pop()
			d.matched++
		} else if !d.skip(lines, hashes) {
			break
		}
	}
	if len(d.hunks) == 0 {
		x.judgeSpare()
		return
	}
	x.nameGaps()
	rest := &Span{hashes.taken, x.own.Size - 1}
	if rest.First <= rest.Last && lines.peek(0) != nil {
		d.hunks[len(d.hunks)-1].last = false
		x.judgeDamage()
		x.Fault(Fault{Code: CodeUnproved, File: EntriesFile, Leaves: rest, Problem: "too much was changed before this for the rest to be placed"})
		return
	}
	x.judgeDamage()
	if rest.First <= rest.Last {
		x.Fault(Fault{Code: CodeCut, File: EntriesFile, Leaves: rest, Problem: problemCut})
	}
	x.beyond(lines)
}

// byChains is for when the hashes file cannot be believed. The chains then name
// what they can, and the root decides.
func (x *export) byChains(lines *queue[line], hashes *queue[tlog.Hash]) {
	var differs int64
	for l := lines.peek(0); l != nil && (!x.stated || lines.taken < x.own.Size); l = lines.peek(0) {
		if differs == 0 && (hashes.peek(0) == nil || hashes.pop() != l.hash) {
			differs = lines.taken + 1
		}
		x.replay.add(l.hash)
		x.check(l, lines.taken)
		lines.pop()
	}
	x.beyond(lines)
	if x.stated && x.hashesRead && differs > 0 {
		x.Fault(Fault{Code: CodeFile, File: HashesFile, Lines: only(differs), Problem: "does not give the root, and first differs from the entries here"})
	}
	if x.stated && x.replay.extends(x.own) {
		x.judgeSpare()
	}
}

func (x *export) beyond(lines *queue[line]) {
	for lines.peek(0) != nil {
		l := lines.pop()
		x.report.Unsealed++
		x.Fault(stranger{ref: ref{l.Case, l.N}, line: lines.taken}.fault(CodeInserted, nil, problemBeyond))
	}
}

func (x *export) check(l *line, leaf int64) {
	if x.checkLine(l, leaf) && x.payloads.file != nil {
		x.checkPayload(l, leaf, x.payloadOf(ref{l.Case, l.N}))
	}
}

// payloadOf finds an entry's payload. They come in leaf order, but an erased
// one has no line, and the entries of others may be gone.
func (x *export) payloadOf(want ref) payload {
	if s, ok := x.spare[want]; ok {
		delete(x.spare, want)
		return s.payload
	}
	for len(x.spare) < 4*window {
		raw, ok := x.payloads.next()
		if !ok {
			break
		}
		r, p, ok := parsePayload(raw)
		switch _, twice := x.spare[r]; {
		case !ok:
			x.Fault(Fault{Code: CodeFile, File: PayloadsFile, Lines: only(x.payloads.lines), Problem: "not a payload in the exact form"})
		case r == want:
			return p
		case twice:
			x.stray(r, x.payloads.lines)
		default:
			x.spare[r] = spare{p, x.payloads.lines}
		}
	}
	return payload{}
}

// judgeSpare reports the payloads that no entry took. It is for when the
// entries are whole: otherwise it would only repeat their faults.
func (x *export) judgeSpare() {
	x.payloadOf(ref{})
	byLine := func(a, b ref) int { return cmp.Compare(x.spare[a].line, x.spare[b].line) }
	for _, r := range slices.SortedFunc(maps.Keys(x.spare), byLine) {
		x.stray(r, x.spare[r].line)
	}
}

func (x *export) stray(r ref, line int64) {
	x.Fault(Fault{Code: CodePayload, File: PayloadsFile, Lines: only(line), Case: r.id, N: r.n, Problem: "is repeated, or belongs to no entry"})
}

// nameGaps names lost leaves that no later entry follows, by the payloads that
// were left behind. That works only while every leaf has its line there.
func (x *export) nameGaps() {
	x.payloadOf(ref{})
	if x.payloads.lines != x.own.Size {
		return
	}
	byLeaf := map[int64]ref{}
	for r, s := range x.spare {
		byLeaf[s.line-1] = r
	}
	for _, g := range x.damage.lost {
		g.ref = cmp.Or(g.ref, byLeaf[g.leaf])
	}
}
