package mesh_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// restored does to the cases what the break after a restore does.
func (r *rig) restored() cases.Break {
	d := r.mesh.Desk
	b := cases.Break{Epoch: 2, At: d.Now()}
	_, err := d.HoldForBreak(r.ctx, b, true)
	r.must(err)
	r.must(d.RecordOnPod(r.ctx, "noted", b, func(c *store.Current) error { c.Restored = &b; return nil }))
	return b
}

func (r *rig) suspected(id string) {
	r.t.Helper()
	if v := r.show(id); v.Status != cases.Held || !strings.Contains(v.Reason, "perhaps already issued") {
		r.t.Fatalf("the case is %s: %s", v.Status, v.Reason)
	}
}

func TestBreakSendsNoQueuedDocument(t *testing.T) {
	r, mail, id := byMail(t)
	mail.fail = onDocument(store.ErrUnavailable)
	r.decide(id, cases.Approve, "manager")
	r.delivered(id, cases.Queued)
	sent := len(mail.to("finance", cases.SendDocument))
	mail.fail = nil
	r.restored()
	r.pass(time.Hour)
	r.run()
	r.delivered(id, cases.Unknown)
	if len(mail.to("finance", cases.SendDocument)) != sent {
		t.Error("the document was sent")
	}
}

func TestBreakHoldsACaseThatIsIssuedButNotDone(t *testing.T) {
	for word, want := range map[cases.Word]cases.Status{cases.Release: cases.Done, cases.Close: cases.Closed} {
		r, _, id := byMail(t)
		r.decide(id, cases.Approve, "manager")
		r.tamper(id, func(c *cases.Case) { c.Status, c.Document, c.Deliveries, c.Due = cases.Working, nil, nil, c.Opened })
		r.restored()
		r.run()
		r.suspected(id)
		r.decide(id, word, r.show(id).Waiting.On[0])
		if got := r.show(id).Status; got != want {
			t.Errorf("after %s it is %s", word, got)
		}
	}
}

func TestBreakHoldsAnOldMessageWhateverItsDate(t *testing.T) {
	r, mail, first := byMail(t)
	b := r.restored()
	receipt := "Date: " + b.At.AddDate(0, 0, 2).Format(time.DateOnly) + "\nCategory: travel\nTotal 7.00"
	r.write(mail, "director", "Attached.", func(m *connectors.Incoming) { m.At = b.At.Add(-time.Minute) }, receipt)
	r.run()
	r.suspected(slices.DeleteFunc(r.ids(), func(id string) bool { return id == first })[0])
}

func TestAfterABreakOnlyADateSinceThenShowsThatARequestIsNew(t *testing.T) {
	r := newRig(t, "expenses")
	r.restored()
	r.pass(48 * time.Hour)
	dated := func(date string) string { return r.open("joiner", `{"amount": 5, "date": "`+date+`"}`) }
	r.suspected(dated("2026-01-05"))
	r.expect(dated("2026-01-06"), "approval by manager")
	r.suspected(dated("2026-03-01"))
	r.pass(30 * 24 * time.Hour)
	r.expect(dated("2026-03-02"), "approval by manager")
}
