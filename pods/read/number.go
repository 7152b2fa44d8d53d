package read

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
)

const maxDigits = 40 // characters in a number

// A sum is a number as it was written, with its sign and currency mark.
type sum struct {
	words    string
	digits   string // with its decimal and group marks
	negative bool
	mark     string
}

const markShape = `([\p{L}\p{Sc}]{1,8}\.?)?`

var (
	sumShape = regexp.MustCompile(`^([-+( ]*)` + markShape + `([-+( ]*)([.,]?\d(?:[\d.,' ]*\d)?)([.,]--?)?([-) ]*)` + markShape + `([-) ]*)$`)
	// Thousands, or lakhs as in India.
	grouped = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3})$`)
)

// plainMarks gives each kind of space, minus, apostrophe and digit one spelling.
func plainMarks(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r == '−' || r == '–' || r == '‒' || r == '‑':
		return '-'
	case r >= '！' && r <= '～': // full-width forms
		return r - '！' + '!'
	case r == '’':
		return '\''
	}
	return r
}

// parseSum takes apart words that are one number and nothing else.
func (r *reader) parseSum(words string) (sum, bool) {
	m := sumShape.FindStringSubmatch(strings.Map(plainMarks, words))
	if m == nil || len(m[4]) > maxDigits {
		return sum{}, false
	}
	s := sum{words: words, digits: m[4]}
	for _, mark := range []string{m[2], m[7]} {
		mark = strings.TrimSuffix(mark, ".")
		if mark != "" && r.origin(mark) == unmarked {
			return sum{}, false
		}
		if r.origin(mark) > r.origin(s.mark) {
			s.mark = mark
		}
	}
	// In "RM.50" the point may end the mark or begin the number.
	if strings.HasSuffix(m[2], ".") && m[3] == "" && !strings.ContainsAny(s.digits, ".,") {
		return sum{}, false
	}
	switch strings.ReplaceAll(m[1]+m[3]+"0"+m[6]+m[8], " ", "") {
	case "0", "+0":
	case "-0", "0-", "(0)", "(-0)":
		s.negative = true
	default:
		return sum{}, false
	}
	return s, true
}

// withMark reads digits on the assumption that mark is the decimal mark.
func withMark(digits, mark string) (decimal.Decimal, bool) {
	whole, fraction, _ := strings.Cut(digits, mark)
	if i := strings.IndexAny(whole, ".,' "); i >= 0 {
		whole = strings.ReplaceAll(whole, whole[i:i+1], "_")
	}
	if len(digits) > maxDigits || !grouped.MatchString(whole) || strings.ContainsAny(fraction, ".,' ") {
		return decimal.Zero, false
	}
	n, err := decimal.NewFromString("0" + strings.ReplaceAll(whole, "_", "") + "." + fraction + "0")
	return n, err == nil
}

// number gives a sum's one meaning. Only a spelling like 1,234 has two. The
// locale chooses between them, unless the values around it say otherwise or it
// would give money more decimals than the currency has.
func (r *reader) number(s sum, money bool, seen habit) (decimal.Decimal, error) {
	local, other := ".", ","
	agrees, differs := seen.point, seen.comma
	if r.locale.comma {
		local, other, agrees, differs = other, local, differs, agrees
	}
	n, ok := withMark(s.digits, local)
	alt, altOK := withMark(s.digits, other)
	tooFine := money && r.places < 3 && strings.Contains(s.digits, local)
	switch {
	case !ok && !altOK:
		return n, fmt.Errorf("%s is not a number", quote(s.words))
	case !ok:
		n = alt
	case !altOK || n.Equal(alt):
	case tooFine && differs && !agrees:
		n = alt
	case differs || tooFine && !agrees:
		return n, fmt.Errorf("%s could be %s or %s", quote(s.words), n, alt)
	}
	if s.negative {
		n = n.Neg()
	}
	return n, nil
}

// A figure is a sum at a place in a line.
type figure struct {
	sum
	start, end int
}

var (
	// A plain space joins groups only before a decimal comma: "2 104.50" is
	// more often a quantity and a price.
	digitRun    = regexp.MustCompile(`\d{1,3}(?: \d{3})+,\d\d?\b|\d+(?:[.,'’]\d+|[\x{a0}\x{202f}\x{2009}]\d{3}\b)*(?:[.,]--?)?|\B[.,]\d\d\b`)
	markBefore  = regexp.MustCompile(`([\p{L}\p{Sc}]+)\.?[\s\p{Zs}]*[-−–(]?$`)
	markAfter   = regexp.MustCompile(`^[-−)]?[\s\p{Zs}]?([\p{L}\p{Sc}]+)`)
	twoDecimals = regexp.MustCompile(`[.,]\d\d$`)
	notASum     = regexp.MustCompile(`^(\s?%|[/:\-–]\d|\p{L}\p{L}|[kKmMxX])`)
)

// figures finds the sums in a line. Rates, times, dates and codes are not sums.
func (r *reader) figures(line string) []figure {
	var found []figure
	done := 0
	for _, at := range digitRun.FindAllStringIndex(line, -1) {
		start, end := at[0], at[1]
		if start < done {
			continue
		}
		from := max(done, start-40)
		if m := markBefore.FindStringSubmatchIndex(line[from:start]); m != nil && r.origin(line[from+m[2]:from+m[3]]) != unmarked {
			start = from + m[2]
		}
		if m := markAfter.FindStringSubmatch(line[end:]); m != nil && r.origin(m[1]) != unmarked && endsSum(line[end+len(m[0]):], start < at[0]) {
			end += len(m[0])
		}
		if notASum.MatchString(line[end:]) || continuesCode(line[:start]) {
			continue
		}
		// One letter after two decimals is a tax code. Elsewhere it may be a misread digit.
		if unicode.IsLetter(firstRune(line[end:])) && !twoDecimals.MatchString(line[start:end]) {
			continue
		}
		start, end = withSign(line, start, end)
		if s, ok := r.parseSum(line[start:end]); ok {
			found, done = append(found, figure{s, start, end}), end
		}
	}
	return found
}

// endsSum reports whether a mark before rest belongs to the sum on its left.
func endsSum(rest string, marked bool) bool {
	return !marked || !isDigit(firstRune(strings.TrimLeft(rest, " ")))
}

func continuesCode(before string) bool {
	last := lastRune(before)
	if last == '/' || last == ':' || last == '-' {
		return isDigit(lastRune(before[:len(before)-1]))
	}
	return isAlphanumeric(last) || last == '#'
}

// withSign widens a sum to its minus sign or brackets. A row of dashes is no sign.
func withSign(line string, start, end int) (int, int) {
	before, after := line[:start], line[end:]
	if r := lastRune(before); plainMarks(r) == '-' && !strings.HasSuffix(before, "--") {
		start -= len(string(r))
	} else if r := firstRune(after); plainMarks(r) == '-' && !strings.HasPrefix(after, "--") {
		end += len(string(r))
	}
	inner := line[start:end]
	if strings.HasSuffix(line[:start], "(") && (strings.Contains(inner, ")") || strings.HasPrefix(line[end:], ")")) {
		start--
	}
	if strings.Contains(line[start:end], "(") && strings.HasPrefix(line[end:], ")") {
		end++
	}
	return start, end
}
