package read

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

var dotted = regexp.MustCompile(`^-?\d{1,20}(\.\d{1,20})?$`)

// Canonical gives the canonical spelling of what a model wrote for a field. The
// locale plays no part: a date is year-month-day, and a number has a decimal point.
func Canonical(c *pods.Charter, f pods.Field, text string) (string, error) {
	if len(text) > maxValue {
		return "", fmt.Errorf("%s is longer than %d bytes", quote(text), maxValue)
	}
	switch text = clean(text); {
	case text == "":
		return "", fmt.Errorf("nothing was given; %s", remedy(c, f))
	case isNumeric(f):
		return newReader(c).dottedNumber(f, text)
	case f.Type == pods.Date:
		t, err := time.Parse(time.DateOnly, text)
		if day, ok := calendarDay(t.Year(), int(t.Month()), t.Day()); err == nil && ok {
			return day, nil
		}
		return "", fmt.Errorf("%s is not a day in the calendar; %s", quote(text), remedy(c, f))
	}
	v := newReader(c).value(f, text, habit{})
	if v.Doubt != "" {
		return "", fmt.Errorf("%s; %s", v.Doubt, remedy(c, f))
	}
	return v.Text, nil
}

func (r *reader) dottedNumber(f pods.Field, text string) (string, error) {
	if !dotted.MatchString(text) {
		return "", fmt.Errorf("%s is not a plain number; write it like 1234.50, with no currency or thousands mark", quote(text))
	}
	return r.spell(f, decimal.RequireFromString(text)), nil
}

// Supports reports whether a document's words state a canonical value, and
// where. That they state it does not prove that it belongs to the field. A
// choice is a judgement: it is always supported, and its source is an agent.
func Supports(c *pods.Charter, f pods.Field, value, words string) (cases.Source, bool) {
	if f.Type == pods.Choice {
		return cases.Source{Kind: cases.FromAgent, Words: "a judgement, not read from the document"}, true
	}
	if clean(value) == "" || len(words) > maxText {
		return cases.Source{}, false
	}
	if !isNumeric(f) && f.Type != pods.Date {
		return appears(f, value, words)
	}
	if f.Type == pods.Number {
		words = countMark.ReplaceAllString(words, "$1 $2")
	}
	p := newReader(c).newPage(words)
	var first cases.Source
	for _, l := range p.lines {
		start, end, ok := p.states(l, f, value)
		if !ok {
			continue
		}
		source := l.source(cases.Value{}, l.around(start, end)).Source
		if l.names(f) {
			return source, true
		}
		if first.Kind == "" {
			first = source
		}
	}
	return first, first.Kind != ""
}

// A count or a rate is a number too: "3x", "x3", "20%".
var countMark = regexp.MustCompile(`(\d)(?: ?%|x\b)|\bx(\d)`)

func (l line) names(f pods.Field) bool {
	return slices.ContainsFunc(l.labels, func(at label) bool { return at.field == f.Name })
}

// states finds a date or a number in a line.
func (p *page) states(l line, f pods.Field, value string) (start, end int, ok bool) {
	if f.Type == pods.Date {
		for _, d := range l.dates {
			if day, err := p.date(d, p.habit); err == nil && day == value {
				return d.start, d.end, true
			}
		}
		return 0, 0, false
	}
	want, err := decimal.NewFromString(value)
	for _, fig := range l.figures {
		n, unsure := p.number(fig.sum, f.Type == pods.Money, p.habit)
		if err == nil && unsure == nil && n.Equal(want) && l.isWhole(fig) && p.suits(l, f, fig) {
			return fig.start, fig.end, true
		}
	}
	return 0, 0, false
}

var (
	groupBefore = regexp.MustCompile(`(^|[^\d.,/:-])\d{1,3} $`)
	groupAfter  = regexp.MustCompile(`^ \d{3}(\D|$)`)
	shortWhole  = regexp.MustCompile(`^\d{1,3}$`)
	signBefore  = regexp.MustCompile(`(^|[^-])[-−–] $`)
	alterAfter  = regexp.MustCompile(`(?i)^ ?(cr|k|m|bn|mio|thousand|million|billion)\b`)
)

// isWhole reports whether a figure is all of its number. In "1 234.50" and
// "- 5.00" it may not be.
func (l line) isWhole(f figure) bool {
	before, after := l.text[max(0, f.start-8):f.start], l.text[f.end:]
	switch {
	case groupBefore.MatchString(before) && groupAfter.MatchString(" "+f.words):
	case shortWhole.MatchString(f.digits) && isDigit(lastRune(f.words)) && groupAfter.MatchString(after):
	case signBefore.MatchString(before), alterAfter.MatchString(after):
	case slices.ContainsFunc(l.dates, func(d dateText) bool { return d.start <= f.start && f.end <= d.end }):
	default:
		return true
	}
	return false
}

