//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors/webhook"
)

// A service is a running daemon whose every line on stderr must be JSON.
type service struct {
	t     *testing.T
	cmd   *exec.Cmd
	lines *bufio.Scanner
	log   string
}

func startService(t *testing.T, dir string, env []string) *service {
	t.Helper()
	s := &service{t: t, cmd: podwright(t, dir, "run", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--log-format", "json")}
	s.cmd.Env = append(s.cmd.Env, env...)
	stderr, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(patience, func() { _ = s.cmd.Process.Kill() })
	t.Cleanup(func() { watchdog.Stop() })
	s.lines = bufio.NewScanner(stderr)
	return s
}

func (s *service) next() (msg string, more bool) {
	s.t.Helper()
	if !s.lines.Scan() {
		return "", false
	}
	s.log += s.lines.Text() + "\n"
	var line struct{ Msg string }
	if err := json.Unmarshal(s.lines.Bytes(), &line); err != nil {
		s.t.Errorf("not JSON: %s", s.lines.Text())
	}
	return line.Msg, true
}

// says waits for a message that starts so, and returns its rest.
func (s *service) says(start string) string {
	s.t.Helper()
	for msg, more := s.next(); more; msg, more = s.next() {
		if rest, ok := strings.CutPrefix(msg, start); ok {
			return rest
		}
	}
	s.t.Fatalf("no %q in:\n%s", start, s.log)
	return ""
}

func (s *service) terminate() { _ = s.cmd.Process.Signal(syscall.SIGTERM) }

func (s *service) exits(status int) {
	s.t.Helper()
	for _, more := s.next(); more; _, more = s.next() {
	}
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("%v, want status %d\n%s", err, status, s.log)
	}
}

// slowBooks is a pod with an approved case, whose webhook answers each post only once answer is closed.
func slowBooks(t *testing.T) (dir string, env []string, posted, answer chan struct{}) {
	t.Helper()
	dir, posted, answer = booksPod(t), make(chan struct{}, 8), make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		posted <- struct{}{}
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(receiver.Close)
	editPod(t, dir, "\ntriggers:\n", "\ntriggers:\n  - {name: orders, kind: webhook}\n")
	env = []string{"PODWRIGHT_BOOKS_URL=" + receiver.URL, "PODWRIGHT_BOOKS_SECRET=" + webhook.NewSecret()}
	if err := os.WriteFile(filepath.Join(dir, "receipt.txt"), []byte("Merchant: Timber Yard\nDate: 2026-01-05\nTotal: 240.00\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	id := succeed(t, dir, "submit", "receipt.txt", "--as", "joiner")
	succeed(t, dir, "run", "--until-idle")
	mentions(t, succeed(t, dir, "status"), "1 waiting", id+", on manager", "stopped")
	var shown struct{ Digest string }
	if err := json.Unmarshal([]byte(succeed(t, dir, "cases", "show", id, "--json")), &shown); err != nil {
		t.Fatal(err)
	}
	succeed(t, dir, "decide", id, "approve", "--as", "manager", "--digest", shown.Digest)
	return dir, env, posted, answer
}

func arrives[T any](t *testing.T, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(patience):
		t.Fatal("nothing arrived")
	}
	return v
}

// beginPost returns once the daemon is reading a request's body. The rest is sent by finish.
func beginPost(t *testing.T, url, secret string) (finish func() (status int)) {
	t.Helper()
	body, rest := io.Pipe()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
	req.Header = http.Header{"Authorization": {"Bearer " + secret}, "Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	status := make(chan int, 1)
	go func() {
		defer close(status)
		if resp, err := (&http.Transport{ExpectContinueTimeout: patience, DisableKeepAlives: true}).RoundTrip(req); err == nil {
			status <- resp.StatusCode
			_ = resp.Body.Close()
		}
	}()
	_, _ = io.WriteString(rest, `{"requester": "joiner", `)
	return func() int {
		_, _ = io.WriteString(rest, `"date": "2026-01-06", "amount": "42.90"}`)
		_ = rest.Close()
		return arrives(t, status)
	}
}

func TestStoppingFinishesWhatIsUnderWay(t *testing.T) {
	t.Parallel()
	dir, env, posted, answer := slowBooks(t)
	secret := webhook.NewSecret()
	s := startService(t, dir, append(env, "PODWRIGHT_ORDERS_SECRET="+secret))
	metrics, address := s.says("Metrics are at "), s.says("Listening on ")
	arrives(t, posted)
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, metrics, nil)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	page, _ := io.ReadAll(resp.Body)
	mentions(t, string(page), `podwright_cases{status="done"} 1`, `podwright_connector_up{system="books"} 1`, `podwright_connector_up{system="slack"} 0`,
		`podwright_step_duration_seconds_count{member="finisher"}`, `outcome="unavailable"`, "podwright_paused 0", "podwright_store_up 1")
	mentions(t, succeed(t, dir, "status", "--json"), `"daemon": "running"`)

	finish := beginPost(t, address+"/hooks/orders", secret)
	s.terminate()
	s.says("stopping")
	if status := finish(); status != http.StatusAccepted {
		t.Errorf("the request under way got %d", status)
	}
	close(answer)
	s.exits(0)
	mentions(t, succeed(t, dir, "status", "--json"), `"daemon": "stopped"`, `"unsealed": 0`, `"working": 1`, `"done": 1`)
	if expect(t, 0, dir, env, "run", "--until-idle"); len(posted) > 0 {
		t.Error("the document was posted again")
	}
	for _, private := range []string{"Timber", "240.00", secret} {
		if strings.Contains(s.log, private) {
			t.Errorf("the log has %q:\n%s", private, s.log)
		}
	}
}

func TestASecondSignalStopsAtOnce(t *testing.T) {
	t.Parallel()
	dir, env, posted, _ := slowBooks(t)
	s := startService(t, dir, env)
	arrives(t, posted)
	s.terminate()
	s.says("stopping")
	began := time.Now()
	go func() {
		for tick := time.Tick(20 * time.Millisecond); s.cmd.Process.Signal(syscall.SIGTERM) == nil && time.Since(began) < patience; {
			<-tick // the first signal's handler is taken away a moment after it has run
		}
	}()
	if s.exits(-1); s.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("it ended with %v", s.cmd.ProcessState)
	}
}

func TestAJSONLogHasTheLastError(t *testing.T) {
	t.Parallel()
	_, said := expect(t, exitError, t.TempDir(), []string{logFormatSetting + "=json", logLevelSetting + "=error"}, "run")
	mentions(t, said, `"level":"ERROR","msg":"podwright: there is no pod.yaml`)
	_, said = expect(t, exitError, t.TempDir(), nil, "run", "--log-level", "loud")
	mentions(t, said, "debug, info, warn or error")
}
