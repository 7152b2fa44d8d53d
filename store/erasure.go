package store

import (
	"encoding/json"

	"github.com/podwright/podwright/ledger"
)

// An Erasure is a commit that also takes things away. Each erased entry in its
// change removes the salt and details of the earlier entries of its own chain
// that it lists, but for those that are not Erasable.
type Erasure struct {
	Change
	// Drop names the rows to delete, each by Table and Key, and fenced by Rev.
	Drop []Row
	// Documents ties each document that Files.Delete is to accept from now on to
	// an erased entry of the change.
	Documents map[string]EntryRef
}

// Erasable reports whether an entry of this kind may lose its details. The
// verifier needs those of the other two.
func Erasable(kind string) bool { return kind != ledger.KindErased && kind != "break" }

// Shreds is keyed "shred/" and a case's id. It lists the files of an erased
// case until they are deleted, so that an interrupted erasure can be finished.
var Shreds = Table[[]FileRef]{Name: marks}

// A FileRef names one file.
type FileRef struct {
	Shelf Shelf  `json:"shelf"`
	Hash  string `json:"sha256"`
}

// Listed validates the erasure, and returns the hashes that each of its erased
// entries lists.
func (e Erasure) Listed() (map[EntryRef][]string, error) {
	if err := e.Validate(); err != nil {
		return nil, err
	}
	named := map[[2]string]bool{}
	for _, row := range e.Rows {
		named[[2]string{string(row.Table), row.Key}] = true
	}
	for _, row := range e.Drop {
		id := [2]string{string(row.Table), row.Key}
		switch {
		case row.Table != marks && row.Table != Traits.Name && row.Table != Records.Name:
			return nil, Invalid("rows of %q outlive erasure", row.Table)
		case row.Rev < 1 || named[id]:
			return nil, Invalid("the erasure names %s %q twice, or without its revision", row.Table, row.Key)
		}
		named[id] = true
	}
	listed := map[EntryRef][]string{}
	for _, r := range e.Entries {
		if entry, err := r.Entry(); err != nil || entry.Kind != ledger.KindErased {
			continue
		}
		var details ledger.Erasure
		if err := json.Unmarshal(r.Details, &details); err != nil {
			return nil, Invalid("the details of erased entry %d of case %q: %w", r.N, r.Case, err)
		}
		listed[EntryRef{r.Case, r.N}] = details.Entries
	}
	for hash, ref := range e.Documents {
		if _, ok := listed[ref]; !ok {
			return nil, Invalid("document %.80q is tied to no erased entry of the change", hash)
		}
	}
	return listed, nil
}
