package read

import (
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A record is one JSON object or one row of a table.
type record struct {
	values     cases.Values
	requester  string
	currencies []string // stated for all its sums
}

// statedIn makes a doubt of each sum if the record is in another currency.
func (r *reader) statedIn(rec record) cases.Values {
	for _, f := range r.job.Fields {
		v, ok := rec.values[f.Name]
		if !ok || f.Type != pods.Money {
			continue
		}
		for _, mark := range rec.currencies {
			v = r.inCurrency(v, mark)
		}
		rec.values[f.Name] = v
	}
	return rec.values
}

// note takes a record's requester or currency.
func (rec *record) note(k key, words string) (err error) {
	words = clean(words)
	switch {
	case words == "":
	case k.role == currencyKey:
		rec.currencies = append(rec.currencies, words)
	case k.role == requesterKey:
		if bare, err := address(words); err == nil && strings.Contains(words, "<") {
			words = bare
		}
		rec.requester, err = oneRequester(rec.requester, excerpt(words))
	}
	return err
}
