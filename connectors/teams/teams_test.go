package teams_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/teams"
	"github.com/podwright/podwright/pods/cases"
)

const secretPath = "/workflows/hush/invoke?sp=%2Frun&sig=hush"

type settings map[string]string

func (s settings) Get(name string) string     { return s[name] }
func (settings) Save(map[string]string) error { return nil }

func workflow(t *testing.T, handle http.HandlerFunc) (*teams.Channel, *httptest.Server) {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	channel, err := teams.Open("team-chat", settings{"PODWRIGHT_TEAM_CHAT_URL": " " + server.URL + secretPath + "\n"})
	if err != nil {
		t.Fatal(err)
	}
	return channel, server
}

func posted(t *testing.T, m connectors.Message) string {
	t.Helper()
	bodies := make(chan []byte, 1)
	channel, _ := workflow(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.RequestURI != secretPath || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%s %s %v", r.Method, r.RequestURI, r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		bodies <- body
		w.WriteHeader(http.StatusAccepted)
	})
	if _, err := channel.Send(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	return string(<-bodies)
}

func TestACardHasOnlyTheSubjectLeadAndLink(t *testing.T) {
	got := posted(t, connectors.Message{
		To: "treasurer@example.test", Token: "token", Files: []connectors.File{{Name: "bill.pdf", Data: []byte("%PDF")}},
		Letter: cases.Letter{
			Subject: "Invoices", Lead: "Something waits for Treasurer.", Link: "https://pod.example.test/cases/1",
			Sections: []cases.Section{{Title: "Flags", Lines: []string{"640.00"}}}, Prompts: []cases.Prompt{{Text: "How much?"}},
		},
	})
	const want = `{"type":"message","attachments":[{"contentType":"application/vnd.microsoft.card.adaptive","content":{` +
		`"$schema":"http://adaptivecards.io/schemas/adaptive-card.json","type":"AdaptiveCard","version":"1.4","body":[` +
		`{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"Invoices","weight":"Bolder"}]},` +
		`{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"Something waits for Treasurer.","weight":"Default"}]}],` +
		`"actions":[{"type":"Action.OpenUrl","title":"Open in the console","url":"https://pod.example.test/cases/1"}]}}]}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTextStaysTextOnACardWithNoLink(t *testing.T) {
	got := posted(t, connectors.Message{Letter: cases.Letter{Subject: "<at>All</at> {{DATE(x)}}", Lead: strings.Repeat("é", 50_000)}})
	for _, want := range []string{"‹at›All‹/at› ｛｛DATE(x)｝｝", "é…", "Open the pod's console"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %.400s", want, got)
		}
	}
	if strings.Contains(got, "actions") || len(got) > 28_000 {
		t.Errorf("%d bytes: %.400s", len(got), got)
	}
}

func TestFailuresAreToldApartAndKeepTheSecret(t *testing.T) {
	const hangUp = 0
	for status, want := range map[int]string{
		307: "refused", 401: "refused", 404: "refused", 429: "after 7s", 503: "after 7s", 504: "unknown", hangUp: "unknown",
	} {
		var requests atomic.Int32
		channel, _ := workflow(t, func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1); status == hangUp {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Retry-After", "7")
			w.Header().Set("Location", r.RequestURI)
			http.Error(w, r.RequestURI, status)
		})
		_, err := channel.Send(t.Context(), connectors.Message{})
		if kind(err) != want || strings.Contains(fmt.Sprint(err), "hush") || requests.Load() != 1 {
			t.Errorf("%d: %v after %d requests, want %s", status, err, requests.Load(), want)
		}
	}
}

func kind(err error) string {
	var later connectors.Later
	switch {
	case err == nil:
		return "sent"
	case errors.Is(err, connectors.ErrRefused):
		return "refused"
	case errors.Is(err, connectors.ErrUnknown):
		return "unknown"
	case errors.As(err, &later):
		return "after " + later.After.Round(time.Second).String()
	}
	return "again"
}

func TestAProbePostsNothingAndFindsAnOutage(t *testing.T) {
	channel, server := workflow(t, func(http.ResponseWriter, *http.Request) { t.Error("the workflow was started") })
	if check := channel.Probe(t.Context())[0]; check.Err != nil {
		t.Error(check.Err)
	}
	server.Close()
	check := channel.Probe(t.Context())[0]
	_, err := channel.Send(t.Context(), connectors.Message{})
	if check.Err == nil || kind(err) != "again" || strings.Contains(fmt.Sprint(check, err), "hush") {
		t.Errorf("probe %v, send %v", check, err)
	}
}

func TestOpenRefusesBadAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"": "not wired", "hush": "not a web address", "https://%hush": "not a web address", "http://example.test/hush": "in the clear",
	} {
		_, err := teams.Open("chat", settings{teams.Needs("chat")[0].Name: address})
		if said := fmt.Sprint(err); !strings.Contains(said, want) || strings.Contains(said, "hush") {
			t.Errorf("%q: %v", address, err)
		}
	}
}
