//go:build unix

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/connectors/slack/slacktest"
	"github.com/podwright/podwright/connectors/webhook"
)

// booksPod is the starter pod, with its documents going to a webhook as well.
func booksPod(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	expect(t, 0, dir, nil, "intake", "--starter", "expenses", "--yes")
	editPod(t, dir, "\nsystems:\n", "\nsystems:\n  - {name: books, kind: webhook}\n")
	editPod(t, dir, "    - finance\n", "    - finance\n    - books\n")
	return dir
}

func editPod(t testing.TB, dir, before, after string) {
	t.Helper()
	path := filepath.Join(dir, podFile)
	text, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(text, []byte(before)) {
		t.Fatalf("%s has no %q: %v", podFile, before, err)
	}
	if err := os.WriteFile(path, bytes.Replace(text, []byte(before), []byte(after), 1), 0o600); err != nil {
		t.Fatal(err)
	}
}

// expect runs a command off the terminal, and requires its exit status.
func expect(t testing.TB, status int, dir string, env []string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := podwright(t, dir, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, env...), &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want status %d\n%s%s", args, err, status, &out, &errs)
	}
	return strings.TrimSpace(out.String()), errs.String()
}

func mentions(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}

func savedIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	s, err := (&app{dir: dir}).loadSettings()
	if err != nil {
		t.Fatal(err)
	}
	return s.saved
}

func TestConnectSavesAMailboxOnlyIfItWorks(t *testing.T) {
	t.Parallel()
	dir, box := booksPod(t), mailtest.Dovecot(t)
	for _, try := range []struct {
		password, saved string
		status          int
	}{{"not-this-one", "", exitFault}, {box.Password, box.Password, 0}} {
		term := onTerminal(t, podwright(t, dir, "connect", "outlook"))
		term.see("Where is it?").press("5", enter).see("address:").press(box.User, enter)
		term.see("Where to read").press(box.IMAPURL, enter).see("Where to send").press(enter).see("user name").press(enter)
		term.see("The password").press(try.password, enter).see("Authentication-Results").press(enter).exits(try.status)
		if got := savedIn(t, dir)["PODWRIGHT_OUTLOOK_PASSWORD"]; got != try.saved {
			t.Errorf("saved %q, want %q", got, try.saved)
		}
		if shown := strings.ReplaceAll(string(term.raw), "password", ""); strings.Contains(shown, try.password) {
			t.Errorf("the password was shown:\n%s", shown)
		}
	}
}

func TestConnectKeepsASecretAsTyped(t *testing.T) {
	t.Parallel()
	const password = ` pa$SWORD1 #é'"\n `
	dir, relay := booksPod(t), mailtest.SMTP(t)
	term := onTerminal(t, podwright(t, dir, "connect", "outlook"))
	term.see("Where is it?").press("5", enter).see("address:").press("pod@example.test", enter)
	term.see("Where to read").press(enter).see("Where to send").press(relay.URL, enter).see("user name").press(enter)
	term.see("The password").press(password, enter).see("Authentication-Results").press(enter).exits(0)
	if got := savedIn(t, dir)["PODWRIGHT_OUTLOOK_PASSWORD"]; got != password {
		t.Errorf("saved %q", got)
	}
}

func TestConnectShowsTheChecklistAndStopsOnCtrlC(t *testing.T) {
	t.Parallel()
	dir := booksPod(t)
	term := onTerminal(t, podwright(t, dir, "connect", "outlook"))
	term.see("Where is it?").press("2", enter).see("Add-MailboxPermission").see("address:").press("pod@example.test", enter)
	term.see("tenant) ID:").press("t", enter).see("Client ID:").press("c", enter).see("Client secret:").press(ctrlC).exits(exitError)
	if saved := savedIn(t, dir); len(saved) > 0 {
		t.Errorf("saved %v", saved)
	}
}

