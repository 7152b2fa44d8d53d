package read

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Headings with one of these words are a list's, whose first row is not the document's.
const listWords vocabulary = " description item items qty quantity price rate unit product service details hours code summary particulars" +
	" beschreibung bezeichnung menge preis pos artikel designation quantite prix descripcion cantidad precio omschrijving aantal prijs " //nolint:misspell // French

// Beside a field's labels, these words head a column.
const headingWords vocabulary = " date due terms reference ref number no id order po customer client account bill ship to from period currency" +
	" subtotal tax vat gst total amount balance paid net gross discount shipping payment page datum nummer kundennummer netto brutto mwst "

// A cell is words in a row, between wide spaces.
type cell struct {
	text       string
	start, end int // in characters
}

var cellShape = regexp.MustCompile(`[^\s|]+(?: [^\s|]+)*`)

func cellsOf(row string) []cell {
	if len(row) > 2*maxIndent {
		return nil
	}
	var cells []cell
	for _, at := range cellShape.FindAllStringIndex(row, -1) {
		start := utf8.RuneCountInString(row[:at[0]])
		cells = append(cells, cell{row[at[0]:at[1]], start, start + utf8.RuneCountInString(row[at[0]:at[1]])})
	}
	return cells
}

// underHeadings rewrites a row of labels above a row of values as one
// "label: value" for each column, and keeps the cells that have no partner.
func (r *reader) underHeadings(rows []string) ([]string, bool) {
	if len(rows) < 2 {
		return nil, false
	}
	heads, values := cellsOf(rows[0]), cellsOf(rows[1])
	if len(heads) < 2 || len(values) < 2 || !r.areHeadings(heads) || slices.ContainsFunc(values, r.isLabel) {
		return nil, false
	}
	var lines []string
	paired := false
	for i, v := range values {
		head, ok := headOf(heads, values, i)
		if ok && len(rows) > 2 && r.columnGoesOn(v, len(values), cellsOf(rows[2])) {
			return nil, false
		}
		if ok {
			v.text, paired = strings.TrimRight(head.text, ": ")+": "+v.text, true
		}
		lines = append(lines, v.text)
	}
	return lines, paired && (hasDigit(rows[1]) || strings.Count(rows[0], ":") == len(heads))
}

func (r *reader) areHeadings(cells []cell) bool {
	var all []string
	named, colons := false, 0
	for _, c := range cells {
		words := wordsOf(c.text)
		if hasDigit(c.text) || len(words) > 4 || strings.Contains(strings.TrimRight(c.text, ":"), ":") {
			return false
		}
		if strings.HasSuffix(c.text, ":") {
			colons++
		}
		all, named = append(all, words...), named || len(r.labelsIn(c.text)) > 0
	}
	taxSummary := taxWords.among(all) && !slices.Contains(all, "total") && !slices.Contains(all, "due")
	if !named || listWords.among(all) || taxSummary {
		return false
	}
	// In "Supplier   Example Ltd" every second cell is a value.
	for i := 1; i < len(cells) && colons == 0; i += 2 {
		if slices.ContainsFunc(wordsOf(cells[i].text), func(w string) bool { return !headingWords.has(w) && !ownDays.has(w) }) && !r.isLabel(cells[i]) {
			return false
		}
	}
	return colons == 0 || colons == len(cells)
}

func (r *reader) isLabel(c cell) bool {
	labels := r.labelsIn(c.text)
	return strings.HasSuffix(c.text, ":") || strings.Contains(c.text, ": ") || len(labels) > 0 && labels[0].start == 0
}

// headOf finds the heading above a value: the one that begins where it does, or
// in rows of equal length the one at its place, if it is under no other.
func headOf(heads, values []cell, i int) (cell, bool) {
	v := values[i]
	if len(heads) == len(values) {
		return heads[i], (i == 0 || v.start >= heads[i-1].end) && (i+1 == len(heads) || v.start < heads[i+1].start)
	}
	for _, h := range heads {
		if h.start-v.start <= 1 && v.start-h.start <= 1 {
			return h, true
		}
	}
	return cell{}, false
}

// columnGoesOn reports whether a third row makes a list of the two above it.
func (r *reader) columnGoesOn(v cell, columns int, next []cell) bool {
	return hasDigit(v.text) && len(next) >= min(columns, 3) && !slices.ContainsFunc(next, r.isLabel) &&
		slices.ContainsFunc(next, func(c cell) bool { return hasDigit(c.text) && c.start < v.end && v.start < c.end })
}
