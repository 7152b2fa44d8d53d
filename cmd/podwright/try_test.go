//go:build unix

package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/podwright/podwright/connectors/mcp/mcptest"
	"github.com/podwright/podwright/connectors/modeltest"
	"github.com/podwright/podwright/connectors/webhook"
)

const (
	anInvoice = "Supplier: Timber Yard\nInvoice number: INV-7\nInvoice date: 2026-01-05\nAmount due: 120.00\n"
	aQuestion = "From: customer@example.test\nSubject: Order\n\nWhere is it?\nOrder: PO-4711\n"
)

func putIn(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// toolPod casts a starter whose MCP system has the reading tool find_order.
func toolPod(t *testing.T, starter string) (string, *mcptest.Server) {
	dir := t.TempDir()
	succeed(t, dir, "intake", "--starter", starter, "--yes")
	answers, err := os.ReadFile(filepath.Join(dir, "intake.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	putIn(t, dir, "intake.yaml", strings.Replace(string(answers), "kind: mcp,", "kind: mcp, tools: [{name: find_order, reads: true}],", 1))
	succeed(t, dir, "intake", "--from", "intake.yaml", "--yes")
	putIn(t, dir, "invoice.txt", anInvoice)
	putIn(t, dir, "question.eml", aQuestion)
	order := func(context.Context, json.RawMessage) (string, error) {
		return "PO-4711, Timber Yard, 120.00, parcel DH-998877", nil
	}
	return dir, mcptest.New(t, mcptest.Tool{Name: "find_order", Description: "Finds\nan order.", Do: order}, mcptest.Tool{Name: "cancel_order", Do: order})
}

// looksUp calls find_order, and gives the answer only if the order came back.
func looksUp(t *testing.T, answer string) *modeltest.Server {
	return modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		if _, acts := r.Tool("cancel_order"); acts {
			t.Error("a tool that pod.yaml does not list was offered")
		}
		switch tool, offered := r.Tool("find_order"); {
		case offered && r.Turn == 0:
			return modeltest.Call(tool.Name, `{"about":"Timber Yard"}`)
		case offered && strings.Contains(r.Results[0].Text, "DH-998877"):
			return modeltest.Reply{Text: answer}
		}
		return modeltest.Reply{Text: "{}"}
	})
}

func TestStartersWorkWithAModelAndTools(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ starter, system, agent, file, field, value string }{
		{"invoices", "orders", "matcher", "invoice.txt", "order_found", "matched"},
		{"support", "shop", "drafter", "question.eml", "reply", "It is on its way as DH-998877."},
	} {
		for _, provider := range modeltest.Providers() {
			t.Run(c.starter+"/"+provider, func(t *testing.T) {
				t.Parallel()
				dir, server := toolPod(t, c.starter)
				wiring := server.Env(c.system)
				if provider == modeltest.OpenAI {
					wiring = []string{"PODWRIGHT_" + strings.ToUpper(c.system) + "_COMMAND=" + server.Command()}
				}
				env := append(looksUp(t, `{"`+c.field+`":"`+c.value+`"}`).Env(provider), wiring...)
				out, _ := expect(t, 0, dir, env, "try", c.agent, c.file)
				mentions(t, out, c.field+": "+c.value, c.system+".find_order: found", "Cost: 2 calls")

				id, _ := expect(t, 0, dir, env, "submit", c.file, "--as", "customer@example.test")
				_, said := expect(t, 0, dir, env, "run", "--until-idle")
				mentions(t, said, "the model "+provider+"/"+modeltest.ID)
				mentions(t, succeed(t, dir, "cases", "show", id, "--json"), `"`+c.field+`": "`+c.value+`"`)
				if len(server.Calls()) != 2 {
					t.Errorf("calls: %s", server.Calls())
				}
				for _, child := range server.Children() {
					if syscall.Kill(child.PID, 0) == nil || strings.Contains(strings.Join(child.Env, " "), modeltest.Key) {
						t.Errorf("a child lives on, or had the model's key: %+v", child)
					}
				}
			})
		}
	}
}

