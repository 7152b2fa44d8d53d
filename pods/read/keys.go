package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// A key is what a JSON key or a column's heading stands for.
type key struct {
	role  role
	field pods.Field
	mark  string // the currency in a heading like "Amount (EUR)"
}

type role int

const (
	unknownKey role = iota
	fieldKey
	requesterKey
	currencyKey
)

var markedKey = regexp.MustCompile(`^(.+?)(?:\s+in)?(?:[\s_]*[(\[]|[\s_]+)([\p{L}\p{Sc}]+)[)\]]?$`)

// key prefers a field's name to another field's label.
func (r *reader) key(written string) key {
	if len(written) > maxWords {
		return key{}
	}
	if k := r.plainKey(keyOf(written)); k.role != unknownKey {
		return k
	}
	if m := markedKey.FindStringSubmatch(clean(written)); m != nil && r.origin(m[2]) != unmarked {
		if k := r.plainKey(keyOf(m[1])); k.field.Type == pods.Money {
			k.mark = m[2]
			return k
		}
	}
	return key{}
}

// FieldNamed gives the field that a column's heading names, by its name or a label.
func FieldNamed(c *pods.Charter, heading string) (pods.Field, bool) {
	k := newReader(c).key(heading)
	return k.field, k.role == fieldKey
}

func (r *reader) plainKey(k string) key {
	same := func(name string) bool { return k != "" && keyOf(name) == k }
	at := slices.IndexFunc(r.job.Fields, func(f pods.Field) bool { return same(f.Name) })
	if at < 0 {
		at = slices.IndexFunc(r.job.Fields, func(f pods.Field) bool { return slices.ContainsFunc(f.Labels, same) })
	}
	switch {
	case at >= 0 && r.job.Fields[at].Compute == "":
		return key{role: fieldKey, field: r.job.Fields[at]}
	case k == pods.Requester:
		return key{role: requesterKey}
	case currencyKeys.has(k):
		return key{role: currencyKey}
	}
	return key{}
}

const currencyKeys vocabulary = " currency currencycode ccy wahrung devise moneda valuta "

// fieldNames lists what a file may give, for an error's remedy.
func (r *reader) fieldNames() string {
	var names []string
	for _, f := range r.job.Fields {
		if f.Compute == "" {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, ", ")
}

// needsValues reports whether the job requires anything of a document.
func (r *reader) needsValues() bool {
	return slices.ContainsFunc(r.job.Fields, func(f pods.Field) bool { return f.Read() && !f.Optional })
}

func (r *reader) field(name string) pods.Field {
	for _, f := range r.job.Fields {
		if f.Name == name {
			return f
		}
	}
	return pods.Field{}
}

func isNumeric(f pods.Field) bool { return f.Type == pods.Money || f.Type == pods.Number }
