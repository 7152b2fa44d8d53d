package webhook_test

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const key = "a key that is only for tests"

func secret() string { return "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)) }

type settings map[string]string

func (s settings) Get(name string) string       { return s[name] }
func (s settings) Save(map[string]string) error { return errors.ErrUnsupported }

type inbox struct {
	connectors.Inbox
	mu  sync.Mutex
	got []connectors.Request
	err error
}

func (in *inbox) Note(string) {}

func (in *inbox) Submit(_ context.Context, r connectors.Request) ([]string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.got = append(in.got, r)
	return []string{"c1"}, in.err
}

// signature follows the specification, without the library under test.
func signature(id, stamp, body string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id + "." + stamp + "." + body))
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func signed(body string, age time.Duration) http.Header {
	stamp := fmt.Sprint(time.Now().Add(-age).Unix())
	return http.Header{"Webhook-Id": {"m1"}, "Webhook-Timestamp": {stamp}, "Webhook-Signature": {signature("m1", stamp, body)}}
}

func bearer(media string) http.Header {
	return http.Header{"Authorization": {"bearer " + secret()}, "Content-Type": {media}, "Idempotency-Key": {"k1"}}
}

func handler(t *testing.T, in *inbox) http.Handler {
	t.Helper()
	trigger, err := webhook.OpenTrigger("orders", settings{"PODWRIGHT_ORDERS_SECRET": secret()})
	if err != nil {
		t.Fatal(err)
	}
	return trigger.Handler(in)
}

func post(t *testing.T, h http.Handler, header http.Header, body io.Reader) (int, string) {
	t.Helper()
	server := httptest.NewServer(h)
	defer server.Close()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, body)
	req.Header = header
	resp, err := server.Client().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(text)
}

func direct(h http.Handler, header http.Header, body io.Reader) *httptest.ResponseRecorder {
	req, w := httptest.NewRequest(http.MethodPost, "/", body), httptest.NewRecorder()
	req.Header = header
	h.ServeHTTP(w, req)
	return w
}

const formMedia, formEnd = "multipart/form-data; boundary=B", "--B--\r\n"

func part(disposition, text string) string {
	return "--B\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + text + "\r\n"
}

func TestAnswers(t *testing.T) {
	const body, media = `{"amount": 5}`, "application/json"
	large := `"` + strings.Repeat("x", 1<<20) + `"`
	for name, tt := range map[string]struct {
		header http.Header
		body   string
		inbox  error
		status int
		says   string
	}{
		"signed":         {signed(body, 0), body, nil, 202, `{"cases":["c1"]}`},
		"signed, large":  {signed(large, 0), large, nil, 202, "c1"},
		"curl's type":    {bearer("application/x-www-form-urlencoded"), body, nil, 202, "c1"},
		"nothing":        {http.Header{}, body, nil, 401, "bearer token"},
		"wrong token":    {http.Header{"Authorization": {"Bearer " + secret() + "x"}}, body, nil, 401, "bearer token"},
		"changed":        {signed(body, 0), body + " ", nil, 401, "does not match"},
		"stale":          {signed(body, time.Hour), body, nil, 401, "5 minutes"},
		"early":          {signed(body, -time.Hour), body, nil, 401, "5 minutes"},
		"empty":          {bearer(media), "", nil, 400, "empty"},
		"bare file":      {bearer("application/pdf"), "%PDF", nil, 400, "multipart"},
		"cut short":      {bearer(formMedia), part("name=a", "1") + "--B\r\n", nil, 400, "cut short"},
		"two values":     {bearer(formMedia), part("name=a", "1") + part("name=a", "2") + formEnd, nil, 400, "differ"},
		"too many parts": {bearer(formMedia), strings.Repeat(part("name=a", "1"), 1001) + formEnd, nil, 413, "1,000 parts"},
		"key reused":     {bearer(media), body, connectors.ErrKeyReused, 409, "key"},
		"past a limit":   {bearer(media), body, fmt.Errorf("%w: 100 files", connectors.ErrTooLarge), 413, "100 files"},
		"refused":        {bearer(media), body, cases.Refusal("who is " + secret()), 422, "who is"},
		"store away":     {bearer(media), body, errors.New("dial " + secret()), 503, "send it again"},
	} {
		in := &inbox{err: tt.inbox}
		status, text := post(t, handler(t, in), tt.header, strings.NewReader(tt.body))
		if status != tt.status || !strings.Contains(text, tt.says) || strings.Contains(text, secret()) {
			t.Errorf("%s: %d %s", name, status, text)
		}
		if submitted := len(in.got) == 1; submitted != (tt.status == 202 || tt.inbox != nil) {
			t.Errorf("%s: submitted is %v", name, submitted)
		}
	}
}

