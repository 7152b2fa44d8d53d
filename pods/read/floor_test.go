package read_test

import (
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
)

func TestSupports(t *testing.T) {
	money, date := british().Job.Fields[2], british().Job.Fields[1]
	code, name := invoices().Job.Fields[1], pods.Field{Name: "merchant", Type: pods.Text}
	email, number := pods.Field{Name: "to", Type: pods.Email}, pods.Field{Name: "quantity", Type: pods.Number}
	for _, s := range []struct {
		field               pods.Field
		value, words, where string // where is empty if the words do not support the value
	}{
		{money, "1234.50", "Cafe\n£1,234.50", "line 2"},
		{money, "1234.50", "1.234,50", "line 1"},
		{money, "4.00", "Tea 4.00\nTotal 4.00", "line 2"},
		{money, "4.00", "Cafe\fTotal 4.00", "page 2, line 1"},
		{money, "45.00", "I spent 45 on a taxi", "line 1"},
		{money, "-5.00", "Total (5.00)", "line 1"},
		{money, "234.50", "1,234.50 and 1 234.50", ""},
		{money, "4.00", "Total 14.00 or 4.001 or 4.05", ""},
		{money, "5.00", "Total -5.00\n5.00 CR\nTotal - 5.00\n£5 million", ""},
		{money, "-5.00", "Total 5.00", ""},
		{money, "5.00", "Total €5.00", ""},
		{money, "5.00", "Prices in EUR\nTotal 5.00", ""},
		{money, "20.00", "VAT 20%\n20 March 2026\n20:15", ""},
		{money, "7.00", "Table 7\nTotal 4.00", ""},
		{number, "3", "3x spokes", "line 1"},
		{number, "3", "£3", ""},
		{date, "2026-04-03", "on 3/4/26", "line 1"},
		{date, "2026-04-03", "April 3 , 2026", "line 1"},
		{date, "2026-03-04", "on 3/4/26", ""},
		{date, "2026-04-25", "4/25/2026", ""},
		{date, "2026-04-03", "3 April", ""},
		{name, "Corner Café", "Receipt\nCORNER   CAFÉ Ltd", "line 2"},
		{name, "Corn", "Corner Cafe", ""},
		{code, "INV-4711", "Invoice inv-4711.", "line 1"},
		{code, "4711", "14711 47110 INV-4711 4711/2 47\n11", ""},
		{code, "GB29NWBK60161331", "GB29 NWBK 6016 1331", "line 1"},
		{code, "GB29NWBK6016", "GB29 NWBK 6016 1331", ""},
		{email, "a@b.test", "Write to <A@b.test>.", "line 1"},
		{email, "a@b.test", "x.a@b.test a@b.test.example", ""},
	} {
		if source, ok := read.Supports(british(), s.field, s.value, s.words); ok != (s.where != "") || source.Where != s.where {
			t.Errorf("%s in %q: got %v at %q, want %q", s.value, s.words, ok, source.Where, s.where)
		}
	}
	if source, ok := read.Supports(british(), british().Job.Fields[3], "meals", "Soup"); !ok || source.Kind != cases.FromAgent {
		t.Errorf("a choice gave %+v, %v", source, ok)
	}
}

func TestFigures(t *testing.T) {
	for text, want := range map[string]string{
		"£1,234.50, 1234.5 and 1.234,50 GBP":               "1234.5|1234.5|1234.5",
		"€5, 5 EUR, £5 or -£5.00":                          "5 EUR|5 EUR|5|-5",
		"3/4/26, 3 April 2026, 2026-04-03 and 3 April":     "2026-04-03|2026-04-03|2026-04-03|--04-03",
		"2 items on the 1st, in 3-5 days, a 14-day return": "",
		"5% or 5 percent, 250 back, £5k, 10-20 EUR":        "5%|5%|250|£5K|1020",
		"Order #12, inv-0042, INV/0042, 0042 and (4711).":  "12|INV0042|INV0042|0042|4711",
		"GB29 NWBK 6016 1331 9268 19 or +44 20 7946 0958":  "GB29NWBK60161331926819|+442079460958",
		"Help@Shop.test, https://www.Shop.test/Pay?x=1.":   "help@shop.test|shop.test/Pay?x=1",
		"See example.com/pay and receipt.pdf":              "example.com/pay",
	} {
		var got []string
		for _, f := range read.Figures(british(), text) {
			if got = append(got, f.Canonical); !strings.Contains(text, f.Text) {
				t.Errorf("%q is not in %q", f.Text, text)
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q\n got %s\nwant %s", text, strings.Join(got, "|"), want)
		}
	}
}

func TestCanonicalIgnoresTheLocale(t *testing.T) {
	c := claims("de-DE", "EUR")
	for _, s := range []struct {
		field      int
		text, want string
	}{
		{2, "1234.5", "1234.50"}, {2, "-7", "-7.00"}, {2, "1.234", "1.234"}, {2, "12,50", ""}, {2, "1e9", ""}, {2, "€5", ""},
		{1, "2026-04-03", "2026-04-03"}, {1, "03.04.2026", ""}, {1, "2026-02-30", ""},
		{3, "Meals", "meals"}, {3, "drinks", ""}, {0, " ", ""},
	} {
		if got, err := read.Canonical(c, c.Job.Fields[s.field], s.text); got != s.want || (err == nil) != (s.want != "") {
			t.Errorf("%q: got %q, %v, want %q", s.text, got, err, s.want)
		}
	}
}

func TestWords(t *testing.T) {
	for _, s := range []struct{ name, data, want string }{
		{"a.txt", "Total 4.00", "Total 4.00"},
		{"a.html", "<html><body><p>Total <b>4.00</b></p>", "Total 4.00"},
		{"a.eml", "Subject: Lunch\r\nContent-Type: text/html\r\n\r\n<p>Total 4.00", "Subject: Lunch\n\nTotal 4.00"},
		{"a.txt", " ", "it is empty"},
		{"a.gif", "GIF89a", "it is an image"},
	} {
		doc := request(t, british(), file(s.name, s.data)).Documents[0]
		got, err := read.Words(doc.File, doc.Data)
		if err != nil {
			got = err.Error()
		}
		if got != s.want {
			t.Errorf("%s: got %q, want %q", s.name, got, s.want)
		}
	}
}
