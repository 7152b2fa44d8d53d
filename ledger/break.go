package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// KindBreak is the kind of entry, on the pod's chain, that starts an epoch.
const KindBreak = "break"

// A Break is the details of a KindBreak entry. They are never erased.
type Break struct {
	Epoch    int64    `json:"epoch"` // the one that it starts
	Reason   string   `json:"reason"`
	User     string   `json:"user,omitempty"`
	Found    []string `json:"found"`
	Restored bool     `json:"restored"` // entries may have been lost
	NewKey   bool     `json:"new_key"`
	Size     int64    `json:"size"`           // the sealed entries that were left
	Stored   string   `json:"stored"`         // the checkpoint that covers them
	Kept     string   `json:"kept,omitempty"` // the one in the keys folder, which may cover more
}

// A BreakAt is a break with the time of its entry.
type BreakAt struct {
	At string `json:"at"`
	Break
}

// ParseBreak returns nil for details that are no Break.
func ParseBreak(details []byte) *Break {
	if !bytes.HasPrefix(details, []byte(`{"epoch":`)) {
		return nil
	}
	b := new(Break)
	if json.Unmarshal(details, b) != nil {
		return nil
	}
	return b
}

// epoch is the one that the breaks seen so far have led to.
func (v *Verifier) epoch() int64 {
	if n := len(v.report.Breaks); n > 0 {
		return v.report.Breaks[n-1].Epoch
	}
	return FirstEpoch
}

func (v *Verifier) checkBreak(l *line, leaf int64, b *Break) {
	switch {
	case b == nil || l.Case != PodCase || b.Epoch <= v.epoch():
		v.Fault(v.at(leaf, ref{l.Case, l.N}, CodeBreak, "is not a break on the pod's chain that starts a later epoch"))
	case leaf != noLeaf:
		v.report.Breaks = append(v.report.Breaks, BreakAt{strings.Clone(l.At), *b})
		v.Note(fmt.Sprintf("BREAK at %s, leaf %d: epoch %d starts here. Found: %q. Reason given: %q.",
			l.At, leaf, b.Epoch, strings.Join(b.Found, "; "), b.Reason))
	}
}

// breakAfter finds a break that came after a checkpoint's epoch, and fits.
func (v *Verifier) breakAfter(c Checkpoint, fits func(Break) bool) (BreakAt, bool) {
	i := slices.IndexFunc(v.report.Breaks, func(b BreakAt) bool { return b.Epoch > c.Epoch && fits(b.Break) })
	if i < 0 {
		return BreakAt{}, false
	}
	return v.report.Breaks[i], true
}

// judgeEpochs holds the checkpoints to the breaks. It drops the witnesses that
// a break has cut off, which have nothing more to say about the tree.
func (v *Verifier) judgeEpochs() {
	if v.own.Signer != "" && v.own.Epoch != v.epoch() && len(v.report.Faults) == 0 {
		v.Fault(Fault{Code: CodeBreak, Problem: fmt.Sprintf("the checkpoint is of epoch %d, but the recorded breaks lead to epoch %d", v.own.Epoch, v.epoch())})
	}
	v.witnesses = slices.DeleteFunc(v.witnesses, func(w witness) bool {
		if w.Epoch >= v.own.Epoch {
			return false
		}
		if v.own.Signer != "" && w.Signer != v.own.Signer {
			if _, ok := v.breakAfter(w.Checkpoint, func(b Break) bool { return b.NewKey }); !ok {
				v.Fault(Fault{Code: CodeCheckpoint, File: w.name, Problem: "is signed by another key than the ledger, and no break records a new key"})
			}
		}
		b, past := v.breakAfter(w.Checkpoint, func(b Break) bool { return w.Size > b.Size })
		if !past || v.replay.extends(w.Checkpoint) {
			return false
		}
		v.Fault(Fault{Code: CodeBreak, File: w.name, Problem: fmt.Sprintf(
			"reaches past the break of %s: it covers %d entries of epoch %d, and the break kept %d. The rest are lost, so it proves none; try an earlier checkpoint",
			b.At, w.Size, w.Epoch, b.Size)})
		return true
	})
}
