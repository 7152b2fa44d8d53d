package mesh_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

func claim(amount string) string {
	return fmt.Sprintf(`{"date": "2026-01-05", "amount": %q, "category": "travel"}`, amount)
}

func TestAClaimReachesItsDocument(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("42.90"))
	r.expect(id, "waiting for approval by manager")
	r.decide(id, cases.Approve, "manager")
	text := r.text(r.expect(id, "done").Document)
	for _, want := range []string{"Expense claim", "42.90", "Workshop Manager", "tester", id} {
		if !strings.Contains(text, want) {
			t.Errorf("the document lacks %q:\n%s", want, text)
		}
	}
	if n := r.rows(store.Records.Name); n != 1 {
		t.Errorf("%d records, want 1", n)
	}
	r.verify()
}

func TestPromise1AnUngatedPodDoesNotStart(t *testing.T) {
	r := newRig(t, "expenses")
	for _, edit := range [][]string{
		{"{to: approval, when: out.complete}", "{to: finisher, when: out.complete}"},
		{"{to: finisher, verdict: approved}", "{to: finisher, verdict: expired}"},
		{"{to: question, verdict: returned", "{to: finisher, verdict: returned"},
		{"{to: reader, verdict: answered}", "{to: finisher, verdict: answered}"},
	} {
		if err := r.desk.Apply(r.ctx, r.edited(edit...), terminal); !errors.As(err, new(pods.Findings)) {
			t.Errorf("with %s: got %v, want findings", edit[1], err)
		}
	}
	if n := r.rows(store.Versions.Name); n != 1 {
		t.Errorf("%d versions are stored, want 1", n)
	}
}

func TestPromise2UnknownWordsDecideNothing(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	for _, word := range []cases.Word{"", "yes", "ok", "approved", "approve ", "Approve", "expire"} {
		r.refused(r.try(id, word, "manager"), "not a verdict")
	}
	r.refused(r.try(id, cases.Release, "lead"), "not held")
	r.run()
	r.expect(id, "waiting for approval by manager")
}

func TestPromise2SilenceIsRemindedThenHeld(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	for range 3 {
		r.expect(id, "waiting for approval")
		r.pass(24 * time.Hour)
		r.run()
	}
	r.expect(id, "held for lead (the approval expired")
	reminders := slices.DeleteFunc(r.kinds(id), func(kind string) bool { return kind != "reminded" })
	if len(reminders) != 2 {
		t.Errorf("%d reminders in three workdays, want 2", len(reminders))
	}
	r.refused(r.try(id, cases.Approve, "manager"), "held")
	r.refused(r.try(id, cases.Release, "lead"), "nobody can waive")
	r.refused(r.try(id, cases.Retry, "manager"), "waits on lead")
	r.decide(id, cases.Retry, "lead")
	r.expect(id, "waiting for approval by manager")
}

func TestPromise2AGateExpiresWithNoDaemon(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.pass(30 * 24 * time.Hour)
	r.refused(r.try(id, cases.Approve, "manager"), "expired")
	r.expect(id, "held")
}

func TestPromise3AVerdictIsOnExactContent(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("600"))
	first := r.show(id).Digest
	approve := func(by, digest string) error {
		_, err := r.desk.Decide(r.ctx, id, cases.Decision{Word: cases.Approve, By: by, Digest: digest})
		return err
	}
	r.refused(approve("manager", ""), "needs the digest")
	r.refused(approve("manager", first[:12]), "digest")
	r.decide(id, cases.Approve, "manager")
	r.decide(id, cases.Return, "director")
	r.answer(id, "joiner", 0)
	r.expect(id, "waiting for approval by manager")
	r.refused(approve("manager", first), "digest") // the same values, in a new round

	r.decide(id, cases.Return, "manager")
	r.answer(id, "joiner", 0, "amount=999")
	r.flagged(id, "joiner entered amount as 999.00, where the request says 600.00")
	r.decide(id, cases.Approve, "manager", "director")
	if v := r.expect(id, "done"); v.Total != "999.00" || v.Round != 3 {
		t.Errorf("issued %s in round %d", v.Total, v.Round)
	}
}

func TestPromise3ANewAddressNeedsANewApproval(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.must(r.try(id, cases.Approve, "manager"))
	r.apply("finance@example.test", "elsewhere@example.test")
	r.run()
	if v := r.expect(id, "waiting for approval by manager"); v.Round != 2 {
		t.Errorf("round %d, want 2", v.Round)
	}
}

