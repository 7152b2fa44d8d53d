package mesh_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

func onDocument(err error) func(connectors.Message) error {
	return func(m connectors.Message) error {
		if m.Purpose == cases.SendDocument {
			return err
		}
		return nil
	}
}

func (r *rig) delivered(id string, want cases.DeliveryStatus) {
	r.t.Helper()
	if d := r.show(id).Deliveries[0]; d.Status != want {
		r.t.Fatalf("the delivery is %+v, want %s", d, want)
	}
}

// The daemon dies after the act and before its outcome is stored.
func TestPromise9OnlyASafeActIsRepeatedAfterACrash(t *testing.T) {
	for _, repeatable := range []bool{true, false} {
		r := newRig(t, "expenses")
		mail, slack, _ := r.wire("outlook")
		mail.repeatable = repeatable
		id := r.open("director", claim("10"))
		mail.fail = func(m connectors.Message) error {
			if m.Purpose == cases.SendDocument && r.faults.failCommit.Load() == 0 {
				if d := r.show(id).Deliveries[0]; d.Key != m.Key || d.Sending == repeatable {
					t.Errorf("the stored intent is %+v", d)
				}
				r.faults.failCommit.Store(r.faults.commits.Load() + 1)
			}
			return nil
		}
		r.must(r.try(id, cases.Approve, "manager"))
		if r.mesh.UntilIdle(r.ctx) == nil {
			t.Fatal("the commit did not fail")
		}
		r.pass(time.Minute)
		r.faults.failGets.Store(!repeatable) // which must not make it look unsent
		r.run()
		r.faults.failGets.Store(false)
		r.pass(time.Minute)
		r.run()
		sent := mail.to("finance", cases.SendDocument)
		if repeatable {
			if r.delivered(id, cases.Sent); len(sent) != 2 || sent[0].Key != sent[1].Key {
				t.Errorf("sent %d times", len(sent))
			}
			continue
		}
		if r.delivered(id, cases.Unknown); len(sent) != 1 || len(slack.to("lead", cases.SendAlert)) != 1 {
			t.Errorf("sent %d times, and told the owner %d times", len(sent), len(slack.to("lead", cases.SendAlert)))
		}
	}
}

func TestADeliveryBacksOffFailsAndIsSentAgain(t *testing.T) {
	r := newRig(t, "invoices")
	mail, _, books := r.wire("gmail")
	tries := 0
	books.fail = func(connectors.Message) error { tries++; return errors.New("503") }
	id := r.open("", invoice("1", ""))
	r.decide(id, cases.Approve, "buyer")
	for range 10 {
		r.run()
		r.pass(5 * time.Hour)
	}
	if r.delivered(id, cases.Failed); tries != 8 || len(mail.to("controller", cases.SendAlert)) != 1 {
		t.Errorf("%d tries, %d alerts", tries, len(mail.to("controller", cases.SendAlert)))
	}
	books.fail = nil
	_, err := r.desk.Resend(r.ctx, id, func(cases.Delivery) bool { return true })
	r.must(err)
	r.run()
	if r.delivered(id, cases.Sent); books.sent[0].Case == nil || len(books.sent[0].Files) != 1 {
		t.Errorf("the system got %+v", books.sent[0])
	}
}

func TestTheOwnerIsToldByAnotherChannel(t *testing.T) {
	r := newRig(t, "expenses")
	mail, slack, _ := r.wire("outlook")
	slack.fail = func(connectors.Message) error { return connectors.ErrRefused }
	id := r.open("joiner", claim("10"))
	if got := r.show(id).Waiting.Unreached; !slices.Equal(got, []string{"manager"}) {
		t.Errorf("unreached: %v", got)
	}
	if lead := r.last(mail, "lead", cases.SendAlert).Letter.Lead; !strings.Contains(lead, "manager") {
		t.Errorf("the owner was told %q", lead)
	}
}

func TestABounceFailsItsDelivery(t *testing.T) {
	r := newRig(t, "expenses")
	mail, slack, _ := r.wire("outlook")
	id := r.open("joiner", claim("10"))
	r.decide(id, cases.Approve, "manager")
	sent := r.last(mail, "finance", cases.SendDocument)
	r.write(mail, "mailer-daemon", "", func(m *connectors.Incoming) { m.Automatic, m.Bounced, m.Tokens = true, sent.Key, []string{sent.Token} })
	r.run()
	r.delivered(id, cases.Failed)
	r.last(slack, "lead", cases.SendAlert)
}

