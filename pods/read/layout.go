package read

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/responses"
)

const (
	columnWidth = 4.0 // points of a page that one character of its text stands for
	maxIndent   = 400
)

// A span is characters that stand together on a page. Its top is above its bottom.
type span struct {
	text string
	responses.CharPosition
}

func (r span) height() float64 { return r.Top - r.Bottom }
func (r span) middle() float64 { return (r.Top + r.Bottom) / 2 }

// layOut sets a page's characters in rows and columns as the eye sees them, since
// a PDF may draw all its labels first and their values later. Text that is not
// upright follows, in the order in which it was drawn.
func layOut(chars []*responses.GetPageTextStructuredChar) string {
	spans, turned := spansOf(chars)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.middle(), a.middle()) })
	margin := math.Inf(1)
	for _, r := range spans {
		margin = min(margin, r.Left)
	}
	var page strings.Builder
	for len(spans) > 0 {
		n := 1
		for n < len(spans) && sameRow(spans[:n], spans[n]) {
			n++
		}
		page.WriteString(rowOf(spans[:n], margin) + "\n")
		if n < len(spans) && spans[0].Bottom-spans[n].Top > 2*spans[0].height() {
			page.WriteString("\n")
		}
		spans = spans[n:]
	}
	return page.String() + turned
}

func spansOf(chars []*responses.GetPageTextStructuredChar) (spans []span, turned string) {
	var aslant strings.Builder
	space := "" // what stood before this character
	for _, c := range chars {
		text, box := c.Text, c.PointPosition
		if text == "\x02" { // PDFium's mark for a hyphen that ends a line
			text = "-"
		}
		if strings.TrimSpace(text) == "" {
			space += text
			continue
		}
		switch last := len(spans) - 1; {
		case math.Cos(c.Angle) < 0.9:
			aslant.WriteString(strings.ReplaceAll(space, "\r", "") + text)
		case last >= 0 && spans[last].reaches(box):
			r := &spans[last]
			r.text += strings.Trim(string(firstRune(space)), "\x00\r\n") + text
			r.Right, r.Top, r.Bottom = max(r.Right, box.Right), max(r.Top, box.Top), min(r.Bottom, box.Bottom)
		default:
			spans = append(spans, span{text, box})
		}
		space = ""
	}
	if aslant.Len() > 0 {
		turned = "\n" + aslant.String() + "\n"
	}
	return spans, turned
}

// reaches reports whether a character continues a span: beside it, and within a wide space.
func (r span) reaches(c responses.CharPosition) bool {
	size := max(r.height(), c.Top-c.Bottom, columnWidth)
	return c.Left-r.Right < 1.3*size && c.Left > r.Right-2*size && c.Top > r.Bottom-size/4 && c.Bottom < r.Top+size/4
}

// sameRow reports whether a span is level with a row's first.
func sameRow(row []span, next span) bool {
	return row[0].middle()-next.middle() < max(min(row[0].height(), next.height()), columnWidth)*0.6
}

func rowOf(spans []span, margin float64) string {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.Left, b.Left) })
	var row strings.Builder
	width := 0
	for i, r := range spans {
		gap := max(0, int(min(math.Round((r.Left-margin)/columnWidth), maxIndent))-width)
		if i > 0 {
			gap = max(gap, 3)
			if apart := r.Left - spans[i-1].Right; apart > -1 && spans[i-1].reaches(r.CharPosition) {
				gap = 1
			}
		}
		row.WriteString(strings.Repeat(" ", gap) + r.text)
		width += gap + utf8.RuneCountInString(r.text)
	}
	return row.String()
}
