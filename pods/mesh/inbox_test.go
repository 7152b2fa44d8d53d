package mesh_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

const till = "Date: 5/1/2026\nCategory: travel\nTotal 42.90"

// byMail is the expenses pod with the manager reached by mail, and one claim at the gate.
func byMail(t *testing.T) (r *rig, mail *post, id string) {
	r = newRig(t, "expenses", "    reach: slack", "    reach: outlook")
	mail, _, _ = r.wire("outlook")
	r.write(mail, "joiner", "Attached.", nil, till)
	r.run()
	return r, mail, r.ids()[0]
}

func TestAClaimGoesByMailFromStartToEnd(t *testing.T) {
	r, mail, id := byMail(t)
	request := r.last(mail, "manager", cases.SendRequest)
	if ack := r.last(mail, "joiner", cases.SendReceipt); ack.Thread != "outlook1" || len(request.Files) != 1 {
		t.Errorf("the receipt is in thread %q, and the request has %d files", ack.Thread, len(request.Files))
	}
	r.write(mail, "workshop", "APPROVE.\nFine by me", answering(request))
	r.run()
	r.run()
	v := r.expect(id, "done")
	if got := v.Verdicts; len(got) != 1 || got[0].Via.Channel != cases.Mail || got[0].Note != "Fine by me" || v.Deliveries[0].Status != cases.Sent {
		t.Errorf("verdicts %+v, deliveries %+v", got, v.Deliveries)
	}
	if len(mail.to("finance", cases.SendDocument)) != 1 || len(mail.to("joiner", cases.SendOutcome)) != 1 || len(r.ids()) != 1 {
		t.Errorf("sent %d messages for %d cases", len(mail.sent), len(r.ids()))
	}
	r.verify()
}

func TestPromise2AnythingLessThanAProvenWordDecidesNothing(t *testing.T) {
	r, mail, id := byMail(t)
	request, ack := r.last(mail, "manager", cases.SendRequest), r.last(mail, "joiner", cases.SendReceipt)
	with := func(change func(*connectors.Incoming)) func(*connectors.Incoming) {
		return func(m *connectors.Incoming) { answering(request)(m); change(m) }
	}
	for _, tt := range []struct {
		name, from, text string
		change           func(*connectors.Incoming)
		told             bool
	}{
		{"other words", "manager", "approved", answering(request), true},
		{"more words", "manager", "approve if it is under 40", answering(request), true},
		{"a later line", "manager", "Hello,\napprove", answering(request), true},
		{"only quoted text", "manager", "", answering(request), true},
		{"not authenticated", "manager", "approve", with(func(m *connectors.Incoming) { m.Authenticated = false }), true},
		{"no secret", "manager", "approve", nil, true},
		{"half the secret", "manager", "approve", with(func(m *connectors.Incoming) { m.Tokens[0] = request.Token[:35] }), true},
		{"another's thread", "manager", "approve", answering(ack), true},
		{"forwarded to a colleague", "director", "approve", answering(request), true},
		{"forwarded to the requester", "joiner", "approve", answering(request), true},
		{"out of office", "manager", "approve", with(func(m *connectors.Incoming) { m.Automatic = true }), false},
	} {
		before := len(mail.to(tt.from, cases.SendReply))
		r.write(mail, tt.from, tt.text, tt.change)
		r.run()
		told := len(mail.to(tt.from, cases.SendReply)) - before
		if v := r.show(id); len(v.Verdicts) > 0 || len(r.ids()) != 1 || (told == 1) != tt.told {
			t.Fatalf("%s: %d verdicts, %d cases, told %d times", tt.name, len(v.Verdicts), len(r.ids()), told)
		}
	}
	r.must(r.tryAmend(id, "joiner", "43"))
	r.run()
	r.write(mail, "manager", "approve", answering(request))
	r.run()
	r.expect(id, "approval by manager")

	// The explanation that follows a reply to the live request can itself be answered.
	r.write(mail, "manager", "ok", answering(r.last(mail, "manager", cases.SendRequest)))
	r.run()
	r.write(mail, "manager", "approve", answering(r.last(mail, "manager", cases.SendReply)))
	r.run()
	r.expect(id, "done")
}

func TestWaitingRepliesAreReadBeforeAGateExpires(t *testing.T) {
	r, mail, id := byMail(t)
	r.write(mail, "manager", "approve", answering(r.last(mail, "manager", cases.SendRequest)))
	r.pass(72*time.Hour + time.Minute)
	mail.deaf = errors.New("no route")
	r.must(r.mesh.Carry(r.ctx, id))
	r.expect(id, "approval by manager")
	mail.deaf = nil
	r.pass(2 * time.Minute)
	r.must(r.mesh.Carry(r.ctx, id))
	r.expect(id, "done")
}