func TestTryLeavesNoRecordAndKeepsTheCaps(t *testing.T) {
	t.Parallel()
	dir, server := toolPod(t, "invoices")
	editPod(t, dir, "\nsystems:\n", "\nbudget: {turn: {calls: 3}, day: {calls: 3}}\nsystems:\n")
	succeed(t, dir, "run", "--until-idle")
	before := succeed(t, dir, "ledger", "tail") + succeed(t, dir, "cases", "list")
	model := looksUp(t, `{"order_found":"matched"}`)
	env := append(model.Env(modeltest.OpenAI), server.Env("orders")...)
	putIn(t, dir, "other.md", "\ufeffYou are terse.\r\n")

	_, said := expect(t, exitError, dir, env, "try", "matcher", "invoice.txt", "--model", "anthropic/other")
	mentions(t, said, "are for openai")
	expect(t, 0, dir, env, "try", "matcher", "invoice.txt", "--model", "openai/other", "--prompt", "other.md")
	if r := model.Requests()[0]; r.Model != "other" || !strings.Contains(r.System, "You are terse.") {
		t.Errorf("asked %s with %q", r.Model, r.System)
	}
	out, _ := expect(t, exitFault, dir, env, "try", "matcher", "invoice.txt", "--json")
	mentions(t, out, `"stopped"`)
	if n := len(model.Requests()); n != 3 {
		t.Errorf("%d calls under a cap of 3", n)
	}
	if after := succeed(t, dir, "ledger", "tail") + succeed(t, dir, "cases", "list"); after != before {
		t.Errorf("try left a record:\n%s", after)
	}
}

func TestConnectCheckAndDoctorKnowModelsAndTools(t *testing.T) {
	t.Parallel()
	dir, server := toolPod(t, "invoices")
	model := looksUp(t, "")
	mentions(t, succeed(t, dir, "check"), "not orders.find_order: orders is not wired", "no connection")
	diagnose(t, 0, dir, nil, map[string]string{"orders": notWired, modelName: notWired})

	out, _ := expect(t, 0, dir, []string{"PODWRIGHT_ORDERS_COMMAND=" + server.Command(), "PODWRIGHT_ORDERS_ENV_SHOP=north"}, "connect", "orders", "--yes")
	mentions(t, out, `{name: "cancel_order", reads: false}`, `{name: "find_order", reads: true} # Finds an order.`)
	putIn(t, dir, envFile, contents(t, dir)[filepath.Join(dir, envFile)]+modelSetting+"=anthropic/old\n"+modelKeySetting+"=old-key\n")
	onTerminal(t, podwright(t, dir, "connect", "model")).see("The model").press("openai/new", enter).
		see("Its address").press(model.URL(modeltest.OpenAI), enter).see("Its key").press(enter).exits(0)
	if key := model.Requests()[0].Key; key != "" {
		t.Errorf("the other provider's key was sent: %s", key)
	}
	mentions(t, succeed(t, dir, "check"), "orders.find_order, ", "asked MCP servers")
	diagnose(t, 0, dir, nil, map[string]string{"orders": works, modelName: works})
	for _, child := range server.Children() {
		mentions(t, strings.Join(child.Env, " "), "SHOP=north")
	}

	refusing := modeltest.New(t, func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Status: http.StatusUnauthorized} })
	env := append(refusing.Env(modeltest.Anthropic), "PODWRIGHT_ORDERS_COMMAND="+mcptest.New(t, mcptest.Tool{Name: "other"}).Command())
	diagnose(t, exitFault, dir, env, map[string]string{"orders": failed, modelName: failed})
	out, _ = expect(t, exitFault, dir, env, "check")
	mentions(t, out, "fault: orders.find_order")
}

func TestDoctorFailsOnAFailedDelivery(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	dir, env := booksPod(t), []string{"PODWRIGHT_BOOKS_URL=" + gone.URL, "PODWRIGHT_BOOKS_SECRET=" + webhook.NewSecret()}
	id := succeed(t, dir, "submit", "--as", "joiner", "--set", "date=2026-01-05", "--set", "amount=120")
	expect(t, 0, dir, env, "run", "--until-idle")
	diagnose(t, 0, dir, env, map[string]string{"deliveries": noted})
	onTerminal(t, podwright(t, dir, "decide", id, "approve", "--as", "manager")).see("exactly this?").press("y", enter).exits(0)
	expect(t, 0, dir, env, "run", "--until-idle")
	diagnose(t, exitFault, dir, env, map[string]string{"deliveries": failed})
}
