package mesh_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

func invoice(number, account string) string {
	return fmt.Sprintf(`{"supplier": "Example Mills", "number": %q, "date": "2026-01-05", "amount": 100, "account": %q}`, number, account)
}

func quote(price int) string {
	return fmt.Sprintf(`{"customer": "Example Co", "customer_email": "buyer@customer.test",
		"items": [{"description": "Design", "quantity": 2, "price": %d, "cost": 37.77}]}`, price)
}

func TestPromise5TheFinisherTrustsNobody(t *testing.T) {
	toFinisher := func(c *cases.Case) { c.At, c.Status, c.Wait, c.Due = "finisher", cases.Working, nil, monday }
	for name, tt := range map[string]struct {
		approved bool
		after    func(r *rig, id string)
		want     string
	}{
		"no approval": {false, func(r *rig, id string) { r.tamper(id, toFinisher) }, "approval by manager"},
		"a forged verdict": {false, func(r *rig, id string) {
			r.tamper(id, func(c *cases.Case) {
				toFinisher(c)
				c.Verdicts = []cases.Verdict{{Word: cases.Approve, By: "joiner", Round: 1, Digest: c.Digest()}}
			})
		}, "approval by manager"},
		"a changed sum": {true, func(r *rig, id string) {
			r.tamper(id, func(c *cases.Case) { c.Put(pods.Ref{Item: 1, Field: "amount"}, cases.Value{Text: "499.00"}) })
		}, "approval by manager"},
		"lost authority": {true, func(r *rig, _ string) { r.apply("by: [manager]", "by: [finance]") }, "approval by finance"},
		"a successor":    {true, func(r *rig, _ string) { r.apply("manager@example.test", "new@example.test") }, "approval by manager"},
		"a new level":    {true, func(r *rig, _ string) { r.apply("above: 500", "above: 50") }, "approval by director"},
		"a lower limit":  {true, func(r *rig, _ string) { r.apply("never_above: 10000", "never_above: 99") }, "above the limit of 99"},
		"a new currency": {true, func(r *rig, _ string) { r.apply("currency: GBP", "currency: EUR") }, "now in EUR"},
		"a new rule": {true, func(r *rig, _ string) {
			r.apply("  produces:", "  never: [{when: \"merchant == 'x'\", say: Not there}]\n  produces:")
		}, "an answer from joiner"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "expenses")
			id := r.open("joiner", claim("100"))
			if tt.approved {
				r.must(r.try(id, cases.Approve, "manager"))
			}
			tt.after(r, id)
			r.run()
			r.expect(id, tt.want)
			if r.faults.documents.Load() > 0 || r.rows(store.Records.Name) > 0 || slices.Contains(r.kinds(id), "issued") {
				t.Error("something was issued")
			}
		})
	}
}

func TestPromise5NobodyWaivesOrIsAskedInVain(t *testing.T) {
	for _, tt := range []struct{ starter, as, owner, body, want string }{
		{"expenses", "joiner", "lead", claim("10000.01"), "above the limit"},
		{"expenses", "joiner", "lead", "[" + claim("20000") + "," + claim("-15000") + "]", "above the limit"},
		{"expenses", "joiner", "lead", claim("0"), "not above zero"},
		{"expenses", "joiner", "lead", claim("-5"), "not above zero"},
		{"quotes", "rep", "partner", quote(30), "We do not sell at a loss"},
		{"quotes", "rep", "partner", quote(0), "margin cannot be computed"},
		{"leave", "nurse", "practice", `{"first_day": "2026-02-09", "last_day": "2026-02-02"}`, "ends before it starts"},
	} {
		r := newRig(t, tt.starter)
		id := r.open(tt.as, tt.body)
		r.refused(r.try(id, cases.Release, tt.owner), "nobody can waive")
		r.decide(id, cases.Retry, tt.owner)
		r.expect(id, tt.want)
		if slices.Contains(r.kinds(id), "requested") {
			t.Errorf("%s: an approver was asked", tt.want)
		}
	}
}

func TestPromise5OneSourceIsIssuedOnce(t *testing.T) {
	r := newRig(t, "expenses")
	first, second := r.open("joiner", claim("10")), r.open("finance", claim("10"))
	r.decide(second, cases.Release, "lead")
	r.must(r.try(first, cases.Approve, "manager"))
	r.must(r.try(second, cases.Approve, "manager"))
	r.run() // the two finishers race
	states := []string{r.show(first).Case.State(), r.show(second).Case.State()}
	if slices.Sort(states); states[0] != "done" || !strings.Contains(states[1], "already issued") {
		t.Errorf("the cases are %q", states)
	}
	if n := r.faults.documents.Load(); n != 1 {
		t.Errorf("%d documents, want 1", n)
	}
}

func TestPromise5AtMostHoldsAmongRacingCases(t *testing.T) {
	r := newRig(t, "quotes")
	var ids []string
	for i := range 5 {
		ids = append(ids, r.open("rep", quote(100+i)))
	}
	for _, id := range ids {
		r.must(r.try(id, cases.Approve, "sales_lead"))
	}
	r.run()
	held := slices.DeleteFunc(ids, func(id string) bool { return r.show(id).Status == cases.Done })
	if len(held) != 2 {
		t.Fatalf("%d of 5 were not issued, want 2", len(held))
	}
	r.expect(held[0], "at most 3")
	r.pass(169 * time.Hour)
	r.decide(held[0], cases.Retry, "partner")
	r.expect(held[0], "done")
}

