package mesh_test

import (
	"fmt"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func (r *rig) tryAmend(id, by, amount string, drop ...int) error {
	a := desk.Answer{By: by, Drop: drop}
	if amount != "" {
		a.Set = []desk.Typed{{Ref: pods.Ref{Item: 1, Field: "amount"}, Text: amount}}
	}
	_, err := r.desk.Amend(r.ctx, id, a)
	return err
}

func TestAnAmendmentStartsANewRound(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", "["+claim("10")+","+claim("20")+","+claim("30")+"]")
	r.refused(r.tryAmend(id, "manager", "11"), "only its requester (joiner)")
	r.refused(r.tryAmend(id, "joiner", "10"), "already says that")
	r.refused(r.tryAmend(id, "joiner", "", 4), "no item 4")
	r.refused(r.tryAmend(id, "joiner", "", 1, 2, 3), "withdraw")
	r.must(r.try(id, cases.Approve, "manager")) // approved, and not yet issued
	r.must(r.tryAmend(id, "joiner@example.test", "600", 2))
	r.run()
	if v := r.expect(id, "approval by manager"); v.Total != "630.00" || v.Round != 2 {
		t.Errorf("total %s in round %d", v.Total, v.Round)
	}
	r.decide(id, cases.Approve, "manager", "director")
	r.refused(r.tryAmend(id, "joiner", "1"), "no longer")
	_, err := r.desk.Withdraw(r.ctx, id, desk.Answer{By: "joiner"})
	r.refused(err, "no longer")
}

func TestAnAmendmentIsCheckedAgain(t *testing.T) {
	r := newRig(t, "expenses")
	first, blocked := r.open("joiner", claim("10")), r.open("joiner", claim("20000"))
	r.must(r.tryAmend(blocked, "joiner", "10"))
	r.run()
	r.expect(blocked, "duplicate of case "+first)
	r.must(r.tryAmend(first, "joiner", "12"))
	r.run()
	r.decide(blocked, cases.Retry, "lead")
	r.expect(blocked, "approval by manager")

	stranger := r.open("someone@elsewhere.test", claim("77"))
	r.must(r.tryAmend(stranger, "Someone@elsewhere.test", "78"))
	r.run()
	r.expect(stranger, "not among those who may send")
	for leaf, err := range r.desk.Store.Entries(r.ctx, store.EntryQuery{Case: stranger}) {
		r.must(err)
		if e, _ := leaf.Entry(); e.Kind == "amended" && e.Actor != pods.Requester {
			t.Errorf("the line names %q", e.Actor)
		}
	}
}

func TestPromise10AmendmentsRunOut(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("100"))
	for i := range 11 {
		r.must(r.tryAmend(id, "joiner", fmt.Sprint(i+1)))
	}
	r.expect(id, "amended more than 10 times")
}

func TestAWithdrawnCaseIsOver(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.must(r.try(id, cases.Approve, "manager"))
	_, err := r.desk.Withdraw(r.ctx, id, desk.Answer{By: "lead"})
	r.refused(err, "only its requester")
	_, err = r.desk.Withdraw(r.ctx, id, desk.Answer{By: "joiner"})
	r.must(err)
	r.run()
	r.expect(id, "closed")
	r.expect(r.open("joiner", claim("10")), "approval by manager")
}
