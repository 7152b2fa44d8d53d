package read_test

import (
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/read"
)

func TestValue(t *testing.T) {
	gb, de, us := british(), claims("de-DE", "EUR"), claims("en-US", "USD")
	for _, c := range []struct {
		charter *pods.Charter
		kind    pods.FieldType
		want    map[string]string // an error's cause begins with !
	}{
		{gb, pods.Money, map[string]string{
			"42,90": "42.90", "４２．９": "42.90", "1.234,56": "1234.56", "1,234": "1234.00", "1'234.5": "1234.50", "1,23,456.00": "123456.00",
			"(£5)": "-5.00", "5.00-": "-5.00", "−5": "-5.00", ".5": "0.50", "GBP 5": "5.00", "0.125": "0.125",
			"1.234": "!could be 1.234 or 1234", "€5": "!not GBP; give the sum in GBP", "$5": "!not GBP", "5 usd": "!not GBP",
			"1,2,3": "!not a number", "1e3": "!not a number", "--5": "!not a number", "12 34": "!not a number", "50p": "!not a number", " ": "!nothing",
		}},
		{de, pods.Money, map[string]string{"1.234": "1234.00", "42.90": "42.90", "42,- €": "42.00", "1,234": "!could be"}},
		{claims("ja-JP", "JPY"), pods.Money, map[string]string{"¥1,200": "1200"}},
		{gb, pods.Number, map[string]string{"1.234": "1.234", "2.50": "2.5", "£5": "!money", "5%": "!not a number"}},
		{gb, pods.Date, map[string]string{
			"3/4/26": "2026-04-03", "2026/4/3": "2026-04-03", "20260403": "2026-04-03", "2026-04-03T23:30:00+01:00": "2026-04-03",
			"Friday, April 3rd, 2026": "2026-04-03", "3. März 2026": "2026-03-03", "1er août 2026": "2026-08-01",
			"3 de abril de 2026": "2026-04-03", "3 mei 2026": "2026-05-03", "03APR26": "2026-04-03",
			"4/25/2026": "!day first", "29/2/2026": "!not a day", "3 April": "!no year", "3/4": "!no year", "3/4/99": "!century",
			"01/01/0001": "!not a day", "1 May 0026": "!not a day", "May 1, 0000": "!not a day",
			"46000": "!not a date", "tomorrow": "!year-month-day", "April 2026": "!not a date", "before 3/4/26": "!not a date",
		}},
		{us, pods.Date, map[string]string{"3/4/26": "2026-03-04", "3 April 2026": "2026-04-03", "25/4/2026": "!month first"}},
		{claims("en-CA", "CAD"), pods.Date, map[string]string{"3/4/2026": "!could be", "25/4/2026": "2026-04-25", "4/25/2026": "2026-04-25"}},
		{gb, pods.Choice, map[string]string{"MEALS": "meals", "meal": "!choose one of meals"}},
		{gb, pods.Email, map[string]string{"Desk <Desk@Example.test>": "desk@example.test", "a@b.test, c@d.test": "!one address", "desk": "!not an email"}},
		{gb, pods.Text, map[string]string{" one\r\ntwo\x1b ": "one\ntwo"}},
	} {
		for typed, want := range c.want {
			got, err := read.Value(c.charter, pods.Field{Name: "f", Type: c.kind, Options: []string{"meals"}}, typed)
			cause, fails := strings.CutPrefix(want, "!")
			if fails != (err != nil) || fails && !strings.Contains(err.Error(), cause) || !fails && got != want {
				t.Errorf("%s %s %q: got %q, %v; want %s", c.charter.Locale, c.kind, typed, got, err, want)
			}
		}
	}
}
