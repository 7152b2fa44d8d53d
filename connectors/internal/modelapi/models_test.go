package modelapi_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	c "github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/anthropic"
	"github.com/podwright/podwright/connectors/modeltest"
	"github.com/podwright/podwright/connectors/openai"
)

type opener func(id, url, key string) (c.Model, error)

func both(t *testing.T, test func(t *testing.T, provider string, open opener)) {
	for provider, open := range map[string]opener{modeltest.OpenAI: openai.New, modeltest.Anthropic: anthropic.New} {
		t.Run(provider, func(t *testing.T) { test(t, provider, open) })
	}
}

func scripted(t *testing.T, provider string, open opener, reply modeltest.Reply) (c.Model, *modeltest.Server) {
	s := modeltest.New(t, func(modeltest.Request) modeltest.Reply { return reply })
	m, err := open("m", s.URL(provider), modeltest.Key)
	if err != nil {
		t.Fatal(err)
	}
	return m, s
}

func photo() c.Prompt {
	return c.Prompt{Exchanges: []c.Exchange{{Text: "Read it.", Images: []c.File{{Media: "image/png", Data: []byte("png")}}}}}
}

func TestAConversationArrivesWhole(t *testing.T) {
	both(t, func(t *testing.T, provider string, open opener) {
		calls := []c.ToolCall{{ID: "z", Name: "find", Args: []byte(`{"n":12345678901234567890.10}`)}}
		m, s := scripted(t, provider, open, modeltest.Reply{Text: "Looking.", Calls: calls, Input: 70, Output: 9})
		p := photo()
		p.System, p.MaxTokens = "You read.", 32000
		p.Tools = []c.ToolSpec{{Name: "find", Description: "Finds.", Schema: []byte(`{"additionalProperties":false,"properties":{"n":{"type":"number"}},"type":"object"}`)}}
		p.Exchanges[0].Reply = &c.Reply{Calls: []c.ToolCall{{ID: "a", Name: "find", Args: []byte(`{"n":1}`)}, {ID: "b", Name: "find", Args: []byte(`{"n":`)}}}
		results := []c.ToolResult{{ID: "a", Text: "one"}, {ID: "b", Text: "not JSON", Failed: true}}
		p.Exchanges = append(p.Exchanges, c.Exchange{Results: results, Reply: &c.Reply{}}, c.Exchange{Text: "Go on."})
		reply, err := m.Ask(t.Context(), p)
		if diff := cmp.Diff(c.Reply{Text: "Looking.", Calls: calls, Stop: c.Finished, Input: 70, Output: 9}, reply); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		got := s.Requests()[0]
		want := modeltest.Request{
			Provider: provider, Model: "m", Key: modeltest.Key, Header: got.Header, MaxTokens: 32000, System: p.System,
			Texts: []string{"Read it.", "Go on."}, Images: p.Exchanges[0].Images, Tools: p.Tools, Turn: 2, Results: results,
			Calls: []c.ToolCall{p.Exchanges[0].Reply.Calls[0], {ID: "b", Name: "find", Args: []byte(`{}`)}},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestStopsAreToldApartAndUseIsEstimated(t *testing.T) {
	both(t, func(t *testing.T, provider string, open opener) {
		for want, reply := range map[c.Stop]modeltest.Reply{c.Finished: {}, c.CutOff: {CutOff: true}, c.Declined: {Refusal: true}} {
			reply.Text, reply.Input = "Words.", -1
			m, _ := scripted(t, provider, open, reply)
			if got, err := m.Ask(t.Context(), photo()); err != nil || got.Stop != want || got.Input < 1000 || got.Output == 0 {
				t.Errorf("%s: %+v, %v", want, got, err)
			}
		}
	})
}

func TestErrorsAreToldApart(t *testing.T) {
	type reply = modeltest.Reply
	both(t, func(t *testing.T, provider string, open opener) {
		for _, row := range []struct {
			reply reply
			want  error
			pause time.Duration
		}{
			{reply{Status: 429, RetryAfter: "7"}, c.ErrBusy, 7 * time.Second},
			{reply{Status: 529}, c.ErrBusy, 0},
			{reply{Raw: `{"error":{"code":429,"message":"upstream"}}`}, c.ErrBusy, 0},
			{reply{Status: 429, Raw: `{"error":{"code":"insufficient_quota","message":"pay"}}`}, c.ErrRefused, 0},
			{reply{Status: 401, Text: "bad " + modeltest.Key}, c.ErrRefused, 0},
			{reply{Status: 403, Text: "bad " + modeltest.Key}, c.ErrRefused, 0},
			{reply{Status: 400, Text: "You uploaded an unsupported image."}, c.ErrRefused, 0},
			{reply{Status: 400, Text: "image_url is only supported by certain models."}, c.ErrBlind, 0},
			{reply{Status: 404, Text: "No endpoints found that support image input"}, c.ErrBlind, 0},
			{reply{Status: 500, Raw: `{"error":"image input is not supported"}`}, c.ErrBlind, 0},
			{reply{Status: 504, Raw: "<html>"}, c.ErrTimeout, 0},
			{reply{Status: 500, Text: modeltest.Key}, nil, 0},
			{reply{Raw: "<html>"}, nil, 0},
			{reply{Raw: "{}"}, nil, 0},
			{reply{Raw: "null"}, nil, 0},
		} {
			m, s := scripted(t, provider, open, row.reply)
			_, err := m.Ask(t.Context(), photo())
			var later c.Later
			errors.As(err, &later)
			if err == nil || strings.Contains(err.Error(), modeltest.Key) || later.After != row.pause || len(s.Requests()) != 1 {
				t.Errorf("%+v: %v, after %d requests", row.reply, err, len(s.Requests()))
			}
			for _, kind := range []error{c.ErrBusy, c.ErrRefused, c.ErrBlind, c.ErrTimeout} {
				if errors.Is(err, kind) != errors.Is(row.want, kind) {
					t.Errorf("%+v: %v, want %v", row.reply, err, row.want)
				}
			}
		}
		m, _ := scripted(t, provider, open, reply{Stall: true})
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		defer cancel()
		if err := m.(c.Prober).Probe(ctx)[0].Err; !errors.Is(err, c.ErrTimeout) {
			t.Errorf("a stall: %v", err)
		}
	})
}

func TestASilentCutIsAnError(t *testing.T) {
	both(t, func(t *testing.T, provider string, open opener) {
		long, ruled := strings.Repeat("one more line ", 3000), strings.Repeat("a"+strings.Repeat(" ", 40)+"1\n", 1000)
		for _, row := range []struct {
			text    string
			counted int
			cut     bool
		}{{long, 4096, true}, {long, 2050, true}, {long, 9000, false}, {long, 6000, false}, {long[:16000], 4096, false}, {ruled, 4096, false}} {
			m, _ := scripted(t, provider, open, modeltest.Reply{Text: "ok", Input: row.counted})
			_, err := m.Ask(t.Context(), c.Prompt{Exchanges: []c.Exchange{{Text: row.text}}})
			if (err != nil) != row.cut || row.cut && !strings.Contains(err.Error(), "context window") {
				t.Errorf("%d tokens of %d bytes: %v", row.counted, len(row.text), err)
			}
		}
	})
}

func TestKeysGoOnlyWhereTheyWereSent(t *testing.T) {
	both(t, func(t *testing.T, provider string, open opener) {
		_, s := scripted(t, provider, open, modeltest.Reply{Text: "ok"})
		_, other := scripted(t, provider, open, modeltest.Reply{Text: "ok"})
		for _, name := range []string{"_API_KEY", "_AUTH_TOKEN", "_ORG_ID"} {
			t.Setenv(strings.ToUpper(provider)+name, "from-outside")
		}
		t.Setenv(strings.ToUpper(provider)+"_BASE_URL", other.URL(provider))
		m, _ := open("m", s.URL(provider)+"/", "")
		if _, err := m.Ask(t.Context(), photo()); err != nil {
			t.Fatal(err)
		}
		for name, values := range s.Requests()[0].Header {
			if strings.Contains(values[0], "from-outside") {
				t.Errorf("%s came from the environment", name)
			}
		}
		moved := httptest.NewServer(http.RedirectHandler(other.URL(modeltest.Anthropic)+"/v1/messages", http.StatusTemporaryRedirect))
		defer moved.Close()
		m, _ = open("m", moved.URL, "key")
		if _, err := m.Ask(t.Context(), photo()); !errors.Is(err, c.ErrRefused) || len(other.Requests()) > 0 {
			t.Errorf("a redirect: %v", err)
		}
		for _, bad := range [][2]string{{"http://models.invalid", "key"}, {"https://models.invalid", ""}, {"localhost:11434", ""}, {s.URL(provider), "two words"}} {
			if _, err := open("m", bad[0], bad[1]); err == nil {
				t.Errorf("%q was taken", bad)
			}
		}
	})
}
