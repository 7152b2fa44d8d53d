package read

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/table"
)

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
		suspect := len(cells) > len(s.keys) || len(cells) > s.narrowest || i+1 == width || s.wordy[i+1] || next.Type == pods.Choice && !slices.Contains(next.Options, cells[i+1])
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
