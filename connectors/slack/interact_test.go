package slack

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack/slacktest"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

func (f *fixture) expectAct(want connectors.Action) {
	f.t.Helper()
	if diff := cmp.Diff(want, receive(f.t, f.in.acts)); diff != "" {
		f.t.Fatal(diff)
	}
}

func TestOldButtonsWorkAfterARestart(t *testing.T) {
	f := setUp(t)
	stop := f.listen()
	_, card := f.send(request())
	stop()
	f.reopen()
	f.listen()
	f.Click(approver, card, "Approve")
	f.expectAct(connectors.Action{Token: token, From: approver, Word: cases.Approve})
	if !f.Next(t, slacktest.To(approver, "Done: approve")).Ephemeral {
		t.Error("others can see the result")
	}
	f.ClickWithNote(approver, card, "Return", " Which <client>? ")
	f.expectAct(connectors.Action{Token: token, From: approver, Word: cases.Return, Note: "Which <client>?"})
}

func TestTheClickerCountsAndNotTheRecipient(t *testing.T) {
	f := setUp(t)
	f.in.act = func(a connectors.Action) error { return cases.Refusal(a.From + " may not decide <!channel>") }
	f.listen()
	_, card := f.send(request())
	f.Click(requester, card, "Approve")
	f.Next(t, slacktest.To(requester, "Requester@example.com may not decide"))
}

func TestOutsidersAndLinksDecideNothing(t *testing.T) {
	f := setUp(t)
	f.listen()
	m := request()
	m.Letter.Link = "https://pod.example.com/cases/7"
	_, card := f.send(m)
	f.Click(approver, card, "Open the case")
	for _, kind := range []slacktest.Kind{slacktest.Guest, slacktest.Stranger, slacktest.Deleted, slacktest.Bot} {
		f.SetUser(approver, kind)
		f.Click(approver, card, "Approve")
		f.Next(t, slacktest.To(approver, "Only a full member"))
	}
	if len(f.in.acts) > 0 {
		t.Errorf("acted on %+v", <-f.in.acts)
	}
}

func TestAFailedClickSaysSoWithoutTheCause(t *testing.T) {
	f := setUp(t)
	f.in.act = func(connectors.Action) error { return errors.New("disk full") }
	f.listen()
	_, card := f.send(request())
	f.Click(approver, card, "Reject")
	if m := f.Next(t, slacktest.To(approver, "nothing was recorded")); strings.Contains(m.Text, "disk") {
		t.Error(m.Text)
	}
}

func (f *fixture) ask(prompts ...cases.Prompt) slacktest.Message {
	m := request()
	m.To, m.Letter = requester, cases.Letter{Subject: "A question", Prompts: prompts}
	f.in.form = m.Letter
	_, card := f.send(m)
	return card
}

func TestQuestionsAreAnsweredInAForm(t *testing.T) {
	f := setUp(t)
	amount, kind := pods.Ref{Item: 2, Field: "amount"}, pods.Ref{Field: "kind"}
	card := f.ask(cases.Prompt{Ref: kind, Label: "kind", Options: []string{"meals", "travel"}},
		cases.Prompt{Ref: amount, Label: "amount (item 2)", Text: "How much?"}, cases.Prompt{Label: "note", Long: true})
	f.in.act = func(a connectors.Action) error {
		if a.Set[0].Text == "lots" {
			return cases.Refusal("amount (item 2) must be a number")
		}
		return nil
	}
	stop := f.listen()
	f.Click(approver, card, "Answer")
	f.Next(t, slacktest.To(approver, "not yours"))
	f.Fail("views.open", "expired_trigger_id")
	f.Click(requester, card, "Answer")
	f.Next(t, slacktest.To(requester, "try again"))
	f.Click(requester, card, "Answer")
	form := f.NextModal(t)
	stop()
	f.reopen()
	f.listen()
	if shown := f.Submit(form, nil); shown["kind"] != "Answer at least one question" {
		t.Errorf("an empty form shows %q", shown)
	}
	if shown := f.Submit(form, map[string]string{"amount (item 2)": "lots"}); !strings.Contains(shown["amount (item 2)"], "must be a number") {
		t.Errorf("a bad answer shows %q", shown)
	}
	if shown := f.Submit(form, map[string]string{"amount (item 2)": "12,50", "kind": "travel", "note": "a\nb"}); len(shown) > 0 {
		t.Errorf("a good answer shows %q", shown)
	}
	f.expectAct(connectors.Action{Token: token, From: requester, Note: "a\nb",
		Set: []connectors.Entry{{Ref: kind, Text: "travel"}, {Ref: amount, Text: "12,50"}}})
}

func TestALongFormFits(t *testing.T) {
	f := setUp(t)
	var prompts []cases.Prompt
	for i := range 300 {
		prompts = append(prompts, cases.Prompt{Ref: pods.Ref{Item: i + 1, Field: "kind"}, Label: fmt.Sprint("kind ", i),
			Text: strings.Repeat("é", 3000), Options: []string{strings.Repeat("x", 200)}})
	}
	card := f.ask(prompts...)
	f.listen()
	f.Click(requester, card, "Answer")
	if form := f.NextModal(t); len(form.Labels) != 90 || !strings.Contains(form.Text, "do not fit here: 210") {
		t.Errorf("%d inputs, or no count of the rest", len(form.Labels))
	}
}

func TestASlowPodIsAcknowledgedInTime(t *testing.T) {
	f := setUp(t)
	release := make(chan struct{})
	f.app.pace.ack = time.Millisecond
	f.in.act = func(connectors.Action) error { <-release; return nil }
	question := f.ask(cases.Prompt{Label: "note"})
	_, card := f.send(request())
	f.listen()
	f.Click(approver, card, "Approve")
	f.Click(requester, question, "Answer")
	if shown := f.Submit(f.NextModal(t), map[string]string{"note": "yes"}); !strings.Contains(shown["note"], "longer than usual") {
		t.Errorf("the form shows %q", shown)
	}
	close(release)
	f.Next(t, slacktest.To(approver, "Done: approve"))
	f.Next(t, slacktest.To(requester, "Done"))
}
