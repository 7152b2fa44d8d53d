//go:build unix

package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/connectors/slack/slacktest"
)

const (
	managerAt  = "manager@example.test"
	directorAt = "director@example.test"
	financeAt  = "finance@example.test"
	joinerAt   = "joiner@example.test"
)

// An office is a pod wired to Dovecot, an SMTP server, a Slack stand-in and a webhook.
type office struct {
	dir   string
	env   []string
	box   *mailtest.IMAP
	relay *mailtest.Relay
	slack *slacktest.Server
	books books
}

func newOffice(t testing.TB, store string) *office {
	t.Helper()
	o := &office{
		dir: booksPod(t), box: mailtest.Dovecot(t), relay: mailtest.SMTP(t),
		slack: slacktest.New(t, managerAt, "lead@example.test"), books: newBooks(t),
	}
	o.env = append(o.slack.Env("slack"), "PODWRIGHT_BOOKS_URL="+o.books.url, "PODWRIGHT_BOOKS_SECRET="+o.books.secret,
		"PODWRIGHT_OUTLOOK_ADDRESS="+o.box.User, "PODWRIGHT_OUTLOOK_PASSWORD="+o.box.Password,
		"PODWRIGHT_OUTLOOK_IMAP_URL="+o.box.IMAPURL, "PODWRIGHT_OUTLOOK_SMTP_URL="+o.relay.URL)
	// A digest at eight would be one message more than a test expects.
	editPod(t, o.dir, `  - {name: morning, kind: schedule, cron: "0 8 * * 1-5", does: digest}`+"\n", "")
	if store == onSupabase {
		o.env = append(o.env, newProject(t).env()...)
		o.do(t, "provision", "supabase", "--yes")
	}
	o.do(t, "run", "--until-idle") // a first start begins at new mail
	return o
}

func (o *office) do(t testing.TB, args ...string) string {
	t.Helper()
	out, _ := expect(t, 0, o.dir, o.env, args...)
	return out
}

// start runs the daemon, and returns what ends it with SIGKILL.
func (o *office) start(t testing.TB) (kill func()) {
	t.Helper()
	cmd, log := podwright(t, o.dir, "run", "--listen", "127.0.0.1:0"), new(bytes.Buffer)
	cmd.Env, cmd.Stderr = append(cmd.Env, o.env...), log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(func() {
		if kill(); t.Failed() {
			t.Logf("the daemon said:\n%s", log)
		}
	})
	o.slack.WaitConnected(t, 1)
	return kill
}

type listedCase struct{ ID, Status, Reason string }

func (o *office) cases(t testing.TB) (list []listedCase) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.do(t, "cases", "list", "--json")), &list); err != nil {
		t.Fatal(err)
	}
	return list
}

func (o *office) claim(amount string) []byte {
	return mailtest.Draft{
		From: joinerAt, To: o.box.User, Subject: "Timber", Text: "The receipt is attached.",
		Files: []connectors.File{{Name: "receipt.txt", Media: "text/plain", Data: []byte("Merchant: Timber Yard\nDate: 2026-01-05\nTotal: " + amount + "\n")}},
	}.Bytes()
}

func TestAClaimFromMailToDocument(t *testing.T) {
	t.Parallel()
	for _, store := range []string{"dev", onSupabase} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			o := newOffice(t, store)
			kill := o.start(t)
			o.box.Deliver(o.claim("640.00"))
			o.relay.Next(t, mailtest.To(joinerAt))
			card := o.slack.Next(t, func(m slacktest.Message) bool { return m.To == managerAt && m.Has("Approve") })
			mentions(t, card.Text, "640.00")

			kill()
			o.slack.WaitConnected(t, 0)
			o.start(t)

			o.slack.Click(managerAt, card, "Approve")
			request := o.relay.Next(t, mailtest.To(directorAt))
			mentions(t, request.Text, "640.00")
			if len(o.books.posts) > 0 || o.cases(t)[0].Status != "waiting" {
				t.Fatal("the case went on without the director")
			}
			o.box.Deliver(request.Reply("Approve."))

			result := o.relay.Next(t, mailtest.To(financeAt))
			if len(result.Files) == 0 || !bytes.HasPrefix(result.Files[0].Data, []byte("%PDF-")) {
				t.Fatalf("the finance officer got no PDF:\n%s", result.Text)
			}
			list := o.cases(t)
			if len(list) != 1 || list[0].Status != "done" {
				t.Fatalf("the cases are %v", list)
			}
			pdf := result.Files[0].Data
			mentions(t, o.books.signedPost(t), list[0].ID, "640.00", base64.StdEncoding.EncodeToString(pdf))
			mentions(t, o.do(t, "cases", "show", list[0].ID, "--json"), fmt.Sprintf("%x", sha256.Sum256(pdf)))
			o.do(t, "ledger", "verify")
		})
	}
}

// signedPost waits for a post, and checks its signature without the connector's help.
func (b books) signedPost(t *testing.T) string {
	t.Helper()
	select {
	case p := <-b.posts:
		key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(b.secret, "whsec_"))
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%s.%s", p.header.Get("Webhook-Id"), p.header.Get("Webhook-Timestamp"), p.body)
		mentions(t, p.header.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		return string(p.body)
	case <-time.After(patience):
		t.Fatal("nothing was posted")
		return ""
	}
}

func TestEveryCorpusMailBecomesACaseOrAHold(t *testing.T) {
	t.Parallel()
	corpus := os.Getenv("PODWRIGHT_CORPUS")
	if corpus == "" {
		t.Skip("PODWRIGHT_CORPUS is not set")
	}
	o, seen := newOffice(t, "dev"), map[string]bool{}
	err := filepath.WalkDir(filepath.Join(corpus, "mail"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".eml" {
			return err
		}
		raw, err := os.ReadFile(path)
		before := len(o.cases(t))
		o.box.Deliver(raw)
		if o.do(t, "run", "--until-idle"); len(o.cases(t)) == before && !seen[sameMail(raw)] {
			t.Errorf("%s left no case", path)
		}
		seen[sameMail(raw)] = true
		return err
	})
	if err != nil || len(seen) == 0 {
		t.Fatalf("%d mails: %v", len(seen), err)
	}
	list := o.cases(t)
	for _, c := range list {
		if c.Status != "waiting" && c.Status != "held" {
			t.Errorf("nobody is asked about %v", c)
		}
	}
	t.Logf("%d distinct mails, %d cases", len(seen), len(list))
}

var messageID = regexp.MustCompile(`(?im)^message-id:.*`)

// sameMail is a mail's id and body. Some files of the corpus are one mail saved twice.
func sameMail(raw []byte) string {
	head, body, _ := strings.Cut(strings.ReplaceAll(string(raw), "\r", ""), "\n\n")
	return messageID.FindString(head) + strings.TrimSpace(body)
}

// The time runs from the daemon's start until `cases list` shows every mail.
func BenchmarkThousandWaitingMails(b *testing.B) {
	const waiting = 1000
	for b.Loop() {
		b.StopTimer()
		o, mails := newOffice(b, "dev"), make([][]byte, waiting)
		for i := range mails {
			mails[i] = o.claim(fmt.Sprintf("%d.00", i+1))
		}
		o.box.Deliver(mails...)
		b.StartTimer()
		kill, deadline := o.start(b), time.Now().Add(2*time.Minute)
		for tick := time.Tick(time.Second); len(o.cases(b)) < waiting; {
			if now := <-tick; now.After(deadline) {
				b.Fatalf("only %d were taken in", len(o.cases(b)))
			}
		}
		kill()
	}
}
