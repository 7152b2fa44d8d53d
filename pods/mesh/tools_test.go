package mesh_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/podwright/podwright/connectors/mcp"
	"github.com/podwright/podwright/connectors/mcp/mcptest"
	"github.com/podwright/podwright/connectors/modeltest"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/mesh"
)

// serve wires a system to a real MCP server, whose tool find gives this result.
func (r *rig) serve(system, result string, fault error) *mcptest.Server {
	t, _ := r.t.(*testing.T)
	do := func(context.Context, json.RawMessage) (string, error) { return result, fault }
	server := mcptest.New(t, mcptest.Tool{Name: "cancel", Do: do}, mcptest.Tool{
		Name: "find", Do: do, Schema: `{"type":"object","properties":{"whose":{"type":"string"},"query":{"type":"string"},"sum":{"type":"number"}},"required":["whose"]}`,
	})
	settings := fixedSettings{}
	for _, pair := range server.Env(system) {
		name, value, _ := strings.Cut(pair, "=")
		settings[name] = value
	}
	r.mesh.Wire = func(*pods.Pod) []mesh.Link {
		box, err := mcp.Open(system, settings)
		r.must(err)
		return []mesh.Link{{Name: system, Toolbox: box}}
	}
	return server
}

func withOrders(t *testing.T) *rig {
	t.Helper()
	return newRig(t, "invoices",
		"can: [decide]}", "can: [decide], tools: [{name: find, reads: true}, {name: cancel}]}",
		"    tools: [earlier_cases, traits]", "    tools: [earlier_cases, traits, {name: orders.find, given: {whose: supplier, sum: total}}]",
		"differs, missing]}", "differs, missing]}\n      - {name: ordered, type: money, optional: true}")
}

// looksUp calls a tool and then answers. The reader finds nothing.
func looksUp(tool, args string, answers ...string) script {
	return func(q modeltest.Request) modeltest.Reply {
		switch {
		case strings.HasPrefix(q.System, "You are the reader"):
			return modeltest.Reply{Text: "{}"}
		case q.Turn == 0:
			return modeltest.Call(tool, args)
		}
		return modeltest.Reply{Text: answers[min(q.Turn, len(answers))-1]}
	}
}

func TestASpecialistGetsItsToolsAndNoSayInWhoseCaseItIs(t *testing.T) {
	inBothFormats(t, func(t *testing.T, provider string) {
		r := withOrders(t)
		orders := r.serve("orders", `{"order": "PO-77", "sum": 100.0}`, nil)
		server := r.model(provider, looksUp("orders__find", `{"whose": "Rival", "Whose": "Rival", "query": "open"}`, `{"order_found": "matched", "ordered": "100.00"}`))
		id := r.open("president", invoice("A-1", "GB11"))
		if v := r.expect(id, "waiting for approval"); v.Items[0]["order_found"] != "matched" || v.Items[0]["ordered"] != "100.00" {
			t.Fatalf("the item is %v, flagged %q", v.Items[0], v.Flags)
		}
		find, _ := server.Requests()[0].Tool("find")
		if _, acts := server.Requests()[0].Tool("cancel"); acts || strings.Contains(string(find.Schema), "whose") {
			t.Errorf("it was offered %+v", server.Requests()[0].Tools)
		}
		if args := string(orders.Calls()[0].Args); args != `{"query":"open","sum":100,"whose":"Example Mills"}` {
			t.Errorf("the tool got %s", args)
		}
		r.decide(id, cases.Return, "buyer")
		r.answer(id, "buyer", 1)
		r.calls(server, 2)

		r.decide(id, cases.Return, "buyer")
		r.model(provider, looksUp("orders__find", `{"query": "999.00"}`, `{"order_found": "differs", "ordered": "555.00"}`))
		r.answer(id, "buyer", 1, "amount=120")
		r.flagged(id, "555.00, which neither the case nor a tool gave")
		if item := r.show(id).Items[0]; item["order_found"] != "differs" || item["ordered"] != "" {
			t.Errorf("after a change the item is %v", item)
		}
	})
}

func TestASpecialistThatDidNotLookHasNoFinding(t *testing.T) {
	const bluff = `{"order_found": "matched"}`
	for flag, arrange := range map[string]func(*rig){
		"unreachable (orders is not wired)": func(*rig) {},
		"orders.find was unreachable (":     func(r *rig) { r.serve("orders", "", nil).Stop() },
		"it reported an error":              func(r *rig) { r.serve("orders", "", errors.New("locked")) },
		"skipped (the model never called it)": func(r *rig) {
			r.serve("orders", "PO-77", nil)
			r.model(modeltest.OpenAI, looksUp("earlier_cases", "{}", bluff))
		},
		"skipped (pod.yaml lists none": func(r *rig) {
			r.serve("orders", "PO-77", nil)
			r.apply(", {name: orders.find, given: {whose: supplier, sum: total}}", "")
		},
		"skipped (a rehearsal reaches nobody)": func(r *rig) {
			r.serve("orders", "PO-77", nil)
			r.apply("\nmembers:", "\nrehearsal: true\nmembers:")
		},
	} {
		r := withOrders(t)
		r.model(modeltest.OpenAI, looksUp("orders__find", "{}", bluff))
		arrange(r)
		id := r.open("president", invoice("A-1", "GB11"))
		r.flagged(id, flag)
		if found := r.expect(id, "waiting for approval").Items[0]["order_found"]; found != "" {
			t.Errorf("%s: the finding is %q", flag, found)
		}
	}
	r := withOrders(t)
	r.serve("orders", `{"orders": []}`, nil)
	r.model(modeltest.OpenAI, looksUp("orders__find", "{}", `{"order_found": "missing"}`))
	id := r.open("president", invoice("A-1", "GB11"))
	r.flagged(id, "came back empty")
	if found := r.show(id).Items[0]["order_found"]; found != "missing" {
		t.Errorf("after an empty lookup the finding is %q", found)
	}
}

