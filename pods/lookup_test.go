package pods_test

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
)

func TestSpans(t *testing.T) {
	london := mustParse(t, "timezone: Europe/London").Location()
	friday := time.Date(2026, 3, 27, 9, 0, 0, 0, time.UTC) // the clocks go forward on the Sunday
	for span, want := range map[pods.Span]string{
		"90m": "03-27 10:30", "4 hours": "03-27 13:00", "48h": "03-29 10:00", "2 days": "03-29 09:00",
		"1 workday": "03-30 09:00", "6 Workdays": "04-06 09:00",
	} {
		if got := span.After(friday, london).In(london).Format("01-02 15:04"); got != want || span.Check() != nil {
			t.Errorf("%s: got %s, want %s", span, got, want)
		}
	}
	for _, span := range []pods.Span{"", "0", "0h", "-4h", "0 days", "never", "3", "1.5 days", "99999 weeks"} {
		if job := (pods.Job{ExpireAfter: span}); span.Check() == nil || job.Expiry() != "5 workdays" {
			t.Errorf("%q passes, or turns expiry off", span)
		}
	}
}

func TestAdmits(t *testing.T) {
	c := mustParse(t, "people: [{id: desk, email: desk@example.test, aliases: [help@shop.test]}, {id: bare}]").Charter
	for _, tc := range []struct {
		rule, id, address string
		want              bool
	}{
		{"people", "desk", "", true},
		{"people", "", "HELP@shop.test", true},
		{"people", "", "des\u212a@example.test", false},
		{"people", "", "", false},
		{"anyone", "", "", true},
		{"@shop.test", "desk", "", true},
		{"@shop.test", "", "a@Shop.test", true},
		{"@shop.test", "", "a@myshop.test", false},
		{"@shop.test", "bare", "", false},
		{"a@b.test", "", "A@b.test", true},
	} {
		if c.Job.Requesters = []string{tc.rule}; c.Admits(tc.id, tc.address) != tc.want {
			t.Errorf("%+v", tc)
		}
	}
}

func TestFormatMoney(t *testing.T) {
	for _, tc := range [][3]string{{"GBP", "-1234.5", "-1234.50"}, {"GBP", "1.2340", "1.234"}, {"JPY", "500.00", "500"}, {"KWD", "2", "2.000"}} {
		c := pods.Charter{Job: pods.Job{Currency: tc[0]}}
		if got := c.FormatMoney(decimal.RequireFromString(tc[1])); got != tc[2] {
			t.Errorf("%v: got %s", tc, got)
		}
	}
}
