// Package table turns the bytes of a saved file into text, and delimited text
// into rows that know their line.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTitleRows is how far down the header may stand.
const maxTitleRows = 50

// ErrNoHeader means that no delimiter made a row that the caller recognised.
var ErrNoHeader = errors.New("no row names the columns")

// The most cells in a table's rows, and in one row.
const (
	MaxCells = 4_000_000
	MaxRow   = 250_000
	rowCost  = 8 // the cells in whose memory a row itself would fit
)

// ErrTooLarge means that a table is past MaxCells or MaxRow.
var ErrTooLarge = errors.New("the table has too many cells")

// A LineError is a fault on one line of a file.
type LineError struct {
	Line  int
	Cause string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d %s", e.Line, e.Cause) }

// A Sheet is a header and the rows under it that hold anything.
type Sheet struct {
	Delimiter rune
	Header    Row
	Rows      []Row
}

// A Row has its cells trimmed. It may be shorter or longer than the header.
type Row struct {
	Line  int // from 1
	Cells []string
}

// Text decodes UTF-8, or UTF-16 with a byte-order mark, and ends every line
// with "\n". Anything else is a *LineError. A Markdown fence round the whole
// text, left from pasting it, becomes empty lines.
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("decode text: %w", err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	n := 0
	for line := range strings.Lines(text) {
		n++
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", &LineError{n, "is not UTF-8 text; save the file again with the encoding UTF-8"}
		}
	}
	return unfenced(text), nil
}

func unfenced(text string) string {
	const fence = "```"
	if !strings.HasPrefix(strings.TrimSpace(text), fence) || strings.Count(text, fence) != 2 {
		return text
	}
	before, rest, _ := strings.Cut(text, fence)
	_, rest, _ = strings.Cut(rest, "\n")
	body, closed := strings.CutSuffix(strings.TrimRight(rest, " \t\n"), fence)
	if !closed {
		return text
	}
	return before + "\n" + body
}

// Read splits data at commas, semicolons, tabs or bars: whichever gives the
// widest row that isHeader accepts, unless a first line such as "sep=;" says.
// Rows above the header and empty rows are left out.
func Read(data []byte, isHeader func(cells []string) bool) (*Sheet, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	text, delimiters := declared(text)
	var best Sheet
	for _, delimiter := range delimiters {
		if header := findHeader(text, delimiter, isHeader); len(header.Cells) > len(best.Header.Cells) {
			best = Sheet{Delimiter: delimiter, Header: header}
		}
	}
	if best.Header.Line == 0 {
		return nil, ErrNoHeader
	}
	if err := checkQuotes(text, best.Delimiter, best.Header.Line); err != nil {
		return nil, err
	}
	cells, padding := 0, max(0, emptyTail(best.Header.Cells)-spareColumns)
	best.Header.Cells = best.Header.Cells[:len(best.Header.Cells)-padding]
	for row, err := range rows(text, best.Delimiter) {
		if cut := min(padding, emptyTail(row.Cells), len(row.Cells)-len(best.Header.Cells)); cut > 0 {
			row.Cells = slices.Clone(row.Cells[:len(row.Cells)-cut])
		}
		if cells += len(row.Cells) + rowCost; err != nil || cells > MaxCells {
			return nil, ErrTooLarge
		}
		if row.Line > best.Header.Line {
			best.Rows = append(best.Rows, row)
		}
	}
	return &best, nil
}

// spareColumns is how many empty columns at the right are kept. A spreadsheet
// whose rows were formatted to the end saves thousands.
const spareColumns = 64

func emptyTail(cells []string) (n int) {
	for n < len(cells) && cells[len(cells)-1-n] == "" {
		n++
	}
	return n
}

// declared blanks Excel's "sep=" line, so that the other lines keep their numbers.
func declared(text string) (string, []rune) {
	first, _, _ := strings.Cut(text, "\n")
	rest, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `" `)), "sep=")
	if !ok || rest == "" {
		return text, []rune{',', ';', '\t', '|'}
	}
	return text[len(first):], []rune(rest)[:1]
}

func findHeader(text string, delimiter rune, isHeader func([]string) bool) Row {
	seen := 0
	for row, err := range rows(text, delimiter) {
		if err == nil && isHeader(row.Cells) {
			return row
		}
		if seen++; seen > maxTitleRows {
			break
		}
	}
	return Row{}
}

// A reader gives ErrTooLarge in place of a row with too many delimiters, each of
// which would take forty bytes.
type reader struct {
	*csv.Reader
	source *source
}

func (r reader) next() ([]string, error) {
	r.source.seen = 0
	cells, err := r.Read()
	if r.source.seen > MaxRow {
		return nil, ErrTooLarge
	}
	return cells, err
}

type source struct {
	text, delimiter string
	seen            int // delimiters since the last row
}

func (s *source) Read(p []byte) (int, error) {
	if s.text == "" || s.seen > MaxRow {
		return 0, io.EOF
	}
	n := copy(p, s.text)
	s.text, s.seen = s.text[n:], s.seen+strings.Count(s.text[:n], s.delimiter)
	return n, nil
}

func newReader(text string, delimiter rune) reader {
	from := &source{text: text, delimiter: string(delimiter)}
	r := reader{csv.NewReader(from), from}
	r.Comma = delimiter
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = delimiter != '\t'
	return r
}

// rows allows a quotation mark inside a cell, as in 12" pipe.
func rows(text string, delimiter rune) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		r := newReader(text, delimiter)
		r.LazyQuotes = true
		for {
			cells, err := r.next()
			if errors.Is(err, ErrTooLarge) {
				yield(Row{}, err)
			}
			if err != nil {
				return
			}
			for i, cell := range cells {
				cells[i] = strings.TrimSpace(cell)
			}
			line, _ := r.FieldPos(0)
			if slices.Max(cells) != "" && !yield(Row{line, cells}, nil) {
				return
			}
		}
	}
}

// checkQuotes finds a quoted cell that is never closed, which would swallow the rows after it.
func checkQuotes(text string, delimiter rune, from int) error {
	r := newReader(text, delimiter)
	r.ReuseRecord = true
	for {
		_, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if errors.Is(err, ErrTooLarge) {
			return err
		}
		var bad *csv.ParseError
		if errors.As(err, &bad) && errors.Is(err, csv.ErrQuote) && bad.StartLine >= from {
			return &LineError{bad.StartLine, `has a cell that opens with " and does not end with one; close or remove the quotation mark`}
		}
	}
}
