package mesh_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/store"
)

func (r *rig) away(person, standIn string, from, until time.Duration) {
	r.t.Helper()
	now := r.desk.Now()
	_, err := r.desk.Away(r.ctx, cases.Absence{Person: person, StandIn: standIn, From: now.Add(from), Until: now.Add(until)}, terminal)
	r.must(err)
}

func TestAStandInHasThatAuthorityForThoseDates(t *testing.T) {
	r := newRig(t, "expenses")
	mail, _, _ := r.wire("outlook")
	id, late := r.open("joiner", claim("600")), r.open("joiner", claim("7"))
	r.away("manager", "finance", time.Hour, 5*time.Hour)
	r.away("finance", "lead", 0, 5*time.Hour)
	r.refused(r.try(id, cases.Approve, "finance"), "waits on manager")
	r.pass(2 * time.Hour)
	r.run()
	r.last(mail, "finance", cases.SendRequest)
	r.refused(r.try(id, cases.Approve, "lead"), "waits on manager or finance")
	r.refused(r.try(r.open("finance", claim("8")), cases.Approve, "finance"), "their own")
	r.decide(id, cases.Approve, "finance")
	r.refused(r.try(id, cases.Approve, "finance"), "already approved")

	r.pass(4 * time.Hour)
	r.run()
	r.refused(r.try(late, cases.Approve, "finance"), "waits on manager")
	r.decide(id, cases.Approve, "director")
	if text := r.text(r.expect(id, "done").Document); !strings.Contains(text, "standing in for Workshop Manager") {
		t.Errorf("the document says %s", text)
	}
	if !slices.Contains(r.kinds(ledger.PodCase), "away") {
		t.Error("the ledger does not record it")
	}
}

func TestAStandInAndTheirPersonCountOnce(t *testing.T) {
	r := newRig(t, "invoices")
	r.away("treasurer", "buyer", 0, time.Hour)
	id := r.open("", `{"supplier": "A", "number": "1", "date": "2026-01-05", "amount": 20000}`)
	r.decide(id, cases.Approve, "controller", "buyer")
	r.refused(r.try(id, cases.Approve, "treasurer"), "already approved")
	r.away("treasurer", "", 0, 0)
	r.decide(id, cases.Approve, "president")
	r.expect(id, "done")
}

func TestALeaversButtonsStopWorking(t *testing.T) {
	r := newRig(t, "expenses")
	_, slack, _ := r.wire("outlook")
	id := r.open("joiner", claim("10"))
	r.away("manager", "finance", 0, time.Hour)
	card := r.last(slack, "manager", cases.SendRequest)
	r.apply("manager@example.test", "new@example.test", "aliases: [workshop@example.test]", "aliases: []")
	r.run()
	for _, from := range []string{"manager@example.test", "new@example.test"} {
		_, err := r.desk.Inbox("slack", cases.Slack).Act(r.ctx, connectors.Action{Token: card.Token, From: from, Word: cases.Approve})
		r.refused(err, "not sent to you")
	}
	r.refused(r.try(id, cases.Approve, "finance"), "waits on manager")
	r.last(slack, "new@", cases.SendRequest)
}

func (r *rig) reverse(id, by string) (string, error) {
	v, err := r.desk.Reverse(r.ctx, id, desk.Answer{By: by, Via: terminal, Note: "Paid twice"})
	r.run()
	return v.ID, err
}

func TestAReversalIsApprovedAppendedAndTold(t *testing.T) {
	r := newRig(t, "expenses")
	mail, _, _ := r.wire("outlook")
	id := r.open("joiner", claim("600"))
	_, err := r.reverse(id, "lead")
	r.refused(err, "only one that is done")
	r.decide(id, cases.Approve, "manager", "director")
	original := r.show(id).Document.SHA256

	first, err := r.reverse(id, "manager")
	r.must(err)
	_, err = r.reverse(id, "lead")
	r.refused(err, "its reversal")
	r.refused(r.try(first, cases.Approve, "manager"), "their own")
	r.decide(first, cases.Reject, "director")

	second, err := r.reverse(id, "finance")
	r.must(err)
	r.refused(r.tryAmend(second, "finance", "1"), "keeps the values")
	r.decide(second, cases.Return, "manager")
	r.answer(second, "finance", 0)
	r.decide(second, cases.Approve, "manager")
	r.expect(second, "approval by director")
	r.decide(second, cases.Approve, "director")
	if v := r.expect(id, "reversed by case "+second); v.Document.SHA256 != original || !slices.Contains(r.kinds(id), "reversed") {
		t.Error("the first case was edited, or its chain does not show the reversal")
	}
	if text := r.text(r.expect(second, "done").Document); !strings.Contains(text, "Reversal") || !strings.Contains(text, id) {
		t.Errorf("the document says %s", text)
	}
	if told := r.last(mail, "finance", cases.SendDocument); !strings.Contains(told.Letter.Lead, "undoes case "+id) {
		t.Errorf("finance was told %q", told.Letter.Lead)
	}
	record, err := store.Records.Get(r.ctx, r.desk.Store, second+"/1")
	if r.must(err); record.Value.Values["amount"] != "-600.00" || record.Value.Reverses != id {
		data, _ := json.Marshal(record.Value)
		t.Errorf("the record is %s", data)
	}
	_, err = r.reverse(id, "lead")
	r.refused(err, "already reversed")
	r.verify()
}

func TestAReversalCallsNoToolAndSendsNothingThatWaited(t *testing.T) {
	r, box := newRig(t, "quotes"), &crm{}
	r.mesh.Wire = func(*pods.Pod) []mesh.Link { return []mesh.Link{{Name: "crm", Toolbox: box}} }
	id := r.open("rep", quote(100))
	r.decide(id, cases.Approve, "sales_lead")
	reversal, err := r.reverse(id, "rep")
	r.must(err)
	r.decide(reversal, cases.Approve, "sales_lead")
	backlog, err := r.desk.Backlog(r.ctx)
	r.must(err)
	if d := r.expect(reversal, "done").Deliveries; len(box.calls) != 1 || len(backlog) > 0 || !strings.Contains(d[1].Detail, "by hand") {
		t.Errorf("calls %v, backlog %v, deliveries %+v", box.calls, backlog, d)
	}
}

func TestAPauseHaltsWhatIsOutwardAndStoresRequests(t *testing.T) {
	r := newRig(t, "expenses")
	mail, slack, _ := r.wire("outlook")
	id := r.open("joiner", claim("10"))
	r.must(r.desk.Pause(r.ctx, true, terminal, ""))
	r.must(r.try(id, cases.Approve, "manager"))
	r.write(mail, "joiner", till, nil)
	r.must(r.desk.Inbox("morning", cases.Schedule).Fire(r.ctx, monday))
	sent := len(slack.sent)
	r.run()
	if err := r.mesh.Carry(r.ctx, id); !errors.Is(err, desk.ErrPaused) || len(r.ids()) != 2 || len(mail.sent)+len(slack.sent) != sent {
		t.Fatalf("%v, with %d cases and %d messages", err, len(r.ids()), len(mail.sent)+len(slack.sent)-sent)
	}
	p, err := r.desk.Running(r.ctx)
	r.must(err)
	if _, _, err := r.desk.Reserve(r.ctx, p, cases.Use{Calls: 1, Output: 1, Time: time.Second}); !errors.Is(err, desk.ErrPaused) {
		t.Errorf("a model call was allowed: %v", err)
	}
	r.must(r.desk.Pause(r.ctx, false, terminal, ""))
	r.run()
	r.delivered(id, cases.Sent)
	r.expect(r.ids()[1], "approval by manager")
}
