package render_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

func TestAClaimHoldsWhatAnAccountantFiles(t *testing.T) {
	p, c := claim()
	out := printed(t, p, c, render.Insider)
	has(t, out.text,
		"Example Joinery Expense claim Case k7m2q9x4tb Requested by Site Joiner",
		"Issued 2026-07-07 00:30 BST Time zone Europe/London",
		"Item Merchant Date Category Amount (GBP) 1 Café Żurawina 2026-07-01 meals 72.40 2 — 2026-07-02 — 1234.50",
		"Total GBP 1306.90", "Meal above the 60 limit", "Site Joiner: “Converted at the card's rate”",
		"Level 1 Workshop Manager, as a named approver Approved 2026-07-06 23:30 BST, entered at the terminal by OS user ops Note: “Agreed beforehand”",
		"Level 2 Managing Director, as the fallback approver Approved 2026-07-07 00:30 BST, by Slack",
		"Item 1 lunch.txt SHA-256 "+hash("a1"), "fare.jpg (not read, as it is an image)", "Supporting agenda.pdf SHA-256 "+hash("c3"),
		"Amount: read from lunch.txt, line 12: “TOTAL £72.40”", "Amount: entered by Site Joiner; originally EUR 1.420,00",
		"v1:"+hash("d1"), "Ledger 5f0c2a9e71b3d846", "Case k7m2q9x4tb, entry 9", hash("e4"))
	lacks(t, out.text+out.info, "Project code", "REHEARSAL", "self_approval")
	has(t, out.info, "2026-07-06T23:30:00")
}

func TestAnOutsiderSeesNothingInternal(t *testing.T) {
	p, c := quote()
	secrets := []string{
		"Cost", "817.00", "Margin", "≈0.3192", "Slow payer", "They would go higher", "pricing.csv", hash("a1"), "haggled",
		"quantity * price", "Workshop Manager", "OS user ops", "Agreed beforehand", "self_approval", hash("d1"),
	}
	has(t, printed(t, p, c, render.Insider).text, secrets...)
	out := printed(t, p, c, render.Outsider)
	lacks(t, out.text+out.info, secrets...)
	has(t, out.text, "Customer Example Hotels", "1200.00", "Total GBP 3600.00", hash("e4"))

	p.Job.Total, c.Issue.Total = "cost", "817.00"
	lacks(t, printed(t, p, c, render.Outsider).text, "Total", "817")
}

func TestWhatIsInternalChangesNoByteOfTheOutsidersCopy(t *testing.T) {
	p, c := quote()
	want, err := render.PDF(p, c, render.Outsider)
	if err != nil {
		t.Fatal(err)
	}
	c.Subject, c.Files, c.Flags, c.Notes = "", nil, nil, nil
	c.Issue.Signatures, c.Issue.Digest, c.Issue.SelfApproval = nil, "", false
	delete(c.Fields, "margin")
	delete(c.Items[0].Values, "cost")
	for name, v := range c.Items[0].Values {
		c.Items[0].Values[name] = cases.Value{Text: v.Text}
	}
	if got, err := render.PDF(p, c, render.Outsider); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the copy changed (error: %v)", err)
	}
}

func TestTheSameCaseGivesTheSameBytes(t *testing.T) {
	p, c := claim()
	pdfs := make([][]byte, 8)
	var wg sync.WaitGroup
	for i := range pdfs {
		wg.Go(func() { pdfs[i], _ = render.PDF(p, c, render.Insider) })
	}
	wg.Wait()
	for i, pdf := range pdfs {
		if len(pdf) == 0 || !bytes.Equal(pdf, pdfs[0]) {
			t.Errorf("rendering %d is empty or differs", i)
		}
	}
}

func TestACaseThatIsNotIssuedHasNoDocument(t *testing.T) {
	p, c := claim()
	c.Issue = nil
	if pdf, err := render.PDF(p, c, render.Insider); err == nil || pdf != nil {
		t.Errorf("got %d bytes and error %v", len(pdf), err)
	}
}

