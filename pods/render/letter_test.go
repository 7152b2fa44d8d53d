package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

func words(l cases.Letter) string {
	s := l.Subject + "\n" + l.Lead + "\n"
	for _, section := range l.Sections {
		s += "# " + section.Title + "\n" + strings.Join(section.Lines, "\n") + "\n"
	}
	for _, p := range l.Prompts {
		s += "? " + p.Label + ": " + p.Text + "\n"
	}
	return s
}

func await(p *pods.Pod, c *cases.Case, kind cases.WaitKind) {
	p.People.List = append(p.People.List, pods.Person{ID: "manager", Name: "Workshop Manager"})
	c.Status, c.Issue, c.Round = cases.Waiting, nil, 2
	if kind == cases.HoldWait {
		c.Status = cases.Held
	}
	c.Wait = &cases.Wait{Kind: kind, On: []string{"manager"}, Since: c.Opened, Expires: c.Opened.Add(48 * time.Hour)}
}

func letter(p *pods.Pod, c *cases.Case, purpose cases.Purpose) cases.Letter {
	return render.Letter(p, p, c, cases.Delivery{Purpose: purpose, Text: "Settled."})
}

func TestApprovalLetter(t *testing.T) {
	p, c := claim()
	await(p, c, cases.ApprovalWait)
	c.Via, c.Subject = cases.Via{Channel: cases.Mail}, "Fair\r\nBcc: x"
	c.Recipients = []cases.Recipient{{To: "books"}, {To: "field.mail", Address: "a@example.com", Outsider: true}}
	c.Verdicts = []cases.Verdict{{Word: cases.Approve, By: "manager", Round: 1, At: c.Opened, Via: cases.Via{Channel: cases.Mail, Authenticated: true}}}
	want := `Approval needed: Expense claim k7m2q9x4tb – Fair Bcc: x
Expense claim k7m2q9x4tb waits for your approval.
# Summary
Requested by: Site Joiner
Received: 2026-07-06 15:30 BST, by mail, address NOT authenticated
Total: GBP 1306.90
# Flags
Meal above the 60 limit
# Item 1
Merchant: Café Żurawina (read from lunch.txt, line 1)
Date: 2026-07-01 (read from lunch.txt, line 3: “Date 01/07/2026”)
Amount: GBP 72.40 (read from lunch.txt, line 12: “TOTAL £72.40”)
Category: meals (entered by Site Joiner)
# Item 2
Date: 2026-07-02 (entered by Site Joiner)
Amount: GBP 1234.50 (entered by Site Joiner; originally EUR 1.420,00)
# Files
lunch.txt
fare.jpg (not read, as it is an image)
agenda.pdf (supporting)
# Once approved, it goes to
books
a@example.com (outside the pod)
# Notes
Site Joiner, 2026-07-06 15:30 BST: “Converted at the card's rate”
# Earlier verdicts
Workshop Manager approved it, 2026-07-06 15:30 BST, by mail reply, authenticated (in an earlier round, so it no longer counts)
# Deadline
2026-07-08 15:30 BST. If nobody decides by then, it is held for the owner. Silence approves nothing.
`
	for purpose, prefix := range map[cases.Purpose]string{cases.SendRequest: "", cases.SendReminder: "Reminder: "} {
		l := letter(p, c, purpose)
		if diff := cmp.Diff(prefix+want, words(l)); diff != "" || fmt.Sprint(l.Choices) != "[approve reject return]" {
			t.Error(l.Choices, diff)
		}
	}
	if l := letter(p, c, cases.SendUpdate); l.Lead != "Settled." || l.Choices != nil || !strings.Contains(words(l), "GBP 1306.90") {
		t.Errorf("update: %+v", l)
	}
}

func TestHoldOffersOnlyWhatCanBeDone(t *testing.T) {
	p, c := claim()
	issue := c.Issue
	await(p, c, cases.HoldWait)
	c.Reason = "it looks like a repeat"
	for _, tt := range []struct {
		waiver *cases.Concern
		issue  *cases.Issue
		want   string
	}{{nil, nil, "[retry close]"}, {&cases.Concern{}, nil, "[release retry close]"}, {nil, issue, "[retry]"}} {
		c.Wait.Waiver, c.Issue = tt.waiver, tt.issue
		if l := letter(p, c, cases.SendRequest); fmt.Sprint(l.Choices) != tt.want || !strings.Contains(l.Lead, c.Reason) {
			t.Errorf("got %v, want %s: %s", l.Choices, tt.want, l.Lead)
		}
	}
}

