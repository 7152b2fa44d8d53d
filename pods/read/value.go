package read

import (
	"errors"
	"fmt"
	"net/mail"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const maxValue = 20000 // bytes in one text value

// Value gives the canonical spelling of what a person typed for a field, or an
// error that says what is wrong and what to type.
func Value(c *pods.Charter, f pods.Field, typed string) (string, error) {
	if clean(typed) == "" {
		return "", fmt.Errorf("%s: nothing was given; %s", f.Name, remedy(c, f))
	}
	v := newReader(c).value(f, typed, habit{})
	if v.Doubt != "" {
		return "", fmt.Errorf("%s: %s; %s", f.Name, v.Doubt, remedy(c, f))
	}
	return v.Text, nil
}

func remedy(c *pods.Charter, f pods.Field) string {
	switch f.Type {
	case pods.Money:
		return "give the sum in " + c.Job.Currency + ", written like 1234.50"
	case pods.Number:
		return "write it like 1234 or 1234.5"
	case pods.Date:
		return "write it as year-month-day, like 2026-01-25"
	case pods.Choice:
		return "choose one of " + strings.Join(f.Options, ", ")
	case pods.Email:
		return "give one address, like name@example.com"
	default:
		return fmt.Sprintf("give some text, of at most %d bytes", maxValue)
	}
}

// A reader holds what is worked out once from a charter.
type reader struct {
	charter *pods.Charter
	job     *pods.Job
	locale  habit
	symbol  string // the pod's currency as it is written at home
	places  int    // and its number of decimals
	phrases []phrase
}

func newReader(c *pods.Charter) *reader {
	r := &reader{charter: c, job: &c.Job, locale: habitOf(c.Locale), places: 2, phrases: phrasesOf(c.Job.Fields)}
	if unit, err := currency.ParseISO(c.Job.Currency); err == nil {
		r.symbol = fmt.Sprint(currency.NarrowSymbol(unit))
		r.places, _ = currency.Standard.Rounding(unit)
	}
	return r
}

// value reads words that are meant to be one whole value. Seen is the habit of
// the values around it.
func (r *reader) value(f pods.Field, words string, seen habit) cases.Value {
	if len(words) > maxValue {
		return doubt("%s is longer than %d bytes", quote(words), maxValue)
	}
	words = clean(words)
	switch f.Type {
	case pods.Money, pods.Number:
		s, ok := r.parseSum(words)
		if !ok {
			return doubt("%s is not a number", quote(words))
		}
		return r.sumValue(f, s, seen)
	case pods.Date:
		d, ok := wholeDate(strings.Map(plainMarks, words))
		if !ok {
			return doubt("%s is not a date", quote(words))
		}
		return valueOf(r.date(d, seen))
	case pods.Choice:
		return valueOf(choice(f, words))
	case pods.Email:
		return valueOf(address(words))
	default:
		return cases.Value{Text: words}
	}
}

func (r *reader) sumValue(f pods.Field, s sum, seen habit) cases.Value {
	if f.Type == pods.Number && s.mark != "" {
		return doubt("%s is money, not a plain number", quote(s.words))
	}
	if r.origin(s.mark) == foreign {
		return r.foreignSum(s.words, s.mark)
	}
	n, err := r.number(s, f.Type == pods.Money, seen)
	if err != nil {
		return valueOf("", err)
	}
	return cases.Value{Text: r.spell(f, n)}
}

func (r *reader) spell(f pods.Field, n decimal.Decimal) string {
	if f.Type == pods.Money {
		return r.charter.FormatMoney(n)
	}
	return n.String()
}

func choice(f pods.Field, words string) (string, error) {
	var near []string
	for _, option := range f.Options {
		if option == words {
			return option, nil
		}
		if keyOf(option) == keyOf(words) {
			near = append(near, option)
		}
	}
	if len(near) != 1 {
		return "", fmt.Errorf("%s is not one of the options", quote(words))
	}
	return near[0], nil
}

func address(words string) (string, error) {
	a, err := mail.ParseAddress(strings.TrimPrefix(words, "mailto:"))
	if err != nil || strings.ContainsAny(a.Address, " \t,;<>\"") ||
		!strings.Contains(a.Address[strings.LastIndex(a.Address, "@")+1:], ".") {
		return "", errors.New(quote(words) + " is not an email address")
	}
	return strings.ToLower(a.Address), nil
}

func valueOf(text string, err error) cases.Value {
	if err != nil {
		return cases.Value{Doubt: err.Error()}
	}
	return cases.Value{Text: text}
}

func doubt(format string, args ...any) cases.Value {
	return cases.Value{Doubt: fmt.Sprintf(format, args...)}
}

// doubted withdraws a value and keeps its source.
func doubted(v cases.Value, format string, args ...any) cases.Value {
	v.Text, v.Doubt = "", fmt.Sprintf(format, args...)
	return v
}

func sourced(v cases.Value, kind cases.SourceKind, where, words string) cases.Value {
	v.Source = cases.Source{Kind: kind, Where: excerpt(where), Words: excerpt(words)}
	return v
}

// agreed gives the one value that all the findings for a field share, or a doubt.
func agreed(found ...cases.Value) cases.Value {
	for _, v := range found {
		if v.Doubt != "" {
			return v
		}
	}
	for _, v := range found[1:] {
		if v.Text != found[0].Text {
			return conflict(found[0].Source, v.Source)
		}
	}
	return found[0]
}

func conflict(a, b cases.Source) cases.Value {
	v := doubt("%s says %s and %s says %s", a.Where, quote(a.Words), b.Where, quote(b.Words))
	v.Source = a
	return v
}

// put adds a finding to those that an item already has.
func put(values cases.Values, name string, v cases.Value) {
	if earlier, ok := values[name]; ok {
		v = agreed(earlier, v)
	}
	values[name] = v
}
