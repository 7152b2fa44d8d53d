package ledger

import (
	"sort"

	"golang.org/x/mod/sumdb/tlog"
)

// window is how far ahead entries and hashes are searched for the place where
// they agree again.
const window = 8192

// damage is how entries.jsonl differs from hashes that the root has proved.
// Differences are judged at the end, when a line that is missing in one place
// may have turned up in another.
type damage struct {
	hunks   []hunk
	lost    map[tlog.Hash]*gap
	size    int   // strangers and gaps held
	matched int64 // lines that are where they were sealed
}

// A hunk is a run of lines that stand where a run of other leaves should.
type hunk struct {
	strangers []stranger
	gaps      []*gap
	last      bool  // the two files never agree again
	leaf      int64 // the leaf at which they do
	line      int64 // and its line
}

type stranger struct {
	hash tlog.Hash
	ref  ref
	line int64
}

type gap struct {
	leaf  int64
	ref   ref // if anything tells
	moved bool
}

// explains reports whether l follows a leaf that is already known to be lost,
// and learns that leaf's name from it.
func (d *damage) explains(l *line) bool {
	if d == nil || d.lost[l.prev] == nil {
		return false
	}
	d.lost[l.prev].ref = ref{l.Case, l.N - 1}
	return true
}

// lineOf is the line of entries.jsonl that holds an undamaged leaf.
func (d *damage) lineOf(leaf int64) int64 {
	if d != nil {
		if i := sort.Search(len(d.hunks), func(i int) bool { return d.hunks[i].leaf > leaf }); i > 0 {
			return d.hunks[i-1].line + leaf - d.hunks[i-1].leaf
		}
	}
	return leaf + 1
}

// resync finds how many lines and hashes to skip for the two to agree again.
func resync(lines *queue[line], hashes *queue[tlog.Hash]) (i, j int, ok bool) {
	lineAt, hashAt := map[tlog.Hash]int{}, map[tlog.Hash]int{}
	for d := 0; d < window && d == max(i, j); d++ { // until both files have ended
		if l := lines.peek(d); l != nil {
			if j, ok := hashAt[l.hash]; ok {
				return d, j, true
			}
			lineAt[l.hash], i = d, d+1
		}
		if h := hashes.peek(d); h != nil {
			if i, ok := lineAt[*h]; ok {
				return i, d, true
			}
			hashAt[*h], j = d, d+1
		}
	}
	return i, j, false
}

// skip takes one hunk off both files, and reports whether they agree after it.
func (d *damage) skip(lines *queue[line], hashes *queue[tlog.Hash]) bool {
	i, j, ok := resync(lines, hashes)
	h := hunk{last: !ok}
	for range i {
		l := lines.pop()
		h.strangers = append(h.strangers, stranger{l.hash, ref{l.Case, l.N}, lines.taken})
	}
	for range j {
		g := &gap{leaf: hashes.taken}
		d.lost[hashes.pop()] = g
		h.gaps = append(h.gaps, g)
	}
	h.leaf, h.line = hashes.taken, lines.taken+1
	d.hunks, d.size = append(d.hunks, h), d.size+i+j
	return ok && d.size < 2*window
}

const (
	problemCut    = "cut off: sealed, but the file ends before this"
	problemBeyond = "beyond the checkpoint, so nothing vouches for it"
)

func (v *Verifier) judgeDamage() {
	d := v.damage
	for i := range d.hunks {
		var others []stranger
		for _, s := range d.hunks[i].strangers {
			if g := d.lost[s.hash]; g != nil && !g.moved {
				g.moved = true
				v.Fault(s.fault(CodeMoved, g, "out of order: it was sealed as this leaf, but stands on this line"))
			} else {
				others = append(others, s)
			}
		}
		d.hunks[i].strangers = others
	}
	for _, h := range d.hunks {
		v.judgeHunk(h)
	}
}

func (v *Verifier) judgeHunk(h hunk) {
	strangers := h.strangers
	for _, g := range h.gaps {
		f := Fault{Code: CodeRemoved, File: EntriesFile, Leaves: only(g.leaf), Case: g.ref.id, N: g.ref.n, Problem: "sealed, but not in the file"}
		switch {
		case g.moved:
			continue
		case len(strangers) > 0:
			f, strangers = strangers[0].fault(CodeEdited, g, "not what was sealed"), strangers[1:]
		case h.last:
			f.Code, f.Problem = CodeCut, problemCut
		}
		v.Fault(f)
	}
	for _, s := range strangers {
		if h.last {
			v.report.Unsealed++
			v.Fault(s.fault(CodeInserted, nil, problemBeyond))
		} else {
			v.Fault(s.fault(CodeInserted, nil, "no such line was sealed here"))
		}
	}
}

func (s stranger) fault(code Code, g *gap, problem string) Fault {
	f := Fault{Code: code, File: EntriesFile, Lines: only(s.line), Case: s.ref.id, N: s.ref.n, Problem: problem}
	if g != nil {
		f.Leaves = only(g.leaf)
		if g.ref.id != "" { // the edit may have been to the name itself
			f.Case, f.N = g.ref.id, g.ref.n
		}
	}
	return f
}
