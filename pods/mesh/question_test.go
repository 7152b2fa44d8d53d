package mesh_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/read"
)

const image = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func TestPromise6DoubtBecomesAQuestion(t *testing.T) {
	for _, tt := range []struct{ name, content, want string }{
		{"none.txt", "Date: 5/1/2026\nThank you", "not found in none.txt"},
		{"two.txt", "Date: 5/1/2026\nTotal 9.00\nTotal 19.50\n", "19.50"},
		{"euros.txt", "Date: 5/1/2026\nTotal: €12.00\n", "in GBP"},
		{"words.json", `{"date": "2026-01-05", "amount": "about ten"}`, "about ten"},
	} {
		r := newRig(t, "expenses")
		id := r.submit(request("joiner", tt.name, tt.content))[0]
		r.run()
		v := r.expect(id, "an answer from joiner")
		if q := v.Waiting.Questions; len(q) != 1 || q[0].Field != "amount" || !strings.Contains(q[0].Text, tt.want) {
			t.Errorf("%s: asked %+v, want %q", tt.name, q, tt.want)
		}
		if _, guessed := v.Items[0]["amount"]; guessed || v.Total != "" {
			t.Errorf("%s: took %v", tt.name, v.Items)
		}
		r.refused(r.tryAnswer(id, "manager", 0, "amount=10"), "waits on joiner")
		for pair, want := range map[string]string{
			"amount=ten": "ten", "amount=€10": "GBP", "amount=": "empty", "sum=10": "no field", "date=31/02/2026": "31/02/2026",
		} {
			r.refused(r.tryAnswer(id, "joiner", 0, pair), want)
		}
		r.answer(id, "joiner", 0, "amount=10.20")
		for _, s := range r.expect(id, "approval by manager").Sources {
			if s.Source.Kind == "" || (s.Field == "amount") != (s.Source.By == "joiner") {
				t.Errorf("%s: %+v has the wrong source", tt.name, s)
			}
		}
		if tt.name == "euros.txt" {
			r.flagged(id, "€12.00")
		}
	}
}

func TestAnsweringItemByItemUsesNoRounds(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", `[{"amount": 1}, {"amount": 2}, {"amount": 3}, {"amount": 4}, {"amount": 5}]`)
	r.refused(r.tryAnswer(id, "joiner", 0, "date=2026-01-05"), "which item")
	r.refused(r.tryAnswer(id, "joiner", 6, "date=2026-01-05"), "no item 6")
	for item := range 5 {
		r.expect(id, "an answer from joiner")
		r.answer(id, "joiner", item+1, "date=2026-01-05")
	}
	r.expect(id, "approval by manager")
}

func TestAFileThatYieldsNothingIsAskedAbout(t *testing.T) {
	r := newRig(t, "expenses")
	req := request("joiner", "photo.png", image)
	req.Uploads = append(req.Uploads, read.Upload{Name: "claim.json", Data: []byte(`{"amount": 7}`)})
	id := r.submit(req)[0]
	r.run()
	if q := r.expect(id, "an answer").Waiting.Questions[0]; !strings.Contains(q.Text, "photo.png") {
		t.Errorf("asked %q", q.Text)
	}
	_, err := r.desk.Answer(r.ctx, id, desk.Answer{By: "joiner", Supporting: []string{"photo.png"}})
	r.must(err)
	r.answer(id, "joiner", 0, "date=2026-01-05")
	if v := r.expect(id, "approval by"); len(v.Items) != 1 || v.Total != "7.00" || len(v.Files) != 2 || !v.Files[0].Supporting {
		t.Errorf("items %v, files %+v", v.Items, v.Files)
	}
}

func TestItemsMustAgreeOnAFieldOfTheCase(t *testing.T) {
	r := newRig(t, "quotes")
	id := r.submit(request("rep", "lines.csv", "customer,customer_email,description,quantity,price,cost\n"+
		"One,a@customer.test,x,1,10,1\nTwo,a@customer.test,y,1,10,1\n"))[0]
	r.run()
	if q := r.expect(id, "an answer").Waiting.Questions; len(q) != 1 || q[0].Ref != (pods.Ref{Field: "customer"}) {
		t.Errorf("asked %+v", q)
	}
	r.refused(r.tryAnswer(id, "rep", 2, "customer_email=b@customer.test"), "whole case")
}

func TestOneSumCannotStandForSeveralItems(t *testing.T) {
	for _, starter := range []string{"expenses", "invoices"} {
		r := newRig(t, starter, "requesters: [", "requesters: [a@example.test, ")
		req := request("a@example.test", "rows.json", `[{"date": "2026-01-05"}, {"date": "2026-01-06"}]`)
		req.Set = []desk.Typed{{Ref: pods.Ref{Field: "amount"}, Text: "10"}}
		_, err := r.desk.Submit(r.ctx, req)
		r.refused(err, "cannot stand for them all")
	}
}

