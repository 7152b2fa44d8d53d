package read

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/table"
)

const sumWords vocabulary = " total totals subtotal sum summe gesamt gesamtsumme gesamtbetrag zwischensumme totaal subtotaal totale totaux somme suma "

// A tally follows a table's rows, to tell a row of totals from an item.
type tally struct {
	all, section run // a section ends at a row of totals
	described    int // rows with a cell that is not a number
}

type run struct {
	rows   int
	sums   map[string]decimal.Decimal
	unsure bool
}

func (r *run) add(name string, v cases.Value) {
	n, err := decimal.NewFromString(v.Text)
	if r.sums == nil {
		r.sums = map[string]decimal.Decimal{}
	}
	r.sums[name], r.unsure = r.sums[name].Add(n), r.unsure || err != nil
}

func (r *run) comesTo(name string, v cases.Value) bool {
	n, err := decimal.NewFromString(v.Text)
	return err == nil && r.rows > 0 && n.Equal(r.sums[name])
}

// tallies reports whether a row is an item, and counts it if so. A row of
// totals that the items do not add up to is an error: a row may be missing.
func (s *sheet) tallies(t *tally, row table.Row, values cases.Values) (bool, error) {
	name, called, others := s.summed(values), calledTotal(row), s.descriptions(row)
	v := values[name]
	adds := t.all.comesTo(name, v) || t.section.comesTo(name, v)
	last := row.Line == s.Rows[len(s.Rows)-1].Line
	bare := others == 0 && last && t.described == t.all.rows
	named := others == 1 && t.all.rows > 0 && s.onlyTotalWords(row)
	switch {
	case named && (adds || v.Text == "" || t.all.unsure), (bare || called && others == 1) && adds && t.all.rows > 1:
		t.section = run{}
		return false, nil
	case named:
		return false, fmt.Errorf("the row of totals says %s, but the rows above it add up to %s; correct it or remove it, or fill in the row if it is an item",
			v.Text, s.spell(s.field(name), t.all.sums[name]))
	case adds && (bare || called && (t.all.rows > 1 || last)), others == 1 && s.onlyTotalWords(row):
		if v.Text != "" {
			values[name] = doubted(v, "line %d may be a total of other rows, and not an item", row.Line)
		}
	}
	for _, f := range s.job.Fields {
		if v, ok := values[f.Name]; ok && isNumeric(f) {
			t.all.add(f.Name, v)
			t.section.add(f.Name, v)
		}
	}
	t.all.rows++
	t.section.rows++
	t.described += min(others, 1)
	return true, nil
}

// summed picks the field by which a row of totals is checked.
func (s *sheet) summed(values cases.Values) string {
	if _, ok := values[s.job.Total]; ok {
		return s.job.Total
	}
	for _, f := range s.job.Fields {
		if _, ok := values[f.Name]; ok && isNumeric(f) {
			return f.Name
		}
	}
	return ""
}

func calledTotal(row table.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return sumWords.among(wordsOf(cut(cell, maxWords))) })
}

// onlyTotalWords reports whether a cell says "Total" or "Grand total", and no more.
func (s *sheet) onlyTotalWords(row table.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool {
		words := wordsOf(cut(cell, maxWords))
		return sumWords.among(words) && !slices.ContainsFunc(words, func(w string) bool {
			return !sumWords.has(w) && !plainWords.has(w) && !finalWords.has(w) && w != "sub" && s.origin(w) == unmarked
		})
	})
}

// descriptions counts the filled cells that say what a row is: those that are
// not sums, currencies or the requester.
func (s *sheet) descriptions(row table.Row) (n int) {
	for i, cell := range row.Cells[:min(len(row.Cells), len(s.keys))] {
		k, words := s.keys[i], clean(cut(cell, maxWords))
		_, isSum := s.parseSum(words)
		switch {
		case words == "" || k.role == currencyKey || k.role == requesterKey:
		case isNumeric(k.field) && !sumWords.among(wordsOf(words)) || isNumeric(k.field) && words[0] == '=':
		case k.field.Type == pods.Text || !isSum:
			n++
		}
	}
	return n
}
