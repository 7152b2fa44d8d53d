package ledger

import (
	"fmt"
)

// Trust is what entries are verified against.
type Trust struct {
	Ledger     string // the id that is expected; empty to take the checkpoint's
	Keys       Source // verifier keys, one a line
	Checkpoint Source // the ledger's own latest checkpoint
	// Witnesses are checkpoints that were kept elsewhere. The tree must extend
	// each, under the same key unless a break has changed it.
	Witnesses []Source
}

// A Source is a file's bytes, with the name that faults call it by.
type Source struct {
	Name string
	Data []byte
}

// Outside is the witness that a user brought, as mail or an editor left it.
func Outside(checkpoint []byte) Source {
	return Source{"the outside checkpoint", tidy(checkpoint)}
}

type witness struct {
	name string
	Checkpoint
}

// open reads the checkpoints. The ledger's own is used even if its signature
// fails, so that what else is wrong can still be named.
func (v *Verifier) open(t Trust) {
	keys, err := ParseKeys(t.Keys.Data)
	if err != nil {
		v.unreadable(t.Keys, err)
	}
	if v.own, err = ParseCheckpoint(t.Checkpoint.Data); err != nil {
		v.unreadable(t.Checkpoint, err)
	} else {
		v.stated = true
		v.report.Root = v.own.Root.String()
	}
	if v.report.Ledger == "" {
		v.report.Ledger = v.own.Ledger
	}
	if keys == nil {
		return
	}
	if v.stated {
		if c, ok := v.accept(keys, t.Checkpoint); ok {
			v.own, v.report.Key = c, c.Signer
		}
	}
	for _, src := range t.Witnesses {
		if c, ok := v.accept(keys, src); ok {
			v.witnesses = append(v.witnesses, witness{src.Name, c})
		}
	}
}

func (v *Verifier) unreadable(src Source, err error) {
	if len(src.Data) == 0 {
		v.Fault(Fault{Code: CodeFile, File: src.Name, Problem: "is missing or empty"})
		return
	}
	v.Fault(Fault{Code: CodeFile, File: src.Name, Problem: err.Error()})
}

func (v *Verifier) accept(keys Keys, src Source) (Checkpoint, bool) {
	c, err := keys.Open(src.Data)
	var problem string
	switch {
	case err != nil:
		problem = err.Error()
	case v.report.Ledger != "" && c.Ledger != v.report.Ledger:
		problem = fmt.Sprintf("is of ledger %s, and this is ledger %q", c.Ledger, v.report.Ledger)
	case v.own.Signer != "" && c.Epoch > v.own.Epoch:
		problem = fmt.Sprintf("is of epoch %d, and the ledger is of epoch %d: it was rolled back, or this copy is older than that checkpoint", c.Epoch, v.own.Epoch)
	case v.own.Signer != "" && c.Epoch == v.own.Epoch && c.Signer != v.own.Signer:
		// Otherwise a forger could list a key beside the real one, and sign a longer tree.
		problem = fmt.Sprintf("is signed by %s and the ledger by %s: the ledger was signed anew", c.Signer, v.own.Signer)
	default:
		return c, true
	}
	v.Fault(Fault{Code: CodeCheckpoint, File: src.Name, Problem: problem})
	return Checkpoint{}, false
}

// sizes lists the sizes at which a checkpoint states a root.
func (v *Verifier) sizes() []int64 {
	sizes := []int64{v.own.Size}
	for _, w := range v.witnesses {
		sizes = append(sizes, w.Size)
	}
	return sizes
}

// judgeTree holds the rebuilt tree to every checkpoint, and returns how many
// leaves a signature proves.
func (v *Verifier) judgeTree() int64 {
	var proved int64
	for _, w := range v.witnesses {
		if v.replay.extends(w.Checkpoint) {
			proved = max(proved, w.Size)
		}
	}
	whole := v.stated && v.replay.extends(v.own)
	if v.stated && !whole {
		v.diverges("the checkpoint", v.own, proved)
	}
	agreed := whole
	for _, w := range v.witnesses {
		if v.replay.extends(w.Checkpoint) {
			continue
		}
		agreed = false
		if w.Size != v.own.Size || w.Root != v.own.Root {
			v.diverges(w.name, w.Checkpoint, proved)
		}
	}
	if agreed && v.own.Signer != "" {
		return v.own.Size
	}
	return proved
}

func (v *Verifier) diverges(name string, c Checkpoint, proved int64) {
	if proved >= c.Size {
		proved = 0
	}
	if size := v.replay.tree.Size; size < c.Size {
		f := Fault{Code: CodeCut, Leaves: &Span{size, c.Size - 1}}
		f.Problem = fmt.Sprintf("%s covers %d entries, and only %d are here: ", name, c.Size, size)
		if v.replay.extends(v.own) {
			f.Problem += "the ledger was cut off or rolled back, or this copy is older than that checkpoint"
		} else {
			f.Leaves.First = proved
			f.Problem += "some in this range were removed or cut off, and none of it can be proved"
		}
		v.Fault(f)
		return
	}
	v.Fault(Fault{Code: CodeUnproved, Leaves: &Span{proved, max(c.Size-1, 0)},
		Problem: fmt.Sprintf("the entries do not give the root in %s: something in this range was changed, and none of it can be proved", name)})
}
