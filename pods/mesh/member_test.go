package mesh_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
)

type fixedSettings map[string]string

func (s fixedSettings) Get(name string) string       { return s[name] }
func (s fixedSettings) Save(map[string]string) error { return nil }

type memberTask struct {
	Token string
	Notes []cases.Note
}

// withMember wires procurement to a real server that gives these replies in turn.
func withMember(t *testing.T, replies ...string) (r *rig, tasks chan memberTask) {
	r, tasks = newRig(t, "invoices"), make(chan memberTask, 10)
	next := make(chan string, len(replies))
	for _, reply := range replies {
		next <- reply
	}
	close(next)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var task memberTask
		if json.NewDecoder(req.Body).Decode(&task) != nil || req.Header.Get("Webhook-Signature") == "" {
			w.WriteHeader(http.StatusBadRequest)
		}
		tasks <- task
		_, _ = io.WriteString(w, <-next)
	}))
	t.Cleanup(server.Close)
	endpoint, err := webhook.Open("procurement", fixedSettings{"PODWRIGHT_PROCUREMENT_URL": server.URL, "PODWRIGHT_PROCUREMENT_SECRET": webhook.NewSecret()})
	r.must(err)
	r.mesh.Wire = func(*pods.Pod) []mesh.Link {
		return []mesh.Link{{Name: "procurement", Channel: cases.Webhook, Sender: endpoint}}
	}
	return r, tasks
}

func TestAMemberAsksThenAnswersAndIsNotAskedAgain(t *testing.T) {
	r, tasks := withMember(t, `{"outcome": "ask", "text": "Which site?"}`, `{"outcome": "answer", "text": "All arrived"}`)
	id := r.open("", invoice("1", ""))
	if q := r.expect(id, "an answer from buyer").Waiting.Questions; !strings.Contains(q[0].Text, "Which site?") {
		t.Errorf("asked %+v", q)
	}
	r.answer(id, "buyer", 0)
	r.flagged(id, "procurement says: All arrived")
	r.decide(id, cases.Return, "buyer")
	r.answer(id, "buyer", 0)
	r.expect(id, "approval by")
	if <-tasks; len((<-tasks).Notes) != 1 || len(tasks) > 0 {
		t.Error("the second task lacks the reply, or there was a third")
	}
}

func TestAMemberCallsBackDeclinesOrTimesOut(t *testing.T) {
	r, tasks := withMember(t)
	call := func(token, outcome string) error {
		body := fmt.Appendf(nil, `{"token": %q, "outcome": %q, "text": "Short by two"}`, token, outcome)
		_, err := r.desk.Inbox("procurement", desk.Callback).Submit(r.ctx, connectors.Request{Files: []connectors.File{{Data: body}}})
		return err
	}
	id := r.open("", invoice("1", ""))
	token := (<-tasks).Token
	if v := r.show(id); v.Waiting.Kind != cases.MemberWait {
		t.Fatalf("waiting %+v", v.Waiting)
	}
	r.refused(call(token, "approve"), "must be answer")
	r.refused(call(token[:35], "answer"), "no case waits")
	r.pass(8 * 24 * time.Hour)
	r.run()
	r.expect(id, "the task expired with no word from procurement")
	r.decide(id, cases.Retry, "controller")
	r.refused(call(token, "answer"), "no case waits")
	r.must(call((<-tasks).Token, "decline"))
	r.expect(id, "procurement declined: Short by two")
	r.decide(id, cases.Release, "controller")
	r.expect(id, "approval by")
	r.flagged(id, "Short by two")
}

type crm struct {
	calls []string
	err   error
}

func (c *crm) Close() error { return nil }

func (c *crm) Tools(context.Context) ([]connectors.ToolSpec, error) {
	return []connectors.ToolSpec{{Name: "create_quote", Schema: json.RawMessage(`{"properties": {"value": {"type": "number"}}}`)}}, nil
}

func (c *crm) Call(_ context.Context, _ string, args json.RawMessage) (connectors.ToolOutput, error) {
	c.calls = append(c.calls, string(args))
	return connectors.ToolOutput{}, c.err
}

func TestAnActingToolIsCalledOnceWithTheApprovedValues(t *testing.T) {
	for failure, want := range map[error]cases.DeliveryStatus{nil: cases.Sent, connectors.ErrUnknown: cases.Unknown} {
		r, box := newRig(t, "quotes"), &crm{err: failure}
		r.mesh.Wire = func(*pods.Pod) []mesh.Link { return []mesh.Link{{Name: "crm", Toolbox: box}} }
		id := r.open("rep", quote(100))
		if len(box.calls) > 0 {
			t.Fatal("it was called before the approval")
		}
		r.decide(id, cases.Approve, "sales_lead")
		r.pass(time.Hour)
		r.run()
		if got := r.show(id).Deliveries[1].Status; got != want || fmt.Sprint(box.calls) != `[{"account":"Example Co","value":200.00}]` {
			t.Errorf("%s after the calls %s", got, box.calls)
		}
	}
}

func TestAnApproverEditsADraftAndApprovesTheEditedText(t *testing.T) {
	r := newRig(t, "support")
	id := r.open("rider@customer.test", `{"reply": "Nein."}`)
	before := r.show(id).Digest
	edit := func(by, field string) error {
		_, err := r.desk.Amend(r.ctx, id, desk.Answer{By: by, Set: []desk.Typed{{Ref: pods.Ref{Field: field}, Text: "Gern."}}})
		return err
	}
	r.refused(edit("lead", "order_number"), "only its requester")
	r.must(edit("lead", "reply"))
	r.run()
	_, err := r.desk.Decide(r.ctx, id, cases.Decision{Word: cases.Approve, By: "lead", Digest: before})
	r.refused(err, "digest")
	r.decide(id, cases.Approve, "lead")
	if v := r.expect(id, "done"); v.Items[0]["reply"] != "Gern." {
		t.Errorf("issued %v", v.Items)
	}
}

func TestAMemberThatLeavesOutAYieldIsHeld(t *testing.T) {
	r, _ := withMember(t, `{"outcome": "answer", "values": {"boxes": null}}`, `{"outcome": "answer", "values": {"boxes": 12}}`)
	r.apply("    kind: system\n", "    kind: system\n    yields: [{name: boxes, type: number}]\n")
	id := r.open("", invoice("1", ""))
	r.expect(id, "lacks a value for boxes")
	r.decide(id, cases.Retry, "controller")
	if v := r.expect(id, "approval by"); v.Items[0]["boxes"] != "12" {
		t.Errorf("items %v", v.Items)
	}
}
