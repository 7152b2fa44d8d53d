package store

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/podwright/podwright/ledger"
)

// ErrInvalid means that a call is wrong in itself, so a retry cannot help.
var ErrInvalid = errors.New("invalid store request")

// MaxKey is the most bytes in a key, a tag or a case's id. It fits an entry of
// a Postgres index.
const MaxKey = 2000

// Invalid makes an error that matches ErrInvalid.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrInvalid, fmt.Errorf(format, args...))
}

// Validate applies the rules that need nothing from the store. Every back end
// calls it first, so that what one accepts can be copied to another.
func (ch Change) Validate() error {
	type id struct {
		table TableName
		key   string
	}
	seen := make(map[id]bool, len(ch.Rows))
	for _, row := range ch.Rows {
		if err := row.validate(); err != nil {
			return err
		}
		if seen[id{row.Table, row.Key}] {
			return Invalid("the change names %s %q twice", row.Table, row.Key)
		}
		seen[id{row.Table, row.Key}] = true
	}
	if err := validateEntries(ch.Entries); err != nil {
		return err
	}
	if ch.Seal != nil {
		return ch.Seal.validate()
	}
	return nil
}

// Validate refuses a name that is not one of TableNames.
func (t TableName) Validate() error {
	if !slices.Contains(TableNames(), t) {
		return Invalid("there is no table %q", t)
	}
	return nil
}

// Validate refuses a query that has no meaning.
func (q RowQuery) Validate() error {
	if q.Limit < 0 {
		return Invalid("a query's limit is %d", q.Limit)
	}
	return q.Table.Validate()
}

// Validate refuses a query that has no meaning.
func (q EntryQuery) Validate() error {
	switch {
	case q.Limit < 0 || q.From < 0:
		return Invalid("a query's limit is %d and its start is %d", q.Limit, q.From)
	case q.Case != "" && q.Unsealed, q.From != 0 && (q.Case != "" || q.Unsealed):
		return Invalid("a query sets more than one of Case, Unsealed and From")
	}
	return nil
}

// Validate refuses a name that is not one of the shelves.
func (s Shelf) Validate() error {
	if s != Incoming && s != Documents {
		return Invalid("there is no shelf %q", s)
	}
	return nil
}

// ValidateHash refuses all but a SHA-256 in lower-case hex, which makes a hash
// safe to use in a path.
func ValidateHash(hash string) error {
	if raw, err := hex.DecodeString(hash); err != nil || len(raw) != 32 || hash != strings.ToLower(hash) {
		return Invalid("%.80q is not a SHA-256 in lower-case hex", hash)
	}
	return nil
}

func (r Row) validate() error {
	if err := r.Table.Validate(); err != nil {
		return err
	}
	if err := validateName("key in "+string(r.Table), r.Key); err != nil {
		return err
	}
	for _, tag := range r.Tags {
		if tag == "" {
			continue
		}
		if err := validateName("tag", tag); err != nil {
			return err
		}
	}
	switch year := r.Due.UTC().Year(); {
	case r.Rev < 0:
		return Invalid("%s %q has revision %d", r.Table, r.Key, r.Rev)
	case year < 1 || year > 9999:
		return Invalid("%s %q is due in the year %d", r.Table, r.Key, year)
	case !json.Valid(r.Data) || !utf8.Valid(r.Data):
		return Invalid("the data of %s %q is not JSON in UTF-8", r.Table, r.Key)
	}
	return nil
}

// validateName admits what a Postgres text column can hold and index.
func validateName(what, name string) error {
	switch {
	case name == "":
		return Invalid("a %s is empty", what)
	case len(name) > MaxKey:
		return Invalid("the %s %.40q… has %d bytes; the limit is %d", what, name, len(name), MaxKey)
	case !utf8.ValidString(name) || strings.ContainsRune(name, 0):
		return Invalid("the %s %q holds a zero byte or is not UTF-8", what, name)
	}
	return nil
}

func validateEntries(records []ledger.Record) error {
	last := map[string]ledger.Record{}
	for _, r := range records {
		if err := validateName("case id", r.Case); err != nil {
			return err
		}
		e, err := r.Entry()
		if err != nil {
			return Invalid("the line of entry %d of case %q: %w", r.N, r.Case, err)
		}
		if e.Case != r.Case || e.N != r.N || r.N < 1 {
			return Invalid("entry %d of case %q has the line of entry %d of case %q", r.N, r.Case, e.N, e.Case)
		}
		if before, ok := last[r.Case]; ok && (r.N != before.N+1 || e.Prev != before.Head().Hash) {
			return Invalid("entry %d of case %q does not follow entry %d of the same change", r.N, r.Case, before.N)
		}
		last[r.Case] = r
	}
	return nil
}

func (s Seal) validate() error {
	last := map[string]int64{}
	for _, ref := range s.Leaves {
		if err := validateName("case id", ref.Case); err != nil {
			return err
		}
		if before, ok := last[ref.Case]; ref.N < 1 || ok && ref.N != before+1 {
			return Invalid("the seal names entry %d of case %q out of chain order", ref.N, ref.Case)
		}
		last[ref.Case] = ref.N
	}
	return nil
}
