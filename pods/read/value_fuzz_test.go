package read_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/text/width"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/read"
)

// visible is what a person sees of typed, with one spelling of each digit and sign.
func visible(typed string) string {
	text, _ := read.Value(british(), pods.Field{Type: pods.Text}, typed)
	return strings.NewReplacer("−", "-", "–", "-", "‒", "-", "‑", "-").Replace(width.Fold.String(text))
}

var (
	notDigits = regexp.MustCompile(`\D`)
	lastMark  = regexp.MustCompile(`[.,](\d+)\D*$`)
	noCents   = regexp.MustCompile(`[.,]--?`)
	digitRuns = regexp.MustCompile(`\d+`)
)

// meanings lists what the digits of typed could come to: the last point or comma
// marks decimals, or before three digits it may group thousands.
func meanings(typed string) []decimal.Decimal {
	all, err := decimal.NewFromString(notDigits.ReplaceAllString(typed, ""))
	if err != nil {
		return nil
	}
	if strings.ContainsAny(noCents.ReplaceAllString(typed, ""), "-(") {
		all = all.Neg()
	}
	switch m := lastMark.FindStringSubmatch(typed); {
	case m == nil:
		return []decimal.Decimal{all}
	case len(m[1]) == 3:
		return []decimal.Decimal{all, all.Shift(-3)}
	default:
		return []decimal.Decimal{all.Shift(-int32(len(m[1])))}
	}
}

// Whatever is taken has the digits, size and sign that were typed, and a sum with
// two decimals is read in either convention.
func FuzzAmount(f *testing.F) {
	for _, typed := range []string{"(£1,234.50)", "1.234,- €", "GBP 1 000", "−.5", "1,23,456.00-", "１，２３４", "EUR.5,00"} {
		f.Add(typed, int64(-123456))
	}
	f.Fuzz(func(t *testing.T, typed string, cents int64) {
		field := pods.Field{Type: pods.Money}
		want := decimal.New(cents, -2).StringFixed(2)
		for _, c := range []*pods.Charter{british(), claims("de-DE", "EUR")} {
			if got, err := read.Value(c, field, typed); err == nil && !slices.ContainsFunc(meanings(visible(typed)), decimal.RequireFromString(got).Equal) {
				t.Errorf("%s: %q gave %s, and can mean %v", c.Locale, typed, got, meanings(visible(typed)))
			}
			for _, spelling := range []string{want, strings.Replace(want, ".", ",", 1)} {
				if got, err := read.Value(c, field, spelling); got != want {
					t.Errorf("%q gave %q, %v", spelling, got, err)
				}
			}
		}
	})
}

// Whatever is taken is a real day whose number and year were typed, and day and
// month are never swapped.
func FuzzDate(f *testing.F) {
	for _, typed := range []string{"5. März 2026", "2026-02-30T10:00Z", "Friday, April 3rd, 2026", "03APR26", "20260403", "3/4/26 10:15"} {
		f.Add(typed, uint8(4), uint8(25))
	}
	f.Fuzz(func(t *testing.T, typed string, day, month uint8) {
		field := pods.Field{Type: pods.Date}
		if got, err := read.Value(british(), field, typed); err == nil {
			date, err := time.Parse(time.DateOnly, got)
			numbers := digitRuns.FindAllString(visible(typed), -1)
			has := func(layouts ...string) bool {
				return slices.ContainsFunc(layouts, func(l string) bool { return slices.Contains(numbers, date.Format(l)) })
			}
			if whole := has("20060102") || has("2", "02") && has("2006", "06"); err != nil || !whole {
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
		if got, _ := read.Value(claims("en-US", "USD"), field, fmt.Sprintf("%d/%d/2026", month, day)); got != want {
			t.Errorf("day %d of month %d, month first, gave %q", day, month, got)
		}
	})
}
