package agents

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/read"
)

var (
	token       = regexp.MustCompile(`-?[\pL\d](?:[\pL\d._/@+:-]*[\pL\d])?`)
	plainNumber = regexp.MustCompile(`^-?\d{1,40}(\.\d{1,40})?$`)
	smallCount  = regexp.MustCompile(`^\d{1,2}$`)
	digits      = regexp.MustCompile(`\d+`)
	// A currency's name or sign, with the digit on either side if there is one.
	currencyWord = regexp.MustCompile(`(?i)(\d(?:[.,][-–]+)?[\p{Zs}*-]*)?(per ?cent\b|\p{Sc}|\pL+)([\p{Zs}*-]*\d)?`)
	currencyName = regexp.MustCompile(`(?i)^(?:\p{Sc}|eur|usd|gbp|chf|(?:\pL*(?:hundert|tausend|zig))?euros?|dollars?|pounds?|pence|cents?|franken|francs?)$`)
	isoDay       = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(T|$)`)
)

// evidence is the figures that the case and the tools have given, each in the
// canonical spelling of a read.Figure.
type evidence struct {
	charter *pods.Charter
	given   map[string]bool
	// invented are those that the model itself put to a tool. One that comes
	// back in "nothing found for …" is no more true for that.
	invented map[string]bool
	// backed are those that rest on more than the sender's own words.
	backed map[string]bool
}

func newEvidence(c *pods.Charter) *evidence {
	return &evidence{charter: c, given: map[string]bool{}, invented: map[string]bool{}, backed: map[string]bool{}}
}

// plain drops a number's spare zeros and a timestamp's time.
func plain(text string) string {
	if m := isoDay.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	if plainNumber.MatchString(text) {
		return decimal.RequireFromString(text).String()
	}
	return text
}

func (e *evidence) take(figure string) {
	if figure = plain(figure); e.invented[figure] {
		return
	}
	e.given[figure] = true
	if isoDay.MatchString(figure) {
		e.given["-"+figure[len("2006"):]] = true // the day without its year
	}
}

// add takes words that people wrote.
func (e *evidence) add(text string) {
	for _, f := range read.Figures(e.charter, text) {
		e.take(f.Canonical)
	}
	for _, n := range e.smallNumbers(text) {
		e.take(n)
	}
}

// back notes that a system or one of the pod's own people gave these figures.
func (e *evidence) back(figures ...string) {
	for _, figure := range figures {
		e.backed[plain(figure)] = e.given[plain(figure)]
	}
}

// smallNumbers lists the bare numbers that read.Figures leaves out.
func (e *evidence) smallNumbers(text string) []string {
	figures := read.Figures(e.charter, text)
	text = strings.Join(strings.Fields(text), " ")
	var rest string
	for _, f := range figures {
		if before, after, ok := strings.Cut(text, strings.Join(strings.Fields(f.Text), " ")); ok {
			rest, text = rest+before+" ", after
		}
	}
	return slices.DeleteFunc(digits.FindAllString(rest+text, -1), func(n string) bool { return !smallCount.MatchString(n) })
}

// addValue takes a canonical value, which no locale applies to.
func (e *evidence) addValue(f pods.Field, text string) {
	if e.take(text); f.Type == pods.Text {
		e.add(text)
	}
}

// inData reads a tool's text both as people write here and as programs do.
func (e *evidence) inData(text string) []string {
	text = strings.NewReplacer(`\n`, "\n", `\t`, " ", `\/`, "/", `\u0026`, "&", `"`, "\n").Replace(text)
	all := token.FindAllString(text, -1)
	for _, f := range read.Figures(e.charter, text) {
		all = append(all, f.Canonical)
	}
	return all
}

func (e *evidence) addResult(text string) {
	for _, figure := range e.inData(text) {
		e.take(figure)
	}
}

func (e *evidence) suspect(args string) {
	for _, figure := range e.inData(args) {
		e.invented[plain(figure)] = true
	}
}

// lacks lists what a value states that nothing has given.
func (e *evidence) lacks(f pods.Field, text string) []string {
	var missing []string
	switch f.Type {
	case pods.Money, pods.Number, pods.Date, pods.Email:
		if counts := f.Type == pods.Number && smallCount.MatchString(plain(text)); !counts && !e.given[plain(text)] {
			missing = append(missing, text)
		}
	case pods.Text:
		for _, figure := range read.Figures(e.charter, text) {
			if !among(e.given, figure.Canonical) {
				missing = append(missing, figure.Text)
			}
		}
		if f.Draft != "" {
			missing = append(missing, looseCurrencies(text)...)
		}
	case pods.Choice:
	}
	return missing
}

// among allows that prose says "a credit of 5.00" for -5.00, and that data gives
// a sum and its currency apart.
func among(set map[string]bool, figure string) bool {
	key := plain(figure)
	sum, currency, _ := strings.Cut(key, " ")
	return set[key] || set["-"+key] || set[sum] && set[currency]
}

// looseCurrencies lists the currencies named with no digits beside them, which
// is how a sum in words shows.
func looseCurrencies(text string) (loose []string) {
	for _, m := range currencyWord.FindAllStringSubmatch(text, -1) {
		if m[1] == "" && m[3] == "" && currencyName.MatchString(m[2]) {
			loose = append(loose, `"`+m[2]+`" with no sum in digits`)
		}
	}
	return loose
}

// weak lists the numbers of a draft that passed on no evidence, and those that
// passed on the sender's word alone.
func (e *evidence) weak(text string) (ungiven, claimed []string) {
	for _, f := range read.Figures(e.charter, text) {
		sum, _, _ := strings.Cut(f.Canonical, " ")
		if plainNumber.MatchString(strings.TrimSuffix(sum, "%")) && !among(e.backed, f.Canonical) {
			claimed = append(claimed, f.Text)
		}
	}
	for _, n := range e.smallNumbers(text) {
		switch {
		case !among(e.given, n):
			ungiven = append(ungiven, n)
		case !among(e.backed, n):
			claimed = append(claimed, n)
		}
	}
	return ungiven, claimed
}
