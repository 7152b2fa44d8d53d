package render_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

func hash(pair string) string { return strings.Repeat(pair, 32) }

func read(text, file, where, words string) cases.Value {
	return cases.Value{Text: text, Source: cases.Source{Kind: cases.FromDocument, File: file, Where: where, Words: words}}
}

func typed(text string) cases.Value {
	return cases.Value{Text: text, Source: cases.Source{Kind: cases.FromPerson, By: "joiner"}}
}

func computed(text, formula string) cases.Value {
	return cases.Value{Text: text, Source: cases.Source{Kind: cases.Computed, Words: formula}}
}

// issued returns a job with these fields, and an approved case with no items.
func issued(title string, fields ...pods.Field) (*pods.Pod, *cases.Case) {
	at := time.Date(2026, 7, 6, 23, 30, 0, 0, time.UTC)
	p := &pods.Pod{Charter: pods.Charter{
		Client: "Example Joinery", Locale: "en-GB", Timezone: "Europe/London",
		Job:    pods.Job{Produces: title, Fields: fields},
		People: pods.People{List: []pods.Person{{ID: "joiner", Name: "Site Joiner"}}},
	}}
	return p, &cases.Case{
		ID: "k7m2q9x4tb", Opened: at.Add(-9 * time.Hour), Currency: "GBP",
		Requester: cases.Requester{Person: "joiner"}, Via: cases.Via{Channel: "email"},
		Issue: &cases.Issue{
			At: at, Digest: "v1:" + hash("d1"), RequesterName: "Site Joiner", Edition: cases.Edition,
			Ledger: "5f0c2a9e71b3d846", Entry: ledger.Head{N: 9, Hash: hash("e4")},
			Signatures: []cases.Signature{{Name: "Workshop Manager", Authority: "by", Verdict: cases.Verdict{
				By: "manager", Level: 1, At: at.Add(-time.Hour), Note: "Agreed beforehand",
				Via: cases.Via{Channel: cases.Terminal, User: "ops"},
			}}},
		},
	}
}

func claim() (*pods.Pod, *cases.Case) {
	p, c := issued("Expense claim",
		pods.Field{Name: "merchant", Type: pods.Text, Optional: true},
		pods.Field{Name: "date", Type: pods.Date},
		pods.Field{Name: "amount", Type: pods.Money},
		pods.Field{Name: "category", Type: pods.Choice, Optional: true},
		pods.Field{Name: "project_code", Type: pods.Text, Optional: true})
	p.Job.Total, c.Issue.Total, c.Subject = "amount", "1306.90", "Receipts for the trade fair"
	fare := typed("1234.50")
	fare.Original = "EUR 1.420,00"
	c.Items = []cases.Item{
		{File: hash("a1"), Values: cases.Values{
			"merchant": read("Café Żurawina", "lunch.txt", "line 1", "Café Żurawina"),
			"date":     read("2026-07-01", "lunch.txt", "line 3", "Date 01/07/2026"),
			"amount":   read("72.40", "lunch.txt", "line 12", "TOTAL £72.40"),
			"category": typed("meals"),
		}},
		{File: hash("b2"), Values: cases.Values{"date": typed("2026-07-02"), "amount": fare}},
	}
	c.Files = []cases.File{
		{Name: "lunch.txt", SHA256: hash("a1")},
		{Name: "fare.jpg", SHA256: hash("b2"), Unread: "it is an image"},
		{Name: "agenda.pdf", SHA256: hash("c3"), Supporting: true},
	}
	c.Flags = []cases.Flag{{By: "checker", Text: "Meal above the 60 limit"}}
	c.Notes = []cases.Note{{By: "joiner", At: c.Opened, Text: "Converted at the card's rate"}}
	c.Issue.Signatures = append(c.Issue.Signatures, cases.Signature{
		Name: "Managing Director", Authority: "else",
		Verdict: cases.Verdict{By: "director", Level: 2, At: c.Issue.At, Via: cases.Via{Channel: "slack"}},
	})
	return p, c
}

func quote() (*pods.Pod, *cases.Case) {
	p, c := issued("Quote",
		pods.Field{Name: "customer", Type: pods.Text, Per: "case"},
		pods.Field{Name: "description", Type: pods.Text},
		pods.Field{Name: "quantity", Type: pods.Number},
		pods.Field{Name: "price", Type: pods.Money},
		pods.Field{Name: "cost", Type: pods.Money, Internal: true},
		pods.Field{Name: "line_price", Type: pods.Money, Compute: "quantity * price"},
		pods.Field{Name: "margin", Type: pods.Number, Per: "case", Compute: "1 - sum(cost) / sum(price)", Internal: true})
	p.Locale, p.Job.Total, c.Issue.Total, c.Subject = "en-US", "line_price", "3600.00", "pricing.csv"
	c.Fields = cases.Values{"customer": typed("Example Hotels"), "margin": computed("0.3191666666666667", "1 - sum(cost) / sum(price)")}
	c.Items = []cases.Item{{File: hash("a1"), Values: cases.Values{
		"description": read("Oak reception desk, oiled, with cable trays, delivered and fitted on site", "pricing.csv", "line 2", ""),
		"quantity":    read("3", "pricing.csv", "line 2", "3 haggled"),
		"price":       typed("1200.00"),
		"cost":        typed("817.00"),
		"line_price":  computed("3600.00", "quantity * price"),
	}}}
	c.Files = []cases.File{{Name: "pricing.csv", SHA256: hash("a1")}}
	c.Flags = []cases.Flag{{Text: "Slow payer"}}
	c.Notes = []cases.Note{{By: "joiner", At: c.Opened, Text: "They would go higher"}}
	c.Issue.SelfApproval = true
	return p, c
}

func reply(text string) (*pods.Pod, *cases.Case) {
	p, c := issued("Reply", pods.Field{Name: "topic", Type: pods.Choice}, pods.Field{Name: "reply", Type: pods.Text, Draft: "An answer"})
	c.Items = []cases.Item{{Values: cases.Values{"topic": typed("repair"), "reply": typed(text)}}}
	return p, c
}

// grid has a different value in every cell.
func grid(items, fields int) (*pods.Pod, *cases.Case) {
	p, c := issued("Stock order")
	for f := range fields {
		kind := []pods.FieldType{pods.Text, pods.Number, pods.Money}[f%3]
		p.Job.Fields = append(p.Job.Fields, pods.Field{Name: fmt.Sprintf("field_%c", 'a'+f), Type: kind})
	}
	for i := range items {
		values := cases.Values{}
		for f, field := range p.Job.Fields {
			text := gridValue(i, f)
			if field.Type == pods.Text {
				text += strings.Repeat(" brass hinge", i%4)
			}
			values[field.Name] = typed(text)
		}
		c.Items = append(c.Items, cases.Item{Values: values})
	}
	p.Job.Total, c.Issue.Total = "field_c", "99.00"
	return p, c
}

func gridValue(item, field int) string { return fmt.Sprintf("%d.%02d", 10000+item, field) }

// numbered returns n different words.
func numbered(n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = fmt.Sprintf("Wort%dß", i)
	}
	return words
}