func TestOfferedTellsAMissingToolFromAnUnknownOne(t *testing.T) {
	r := withOrders(t)
	offer := func() string {
		p, err := r.desk.Running(r.ctx)
		r.must(err)
		o := r.mesh.Offered(r.ctx, p)["matcher"][2]
		return fmt.Sprint(o.Offered, o.Fault, " ", o.Why)
	}
	unwired := offer()
	r.serve("orders", "", nil)
	wired := offer()
	r.apply("{name: find,", "{name: seek,", "{name: orders.find", "{name: orders.seek")
	if missing := offer(); unwired != "false false orders is not wired" || wired != "true false " || missing != "false true its server has no such tool" {
		t.Errorf("the offers are %q, %q and %q", unwired, wired, missing)
	}
}

func withShop(t *testing.T, edits ...string) *rig {
	t.Helper()
	r := newRig(t, "support", append([]string{
		"holds: Orders}", "holds: Orders, tools: [{name: find, reads: true}]}",
		"    skills: [drafter]", "    skills: [drafter]\n    tools: [earlier_cases, {name: shop.find, given: {whose: requester}}]",
	}, edits...)...)
	r.serve("shop", `{"order": "B-1042", "refund": 1249.5, "sent": "2026-01-03T10:00:00Z", "note": "no voucher of 777"}`, nil)
	return r
}

func TestADraftStatesOnlyWhatWasGiven(t *testing.T) {
	const good = `Bestellung B-1042 ging am 03.01.2026 raus.\n\nSie erhalten 1.249,50 zurück.`
	inBothFormats(t, func(t *testing.T, provider string) {
		r := withShop(t)
		r.model(provider, looksUp("shop__find", "{}", `{"reply": "Sie erhalten 500,00 zurück."}`, `{"reply": "`+good+`"}`))
		v := r.expect(mailToShop(r, "Wo ist mein Rad?", true), "waiting for approval")
		if want := strings.ReplaceAll(good, `\n`, "\n"); v.Items[0]["reply"] != want {
			t.Errorf("the repaired draft is %q", v.Items[0]["reply"])
		}

		server := r.model(provider, looksUp("shop__find", `{"query": "777"}`, `{"reply": "Ihr Gutschein: 777, Code X-9911."}`))
		id := mailToShop(r, "Und mein Gutschein?", true)
		r.asked(id, "777 and X-9911, which neither the case nor a tool gave")
		r.answer(id, "desk", 1, "reply=Leider nein.", "topic=other")
		if v := r.expect(id, "waiting for approval"); v.Items[0]["reply"] != "Leider nein." {
			t.Errorf("a person's draft became %q", v.Items[0]["reply"])
		}
		r.calls(server, 5) // the reader, the lookup, the draft and two repairs
	})
}

func TestADraftForAnOutsiderSeesNothingInternalOrOfOthers(t *testing.T) {
	r := withShop(t, "  fields:\n", "  fields:\n    - {name: standing, type: text, internal: true}\n")
	server := r.model(modeltest.OpenAI, looksUp("earlier_cases", `{"requester": "other@customer.test"}`, `{"reply": "Danke."}`))
	write := func(from, order string, authenticated bool) (shown string) {
		req := request(from, "mail.txt", "Standing: troublemaker\nOrder: "+order)
		req.Via = cases.Via{Channel: cases.Mail, Authenticated: authenticated}
		id := r.submit(req)[0]
		r.run()
		r.expect(id, "waiting for approval")
		all := server.Requests()
		last := all[len(all)-1]
		return last.System + last.Text() + last.Results[0].Text
	}
	write("other@customer.test", "OTHER-1", true)
	write("buyer@customer.test", "OWN-1", true)
	if shown := write("buyer@customer.test", "FORGED-1", false); strings.Contains(shown, "OWN-1") || !strings.Contains(shown, "skipped") {
		t.Errorf("for a sender whom nobody vouches for, it saw %s", shown)
	}
	shown := write("buyer@customer.test", "OWN-2", true)
	for text, want := range map[string]bool{"OWN-1": true, "OWN-2": true, "OTHER-1": false, "FORGED-1": false, "troublemaker": false} {
		if strings.Contains(shown, text) != want {
			t.Errorf("%s shown is not %t in %s", text, want, shown)
		}
	}
}