func TestRequests(t *testing.T) {
	in := &inbox{}
	post(t, handler(t, in), signed("{}", 0), strings.NewReader("{}"))
	post(t, handler(t, in), bearer(formMedia), strings.NewReader(part("name=requester", "joiner")+part("name=amount", "4.50")+
		part(`name=f; filename="../a.txt"`, "Total 5")+part("name=data\r\nContent-Type: application/json", "[]")+part(`name=g; filename=""`, "")+formEnd))
	want := []connectors.Request{{Key: "m1", Files: []connectors.File{{Name: "request.json", Media: "application/json", Data: []byte("{}"), Body: true}}}, {
		Key: "k1", Requester: "joiner", Set: []connectors.Entry{{Ref: pods.Ref{Field: "amount"}, Text: "4.50"}},
		Files: []connectors.File{{Name: "a.txt", Data: []byte("Total 5")}, {Name: "data.json", Media: "application/json", Data: []byte("[]")}},
	}}
	if diff := cmp.Diff(want, in.got); diff != "" {
		t.Error(diff)
	}
}

func TestBodyLimit(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	h, body := handler(t, &inbox{}), bytes.NewReader(make([]byte, 50<<20+1))
	if w := direct(h, bearer("application/json"), body); w.Code != 413 || body.Len() != 50<<20+1 {
		t.Errorf("with a length: %d, and %d bytes unread", w.Code, body.Len())
	}
	if w := direct(h, bearer("application/json"), io.MultiReader(body)); w.Code != 413 {
		t.Errorf("without a length: %d", w.Code)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestStalledBodiesKeepNobodyWaiting(t *testing.T) {
	h, body := handler(t, &inbox{}), `"`+strings.Repeat("x", 1<<20)+`"`
	var stalled sync.WaitGroup
	defer stalled.Wait()
	for range 4 {
		r, w := io.Pipe()
		defer w.Close()
		stalled.Go(func() { direct(h, signed("another body", 0), r) })
		if _, err := io.WriteString(w, body); err != nil {
			t.Fatal(err)
		}
	}
	if w := direct(h, signed(body, 0), strings.NewReader(body)); w.Code != 202 {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestStrangersDoNotUseUpTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := handler(t, &inbox{})
		send := func(n int, header http.Header, want int) {
			t.Helper()
			for i := range n {
				if w := direct(h, header, strings.NewReader("{}")); w.Code != want || (want == 429) != (w.Header().Get("Retry-After") == "1") {
					t.Fatalf("request %d: got %d %v, want %d", i, w.Code, w.Header(), want)
				}
			}
		}
		send(1000, signed("another body", 0), 401)
		send(1, http.Header{}, 429)
		send(500, signed("{}", 0), 202)
		send(500, bearer(""), 202)
		send(1, bearer(""), 429)
		send(1, signed("{}", 0), 429)
		time.Sleep(time.Second)
		send(1, bearer(""), 202)
	})
}

func TestSecrets(t *testing.T) {
	open := func(s string) error {
		_, err := webhook.OpenTrigger("a", settings{"PODWRIGHT_A_SECRET": s})
		return err
	}
	if err := errors.Join(open(webhook.NewSecret()), open(secret()+"\n")); err != nil || !errors.Is(open(""), connectors.ErrNotWired) {
		t.Errorf("good: %v; none: %v", err, open(""))
	}
	for _, bad := range []string{"whsec_c2hvcnQ=", "pass word!"} {
		if err := open(bad); err == nil || errors.Is(err, connectors.ErrNotWired) || strings.Contains(err.Error(), bad) {
			t.Errorf("%q: %v", bad, err)
		}
	}
	if status, text := post(t, webhook.Closed(), bearer(""), nil); status != 403 || !strings.Contains(text, "closed") {
		t.Errorf("closed: %d %s", status, text)
	}
}
