package read

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/podwright/podwright/pods"
)

// A Figure is an amount, a date or an identifier in a text.
type Figure struct {
	Text string // as it was written
	// Canonical is the same for two spellings of one figure: "1234.5", "5 EUR" in
	// another currency, "20%", "2026-03-05", "--03-05" with no year, "INV0042".
	Canonical string
}

// Figures lists the amounts, dates, identifiers, addresses and links that a text
// states, in order. A whole number below 100 with no currency or percent sign
// only counts something, and is left out.
func Figures(c *pods.Charter, text string) []Figure {
	r := newReader(c)
	var all []Figure
	for words := range strings.Lines(text) {
		s := &sieve{reader: r, text: clean(words)}
		s.rest = []byte(s.text)
		s.each(linkShape, linkOf)
		s.each(mailShape, func(a string) string { return strings.ToLower(strings.Trim(a, "'*[")) })
		s.each(hostShape, hostOf)
		s.days()
		s.each(groupedCode, codeOf)
		s.each(rateShape, s.rateOf)
		s.sums()
		s.each(tokenShape, s.tokenOf)
		slices.SortFunc(s.found, func(a, b placed) int { return a.start - b.start })
		for _, f := range s.found {
			all = append(all, f.Figure)
		}
	}
	return all
}

// A sieve takes one kind of figure after another out of a line.
type sieve struct {
	*reader
	text  string
	rest  []byte // the text, less what was taken
	found []placed
}

type placed struct {
	Figure
	start int
}

var (
	linkShape = regexp.MustCompile(`(?i)\b(?:[a-z][a-z\d+]*://|www\.)[^\s<>"\])]*[^\s<>"\]).,;:!?'*]`)
	hostShape = regexp.MustCompile(`(?:[\pL\d-]+\.)+\pL{2,}(?:[/?](?:[^\s<>"\])]*[^\s<>"\]).,;:!?'*])?)?`)
	// Bank accounts and telephone numbers.
	groupedCode = regexp.MustCompile(`\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d[A-Z\d]{0,2})?\b|\+\d{1,3}(?: \d+){2,}\b|(?:^| )0\d{2,4}(?: \d{2,}\b)+`)
	rateShape   = regexp.MustCompile(`(?i)\d+(?:[.,]\d+)*\p{Zs}?(?:%|per ?cent\b|prozent\b)`)
	tokenShape  = regexp.MustCompile(`[\p{Sc}#]?[\pL\p{Nd}]+(?:[-–/_.,:'][\pL\p{Nd}]+)*\p{Sc}?`)
	counting    = regexp.MustCompile(`^[1-9]?\d(?:st|nd|rd|th|x|(?:-\p{Ll}{3,})+)?$`)
	smallRange  = regexp.MustCompile(`\b[1-9]?\d[-–][1-9]?\d (\pL+)`)
)

func (s *sieve) take(start, end int, canonical string) {
	if canonical != "" {
		s.found = append(s.found, placed{Figure{strings.TrimSpace(s.text[start:end]), canonical}, start})
		s.drop(start, end)
	}
}

func (s *sieve) drop(start, end int) { copy(s.rest[start:], strings.Repeat("\n", end-start)) }

func (s *sieve) each(shape *regexp.Regexp, canonical func(string) string) {
	for _, at := range shape.FindAllIndex(s.rest, -1) {
		s.take(at[0], at[1], canonical(s.text[at[0]:at[1]]))
	}
}

// linkOf keeps the case of a path, which can matter.
func linkOf(link string) string {
	if scheme, rest, ok := strings.Cut(link, "://"); ok && strings.HasPrefix(strings.ToLower(scheme), "http") {
		link = rest
	}
	host, path, _ := strings.Cut(link, "/")
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(host), "www.")+"/"+path, "/")
}

// hostOf takes a bare name that a mail program would make a link of.
func hostOf(link string) string {
	host := strings.ToLower(link[:strings.IndexAny(link+"/", "/?")])
	if _, known := publicsuffix.PublicSuffix(host[strings.LastIndexByte(host, '.')+1:]); !known {
		return ""
	}
	return linkOf(link)
}

func codeOf(code string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" #-–/_", r) {
			return -1
		}
		return unicode.ToUpper(plainMarks(r))
	}, code)
}

func (s *sieve) days() {
	for _, d := range datesIn(string(s.rest)) {
		day, err := s.date(d, habit{})
		switch {
		case d.year == noYear:
			day = fmt.Sprintf("--%02d-%02d", d.month, d.day)
		case err != nil:
			day = fold(d.words)
		}
		s.take(d.start, d.end, day)
	}
}

func (s *sieve) rateOf(rate string) string {
	digits := strings.TrimRightFunc(rate, func(r rune) bool { return !isDigit(r) })
	if n, err := s.number(sum{digits: digits}, false, habit{}); err == nil {
		digits = n.String()
	}
	return digits + "%"
}

func (s *sieve) sums() {
	for _, f := range s.figures(string(s.rest)) {
		n, err := s.number(f.sum, false, habit{})
		inCode := codeBefore.Match(s.rest[max(0, f.start-4):f.start]) || isAlphanumeric(lastRune(s.text[:f.start])) ||
			codeGoesOn.Match(s.rest[f.end:]) || isAlphanumeric(firstRune(s.text[f.end:]))
		switch {
		case err != nil, !isMoney(f) && (inCode || len(f.digits) < 3 || f.digits[0] == '0'): // left for tokenOf
		case s.origin(f.mark) == foreign:
			s.take(f.start, f.end, n.String()+" "+currencyName(f.mark))
		case !isMoney(f) && strings.HasPrefix(f.words, "("): // "your order (4711)"
			s.take(f.start, f.end, n.Abs().String())
		case alterAfter.Match(s.rest[f.end:]):
			more := alterAfter.Find(s.rest[f.end:])
			s.take(f.start, f.end+len(more), n.String()+codeOf(string(more)))
		default:
			s.take(f.start, f.end, n.String())
		}
	}
	for _, at := range smallRange.FindAllSubmatchIndex(s.rest, -1) { // "3-5 days"
		if s.origin(s.text[at[2]:at[3]]) == unmarked && (at[0] == 0 || s.rest[at[0]-1] == ' ') {
			s.drop(at[0], at[2])
		}
	}
}

// currencyName gives a mark's code, if it can mean only one.
func currencyName(mark string) string {
	switch codes := strings.Fields(string(currenciesOf(fold(mark)))); {
	case len(codes) == 1:
		return codes[0]
	case mark == "€":
		return "EUR"
	case mark == "£":
		return "GBP"
	}
	return strings.ToUpper(mark)
}

// tokenOf takes whatever else has a digit in it, so that no spelling slips by.
func (s *sieve) tokenOf(token string) string {
	if !strings.ContainsFunc(token, unicode.IsDigit) || counting.MatchString(token) {
		return ""
	}
	return codeOf(token)
}
