package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/table"
)

// A scorecard is how a reader did against labels.
type scorecard struct {
	Reader       string       `json:"reader"`
	Documents    int          `json:"documents"`
	Fields       []fieldScore `json:"fields"`
	Wrong        []mismatch   `json:"wrong"`
	Unscored     []mismatch   `json:"unscored"` // values whose label is empty or cannot be read
	Stopped      []string     `json:"stopped"`  // each file that a model did not finish, and why
	OtherColumns []string     `json:"other_columns"`

	charter    *pods.Charter
	fileColumn int
	within     decimal.Decimal
}

type fieldScore struct {
	Field string `json:"field"`
	Right int    `json:"right"`
	Wrong int    `json:"wrong"`
	Asked int    `json:"asked"`

	field  pods.Field
	column int
}

type mismatch struct {
	File  string `json:"file"`
	Field string `json:"field"`
	Read  string `json:"read"`
	Label string `json:"label"`
	Why   string `json:"why"`
}

func newScorecard(c *pods.Charter, headings []string, fileColumn int) (*scorecard, error) {
	card := &scorecard{charter: c, fileColumn: fileColumn, Wrong: []mismatch{}, Unscored: []mismatch{}, Stopped: []string{}, OtherColumns: []string{}}
	for i, heading := range headings {
		f, ok := read.FieldNamed(c, heading)
		switch {
		case i == fileColumn || heading == "":
		case !ok || !f.Read():
			card.OtherColumns = append(card.OtherColumns, heading)
		case slices.ContainsFunc(card.Fields, func(s fieldScore) bool { return s.Field == f.Name }):
			return nil, fmt.Errorf("two columns name the field %s: keep one", f.Name)
		default:
			card.Fields = append(card.Fields, fieldScore{Field: f.Name, field: f, column: i})
		}
	}
	if len(card.Fields) == 0 {
		return nil, errors.New("no column names a field that is read: head each with a field's name or label from " + podFile)
	}
	return card, nil
}

func cellOf(row table.Row, column int) string {
	if column >= len(row.Cells) {
		return ""
	}
	return row.Cells[column]
}

func (card *scorecard) fileOf(row table.Row) string { return cellOf(row, card.fileColumn) }

func (card *scorecard) checkRows(sheet *table.Sheet) error {
	if len(sheet.Rows) == 0 {
		return errors.New("it lists no documents")
	}
	seen := map[string]bool{}
	for _, row := range sheet.Rows {
		name := card.fileOf(row)
		switch extra := row.Cells[min(len(row.Cells), len(sheet.Header.Cells)):]; {
		case strings.Join(extra, "") != "":
			return fmt.Errorf("line %d has more cells than headings: put quotes round a value that has a %q in it", row.Line, sheet.Delimiter)
		case !filepath.IsLocal(name):
			return fmt.Errorf("line %d: %q is not the name of a file in the folder", row.Line, name)
		case seen[name]:
			return fmt.Errorf("line %d lists %s again: give each document one row", row.Line, name)
		}
		seen[name] = true
	}
	return nil
}

// mark scores one document. A question counts whatever the label says, so that a
// bad label cannot flatter the reader.
func (card *scorecard) mark(row table.Row, items []cases.Item) {
	card.Documents++
	for i := range card.Fields {
		s := &card.Fields[i]
		v := card.valueOf(s.field, items)
		m := mismatch{File: card.fileOf(row), Field: s.Field, Read: v.Text, Label: cellOf(row, s.column)}
		label, err := read.Value(card.charter, s.field, m.Label)
		switch {
		case v.Text == "":
			s.Asked++
		case err != nil:
			m.Why = fmt.Sprintf("%s, line %d: %v", labelsFile, row.Line, err)
			card.Unscored = append(card.Unscored, m)
		case card.same(s.field, v.Text, label):
			s.Right++
		default:
			s.Wrong++
			m.Why = strings.TrimPrefix(v.Source.Where+": "+v.Source.Words, ": ")
			card.Wrong = append(card.Wrong, m)
		}
	}
}

// valueOf gives a document's value. Of several items, that is the sum of the
// job's total, and of any other field its different values.
func (card *scorecard) valueOf(f pods.Field, items []cases.Item) cases.Value {
	if len(items) == 1 {
		return items[0].Values[f.Name]
	}
	var texts []string
	var sum decimal.Decimal
	for _, item := range items {
		text := item.Values[f.Name].Text
		if text == "" {
			return cases.Value{}
		}
		if n, err := decimal.NewFromString(text); err == nil {
			sum = sum.Add(n)
		}
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if f.Name == card.charter.Job.Total && len(items) > 0 {
		texts = []string{sum.String()}
	}
	return cases.Value{Text: strings.Join(texts, "; "), Source: cases.Source{Words: count(len(items), "item")}}
}

func (card *scorecard) same(f pods.Field, got, label string) bool {
	if f.Type != pods.Money && f.Type != pods.Number {
		return strings.EqualFold(strings.Join(strings.Fields(got), ""), strings.Join(strings.Fields(label), ""))
	}
	a, errA := decimal.NewFromString(got)
	b, errB := decimal.NewFromString(label)
	return errA == nil && errB == nil && (a.Equal(b) || f.Type == pods.Money && a.Sub(b).Abs().LessThanOrEqual(card.within))
}
