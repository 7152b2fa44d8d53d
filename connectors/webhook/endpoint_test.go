package webhook_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

func open(url string) (*webhook.Endpoint, error) {
	return webhook.Open("books", settings{"PODWRIGHT_BOOKS_URL": url, "PODWRIGHT_BOOKS_SECRET": secret()})
}

func endpoint(t *testing.T, server *httptest.Server) *webhook.Endpoint {
	t.Helper()
	t.Cleanup(server.Close)
	e, err := open(server.URL + "/hush?token=hush")
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func message() connectors.Message {
	at := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	return connectors.Message{
		Key: "k1", Pod: &pods.Pod{}, Files: []connectors.File{{Name: "a.pdf", Data: []byte("abc")}},
		Case: &cases.Case{
			ID: "c1", Currency: "GBP", Requester: cases.Requester{Person: "joiner"},
			Items: []cases.Item{{Values: cases.Values{"amount": {Text: "4.50"}, "date": {Doubt: "no year"}}}},
			Issue: &cases.Issue{
				At: at, Total: "4.50", Digest: "d", Ledger: "l", Entry: ledger.Head{N: 9, Hash: "h"},
				Signatures: []cases.Signature{{Verdict: cases.Verdict{By: "manager", Level: 1, At: at}}},
			},
		},
	}
}

func TestSendsTheSameSignedBody(t *testing.T) {
	const want = `{"type":"case.issued","timestamp":"2026-01-05T09:00:00Z","case":"c1","requester":"joiner","fields":{},` +
		`"items":[{"amount":"4.50"}],"total":"4.50","currency":"GBP","approvals":[{"by":"manager","level":1,"at":"2026-01-05T09:00:00Z"}],` +
		`"digest":"d","ledger":{"id":"l","entry":9,"hash":"h"},` +
		`"document":{"name":"a.pdf","sha256":"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad","base64":"YWJj"}}`
	var posts atomic.Int32
	e := endpoint(t, httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		posts.Add(1)
		body, _ := io.ReadAll(r.Body)
		h := r.Header
		if string(body) != want || h.Get("Webhook-Id") != "k1" || h.Get("Webhook-Signature") != signature("k1", h.Get("Webhook-Timestamp"), want) {
			t.Errorf("got %v %s", h, body)
		}
	})))
	m := message()
	for range 2 {
		if _, err := e.Send(t.Context(), m); err != nil {
			t.Fatal(err)
		}
		m.Case.Head.N++
		m.Case.Deliveries = []cases.Delivery{{Attempts: 1}}
	}
	if _, err := e.Send(t.Context(), connectors.Message{}); !errors.Is(err, connectors.ErrRefused) {
		t.Errorf("a letter: %v", err)
	}
	if checks := e.Probe(t.Context()); checks[0].Err != nil || posts.Load() != 2 {
		t.Errorf("%d requests; probe: %+v", posts.Load(), checks)
	}
}

func TestFailures(t *testing.T) {
	for _, tt := range []struct {
		status  int
		after   string
		refused bool
		pause   time.Duration
	}{
		{302, "", true, 0}, {307, "", true, 0}, {400, "", true, 0}, {410, "9", true, 0}, {408, "", false, 0},
		{429, "7", false, 7 * time.Second}, {500, "soon", false, 0}, {503, "99999999999999", false, time.Hour},
		{503, time.Now().AddDate(1, 0, 0).UTC().Format(http.TimeFormat), false, time.Hour},
	} {
		var posts atomic.Int32
		e := endpoint(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			posts.Add(1)
			w.Header().Set("Location", "/hush/2")
			w.Header().Set("Retry-After", tt.after)
			http.Error(w, r.URL.String(), tt.status)
		})))
		_, err := e.Send(t.Context(), message())
		var later connectors.Later
		errors.As(err, &later)
		if err == nil || errors.Is(err, connectors.ErrRefused) != tt.refused || later.After != tt.pause ||
			posts.Load() != 1 || strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v: %v, pause %v, %d posts", tt, err, later.After, posts.Load())
		}
	}
}

func TestUnreachable(t *testing.T) {
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	untrusted := endpoint(t, httptest.NewTLSServer(http.NotFoundHandler()))
	for _, e := range []*webhook.Endpoint{endpoint(t, hangsUp), untrusted} {
		if _, err := e.Send(t.Context(), message()); err == nil || errors.Is(err, connectors.ErrRefused) || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v", err)
		}
	}
	if check := untrusted.Probe(t.Context())[0]; check.Err == nil || check.Remedy == "" {
		t.Errorf("probe: %+v", check)
	}
}

func TestOpen(t *testing.T) {
	if _, err := webhook.Open("books", settings{}); !errors.Is(err, connectors.ErrNotWired) {
		t.Errorf("no settings: %v", err)
	}
	for _, url := range []string{"", "http://example.com/hush", "example.com/hush", "https://example.com/hush%zz"} {
		if _, err := open(url); err == nil || errors.Is(err, connectors.ErrNotWired) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: %v", url, err)
		}
	}
}
