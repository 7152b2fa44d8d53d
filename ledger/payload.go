package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

// KindErased is the kind of entry that excuses missing details.
const KindErased = "erased"

// Erasure is the details of a KindErased entry.
type Erasure struct {
	Entries []string `json:"entries"` // the hashes, in hex, of the entries whose details went
}

// A payload is what the verifier needs of a salt and details, however large.
type payload struct {
	present bool
	salted  bool // without a salt of fixed size, bytes could move between it and the details
	hash    tlog.Hash
	erases  []tlog.Hash // nil unless the details are an Erasure
	breaks  *Break      // nil unless they are a Break
}

func digest(salt, details []byte) payload {
	p := payload{present: len(salt)+len(details) > 0, salted: len(salt) == SaltSize, erases: parseErasure(details), breaks: ParseBreak(details)}
	h := sha256.New()
	h.Write(salt)
	h.Write(details)
	h.Sum(p.hash[:0])
	return p
}

func parseErasure(details []byte) []tlog.Hash {
	if !bytes.HasPrefix(details, []byte(`{"entries":[`)) {
		return nil
	}
	var e Erasure
	if json.Unmarshal(details, &e) != nil {
		return nil
	}
	if exact, err := json.Marshal(e); err != nil || !bytes.Equal(exact, details) {
		return nil
	}
	hashes := make([]tlog.Hash, len(e.Entries))
	for i, text := range e.Entries {
		var ok bool
		if hashes[i], ok = parseHex(text); !ok {
			return nil
		}
	}
	return hashes
}

// A bare entry has no details. Its erasure may come anywhere in leaf order, so
// it is judged at the end.
type bare struct {
	hash tlog.Hash
	ref  ref
	leaf int64
}

func (v *Verifier) checkPayload(l *line, leaf int64, p payload) {
	fault := func(problem string) { v.Fault(v.at(leaf, ref{l.Case, l.N}, CodePayload, problem)) }
	switch {
	case !p.present && l.Kind == KindErased:
		fault("details are missing, and those of an erased entry are never erased")
	case !p.present && l.Kind == KindBreak:
		fault("details are missing, and those of a break are never erased")
	case !p.present:
		v.bare = append(v.bare, bare{l.hash, ref{strings.Clone(l.Case), l.N}, leaf})
	case !p.salted || p.hash != l.payload:
		fault("salt and details do not give the entry's payload hash")
	case l.Kind == KindBreak:
		v.checkBreak(l, leaf, p.breaks)
	case l.Kind == KindErased && p.erases == nil:
		fault(`details of an erased entry are not {"entries":["HEX",…]}`)
	case l.Kind == KindErased:
		for _, h := range p.erases {
			v.erased[h] = true
		}
	}
}

func (v *Verifier) judgeBare() {
	for _, b := range v.bare {
		if v.erased[b.hash] {
			v.report.Erased++
			continue
		}
		v.Fault(v.at(b.leaf, b.ref, CodePayload, "details are missing, with no erased entry to account for it"))
	}
}
