package agents

import (
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/read"
)

var (
	token       = regexp.MustCompile(`-?[\pL\d](?:[\pL\d._/@+:-]*[\pL\d])?`)
	plainNumber = regexp.MustCompile(`^-?\d{1,40}(\.\d{1,40})?$`)
	isoDay      = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(T|$)`)
)

// evidence is the figures that the case and the tools have given, each in the
// canonical spelling of a read.Figure.
type evidence struct {
	charter *pods.Charter
	given   map[string]bool
	// invented are those that the model itself put to a tool. One that comes
	// back in "nothing found for …" is no more true for that.
	invented map[string]bool
}

func newEvidence(c *pods.Charter) *evidence {
	return &evidence{charter: c, given: map[string]bool{}, invented: map[string]bool{}}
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
	case pods.Money, pods.Date, pods.Email:
		if !e.given[plain(text)] {
			missing = append(missing, text)
		}
	case pods.Text:
		for _, figure := range read.Figures(e.charter, text) {
			// Prose says "a credit of 5.00" for -5.00, and data gives a sum and its currency apart.
			key := plain(figure.Canonical)
			sum, currency, _ := strings.Cut(key, " ")
			if apart := e.given[sum] && e.given[currency]; !e.given[key] && !e.given["-"+key] && !apart {
				missing = append(missing, figure.Text)
			}
		}
	case pods.Number, pods.Choice:
	}
	return missing
}
