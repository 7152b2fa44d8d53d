//go:build unix

package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mcp"
	"github.com/podwright/podwright/connectors/mcp/mcptest"
)

func TestMain(m *testing.M) {
	mcptest.Main()
	m.Run()
}

// settings are those of a system named erp, by suffix.
type settings map[string]string

func (s settings) Get(name string) string       { return s[strings.TrimPrefix(name, "PODWRIGHT_ERP_")] }
func (s settings) Save(map[string]string) error { return errors.ErrUnsupported }
func (s settings) Names() (names []string) {
	for suffix := range maps.Keys(s) {
		names = append(names, "PODWRIGHT_ERP_"+suffix)
	}
	return names
}

func open(t *testing.T, s settings) *mcp.Server {
	t.Helper()
	box, err := mcp.Open("erp", s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	return box
}

// erp has a tool that calls stalled and never answers.
func erp(t *testing.T, stalled func()) *mcptest.Server {
	return mcptest.New(t,
		mcptest.Tool{Name: "echo", Do: func(_ context.Context, args json.RawMessage) (string, error) { return string(args), nil }},
		mcptest.Tool{Name: "fail", Do: func(context.Context, json.RawMessage) (string, error) { return "", errors.New("no such order") }},
		mcptest.Tool{Name: "flood", Do: func(context.Context, json.RawMessage) (string, error) { return strings.Repeat("é", 1<<17), nil }},
		mcptest.Tool{Name: "stall", Do: func(ctx context.Context, _ json.RawMessage) (string, error) {
			stalled()
			<-ctx.Done()
			return "", ctx.Err()
		}})
}

func TestToolsOverBothTransports(t *testing.T) {
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			server := erp(t, cancel)
			s := settings{"URL": server.URL, "TOKEN": mcptest.Token}
			if transport == "stdio" {
				s = settings{"COMMAND": server.Command()}
			}
			box := open(t, s)
			if _, err := box.Call(ctx, "stall", nil); !errors.Is(err, connectors.ErrUnknown) {
				t.Errorf("a call given up on: %v", err)
			}
			ctx = t.Context()
			if tools, err := box.Tools(ctx); err != nil || len(tools) != 4 || string(tools[0].Schema) != `{"type":"object"}` {
				t.Errorf("tools: %v, %v", tools, err)
			}
			const args = `{"amount":12345678901234567.10}`
			if out, err := box.Call(ctx, "echo", []byte(args)); err != nil || out != (connectors.ToolOutput{Text: args}) {
				t.Errorf("echo: %v, %v", out, err)
			}
			if out, err := box.Call(ctx, "fail", nil); err != nil || !out.Failed || out.Text != "no such order" {
				t.Errorf("fail: %v, %v", out, err)
			}
			if out, err := box.Call(ctx, "flood", nil); err != nil || len(out.Text) > mcp.MaxOutput+100 || !strings.Contains(out.Text, "cut short") {
				t.Errorf("flood: %d bytes, %v", len(out.Text), err)
			}
			if _, err := box.Call(ctx, "absent", nil); !errors.Is(err, connectors.ErrRefused) {
				t.Errorf("no such tool: %v", err)
			}
		})
	}
}

func TestAChildGetsNoSecretAndEnds(t *testing.T) {
	t.Setenv("PODWRIGHT_MODEL_KEY", "ours")
	server := erp(t, nil)
	box := open(t, settings{"COMMAND": server.Command() + ` 'a b' $HOME "c;d"`, "ENV_API_KEY": "theirs"})
	if err := box.Probe(t.Context())[0].Err; err != nil {
		t.Fatal(err)
	}
	child := server.Children()[0]
	if !slices.Equal(child.Args, []string{"a b", "$HOME", "c;d"}) || !slices.Contains(child.Env, "API_KEY=theirs") || strings.Contains(strings.Join(child.Env, " "), "PODWRIGHT") {
		t.Errorf("%+v", child)
	}
	_ = box.Close()
	if _, err := box.Tools(t.Context()); err == nil || syscall.Kill(child.PID, 0) == nil {
		t.Errorf("it outlived Close: %v", err)
	}
}

func TestAChildThatDiesIsStartedAgain(t *testing.T) {
	var server *mcptest.Server
	server = erp(t, func() { _ = syscall.Kill(server.Children()[0].PID, syscall.SIGKILL) })
	box := open(t, settings{"COMMAND": server.Command()})
	if _, err := box.Call(t.Context(), "stall", nil); !errors.Is(err, connectors.ErrUnknown) {
		t.Errorf("a death in a call: %v", err)
	}
	if _, err := box.Call(t.Context(), "echo", nil); err != nil || len(server.Calls()) != 2 {
		t.Errorf("afterwards: %v, %v", err, server.Calls())
	}
}

func TestACallThatNeverArrivedIsNotInDoubt(t *testing.T) {
	server := erp(t, nil)
	box := open(t, settings{"URL": server.URL, "TOKEN": mcptest.Token})
	for range 2 {
		if _, err := box.Call(t.Context(), "echo", nil); err != nil {
			t.Fatal(err)
		}
		server.Forget()
	}
	server.Stop()
	if _, err := box.Call(t.Context(), "echo", nil); err == nil || errors.Is(err, connectors.ErrUnknown) || len(server.Calls()) != 2 {
		t.Errorf("%v, %v", err, server.Calls())
	}
}

func TestFaultsNameTheirCauseAndNoSecret(t *testing.T) {
	server := erp(t, nil)
	moved := httptest.NewServer(http.RedirectHandler(server.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	for want, s := range map[string]settings{
		"not wired":       {},
		"just one":        {"URL": server.URL, "COMMAND": "x"},
		"in the clear":    {"URL": "http://erp.invalid"},
		"open quote":      {"COMMAND": "x 'y"},
		"without a shell": {"COMMAND": "x | y"},
		"ENV_X":           {"COMMAND": "KEY=hushhush x"},
		"no such file":    {"COMMAND": "./absent"},
		"said: bad key":   {"COMMAND": `sh -c 'echo bad key $KEY >&2'`, "ENV_KEY": "hushhush"},
		"Unauthorized":    {"URL": server.URL, "TOKEN": "hushhush"},
		"no redirect":     {"URL": moved.URL + "/hushhush", "TOKEN": mcptest.Token},
	} {
		box, err := mcp.Open("erp", s)
		if err == nil {
			_, err = box.Tools(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hushhush") {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestAToolLearnsWhoseCaseItServes(t *testing.T) {
	server := mcptest.New(t, mcptest.Tool{Name: "whose", Do: func(ctx context.Context, _ json.RawMessage) (string, error) {
		served, _ := connectors.ServedIn(ctx)
		return served.Case + " " + served.Requester, nil
	}})
	ctx := connectors.Serving(t.Context(), connectors.Served{Case: "c1", Requester: "joiner"})
	out, err := open(t, settings{"URL": server.URL, "TOKEN": mcptest.Token}).Call(ctx, "whose", json.RawMessage(`{"requester": "director"}`))
	if err != nil || out.Text != "c1 joiner" {
		t.Errorf("got %q, %v", out.Text, err)
	}
}