func TestPromise5TheDecisionCommitsBeforeTheDocument(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.must(r.try(id, cases.Approve, "manager"))
	r.faults.failCommit.Store(r.faults.commits.Load() + 1)
	if err := r.mesh.UntilIdle(r.ctx); err == nil || r.faults.documents.Load() > 0 {
		t.Fatalf("got %v and %d documents after the decision failed to commit", err, r.faults.documents.Load())
	}
	r.pass(time.Minute)
	r.run()
	r.expect(id, "done")
}

func TestTheLaterOfTwoDuplicatesIsHeld(t *testing.T) {
	r := newRig(t, "expenses")
	var ids []string
	for i := range 8 {
		ids = append(ids, r.submit(request("joiner", "r.txt", fmt.Sprintf("Till %d\nDate: 5/1/2026\nTotal 42.90\n", i)))...)
	}
	r.run()
	r.expect(ids[0], "approval by manager")
	for _, id := range ids[1:] {
		r.expect(id, "possible duplicate")
	}
	r.decide(ids[1], cases.Release, "lead")
	r.expect(ids[1], "approval by manager")
	r.flagged(ids[1], "duplicate of case "+ids[0])

	r.decide(ids[0], cases.Reject, "manager")
	r.decide(ids[1], cases.Reject, "manager")
	r.decide(ids[2], cases.Retry, "lead")
	r.expect(ids[2], "approval by manager")
}

func TestDuplicatesMeetAfterAnAnswerAndAcrossSpellings(t *testing.T) {
	r := newRig(t, "invoices")
	late := r.open("", `{"supplier": "EXAMPLE  mills", "date": "2026-01-05", "amount": 5}`)
	rows := r.submit(request("", "rows.json", "["+invoice("INV-1", "")+","+invoice("inv 1", "")+"]"))
	r.run()
	r.expect(rows[0], "approval by")
	r.expect(rows[1], "duplicate of case "+rows[0])
	r.answer(late, "buyer", 0, "number=INV1")
	r.expect(late, "possible duplicate")
}

func TestAChangedTraitHolds(t *testing.T) {
	r := newRig(t, "invoices")
	first, racing := r.open("", invoice("1", "GB11 0001")), r.open("", invoice("2", "GB99 0009"))
	r.flagged(first, "First sighting")
	if r.rows(store.Traits.Name) > 0 {
		t.Fatal("a trait was written before any case was issued")
	}
	r.decide(first, cases.Approve, "buyer")
	r.expect(r.open("", invoice("3", "gb110001")), "approval by")
	r.flagged(r.open("", invoice("4", "")), "could not check, as the request gives none")
	r.expect(r.open("", invoice("5", "GB22")), "has changed from GB11 0001")

	// It was approved as a first sighting, which it no longer is.
	r.decide(racing, cases.Approve, "buyer")
	r.expect(racing, "has changed")
	r.decide(racing, cases.Release, "controller")
	r.expect(racing, "approval by")
	r.flagged(racing, "Released by controller")
	r.decide(racing, cases.Approve, "buyer")
	r.expect(racing, "done")
	r.expect(r.open("", invoice("6", "GB99 0009")), "approval by")
	if r.rows(store.Records.Name) > 0 {
		t.Error("records were kept beside the client's own system of record")
	}
}

func TestPromise11OutsidersGetACopyWithoutWhatIsInternal(t *testing.T) {
	r := newRig(t, "quotes")
	id := r.open("rep", quote(100))
	r.decide(id, cases.Approve, "sales_lead")
	v := r.expect(id, "done")
	inside, outside := r.text(v.Document), r.text(v.Copy)
	for _, private := range []string{"37.77", "Sales Lead"} {
		if !strings.Contains(inside, private) || strings.Contains(outside, private) {
			t.Errorf("%q belongs in the document and not in the copy:\n%s\n%s", private, inside, outside)
		}
	}
}

func TestPromise13ARehearsalCountsForNothing(t *testing.T) {
	r := newRig(t, "invoices", "backend: books", "backend: none")
	rehearse := func(body string) string {
		req := request("", "request.json", body)
		req.Rehearsal = true
		id := r.submit(req)[0]
		r.run()
		return id
	}
	id := rehearse(invoice("1", "GB11"))
	r.decide(id, cases.Approve, "buyer")
	v := r.expect(id, "done")
	if !strings.Contains(strings.ToLower(r.text(v.Document)), "rehearsal") {
		t.Error("the document is not marked")
	}
	for _, d := range slices.Concat(v.Deliveries, v.Notices) {
		if d.Status != cases.Unavailable || !strings.Contains(d.Detail, "rehearsal") {
			t.Errorf("delivery %+v", d)
		}
	}
	if r.rows(store.Traits.Name)+r.rows(store.Records.Name) > 0 {
		t.Error("it left a trait or a record")
	}
	actual := r.open("", invoice("1", "GB11"))
	r.flagged(actual, "First sighting")
	r.decide(actual, cases.Approve, "buyer")
	r.expect(actual, "done")
	r.expect(rehearse(invoice("1", "GB11")+" "), "approval by")
}

func TestANewSameWhenCoversEarlierCases(t *testing.T) {
	r := newRig(t, "expenses")
	done, open := r.open("joiner", claim("200")), r.open("joiner", claim("30"))
	r.decide(done, cases.Approve, "manager")
	r.apply("same_when: [date, amount]", "same_when: [amount, category]")
	r.expect(r.open("joiner", claim("200.00")), "duplicate of case "+done)
	r.expect(r.open("joiner", claim("30.00")), "duplicate of case "+open)
	r.decide(open, cases.Approve, "manager")
	r.expect(open, "done")
}
