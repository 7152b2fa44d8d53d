package read_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
)

func claims(locale, currency string) *pods.Charter {
	return &pods.Charter{Locale: locale, Job: pods.Job{Currency: currency, Total: "amount", Fields: []pods.Field{
		{Name: "merchant", Type: pods.Text, Optional: true},
		{Name: "date", Type: pods.Date},
		{Name: "amount", Type: pods.Money, Labels: []string{"total", "amount due", "amount paid"}},
		{Name: "category", Type: pods.Choice, Options: []string{"travel", "meals", "supplies", "other"}, Optional: true},
	}}}
}

func british() *pods.Charter { return claims("en-GB", "GBP") }

func invoices() *pods.Charter {
	return &pods.Charter{Locale: "en-US", Job: pods.Job{Currency: "USD", Total: "amount", Fields: []pods.Field{
		{Name: "supplier", Type: pods.Text, Labels: []string{"vendor"}},
		{Name: "number", Type: pods.Text, Labels: []string{"invoice number", "invoice no", "invoice #"}},
		{Name: "date", Type: pods.Date, Labels: []string{"invoice date"}},
		{Name: "amount", Type: pods.Money, Labels: []string{"amount due", "balance due", "total"}},
		{Name: "account", Type: pods.Text, Labels: []string{"iban", "bank account"}, Optional: true},
	}}}
}

func leave() *pods.Charter {
	return &pods.Charter{Locale: "en-AU", Job: pods.Job{Total: "days", Fields: []pods.Field{
		{Name: "first_day", Type: pods.Date, Labels: []string{"from"}},
		{Name: "last_day", Type: pods.Date, Labels: []string{"until"}},
		{Name: "days", Type: pods.Number, Compute: "workdays(first_day, last_day)"},
	}}}
}

func quotes() *pods.Charter {
	return &pods.Charter{Locale: "en-US", Job: pods.Job{Currency: "USD", Total: "line_price", Fields: []pods.Field{
		{Name: "customer", Type: pods.Text, Per: "case"},
		{Name: "customer_email", Type: pods.Email, Per: "case"},
		{Name: "description", Type: pods.Text},
		{Name: "quantity", Type: pods.Number},
		{Name: "price", Type: pods.Money},
		{Name: "line_price", Type: pods.Money, Compute: "quantity * price"},
	}}}
}

func support() *pods.Charter {
	return &pods.Charter{Locale: "de-DE", Job: pods.Job{Fields: []pods.Field{
		{Name: "topic", Type: pods.Choice, Options: []string{"order", "repair"}, Optional: true},
		{Name: "order_number", Type: pods.Text, Labels: []string{"order", "Bestellnummer"}, Optional: true},
		{Name: "reply", Type: pods.Text, Draft: "A short answer"},
	}}}
}

func file(name, data string) read.Upload { return read.Upload{Name: name, Data: []byte(data)} }

// request reads twice, and checks what holds for every reading.
func request(t *testing.T, c *pods.Charter, uploads ...read.Upload) read.Reading {
	t.Helper()
	got, err := read.Request(c, uploads)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := read.Request(c, uploads); !reflect.DeepEqual(got, again) {
		t.Error("a second reading differs")
	}
	checkReading(t, got)
	return got
}

func checkReading(t *testing.T, got read.Reading) {
	t.Helper()
	texts := []string{got.Requester, got.Subject, got.MessageID}
	for _, d := range got.Documents {
		f := d.File
		texts = append(texts, f.Name, f.Unread)
		if f.SHA256 != fmt.Sprintf("%x", sha256.Sum256(d.Data)) || f.Name == "" || strings.ContainsAny(f.Name, `/\`) || f.Supporting != (len(d.Items) == 0) {
			t.Errorf("file %+v with %d items", f, len(d.Items))
		}
		for _, item := range d.Items {
			for name, v := range item.Values {
				s := v.Source
				texts = append(texts, v.Text, v.Doubt, v.Original, s.Where, s.Words)
				if item.File != f.SHA256 || (v.Text == "") == (v.Doubt == "") || s.Kind == "" || s.File != f.Name || s.Where == "" || s.Words == "" || len(s.Words) > 200 {
					t.Errorf("%s: %s is %+v", f.Name, name, v)
				}
			}
		}
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b") {
			t.Errorf("%q is not clean text", text)
		}
	}
	if len(itemsOf(got)) == 0 {
		t.Error("no items")
	}
}

func itemsOf(r read.Reading) (items []cases.Item) {
	for _, d := range r.Documents {
		items = append(items, d.Items...)
	}
	return items
}

// brief writes items as "amount=1.00 date=? | amount=2.00", with ? for a doubt.
func brief(r read.Reading) string {
	var items []string
	for _, item := range itemsOf(r) {
		var values []string
		for _, name := range slices.Sorted(maps.Keys(item.Values)) {
			if v := item.Values[name]; v.Doubt != "" {
				values = append(values, name+"=?"+v.Original)
			} else {
				values = append(values, name+"="+v.Text)
			}
		}
		items = append(items, strings.Join(values, " "))
	}
	return strings.Join(items, " | ")
}

type sample struct{ data, want string }

func expect(t *testing.T, c *pods.Charter, name string, samples []sample) {
	t.Helper()
	for _, s := range samples {
		got, err := read.Request(c, []read.Upload{file(name, s.data)})
		if cause, fails := strings.CutPrefix(s.want, "error: "); fails || err != nil {
			if !fails || err == nil || !strings.Contains(err.Error(), cause) || !strings.HasPrefix(err.Error(), name+": ") {
				t.Errorf("%q\n got %s, %v\nwant %s", s.data, brief(got), err, s.want)
			}
			continue
		}
		if checkReading(t, got); brief(got) != s.want {
			t.Errorf("%q\n got %s\nwant %s", s.data, brief(got), s.want)
		}
	}
}

func charters() []*pods.Charter {
	return []*pods.Charter{british(), invoices(), leave(), quotes(), support()}
}