func TestALateReplyDecidesNothing(t *testing.T) {
	r, mail, id := byMail(t)
	r.pass(73 * time.Hour)
	r.write(mail, "manager", "approve", answering(r.last(mail, "manager", cases.SendRequest)))
	r.run()
	r.expect(id, "expired")
}

func TestRepliesAnswerExtendAndOpen(t *testing.T) {
	r := newRig(t, "expenses")
	mail, _, _ := r.wire("outlook")
	first := r.write(mail, "joiner", "My claim follows.", nil)
	r.run()
	id := r.ids()[0]
	inThread := func(m *connectors.Incoming) { m.Refs = []string{first.Ref} }
	r.write(mail, "joiner", "Sorry, here.", inThread, "Total 9.00", "Total 5.00")
	r.run()
	r.write(mail, "joiner", "date (item 1): soon", answering(r.last(mail, "joiner", cases.SendRequest)))
	r.run()
	if lead := r.last(mail, "joiner", cases.SendReply).Letter.Lead; !strings.Contains(lead, "soon") {
		t.Errorf("told %q", lead)
	}
	r.write(mail, "joiner", "Hello\nDate (item 1): 5/1/2026", inThread)
	r.write(mail, "joiner", "6 Jan 2026\nThanks", inThread)
	r.run()
	if v := r.expect(id, "approval by manager"); v.Total != "14.00" || v.Items[1]["date"] != "2026-01-06" {
		t.Errorf("items %v", v.Items)
	}
	r.decide(id, cases.Approve, "manager")
	r.write(mail, "joiner", "Thank you!", inThread)
	r.write(mail, "joiner", "One more.", inThread, till)
	r.run()
	if ids := r.ids(); len(ids) != 2 || r.show(ids[1]).Total != "42.90" || r.show(id).Total != "14.00" {
		t.Errorf("cases %v", ids)
	}
}

func TestStrangersAndRobotsGetNoReply(t *testing.T) {
	r := newRig(t, "expenses")
	mail, slack, _ := r.wire("outlook")
	r.write(mail, "someone@elsewhere.test", "Where is my claim?", nil)
	r.write(mail, "joiner", till, func(m *connectors.Incoming) { m.Automatic = true })
	r.write(mail, "joiner", "", func(m *connectors.Incoming) { m.Request, m.Unreadable = nil, "it is larger than 50 MB" })
	r.run()
	ids := r.ids()
	r.expect(ids[0], "not among those")
	r.expect(ids[1], "approval by manager")
	r.expect(ids[2], "larger than 50 MB")
	r.decide(ids[0], cases.Close, "lead")
	if len(mail.sent) > 0 || len(slack.to("lead", cases.SendRequest)) != 2 {
		t.Errorf("mailed %+v; the owner got %d", mail.sent, len(slack.to("lead", cases.SendRequest)))
	}
}

func TestRepliesToOneSenderAreCapped(t *testing.T) {
	r, mail, _ := byMail(t)
	for range 30 {
		r.write(mail, "manager", "I am away.", answering(r.last(mail, "manager", cases.SendRequest)))
	}
	r.run()
	if n := len(mail.to("manager", cases.SendReply)); n != 20 {
		t.Errorf("%d replies, want 20", n)
	}
}

func TestWhereIsMyClaim(t *testing.T) {
	r, mail, id := byMail(t)
	for from, want := range map[string]string{"joiner": "Workshop Manager", "lead": "Workshop Manager", "finance": "You have no case"} {
		r.write(mail, from, "Hello, where is my claim "+id+"?", nil)
		r.run()
		if lead := r.last(mail, from, cases.SendReply).Letter.Lead; !strings.Contains(lead, want) {
			t.Errorf("%s was told %q", from, lead)
		}
	}
	r.write(mail, "joiner", "where's my claim", nil)
	r.run()
	if lead := r.last(mail, "joiner", cases.SendReply).Letter.Lead; !strings.Contains(lead, id) || len(r.ids()) != 1 {
		t.Errorf("told %q, with %d cases", lead, len(r.ids()))
	}
}