func TestPrompts(t *testing.T) {
	p, c := claim()
	code := pods.Ref{Item: 2, Field: "project_code"}
	c.Asks = []cases.Ask{{Ref: code, Text: "Which?"}, {Text: "Why?"}}
	want := []cases.Prompt{{Ref: code, Label: "project code (item 2)", Text: "Which?"}, {Label: "note", Text: "Why?", Long: true}}
	if diff := cmp.Diff(want, render.Prompts(p, c)); diff != "" {
		t.Error(diff)
	}
	p, c = reply("")
	c.Asks = []cases.Ask{{Ref: pods.Ref{Item: 1, Field: "reply"}}}
	if got := render.Prompts(p, c)[0]; got.Label != "reply" || !got.Long {
		t.Errorf("got %+v", got)
	}
}

func TestMessageIsShownAndSentWhole(t *testing.T) {
	text := "Dear customer,\n\n" + strings.Join(numbered(900), " ")
	p, c := reply(text)
	p.Job.Message, c.Subject = "reply", "My repair"
	p.Job.Fields[0].Internal, c.Requester.Address = true, "asker@example.com"
	for address, subject := range map[string]string{"asker@example.com": "My repair", "other@example.com": "Reply k7m2q9x4tb"} {
		d := cases.Delivery{Purpose: cases.SendDocument, Recipient: cases.Recipient{Address: address, Outsider: true}}
		if diff := cmp.Diff(cases.Letter{Subject: subject, Lead: text}, render.Letter(p, p, c, d)); diff != "" {
			t.Error(diff)
		}
	}
	await(p, c, cases.ApprovalWait)
	if !strings.Contains(words(letter(p, c, cases.SendRequest)), text) {
		t.Error("the approver is not shown the whole message")
	}
}

func TestOutsidersLearnNothingInternal(t *testing.T) {
	secrets := []string{"Slow payer", "go higher", "817", "0.319", "Manager", "too dear", "pricing.csv", "haggled"}
	purposes := []cases.Purpose{cases.SendRequest, cases.SendReminder, cases.SendReceipt, cases.SendOutcome, cases.SendDocument, cases.SendUpdate, cases.SendReply}
	said := map[bool]string{}
	for _, kind := range []cases.WaitKind{cases.ApprovalWait, cases.QuestionWait, cases.HoldWait} {
		for _, end := range []cases.Status{"", cases.Done, cases.Rejected, cases.Closed} {
			p, c := quote()
			issue := c.Issue
			await(p, c, kind)
			c.Reason = string(end) + " by manager: too dear"
			c.Asks = []cases.Ask{{Text: "Returned: too dear"}, {Ref: pods.Ref{Item: 1, Field: "cost"}, Text: "817?"}}
			if end != "" {
				c.Status, c.Wait, c.Issue = end, nil, issue
			}
			for _, outsider := range []bool{true, false} {
				said[outsider] += render.Status(p, p, c, outsider)
				for _, purpose := range purposes {
					said[outsider] += words(render.Letter(p, p, c, cases.Delivery{Purpose: purpose, Recipient: cases.Recipient{Outsider: outsider}}))
				}
			}
		}
	}
	for _, secret := range secrets {
		if out, in := strings.Contains(said[true], secret), strings.Contains(said[false], secret); out || !in {
			t.Errorf("%q: outsiders see it: %v; insiders see it: %v", secret, out, in)
		}
	}
}

func TestStatus(t *testing.T) {
	p, c := claim()
	await(p, c, cases.ApprovalWait)
	is := func(want string) {
		t.Helper()
		if got := render.Status(p, p, c, false); got != "Expense claim k7m2q9x4tb "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	is("has waited for approval by Workshop Manager since 2026-07-06 15:30 BST.")
	c.Status, c.Wait, c.Reason = cases.Rejected, nil, "rejected by manager: no\nreceipt"
	is("was rejected by Workshop Manager: no receipt.")
	c.Status, c.Deliveries = cases.Done, []cases.Delivery{{Recipient: cases.Recipient{To: "books"}, Purpose: cases.SendDocument, Status: cases.Failed}}
	is("was approved, and its document is issued, but is not known to have reached books.")
}

func TestDigestIsBounded(t *testing.T) {
	p, held := claim()
	await(p, held, cases.HoldWait)
	held.Reason = strings.Repeat("long ", 1000)
	held.Deliveries = []cases.Delivery{{Recipient: cases.Recipient{To: "manager"}, Purpose: cases.SendRequest, Status: cases.Unavailable}}
	_, done := claim()
	done.Status = cases.Done
	done.Deliveries = []cases.Delivery{{Recipient: cases.Recipient{To: "books"}, Purpose: cases.SendDocument, Status: cases.Failed, Detail: "410"}}
	got := words(render.Digest(p, append(slices.Repeat([]*cases.Case{held}, 500), done), []string{"mail is down"}))
	for _, want := range []string{"500 held, 0 waiting", "mail is down", "And 480 more.", "Workshop Manager, about k7m2q9x4tb (unavailable)", "to books (failed: 410)"} {
		if !strings.Contains(got, want) || len(got) > 10000 {
			t.Errorf("want %q in a short digest, got %d bytes:\n%.2000s", want, len(got), got)
		}
	}
}
