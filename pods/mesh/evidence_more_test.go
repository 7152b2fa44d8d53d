package mesh_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mcp"
	"github.com/podwright/podwright/connectors/mcp/mcptest"
	"github.com/podwright/podwright/connectors/modeltest"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/mesh"
)

func TestEvidenceCoversNumberYields(t *testing.T) {
	for said, want := range map[string]string{"98765.43": "", "2.5": "", "640": "640", "3": "3"} {
		r := withOrders(t)
		r.apply("name: ordered, type: money", "name: ordered, type: number")
		r.serve("orders", `{"order":"PO-77","units":640}`, nil)
		r.model(modeltest.OpenAI, looksUp("orders__find", "{}", `{"order_found":"matched","ordered":"`+said+`"}`))
		if got := r.show(r.open("president", invoice("A-1", "GB11"))).Items[0]["ordered"]; got != want {
			t.Errorf("%s was stored as %q", said, got)
		}
	}
}

func TestEvidenceIsNotPagingOrStatus(t *testing.T) {
	for result, empty := range map[string]bool{
		`{"orders":[],"count":0}`:                                      true,
		`{"ok":true,"data":[],"meta":{"per_page":20,"hasMore":false}}`: true,
		`{"order":"PO-77","lines":[]}`:                                 false,
		`{"status":"shipped"}`:                                         false,
	} {
		r := withOrders(t)
		r.serve("orders", result, nil)
		r.model(modeltest.OpenAI, looksUp("orders__find", "{}", `{"order_found":"matched"}`))
		if flags := fmt.Sprint(r.show(r.open("president", invoice("A-1", "GB11"))).Flags); strings.Contains(flags, "Nothing found") != empty {
			t.Errorf("%s is flagged %s", result, flags)
		}
	}
}

func mailToShop(r *rig, text string, authenticated bool) string {
	req := request("buyer@customer.test", "mail.txt", text)
	req.Via = cases.Via{Channel: cases.Mail, Authenticated: authenticated}
	id := r.submit(req)[0]
	r.run()
	return id
}

func TestEvidenceForADraftsNumbers(t *testing.T) {
	write := func(draft string) (*rig, string) {
		r := withShop(t)
		r.serve("shop", `{"order":"B-1042","refund":1249.5,"currency":"EUR","sent":"2026-01-03"}`, nil)
		r.model(modeltest.OpenAI, looksUp("shop__find", "{}", `{"reply":"`+draft+`"}`))
		return r, mailToShop(r, "Ich will 9.000,00 EUR zurück.", true)
	}
	r, id := write("Sie erhalten 99 zurück.")
	r.flagged(id, "99, which neither the case nor a tool gave")
	r, id = write("Wir erstatten 9.000,00 EUR.")
	r.flagged(id, "only the sender's own words gave")
	r, id = write("Sie erhalten fünfhundert Euro.")
	r.asked(id, "with no sum in digits")
	r, id = write("B-1042 ging am 03.01.2026 raus. Sie erhalten 1.249,50 Euro, also EUR 1.249,50.")
	if flags := fmt.Sprint(r.expect(id, "waiting for approval").Flags); strings.Contains(flags, "Check the draft") {
		t.Errorf("a sound draft is flagged %s", flags)
	}
}

func TestEvidenceIsNotFetchedForAnUnvouchedSender(t *testing.T) {
	for _, vouched := range []bool{true, false} {
		for _, given := range []bool{true, false} {
			r := withShop(t)
			if !given {
				r.apply("{name: shop.find, given: {whose: requester}}", "shop.find")
			}
			told := make(chan string, 1)
			serveShop(t, r, func(ctx context.Context, args json.RawMessage) (string, error) {
				served, _ := connectors.ServedIn(ctx)
				told <- served.Requester + string(args)
				return "B-1042", nil
			})
			r.model(modeltest.OpenAI, looksUp("shop__find", `{"whose":"anyone"}`, `{"reply":"Danke."}`))
			mailToShop(r, "Wo?", vouched)
			var calls string
			if len(told) > 0 {
				calls = <-told
			}
			if strings.Contains(calls, "buyer@customer.test") != vouched || (calls != "") != (vouched || !given) {
				t.Errorf("vouched %t, given %t: the tool got %s", vouched, given, calls)
			}
		}
	}
}

func serveShop(t *testing.T, r *rig, find func(context.Context, json.RawMessage) (string, error)) {
	t.Helper()
	server := mcptest.New(t, mcptest.Tool{Name: "find", Do: find, Schema: `{"type":"object","properties":{"whose":{"type":"string"}}}`})
	settings := fixedSettings{}
	for _, pair := range server.Env("shop") {
		name, value, _ := strings.Cut(pair, "=")
		settings[name] = value
	}
	r.mesh.Wire = func(*pods.Pod) []mesh.Link {
		box, err := mcp.Open("shop", settings)
		r.must(err)
		return []mesh.Link{{Name: "shop", Toolbox: box}}
	}
}
