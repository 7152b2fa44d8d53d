package read

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/podwright/podwright/pods"
)

// A habit is how numbers and dates are written, by a locale or by a file's
// unambiguous values. With both of a pair, or neither, the matter is open.
type habit struct {
	point, comma         bool // the decimal mark
	dayFirst, monthFirst bool
}

const (
	monthFirstRegions vocabulary = " US AS FM GU MH MP PH PR PW UM VI "
	// Here the year comes first, or both orders are in use.
	openOrderRegions vocabulary = " CA CN HU JP KP KR LT MN TW "
)

func habitOf(locale string) habit {
	tag := language.Make(locale)
	region, _ := tag.Region()
	h := habit{comma: strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 1.5), ",")}
	h.point = !h.comma
	h.monthFirst = monthFirstRegions.has(region.String())
	h.dayFirst = !h.monthFirst && !openOrderRegions.has(region.String())
	return h
}

// see learns from words that are meant to be one value of a field.
func (r *reader) see(h *habit, f pods.Field, words string) {
	switch {
	case len(words) > maxWords:
	case isNumeric(f):
		if s, ok := r.parseSum(clean(words)); ok {
			h.seeNumber(s.digits)
		}
	case f.Type == pods.Date:
		if d, ok := wholeDate(clean(words)); ok {
			h.seeDate(d)
		}
	}
}

// seeNumber learns from digits whose decimal mark is beyond doubt.
func (h *habit) seeNumber(digits string) {
	_, point := withMark(digits, ".")
	_, comma := withMark(digits, ",")
	h.point = h.point || point && !comma
	h.comma = h.comma || comma && !point
}

// seeDate learns from a date whose order is beyond doubt.
func (h *habit) seeDate(d dateText) {
	if d.open {
		h.dayFirst = h.dayFirst || d.day > 12 && d.month <= 12
		h.monthFirst = h.monthFirst || d.month > 12 && d.day <= 12
	}
}