func TestPromise7WhatCouldNotBeDoneSaysSo(t *testing.T) {
	r := newRig(t, "invoices")
	id := r.open("", invoice("1", ""))
	r.flagged(id, "matcher")
	r.flagged(id, "procurement")
	r.flagged(id, "No matching purchase order: could not check")
	if got := r.show(id).Waiting.Unreached; !slices.Equal(got, []string{"buyer", "controller"}) {
		t.Errorf("unreached: %v", got)
	}
	r.decide(id, cases.Return, "buyer")
	r.refused(r.tryAnswer(id, "buyer", 0, "order_found=matched"), "what an agent finds")
	r.answer(id, "buyer", 0)
	r.decide(id, cases.Approve, "buyer")
	if d := r.expect(id, "done").Deliveries; len(d) != 1 || d[0].To != "books" || d[0].Status != cases.Unavailable {
		t.Errorf("deliveries %+v", d)
	}
}

func TestPromise7AFlagIsUnknownOnlyWhereItCouldHold(t *testing.T) {
	r := newRig(t, "expenses")
	if flags := r.show(r.open("joiner", `{"date": "2026-01-05", "amount": 42.90}`)).Flags; len(flags) > 0 {
		t.Errorf("flags %q", flags)
	}
	r.flagged(r.open("joiner", `{"date": "2026-01-05", "amount": 61}`), "could not check")
}

func TestWithNoModelAPersonWritesTheDraft(t *testing.T) {
	r := newRig(t, "support")
	id := r.submit(request("", "help.eml", "From: rider@customer.test\r\nSubject: Brakes\r\n\r\nBestellnummer: A-17\r\n"))[0]
	r.run()
	r.answer(id, "desk", 0, "reply=Gern.")
	r.decide(id, cases.Approve, "lead")
	if d := r.expect(id, "done").Deliveries[0]; d.Address != "rider@customer.test" || !d.Outsider {
		t.Errorf("delivery %+v", d)
	}
}

func TestAStrangerIsHeldForTheOwner(t *testing.T) {
	r := newRig(t, "expenses")
	_, err := r.desk.Submit(r.ctx, request("", "r.json", claim("10")))
	r.refused(err, "whose")
	_, err = r.desk.Submit(r.ctx, request("joiner", "r.json", `{"requester": "manager", "amount": 1}`))
	r.refused(err, "names manager")
	_, err = r.desk.Submit(r.ctx, request("joiner", "r.json", `{"requester": "manager+x@example.test", "amount": 1}`))
	r.refused(err, "names manager")
	id := r.open("someone@elsewhere.test", claim("10"))
	r.expect(id, "not among those who may send")
	r.decide(id, cases.Release, "lead")
	r.expect(id, "approval by manager")
	r.flagged(id, "someone@elsewhere.test")
}

func TestPromise10ReturnsRunOut(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	for range 2 {
		r.decide(id, cases.Return, "manager")
		r.answer(id, "joiner", 0)
	}
	r.decide(id, cases.Return, "manager")
	r.expect(id, "from approval to question 2 times")
	r.decide(id, cases.Retry, "lead")
	r.expect(id, "an answer from joiner")
	r.pass(7 * 24 * time.Hour)
	r.run()
	r.expect(id, "the question expired")
	r.decide(id, cases.Close, "lead")
	r.expect(id, "closed")
}

func TestPromise10ACaseThatMatchesNoWireIsHeld(t *testing.T) {
	for _, when := range []string{"merchant == 'x'", "not (merchant == 'x')", "out.complete or merchant == 'x'"} {
		r := newRig(t, "expenses", "{to: approval, when: out.complete}", `{to: approval, when: "`+when+`"}`)
		r.expect(r.open("joiner", claim("10")), "no wire of checker matches")
		if !strings.Contains(r.log.String(), "merchant is not known") {
			t.Errorf("the log does not name the value:\n%s", r.log)
		}
	}
}

func TestPromise10ACaseThatKeepsFailingIsHeld(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.must(r.try(id, cases.Approve, "manager"))
	r.faults.failFiles.Store(true)
	for range 5 {
		r.expect(id, "with the finisher")
		if r.mesh.UntilIdle(r.ctx) == nil {
			t.Fatal("the failure was not reported")
		}
		r.pass(5 * time.Minute)
	}
	r.expect(id, "finisher failed 5 times")
	r.refused(r.try(id, cases.Close, "lead"), "already recorded")
	r.faults.failFiles.Store(false)
	r.decide(id, cases.Retry, "lead")
	r.expect(id, "done")
}

func TestSettingAFileAsideHidesNothing(t *testing.T) {
	r := newRig(t, "expenses")
	aside := func(id, name string) error {
		_, err := r.desk.Answer(r.ctx, id, desk.Answer{By: "joiner", Supporting: []string{name}})
		return err
	}
	open := func(key string, uploads ...read.Upload) string {
		id := r.submit(desk.Request{As: "joiner", Key: key, Uploads: uploads})[0]
		r.run()
		return id
	}
	till, photo := read.Upload{Name: "till.txt", Data: []byte("Total 15.00")}, read.Upload{Name: "photo.png", Data: []byte(image)}
	r.refused(aside(open("a", till), "till.txt"), "correct its values")

	first := open("b", till, photo)
	r.must(aside(first, "till.txt"))
	r.answer(first, "joiner", 0, "date=2026-01-05", "amount=450")
	r.flagged(first, "joiner took out an item of 15.00 from till.txt")
	r.decide(first, cases.Approve, "manager")

	second := open("c", photo)
	r.must(aside(second, "photo.png"))
	r.answer(second, "joiner", 0, "date=2026-01-06", "amount=450")
	r.flagged(second, "photo.png was already issued in case "+first)
}
