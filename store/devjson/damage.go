package devjson

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/store"
)

// A DamageError says that the journal is not as it was written. The store
// leaves a damaged journal as it is.
type DamageError struct {
	File    string
	Line    int64 // from 1
	Reason  string
	Entries []store.EntryRef // the ledger entries that can be made out on the line
}

func (e *DamageError) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: line %d is damaged: %s.", e.File, e.Line, e.Reason)
	if len(e.Entries) > 0 {
		names := make([]string, len(e.Entries))
		for i, ref := range e.Entries {
			names[i] = fmt.Sprintf("entry %d of case %q", ref.N, ref.Case)
		}
		fmt.Fprintf(&b, " The line holds ledger %s.", strings.Join(names, ", "))
	}
	b.WriteString(" Keep a copy of the file, then undo the edit or restore the file from a backup")
	return b.String()
}

// entriesOn finds what it can on a line that cannot be parsed. An entry is
// named both beside its ledger line and within it, so one edit cannot hide it.
func entriesOn(line []byte) []store.EntryRef {
	const most = 50
	named := regexp.MustCompile(`"case":("(?:[^"\\]|\\.)*"),"n":(\d+),"(?:line|prev)"`)
	var refs []store.EntryRef
	for _, m := range named.FindAllSubmatch(line, 2*most) {
		n, err := strconv.ParseInt(string(m[2]), 10, 64)
		ref := store.EntryRef{N: n}
		if err == nil && json.Unmarshal(m[1], &ref.Case) == nil && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}
