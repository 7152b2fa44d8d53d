package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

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
	stated    []string     // a currency that a title row names
	wordy     map[int]bool // the columns in which some cell begins with a letter
	narrowest int          // the fewest cells in a row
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
	if tooLong(text) {
		return nil, tooManyItems()
	}
	most := 0
	_, _ = table.Read([]byte(cut(text, maxTitles)), func(cells []string) bool { // accepts no row, so it always fails
		most = max(most, r.fieldsNamed(cells))
		return false
	})
	if most == 0 {
		return nil, fmt.Errorf("line 1: no column is a field of this job; begin with a row of headings from %s", r.fieldNames())
	}
	t, err := table.Read(data, func(cells []string) bool { return r.fieldsNamed(cells) >= most })
	if errors.Is(err, table.ErrTooLarge) {
		return nil, fmt.Errorf("%w of %d cells a table, or %d a row; delete the rows and columns that are not needed", ErrLimit, table.MaxCells, table.MaxRow)
	}
	if err != nil {
		return nil, err
	}
	s := &sheet{reader: r, Sheet: t, narrowest: len(t.Header.Cells), wordy: map[int]bool{}}
	for _, heading := range t.Header.Cells {
		s.keys = append(s.keys, r.key(heading))
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row table.Row) bool {
		return slices.Equal(row.Cells, t.Header.Cells) || s.takeUnits(row) || !strings.ContainsFunc(s.line(row), isAlphanumeric)
	})
	if len(s.Rows) > maxRows {
		return nil, tooManyItems()
	}
	titles := strings.Join(strings.SplitN(text, "\n", t.Header.Line)[:t.Header.Line-1], " ")
	if mark := r.otherCurrency(r.marksIn(titles, nil)); mark != "" {
		s.stated = []string{mark}
	}
	s.learn()
	return s, nil
}

const (
	maxTitles  = 256 << 10      // bytes in which the headings are looked for
	maxColumns = 1 << 14        // as in a spreadsheet
	maxLines   = 100 * MaxItems // a cell can hold many
	maxRows    = 3 * MaxItems   // leaves room for subtotals and notes
)

// tooLong refuses a table before it is parsed.
func tooLong(text string) bool {
	n := 0
	for l := range strings.Lines(text) {
		if strings.ContainsFunc(l, isAlphanumeric) {
			n++
		}
	}
	return n > maxLines
}

func (r *reader) fieldsNamed(cells []string) int {
	if len(cells) > maxColumns {
		return 0
	}
	named := map[string]bool{}
	for _, cell := range cells {
		if k := r.key(cell); k.role == fieldKey {
			named[k.field.Name] = true
		}
	}
	return len(named)
}

// takeUnits takes a first row that holds only the columns' currencies.
func (s *sheet) takeUnits(row table.Row) bool {
	if row.Line != s.Header.Line+1 || hasDigit(s.line(row)) {
		return false
	}
	taken := false
	for i, cell := range row.Cells[:min(len(row.Cells), len(s.keys))] {
		if mark := strings.Trim(cell, "()[]"); s.keys[i].field.Type == pods.Money && s.origin(mark) != unmarked {
			s.keys[i].mark, taken = mark, true
		}
	}
	return taken
}

// learn finds the file's habit from the cells that can be read only one way.
func (s *sheet) learn() {
	for _, row := range s.Rows {
		s.narrowest = min(s.narrowest, len(row.Cells))
		for i, cell := range row.Cells[:min(len(row.Cells), len(s.keys))] {
			s.see(&s.habit, s.keys[i].field, cell)
			if unicode.IsLetter(firstRune(cell)) {
				s.wordy[i] = true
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