func TestPromise3OfTwoVerdictsAtOnceOneCounts(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	digest := r.show(id).Digest
	var wg sync.WaitGroup
	for _, word := range []cases.Word{cases.Approve, cases.Reject, cases.Approve, cases.Return} {
		wg.Go(func() { _, _ = r.desk.Decide(r.ctx, id, cases.Decision{Word: word, By: "manager", Digest: digest}) })
	}
	wg.Wait()
	if got := r.show(id).Verdicts; len(got) != 1 {
		t.Errorf("verdicts %+v, want one", got)
	}
}

func TestPromise4WhoMayApprove(t *testing.T) {
	for _, tt := range []struct {
		name, as, body string
		approvers      []string
	}{
		{"at the limit", "Joiner", claim("500"), []string{"manager"}},
		{"above it", "joiner", claim("500.01"), []string{"manager", "director"}},
		{"the approver's own", "manager", claim("10"), []string{"director"}},
		{"under an alias", "WORKSHOP@example.test", claim("10"), []string{"director"}},
		{"nobody counts twice", "manager", claim("600"), []string{"director", "lead"}},
		{"the second level's own", "director", claim("600"), []string{"manager", "lead"}},
		{"a credit hides nothing", "joiner", "[" + claim("900") + "," + claim("-800") + "]", []string{"manager", "director"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := newRig(t, "expenses")
			id := r.open(tt.as, tt.body)
			for _, approver := range tt.approvers {
				for _, other := range []string{"lead", "manager", "director", "finance", "joiner", "stranger"} {
					if other != approver {
						r.refused(r.try(id, cases.Approve, other), "")
					}
				}
				r.decide(id, cases.Approve, approver)
			}
			r.expect(id, "done")
		})
	}
}

func TestPromise4ATaggedAddressIsStillOnesOwn(t *testing.T) {
	r := newRig(t, "expenses", "requesters: [people]", "requesters: [anyone]")
	r.expect(r.open("manager+receipts@example.test", claim("10")), "waiting for approval by director")
}

func TestPromise4ALevelNobodyCanFillHolds(t *testing.T) {
	r := newRig(t, "invoices")
	id := r.open("controller", `{"supplier": "A", "number": "1", "date": "2026-01-05", "amount": 20000}`)
	r.decide(id, cases.Approve, "buyer", "treasurer")
	r.refused(r.try(id, cases.Approve, "treasurer"), "already approved")
	r.refused(r.try(id, cases.Approve, "controller"), "their own")
	r.apply("need: 2", "need: 3")
	r.expect(id, "held for controller (approval level 2 needs 3")
}

func TestPromise4ALevelThatCannotBeEvaluatedApplies(t *testing.T) {
	r := newRig(t, "expenses", "above: 500", `when: "category == 'meals'"`)
	id := r.open("joiner", `{"date": "2026-01-05", "amount": 5}`)
	r.decide(id, cases.Approve, "manager")
	r.expect(id, "waiting for approval by director")
}

func TestPromise4SelfApprovalIsPrinted(t *testing.T) {
	r := newRig(t, "expenses", "  produces:", "  self_approval: true\n  produces:")
	id := r.open("manager", claim("10"))
	r.decide(id, cases.Approve, "manager")
	if text := strings.ToLower(r.text(r.expect(id, "done").Document)); !strings.Contains(text, "self") {
		t.Errorf("the document does not say so:\n%s", text)
	}
}

func TestANewVersionMovesOpenGates(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.apply("by: [manager]", "by: [finance]", "produces: Expense claim", "produces: Something new")
	r.expect(id, "waiting for approval by finance")
	r.refused(r.try(id, cases.Approve, "manager"), "waits on finance")
	r.decide(id, cases.Approve, "finance")
	if text := r.text(r.expect(id, "done").Document); !strings.Contains(text, "Expense claim") {
		t.Errorf("the case did not keep its version:\n%s", text)
	}
}

func TestARetryFreesACaseWhoseApproversWereUsedUp(t *testing.T) {
	r := newRig(t, "invoices")
	id := r.open("treasurer", `{"supplier": "A", "number": "1", "date": "2026-01-05", "amount": 20000}`)
	r.decide(id, cases.Approve, "controller")
	r.expect(id, "a retry starts a new round")
	r.decide(id, cases.Retry, "controller")
	r.decide(id, cases.Approve, "buyer", "controller", "president")
	r.expect(id, "done")
}