func TestPromise11AnOutsiderHearsNothingInternal(t *testing.T) {
	r := newRig(t, "invoices")
	mail, _, _ := r.wire("gmail")
	r.write(mail, "billing@supplier.test", "Attached.", nil, "Supplier: Mills\nInvoice number: 7\nDate: 2026-01-05\nTotal 5.00")
	r.run()
	ack := r.last(mail, "billing", cases.SendReceipt)
	r.write(mail, "billing@supplier.test", "Any news?", answering(ack))
	r.write(mail, "buyer", "reject\nThey overcharge", answering(r.last(mail, "buyer", cases.SendRequest)))
	r.run()
	r.last(mail, "billing", cases.SendOutcome)
	for _, m := range mail.sent {
		text := strings.ToLower(fmt.Sprint(m.Letter))
		if strings.HasPrefix(m.To, "billing") && (strings.Contains(text, "buyer") || strings.Contains(text, "overcharge") || strings.Contains(text, "could not check")) {
			t.Errorf("the supplier was told %s", text)
		}
	}
}

func TestAClickIsItsClickersAndEveryCardIsUpdated(t *testing.T) {
	r := newRig(t, "expenses", "by: [manager]", "by: [manager, lead]")
	_, slack, _ := r.wire("outlook")
	r.write(slack, "joiner", till, nil, image)
	r.run()
	id := r.ids()[0]
	r.pass(24 * time.Hour)
	r.run()
	card := r.last(slack, "manager", cases.SendRequest)
	click := func(from string) error {
		_, err := r.desk.Inbox("slack", cases.Slack).Act(r.ctx, connectors.Action{Token: card.Token, From: from + "@example.test", Word: cases.Approve})
		return err
	}
	r.refused(click("lead"), "not sent to you")
	r.refused(click("joiner"), "not sent to you")
	r.must(click("manager"))
	r.refused(click("manager"), "not waiting")
	r.run()
	r.expect(id, "done")
	if updates := slack.to("", cases.SendUpdate); len(updates) != 4 || updates[0].Replaces == "" || !strings.Contains(updates[0].Letter.Lead, "Approved by") {
		t.Errorf("of two requests and two reminders, these were updated: %+v", updates)
	}
}

func TestTwoPeopleMayWriteTheSameWords(t *testing.T) {
	r := newRig(t, "leave")
	_, slack, _ := r.wire("mail")
	r.write(slack, "nurse", "from 2 March 2026 until 3 March 2026", nil)
	r.write(slack, "reception", "from 2 March 2026 until 3 March 2026", nil)
	r.run()
	for i, approver := range []string{"head_nurse", "desk_lead"} {
		r.decide(r.ids()[i], cases.Approve, approver)
		r.expect(r.ids()[i], "done")
	}
}

func TestASharedThreadKeepsItsCaseAndHearsNoReason(t *testing.T) {
	r := newRig(t, "expenses")
	_, slack, _ := r.wire("outlook")
	inThread := func(m *connectors.Incoming) { m.Shared, m.Thread, m.Ref, m.Refs = true, "t", "t", []string{"t"} }
	r.write(slack, "joiner", "Total 9.00", inThread)
	r.run()
	r.write(slack, "guest@elsewhere.test", "nice lunch", inThread)
	r.write(slack, "finance", "and mine", inThread, till)
	r.write(slack, "joiner", "5/1/2026", inThread)
	r.run()
	ids := r.ids()
	if len(ids) != 2 || r.expect(ids[0], "approval by").Requester != "joiner" || r.expect(ids[1], "approval by").Requester != "finance" {
		t.Fatalf("cases %v", ids)
	}
	_, err := r.desk.Decide(r.ctx, ids[0], cases.Decision{Word: cases.Reject, By: "manager", Note: "looks forged"})
	r.must(err)
	r.write(slack, "joiner", "where is my claim?", inThread)
	r.run()
	for _, m := range slack.sent {
		if text := fmt.Sprint(m.Letter); m.Thread != "" && strings.Contains(text, "forged") {
			t.Errorf("the channel read %s", text)
		}
	}
}

func TestRepliesNeitherMergeInvoicesNorTurnChatterIntoValues(t *testing.T) {
	r := newRig(t, "invoices")
	mail, _, _ := r.wire("gmail")
	r.write(mail, "billing@supplier.test", "Attached.", nil, "Supplier: Mills\nDate: 2026-01-05\nTotal 5.00")
	r.run()
	r.write(mail, "billing@supplier.test", "One more.", answering(r.last(mail, "billing", cases.SendReceipt)), "Total 6.00")
	r.write(mail, "buyer", "Will check tomorrow", answering(r.last(mail, "buyer", cases.SendRequest)))
	r.run()
	if v := r.expect(r.ids()[0], "an answer from buyer"); len(r.ids()) != 2 || v.Total != "5.00" || v.Items[0]["number"] != "" {
		t.Errorf("%d cases; the first has %v", len(r.ids()), v.Items)
	}
}
