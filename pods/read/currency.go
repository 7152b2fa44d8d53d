package read

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"github.com/podwright/podwright/pods/cases"
)

// An origin is whose currency a mark stands for. Of two marks on one sum, the
// greater counts.
type origin int

const (
	unmarked origin = iota // not a currency mark
	shared                 // the pod's, but other currencies use it too
	own
	foreign
)

// Codes that are also words count only in capitals, and only beside a sum.
const wordCodes vocabulary = " all amd bam bob cop cup gel mad mop pen rub sos top try alk ara arm bad bel bop esa pes sit sur yum "

// currenciesOf lists the currencies that a folded symbol or name can mean.
// Symbols that it does not list are compared with the pod's own.
func currenciesOf(mark string) vocabulary {
	switch mark {
	case "rm", "ringgit":
		return " MYR "
	case "rp":
		return " IDR "
	case "rs", "rupees":
		return " INR LKR MUR NPR PKR "
	case "kr":
		return " DKK ISK NOK SEK "
	case "zł", "zl":
		return " PLN "
	case "kc":
		return " CZK "
	case "ft":
		return " HUF "
	case "lei":
		return " RON "
	case "tl":
		return " TRY "
	case "fr", "sfr", "francs", "franken":
		return " CHF "
	case "euro", "euros":
		return " EUR "
	case "pound", "pounds":
		return " GBP "
	case "dollar", "dollars":
		return " AUD CAD HKD NZD SGD USD "
	case "yen", "円":
		return " JPY "
	case "rmb", "yuan", "元":
		return " CNY "
	case "¥", "￥":
		return " CNY JPY "
	case "baht":
		return " THB "
	case "r$":
		return " BRL "
	case "a$", "c$", "s$", "au$", "ca$", "hk$", "mx$", "nz$", "sg$", "us$":
		return dollarOf(strings.ToUpper(strings.TrimSuffix(mark, "$")))
	}
	return ""
}

func dollarOf(country string) vocabulary {
	for _, code := range []string{"AUD", "CAD", "HKD", "MXN", "NZD", "SGD", "USD"} {
		if strings.HasPrefix(code, country) {
			return vocabulary(" " + code + " ")
		}
	}
	return ""
}

func isSymbol(r rune) bool { return unicode.Is(unicode.Sc, r) }

func (r *reader) origin(mark string) origin {
	if mark == "" {
		return unmarked
	}
	folded := fold(mark)
	codes := currenciesOf(folded)
	switch mine := codes.has(r.job.Currency); {
	case mine && len(codes) > len(" XXX "), mark == "$" && r.symbol == "$":
		return shared
	case mine, mark == r.symbol, strings.EqualFold(strings.TrimSuffix(mark, r.symbol), r.job.Currency):
		return own
	case codes != "", strings.ContainsFunc(mark, isSymbol):
		return foreign
	}
	if _, err := currency.ParseISO(mark); err == nil && (mark == strings.ToUpper(mark) || !wordCodes.has(folded)) {
		return foreign
	}
	return unmarked
}

func (r *reader) foreignSum(words, mark string) cases.Value {
	v := doubt("%s is in %s, not %s", quote(words), excerpt(mark), r.job.Currency)
	v.Original = excerpt(words)
	if !strings.Contains(words, mark) {
		v.Original = excerpt(words + " " + mark)
	}
	return v
}

// inCurrency makes a sum a doubt if the currency that was stated for it is not the pod's.
func (r *reader) inCurrency(v cases.Value, stated string) cases.Value {
	if o := r.origin(stated); stated == "" || o == own || o == shared || v.Original != "" {
		return v
	}
	other := r.foreignSum(v.Source.Words, stated)
	other.Source = v.Source
	return other
}

var (
	markWord       = regexp.MustCompile(`[\p{L}\p{Sc}]+`)
	runsInto       = regexp.MustCompile(`^[.,/-][\pL\d]`)
	statesCurrency = regexp.MustCompile(`(?i)(\(|\b(in|en|currency|währung|devise|moneda|valuta)\b[\s:]*)$`)
)

// marksIn lists the currency marks of a line that are no accident: symbols,
// marks on sums with decimals, and those in "(EUR)" and "prices in EUR".
func (r *reader) marksIn(line string, figures []figure) []string {
	var marks []string
	for _, at := range markWord.FindAllStringIndex(line, -1) {
		mark := line[at[0]:at[1]]
		for len(figures) > 0 && figures[0].end <= at[0] {
			figures = figures[1:]
		}
		if wordCodes.has(strings.ToLower(mark)) || r.origin(mark) == unmarked {
			continue
		}
		onSum := len(figures) > 0 && figures[0].start <= at[0] && strings.ContainsAny(figures[0].digits, ".,")
		if onSum || isSymbol(lastRune(mark)) || majorMarks.has(mark) && !runsInto.MatchString(line[at[1]:]) || statesCurrency.MatchString(line[max(0, at[0]-20):at[0]]) {
			marks = append(marks, mark)
		}
	}
	return marks
}

// These mean a currency wherever they stand alone.
const majorMarks vocabulary = " AUD CHF CNY CZK DKK EUR GBP HKD IDR INR JPY MYR NOK NZD PLN RM SEK SGD THB USD ZAR "

// otherCurrency gives the mark of a currency that is at least as common among
// marks as the pod's own, if there is one.
func (r *reader) otherCurrency(marks []string) string {
	first, lead := "", 0
	for _, mark := range marks {
		switch r.origin(mark) {
		case own:
			lead--
		case foreign:
			if lead++; first == "" {
				first = mark
			}
		}
	}
	if lead < 0 {
		return ""
	}
	return first
}
