package read_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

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

func significant(s string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if r >= '０' && r <= '９' {
			return r - '０' + '0'
		}
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s), "0")
}

// Whatever is taken has the digits that were typed, and a sum with two decimals
// is read in either convention.
func FuzzAmount(f *testing.F) {
	f.Add("(£1,234.50)", int64(123456))
	f.Add("1.234,- €", int64(-5))
	f.Fuzz(func(t *testing.T, typed string, cents int64) {
		field := pods.Field{Type: pods.Money}
		want := decimal.New(cents, -2).StringFixed(2)
		for _, c := range []*pods.Charter{british(), claims("de-DE", "EUR")} {
			if got, err := read.Value(c, field, typed); err == nil && !strings.Contains(typed, "\x1b") && significant(got) != significant(typed) {
				t.Errorf("%q gave %s", typed, got)
			}
			for _, spelling := range []string{want, strings.Replace(want, ".", ",", 1)} {
				if got, err := read.Value(c, field, spelling); got != want {
					t.Errorf("%q gave %q, %v", spelling, got, err)
				}
			}
		}
	})
}

// Whatever is taken is a real day, and day and month are never swapped.
func FuzzDate(f *testing.F) {
	f.Add("5. März 2026", uint8(3), uint8(4))
	f.Add("2026-02-30T10:00Z", uint8(4), uint8(25))
	f.Fuzz(func(t *testing.T, typed string, day, month uint8) {
		field := pods.Field{Type: pods.Date}
		if got, err := read.Value(british(), field, typed); err == nil {
			if _, err := time.Parse(time.DateOnly, got); err != nil {
				t.Errorf("%q gave %s", typed, got)
			}
		}
		want := fmt.Sprintf("2026-%02d-%02d", month, day)
		if _, err := time.Parse(time.DateOnly, want); err != nil {
			want = ""
		}
		if got, _ := read.Value(british(), field, fmt.Sprintf("%d/%d/2026", day, month)); got != want {
			t.Errorf("day %d of month %d gave %q", day, month, got)
		}
	})
}