// suits reports whether a figure is of the field's kind, and in the pod's currency.
func (p *page) suits(l line, f pods.Field, fig figure) bool {
	switch {
	case f.Type == pods.Number:
		return fig.mark == ""
	case p.origin(fig.mark) == foreign:
		return false
	case p.origin(fig.mark) == own:
		return true
	case !isMoney(fig) && !l.names(f) && (p.habit.point || p.habit.comma):
		return false // among sums with decimals, a bare number counts or names something
	}
	marks := p.marksIn(cut(l.text, 10*maxWords), l.figures)
	if slices.ContainsFunc(marks, func(mark string) bool { return p.origin(mark) == foreign }) {
		return false
	}
	return p.currency == "" || slices.ContainsFunc(marks, func(mark string) bool { return p.origin(mark) == own })
}

// appears finds a text or an address as whole words, whatever its case and spacing.
func appears(f pods.Field, value, words string) (cases.Source, bool) {
	words = strings.Map(plainInLine, strings.ReplaceAll(words, "\r\n", "\n"))
	want, _ := squeezed(strings.Map(plainInLine, value))
	all, places := squeezed(words)
	for from := 0; want != ""; from++ {
		i := strings.Index(all[from:], want)
		if i < 0 {
			break
		}
		from += i
		start, last := places[from], places[from+len(want)-1]
		end := last + len(string(firstRune(words[last:])))
		if wholeWords(f, words[max(0, start-8):start], words[start:end], words[end:]) {
			return sourceAt(words, start, end), true
		}
	}
	return cases.Source{}, false
}

func sourceAt(text string, start, end int) cases.Source {
	top, left := strings.LastIndexByte(text[:start], '\f')+1, strings.LastIndexAny(text[:start], "\n\f")+1
	rest, _, _ := strings.Cut(text[end:], "\n")
	l := line{number: 1 + strings.Count(text[top:start], "\n"), text: text[left : end+len(rest)]}
	if strings.Contains(text, "\f") {
		l.sheet = 1 + strings.Count(text[:start], "\f")
	}
	return l.source(cases.Value{}, l.around(start-left, end-left)).Source
}

func plainInLine(r rune) rune {
	switch {
	case r == '\n' || r == '\f':
		return r
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return plainMarks(r)
}

// squeezed drops case and spaces, and gives the place in s of each byte that is left.
func squeezed(s string) (string, []int) {
	var b strings.Builder
	var places []int
	for i, r := range s {
		if unicode.IsSpace(r) {
			continue
		}
		b.WriteRune(unicode.ToLower(r))
		for len(places) < b.Len() {
			places = append(places, i)
		}
	}
	return b.String(), places
}

var (
	codeBefore    = regexp.MustCompile(`[\pL\d][-/_]$|\d[.,]$`)
	codeGoesOn    = regexp.MustCompile(`^([-/_][\pL\d]|[.,]\d)`)
	nextGroup     = regexp.MustCompile(`^ \d{1,4}(\s|$)`)
	addressBefore = regexp.MustCompile(`[\pL\d][._+'%-]+$`)
	addressGoesOn = regexp.MustCompile(`^[.@-][\pL\d]`)
)

// wholeWords reports whether found is no part of a longer word, code or address.
func wholeWords(f pods.Field, before, found, after string) bool {
	runsOn := func(a, b rune) bool {
		return isAlphanumeric(a) && isAlphanumeric(b) && (isDigit(a) || isDigit(b) || joined(a, b))
	}
	switch {
	case runsOn(lastRune(before), firstRune(found)), runsOn(lastRune(found), firstRune(after)):
		return false
	case f.Type == pods.Email:
		return !addressBefore.MatchString(before) && !addressGoesOn.MatchString(after) && !strings.ContainsAny(found, " \n")
	case !hasDigit(found):
		return true
	case isCode(f) && (strings.Contains(found, "\n") || strings.Contains(found, "  ")):
		return false // two rows or columns are two codes
	}
	inGroups := strings.Contains(found, " ") && isDigit(lastRune(found))
	return !codeBefore.MatchString(before) && !codeGoesOn.MatchString(after) && (!inGroups || !nextGroup.MatchString(after))
}
