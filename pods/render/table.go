package render

import "strings"

const (
	narrowText = 72.0  // a column of short texts is not squeezed below this
	wideText   = 190.0 // nor one of long texts, or a single word, below this
)

// A column is one column of a table, with a value for each row.
type column struct {
	head   string
	values []string
	right  bool
	whole  bool // its values, such as sums and dates, must not wrap

	least, most float64 // the widths that it can bear and can use
}

// sized works out the widths of the column.
func (d *document) sized(c column) column {
	word := 0.0
	for _, v := range c.values {
		for line := range strings.Lines(v) {
			line = strings.TrimSpace(d.body.printable(line))
			c.most = max(c.most, d.body.width(line))
			word = max(word, longestWord(d.body, line))
		}
	}
	switch {
	case c.whole:
		c.least = min(c.most, d.width()*0.8)
	case c.most > d.width():
		c.least = wideText
	default:
		c.least = min(c.most, max(narrowText, min(word, wideText)))
	}
	head := d.head.printable(c.head)
	c.least = max(c.least, min(longestWord(d.head, head), wideText))
	c.most = min(max(c.most, d.head.width(head)), d.width())
	return c
}

func longestWord(st style, s string) float64 {
	longest := 0.0
	for word := range strings.FieldsSeq(s) {
		longest = max(longest, st.width(word))
	}
	return longest
}

// bands splits sized columns into as many tables as they need to fit across the
// page. Each begins with the key column.
func (d *document) bands(key column, columns []column) [][]column {
	var bands [][]column
	room := 0.0
	for _, c := range columns {
		if room < gutter+c.least {
			bands = append(bands, []column{key})
			room = d.width() - key.least
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], c)
		room -= gutter + c.least
	}
	return bands
}

// widths shares the page among sized columns: first to those that would wrap,
// then evenly to all but the first.
func (d *document) widths(columns []column) []float64 {
	spare, wanted := d.width()+gutter, 0.0
	for _, c := range columns {
		spare -= c.least + gutter
		wanted += c.most - c.least
	}
	widths := make([]float64, len(columns))
	for i, c := range columns {
		widths[i] = c.least
		if wanted > 0 {
			widths[i] += (c.most - c.least) * min(1, spare/wanted)
		}
		if i > 0 {
			widths[i] += max(0, spare-wanted) / float64(len(columns)-1)
		}
	}
	return widths
}

// table sets sized columns, and a foot that stays with the last row, if not nil.
func (d *document) table(columns []column, foot *row) {
	widths := d.widths(columns)
	cells := func(st style, of func(column) string) []cell {
		cells := make([]cell, len(columns))
		for i, c := range columns {
			cells[i] = st.cell(of(c), widths[i])
			cells[i].right = c.right
		}
		return cells
	}
	d.keep(row{cells: cells(d.head, func(c column) string { return c.head }), pad: 3.5, under: d.firm, repeats: true})
	rows := len(columns[0].values)
	for i := range rows {
		r := row{cells: cells(d.body, func(c column) string { return c.values[i] }), pad: 3.5, under: d.hair}
		if i == rows-1 && foot != nil {
			d.keep(r)
			r = *foot
		}
		d.add(r)
	}
	d.header = nil
}
