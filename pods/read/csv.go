package read

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/table"
)

// A sheet is a table whose columns have been matched with the job.
type sheet struct {
	*reader
	*table.Sheet
	keys      []key
	habit     habit
	stated    []string // a currency that a title row names
	narrowest int      // the fewest cells in a row
}

func (r *reader) csv(data []byte) (content, error) {
	s, err := r.openSheet(data)
	if err != nil {
		return content{}, err
	}
	var found content
	var sums tally
	for _, row := range s.Rows {
		rec, err := s.record(row)
		if err == nil {
			found.requester, err = oneRequester(found.requester, rec.requester)
		}
		isItem := len(rec.values) > 0
		if err == nil && isItem {
			isItem, err = s.tallies(&sums, row, rec.values)
		}
		switch {
		case err != nil:
			return content{}, fmt.Errorf("line %d: %w", row.Line, err)
		case !isItem:
		case len(found.items) == MaxItems:
			return content{}, tooManyItems()
		default:
			found.items = append(found.items, cases.Item{Row: len(found.items) + 1, Values: rec.values})
		}
	}
	if len(found.items) == 0 {
		return content{}, fmt.Errorf("line %d: no row below the headings has a value; add a row for each item", s.Header.Line)
	}
	return found, nil
}

// openSheet takes the row that names the most fields as the headings, since a
// title row may name one too.
func (r *reader) openSheet(data []byte) (*sheet, error) {
	text, err := table.Text(data)
	if err != nil {
		return nil, err
	}
	most, tried := 0, 0
	_, _ = table.Read([]byte(cut(text, maxTitles)), func(cells []string) bool { // accepts no row, so it always fails
		if tried += len(cells); tried < maxTitleCells {
			most = max(most, r.fieldsNamed(cells))
		}
		return false
	})
	if most == 0 {
		return nil, fmt.Errorf("line 1: no column is a field of this job; begin with a row of headings from %s", r.fieldNames())
	}
	t, err := table.Read(data, func(cells []string) bool { return r.fieldsNamed(cells) >= most })
	if err != nil {
		return nil, err
	}
	if len(t.Rows) > maxRows {
		return nil, tooManyItems()
	}
	s := &sheet{reader: r, Sheet: t, narrowest: len(t.Header.Cells)}
	for _, heading := range t.Header.Cells {
		s.keys = append(s.keys, r.key(heading))
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row table.Row) bool { return slices.Equal(row.Cells, t.Header.Cells) })
	titles := strings.Join(strings.SplitN(cut(text, maxTitles), "\n", t.Header.Line)[:min(t.Header.Line-1, strings.Count(cut(text, maxTitles), "\n"))], " ")
	if mark := r.otherCurrency(r.marksIn(titles, nil)); mark != "" {
		s.stated = []string{mark}
	}
	s.learn()
	return s, nil
}

const (
	maxTitles     = 256 << 10 // bytes in which the headings are looked for
	maxTitleCells = 50000
	maxRows       = 3 * MaxItems // leaves room for subtotals and notes
)

func (r *reader) fieldsNamed(cells []string) int {
	named := map[string]bool{}
	for _, cell := range cells {
		if k := r.key(cell); k.role == fieldKey {
			named[k.field.Name] = true
		}
	}
	return len(named)
}

// learn finds the file's habit from the cells that can be read only one way.
func (s *sheet) learn() {
	for _, row := range s.Rows {
		s.narrowest = min(s.narrowest, len(row.Cells))
		for i, cell := range row.Cells[:min(len(row.Cells), len(s.keys))] {
			switch f := s.keys[i].field; {
			case len(cell) > maxWords:
			case isNumeric(f):
				if n, ok := s.parseSum(clean(cell)); ok {
					s.habit.seeNumber(n.digits)
				}
			case f.Type == pods.Date:
				if d, ok := wholeDate(clean(cell)); ok {
					s.habit.seeDate(d)
				}
			}
		}
	}
	// Spreadsheets save with semicolons where the comma is the decimal mark.
	if s.Delimiter == ';' && !s.habit.point && !s.habit.comma && !s.locale.comma {
		s.habit.point, s.habit.comma = true, true
	}
}

func (s *sheet) record(row table.Row) (record, error) {
	rec := record{values: cases.Values{}, currencies: slices.Clone(s.stated)}
	shifted := s.shifted(row)
	for i, cell := range row.Cells[:min(len(row.Cells), len(s.keys))] {
		k, where := s.keys[i], fmt.Sprintf("line %d, column %s", row.Line, s.Header.Cells[i])
		switch {
		case k.role == unknownKey || clean(cell) == "":
		case k.role != fieldKey && shifted != "":
		case k.role != fieldKey:
			if err := rec.note(k, cell); err != nil {
				return rec, err
			}
		case shifted != "":
			put(rec.values, k.field.Name, sourced(cases.Value{Doubt: shifted}, cases.FromDocument, where, s.line(row)))
		default:
			v := sourced(s.value(k.field, cell, s.habit), cases.FromDocument, where, cell)
			put(rec.values, k.field.Name, s.inCurrency(v, k.mark))
		}
	}
	rec.values = s.statedIn(rec)
	return rec, nil
}

func (s *sheet) line(row table.Row) string { return strings.Join(row.Cells, string(s.Delimiter)) }

var splitNumber = regexp.MustCompile(`^[^.,]*\d\x00(\d\d?|\d{3}(\.\d+)?)\D{0,4}$`)

// shifted says why a row's cells may not be under their headings.
func (s *sheet) shifted(row table.Row) string {
	width, cells := len(s.keys), row.Cells
	uneven := fmt.Sprintf("line %d has %d cells under %d headings, so its values may be in the wrong columns", row.Line, len(cells), width)
	for width > 0 && clean(s.Header.Cells[width-1]) == "" {
		width--
	}
	switch {
	case len(cells) > len(s.keys) && (filled(cells[len(s.keys):]) > 0 || s.narrowerRow(row)):
		return uneven
	case len(cells) < width && slices.ContainsFunc(s.keys[len(cells):], func(k key) bool { return isNumeric(k.field) && !k.field.Optional }):
		return uneven
	}
	for i := 0; s.Delimiter == ',' && i+1 < min(len(cells), len(s.keys)); i++ {
		next := s.keys[i+1].field
		suspect := len(cells) > len(s.keys) || len(cells) > s.narrowest || i+1 == width || next.Type == pods.Choice && !slices.Contains(next.Options, cells[i+1])
		if suspect && isNumeric(s.keys[i].field) && !isNumeric(next) && splitNumber.MatchString(cells[i]+"\x00"+cells[i+1]) {
			return fmt.Sprintf("line %d has %s, which may be one number that its comma split in two", row.Line, quote(cells[i]+","+cells[i+1]))
		}
	}
	return ""
}

// narrowerRow tells a stray comma from a delimiter that ends every row.
func (s *sheet) narrowerRow(row table.Row) bool {
	return slices.ContainsFunc(s.Rows, func(other table.Row) bool { return len(other.Cells) < len(row.Cells) })
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if clean(cell) != "" {
			n++
		}
	}
	return n
}