func TestConnectSignsIn(t *testing.T) {
	t.Parallel()
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"device_code":"d","user_code":"ABCD","interval":1,"access_token":"a","refresh_token":"kept"}`)
	}))
	defer provider.Close()
	dir, env := booksPod(t), []string{
		"ADDRESS=pod@example.test", "SMTP_URL=" + mailtest.SMTP(t).URL,
		"OAUTH_PROVIDER=microsoft", "OAUTH_CLIENT_ID=c", "OAUTH_TOKEN_URL=" + provider.URL, "OAUTH_DEVICE_URL=" + provider.URL,
	}
	for i := range env {
		env[i] = "PODWRIGHT_OUTLOOK_" + env[i]
	}
	_, said := expect(t, 0, dir, env, "connect", "outlook", "--sign-in")
	mentions(t, said, "ABCD")
	if saved := savedIn(t, dir); saved["PODWRIGHT_OUTLOOK_OAUTH_REFRESH_TOKEN"] != "kept" || len(saved) != len(env)+1 {
		t.Errorf("saved %v", saved)
	}
}

func TestConnectOffATerminal(t *testing.T) {
	t.Parallel()
	dir, env := booksPod(t), slacktest.New(t).Env("slack")
	out, said := expect(t, exitError, dir, nil, "connect", "slack")
	mentions(t, out+said, `"socket_mode_enabled": true`, "manifest_json=", "PODWRIGHT_SLACK_BOT_TOKEN")
	_, said = expect(t, exitError, dir, env, "connect", "slack")
	mentions(t, said, "add --yes")
	expect(t, exitFault, dir, append(env, "PODWRIGHT_SLACK_BOT_TOKEN=xoxb-wrong"), "connect", "slack", "--yes")
	if saved := savedIn(t, dir); len(saved) > 0 {
		t.Fatalf("saved %v", saved)
	}
	expect(t, 0, dir, env, "connect", "slack", "--yes")
	if got := savedIn(t, dir)["PODWRIGHT_SLACK_BOT_TOKEN"]; got != slacktest.BotToken {
		t.Errorf("saved %q", got)
	}

	editPod(t, dir, "\nsystems:\n", "\nsystems:\n  - {name: rooms, kind: none}\n")
	for name, want := range map[string]string{"rooms": "nothing to wire", "receipts": "connect outlook", "other": "books, outlook"} {
		_, said := expect(t, exitError, dir, nil, "connect", name)
		mentions(t, said, want)
	}
}

func TestConnectTeamsAndGetACard(t *testing.T) {
	t.Parallel()
	dir, workflow := booksPod(t), newBooks(t)
	editPod(t, dir, "\nsystems:\n", "\nsystems:\n  - {name: rooms, kind: teams}\n")
	editPod(t, dir, "reach: slack", "reach: rooms") // the owner
	editPod(t, dir, "reach: slack", "reach: rooms") // the manager
	out, said := expect(t, 0, dir, []string{"PODWRIGHT_ROOMS_URL=" + workflow.url + "/?sig=hush"}, "connect", "rooms", "--yes")
	said += out + succeed(t, dir, "doctor")
	mentions(t, said, "Workflows", "works      rooms", "for documents and signing in: is reached by outlook")
	if strings.Contains(said, "hush") || len(workflow.posts) > 0 {
		t.Fatalf("%d posts, and said:\n%s", len(workflow.posts), said)
	}
	id := succeed(t, dir, "submit", "--as", "joiner", "--set", "date=2026-01-05", "--set", "amount=120")
	expect(t, 0, dir, []string{publicSetting + "=https://pod.example.test"}, "run", "--until-idle")
	if len(workflow.posts) != 1 {
		t.Fatalf("%d cards", len(workflow.posts))
	}
	card := string((<-workflow.posts).body)
	if mentions(t, card, "Workshop Manager", "https://pod.example.test/cases/"+id); strings.Contains(card, "120.00") {
		t.Errorf("the channel was told the amount: %s", card)
	}
}

func TestConnectShowsATriggersSecretOnce(t *testing.T) {
	t.Parallel()
	dir := booksPod(t)
	secret, said := expect(t, 0, dir, nil, "connect", "api", "--yes")
	mentions(t, said, "curl", "/hooks/api")
	out, said := expect(t, 0, dir, nil, "connect", "api", "--yes")
	if saved := savedIn(t, dir)["PODWRIGHT_API_SECRET"]; saved != secret || strings.Contains(out+said, secret) {
		t.Errorf("saved %q after %q, and said %s%s", saved, secret, out, said)
	}
}

func TestConnectAsksBeforeSendingWhatWaited(t *testing.T) {
	t.Parallel()
	dir, books := booksPod(t), newBooks(t)
	id := succeed(t, dir, "submit", "--as", "joiner", "--set", "date=2026-01-05", "--set", "amount=120")
	succeed(t, dir, "run", "--until-idle")
	mentions(t, succeed(t, dir, "doctor"), "deliveries: case "+id) // the manager was not reached
	onTerminal(t, podwright(t, dir, "decide", id, "approve", "--as", "manager")).see("exactly this?").press("y", enter).exits(0)
	succeed(t, dir, "run", "--until-idle")
	mentions(t, succeed(t, dir, "doctor"), "1 document waited on books")
	for sent, answer := range []string{"n", "y"} {
		term := onTerminal(t, podwright(t, dir, "connect", "books"))
		term.see("address to post to").press(books.url, enter).see("signatures with").press(books.secret, enter)
		term.see("1 document waited").see("now?").press(answer, enter).exits(0)
		if succeed(t, dir, "run", "--until-idle"); len(books.posts) != sent {
			t.Fatalf("%d posts after %q", len(books.posts), answer)
		}
	}
}

// books is a system that keeps what is posted to it.
type books struct {
	url, secret string
	posts       chan post
}

type post struct {
	header http.Header
	body   []byte
}

func newBooks(t testing.TB) books {
	t.Helper()
	b := books{secret: webhook.NewSecret(), posts: make(chan post, 16)}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var body bytes.Buffer
		_, _ = body.ReadFrom(r.Body)
		b.posts <- post{r.Header, body.Bytes()}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}