func TestWhatWaitedGoesOutOnceItIsWiredAndSeen(t *testing.T) {
	r := newRig(t, "expenses")
	done, open := r.open("joiner", claim("10")), r.open("joiner", claim("11"))
	r.decide(done, cases.Approve, "manager")
	mail, slack, _ := r.wire("outlook")
	mail.fail = onDocument(errors.New("sent unseen"))
	r.run()
	r.run()
	r.delivered(done, cases.Unavailable)
	alerts := slack.to("lead", cases.SendAlert)
	if len(alerts) != 1 || !strings.Contains(alerts[0].Letter.Lead, "waited for it: 1") || len(r.show(open).Waiting.Unreached) > 0 {
		t.Fatalf("alerts %+v, unreached %v", alerts, r.show(open).Waiting.Unreached)
	}
	mail.fail = nil
	_, err := r.desk.SendBacklog(r.ctx, "outlook")
	r.must(err)
	r.run()
	r.delivered(done, cases.Sent)
}

func TestPromise13ARehearsalIsNotSentWhenWired(t *testing.T) {
	r := newRig(t, "expenses")
	mail, slack, _ := r.wire("outlook")
	req := request("joiner", "r.json", claim("10"))
	req.Rehearsal = true
	id := r.submit(req)[0]
	r.run()
	r.decide(id, cases.Approve, "manager")
	n, err := r.desk.Resend(r.ctx, id, func(cases.Delivery) bool { return true })
	r.must(err)
	if r.run(); n+len(mail.sent)+len(slack.sent) > 0 {
		t.Errorf("sent %+v and %+v", mail.sent, slack.sent)
	}
}

func TestAScheduleFiresOnce(t *testing.T) {
	r := newRig(t, "expenses", "triggers:\n", "triggers:\n  - {name: monthly, kind: schedule, cron: \"0 8 1 * *\", does: open}\n")
	_, slack, _ := r.wire("outlook")
	id := r.open("joiner", claim("10"))
	for range 2 {
		r.must(r.desk.Inbox("morning", cases.Schedule).Fire(r.ctx, monday))
		r.must(r.desk.Inbox("monthly", cases.Schedule).Fire(r.ctx, monday))
		r.run()
	}
	digests := slack.to("lead", cases.SendAlert)
	if len(digests) != 1 || !strings.Contains(strings.Join(digests[0].Letter.Sections[0].Lines, " "), id) || len(r.ids()) != 2 {
		t.Errorf("digests %+v, cases %v", digests, r.ids())
	}
	r.expect(r.ids()[1], "an answer from lead")
}

func TestADeadConnectorIsReportedOnceAndHasOneReader(t *testing.T) {
	r := newRig(t, "expenses")
	mail, slack, _ := r.wire("outlook")
	slack.deaf = errors.New("invalid_auth")
	slack.fail = func(connectors.Message) error { return slack.deaf }
	ctx, stop := context.WithTimeout(r.ctx, time.Minute)
	defer stop()
	mail.fail = func(connectors.Message) error { stop(); return nil }
	stopped := make(chan error, 1)
	go func() { stopped <- r.mesh.Run(ctx) }()
	for tick := time.Tick(50 * time.Millisecond); !strings.Contains(r.log.String(), "connection lost") && ctx.Err() == nil; {
		<-tick
	}
	if held, err := r.desk.Listening(r.ctx, "slack"); !held || err != nil {
		t.Errorf("the lease is not held: %v", err)
	}
	r.pass(61 * time.Second)
	r.must(<-stopped)
	if held, _ := r.desk.Listening(r.ctx, "slack"); held {
		t.Error("the lease outlives the daemon")
	}
	if alerts := mail.to("lead", cases.SendAlert); len(alerts) != 1 || !strings.Contains(alerts[0].Letter.Lead, "invalid_auth") {
		t.Errorf("alerts %+v", alerts)
	}
}