func TestTotals(t *testing.T) {
	p, c := issued("Leave", pods.Field{Name: "days", Type: pods.Number, Compute: "1"})
	c.Items = []cases.Item{{Values: cases.Values{"days": computed("5", "1")}}}
	lacks(t, printed(t, p, c, render.Insider).text, "Total")
	p.Job.Total, c.Issue.Total = "days", "5"
	text := printed(t, p, c, render.Insider).text
	has(t, text, "Total (days) 5")
	lacks(t, text, "GBP", "≈")
}

func TestEveryPageOfALongRehearsalIsHeadedMarkedAndNumbered(t *testing.T) {
	p, c := grid(1000, 3)
	c.Rehearsal = true
	out := printed(t, p, c, render.Outsider)
	for i, page := range out.pages {
		has(t, page, "REHEARSAL", fmt.Sprintf("Page %d of %d", i+1, len(out.pages)))
		if strings.Contains(page, "hinge") {
			has(t, page, "Item Field a Field b Field c (GBP)")
		}
	}
	for i := range c.Items {
		has(t, out.text, fmt.Sprint(" ", i+1, " ", gridValue(i, 0)), gridValue(i, 2))
	}
	p, c = claim()
	c.Rehearsal = true
	has(t, printed(t, p, c, render.Insider).text, "REHEARSAL")
}

func TestFifteenFieldsLoseNoValue(t *testing.T) {
	for _, items := range []int{1, 30} {
		p, c := grid(items, 15)
		text := printed(t, p, c, render.Insider).text
		for i := range items * 15 {
			has(t, text, " "+gridValue(i/15, i%15)+" ")
		}
		has(t, text, "GBP 99.00")
	}
}

func TestLongTextRunsOnAcrossPages(t *testing.T) {
	words := numbered(1500)
	p, c := reply(strings.Join(words, " "))
	has(t, printed(t, p, c, render.Outsider).text, words...)

	c.Items = append(c.Items, cases.Item{Values: cases.Values{"reply": typed(strings.Repeat("Ж", 5000))}})
	text := printed(t, p, c, render.Outsider).text
	has(t, text, words...)
	if n := strings.Count(text, "Ж"); n != 5000 {
		t.Errorf("a word of 5000 letters kept %d", n)
	}
}

func TestOutsideTextStaysText(t *testing.T) {
	for in, want := range map[string]string{
		"ok 😀 領収":                "ok [U+1F600] [U+9818][U+53CE]",
		"pay \u202e01\u202c\x00": "pay [U+202E]01[U+202C][U+0000]",
		"{nb} ) Tj \\ (%d č":     "{nb} ) Tj \\ (%d č",
		"Cafe\u0301\u202f5 \xff": "Café 5 [0xFF]",
	} {
		p, c := claim()
		p.Client, p.Job.Produces, c.Subject, c.Flags[0].Text, c.Notes[0].Text, c.Files[0].Name = in, in, in, in, in, in
		c.Issue.RequesterName, c.Issue.Signatures[0].Name, c.Issue.Signatures[0].Note = in, in, in
		c.Items[0].Values["merchant"] = typed(in)
		if text := printed(t, p, c, render.Insider).text; strings.Count(text, want) != 10 {
			t.Errorf("want %q 10 times in: %s", want, text)
		}
	}
}

func TestOversizeTextAnywhereStaysOnThePage(t *testing.T) {
	long := strings.Repeat("W😀 x", 300)
	p, c := claim()
	p.Client, p.Job.Produces, c.Subject, c.Flags[0].Text, c.Files[0].Name = long, long, long, long, long
	p.Job.Fields[0].Name = long
	c.Items[0].Values[long] = typed(long)
	c.Items[0].Values["amount"] = typed(strings.Repeat("9", 400))
	has(t, printed(t, p, c, render.Insider).text, "GBP 1306.90", hash("e4"))
}

func BenchmarkPDF(b *testing.B) {
	run := func(p *pods.Pod, c *cases.Case) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				if _, err := render.PDF(p, c, render.Insider); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.Run("claim", run(claim()))
	b.Run("1000x15", run(grid(1000, 15)))
}
