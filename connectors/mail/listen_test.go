package mail

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-imap/v2"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/pods/cases"
)

func TestStartRestartRenumberingAndBackfill(t *testing.T) {
	t.Parallel()
	d, in := mailtest.Dovecot(t), newInbox()
	drain := func() { ok(t, reader(t, d).Drain(t.Context(), in)) }
	d.DeliverAt(time.Now().AddDate(0, -1, 0), claim("last month"))
	d.Deliver(claim("just before"))
	drain()
	if in.took(t); !strings.Contains(in.notes, "passed over 2 mails") {
		t.Errorf("notes: %s", in.notes)
	}
	at := time.Now().Add(time.Hour).Truncate(time.Second)
	d.DeliverAt(at, claim("first"))
	drain()
	drain()
	first := in.took(t, "first")["first"]
	if !first.At.Equal(at) || first.From != "requester@example.org" || !first.Authenticated || first.Automatic || first.Text != "Taxi 12.50" {
		t.Errorf("got %+v", first)
	}

	d.Deliver(claim("second"))
	d.Renumber(7)
	drain()
	drain()
	if again := in.took(t, "first", "second")["first"]; again.Key != first.Key {
		t.Error("a rescan changed a key")
	}

	n, err := reader(t, d).Backfill(t.Context(), in, time.Now().AddDate(0, 0, -1))
	if in.took(t, "just before", "first", "second"); n != 3 || err != nil {
		t.Errorf("backfill gave %d, %v", n, err)
	}

	c := d.Client()
	defer c.Close()
	status, err := c.Status("INBOX", &imap.StatusOptions{NumUnseen: true, NumMessages: true}).Wait()
	if ok(t, err); *status.NumUnseen != 4 || *status.NumMessages != 4 {
		t.Errorf("%d of %d mails are unread, want 4 of 4", *status.NumUnseen, *status.NumMessages)
	}
}

func TestAMailThatIsNotStoredComesAgainAndHoldsBackOnlyItsThread(t *testing.T) {
	t.Parallel()
	d, m, in := started(t)
	d.Deliver(claim("before"),
		mailtest.Draft{From: "a@example.org", Subject: "stuck", Header: map[string]string{"Message-Id": "<1@x>"}}.Bytes(),
		mailtest.Draft{From: "a@example.org", Subject: "its reply", Header: map[string]string{"In-Reply-To": "<1@x>"}}.Bytes(),
		claim("after"))
	full := errors.New("disk full")
	in.before = func(m connectors.Incoming) error { return map[string]error{"stuck": full}[m.Subject] }
	if err := m.Drain(t.Context(), in); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	in.took(t, "before", "after")

	// The first of the thread waits for an unrelated mail, which only concurrency allows.
	unrelated := make(chan struct{})
	in.before = func(m connectors.Incoming) error {
		switch m.Subject {
		case "stuck":
			<-unrelated
		case "after":
			close(unrelated)
		}
		return nil
	}
	ok(t, m.Drain(t.Context(), in))
	at := func(s string) int {
		return slices.IndexFunc(in.mails, func(m connectors.Incoming) bool { return m.Subject == s })
	}
	if at("its reply") < at("stuck") {
		t.Error("a reply overtook the mail that it answers")
	}
	in.took(t, "stuck", "its reply", "after")
}

func TestIdleBringsMailWithoutAPoll(t *testing.T) {
	t.Parallel()
	d, m, in := started(t)
	listening(t, m, in)
	for n := 1; n <= 2; n++ {
		d.Deliver(claim("new"))
		in.await(t, "mail", func() bool { return len(in.mails) == n })
	}
}

func TestAStalledLinkIsReportedAndMended(t *testing.T) {
	t.Parallel()
	d, in := mailtest.Dovecot(t), newInbox()
	link := newCable(t, d.Addr)
	m := open(t, settings{"IMAP_URL": "imap://" + link.addr, "PASSWORD": d.Password})
	m.pace.poll, m.pace.stall = 20*time.Millisecond, 500*time.Millisecond
	listening(t, m, in)
	link.cut.Store(true)
	in.await(t, "the watchdog", func() bool { return in.health != nil && strings.Contains(in.health.Error(), "silent") })
	d.Deliver(claim("meanwhile"))
	link.cut.Store(false)
	in.await(t, "recovery", func() bool { return in.health == nil && len(in.mails) == 1 })
}

func TestHugeAndMalformedMailsStopNothing(t *testing.T) {
	t.Parallel()
	d, m, in := started(t)
	huge := append(claim("huge"), bytes.Repeat([]byte(strings.Repeat("x", 1022)+"\r\n"), maxMail/1024)...)
	broken := "From: a@example.org\r\nSubject: broken\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n" + strings.Repeat("--b\r\n\r\nx\r\n", 1000+1)
	d.Deliver(huge, []byte(broken), append([]byte("From requester@example.org\r\n"), claim("fine")...))
	ok(t, m.Drain(t.Context(), in))
	got := in.took(t, "huge", "broken", "fine")
	if h := got["huge"]; !strings.Contains(h.Unreadable, "50 MB") || h.From != "requester@example.org" || h.Request != nil {
		t.Errorf("huge: %q from %q", h.Unreadable, h.From)
	}
	if b := got["broken"]; !strings.Contains(b.Unreadable, "100 files") || b.From != "a@example.org" || string(b.Request[0].Data) != broken {
		t.Errorf("broken: %q from %q", b.Unreadable, b.From)
	}
	if got["fine"].Unreadable != "" {
		t.Error(got["fine"].Unreadable)
	}
}

func TestAMailRemovedDuringAFetchIsLeftOut(t *testing.T) {
	t.Parallel()
	d, m, _ := started(t)
	d.Deliver(claim("removed"), claim("kept"))
	ok(t, m.read(t.Context(), func(s *session) error {
		box, err := s.examine()
		ok(t, err)
		entries, err := s.list(box, 0)
		ok(t, err)
		c := d.Client()
		defer c.Close()
		_, err = c.Select("INBOX", nil).Wait()
		ok(t, err)
		ok(t, c.Store(imap.SeqSetNum(1), &imap.StoreFlags{Op: imap.StoreFlagsAdd, Flags: []imap.Flag{imap.FlagDeleted}}, nil).Close())
		ok(t, c.Expunge().Close())
		got, err := s.download(entries)
		if len(got) != 1 || !bytes.Contains(got[0].raw, []byte("kept")) {
			t.Errorf("got %+v", got)
		}
		return err
	}))
}

func TestOwnMailIsPassedOverButAReplyFromTheSameAddressIsNot(t *testing.T) {
	t.Parallel()
	d, m, in := started(t)
	out, relay := writer(t)
	_, err := out.Send(t.Context(), connectors.Message{Key: aKey, Token: aToken, To: d.User,
		Letter: cases.Letter{Subject: "Decide", Lead: "approve", Choices: []cases.Word{cases.Approve}}})
	ok(t, err)
	sent := relay.Next(t, nil)
	rewritten := bytes.Replace(sent.Raw, []byte("<pw."), []byte("<relay."), 1)
	stripped := bytes.Replace(sent.Raw, []byte(ownHeader), []byte("X-Other"), 1)
	d.Deliver(sent.Raw, rewritten, stripped, sent.Reply("Approve."))
	ok(t, m.Drain(t.Context(), in))
	got := in.took(t, "Re: Decide")["Re: Decide"]
	if got.Text != "Approve." || !slices.Equal(got.Tokens, []string{aToken}) || !got.Authenticated || got.Automatic {
		t.Errorf("got %+v", got)
	}
	if kept := fmt.Sprint(got.Thread, got.Refs); strings.Contains(kept, aToken) {
		t.Errorf("the token is in %s", kept)
	}
}

func TestEveryMailOfTheCorpusIsTakenOnce(t *testing.T) {
	root := os.Getenv("PODWRIGHT_CORPUS")
	if root == "" {
		t.Skip("PODWRIGHT_CORPUS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(root, "mail", "*.eml"))
	if ok(t, err); len(paths) == 0 {
		t.Fatal("the corpus has no mail")
	}
	d, m, in := started(t)
	var raws [][]byte
	waiting := map[string]int{}
	content := func(raw []byte) string { return strings.ReplaceAll(string(raw[len(mboxLine.Find(raw)):]), "\r", "") }
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		ok(t, err)
		raws = append(raws, raw)
		waiting[content(raw)]++
	}
	d.Deliver(raws...)
	ok(t, m.Drain(t.Context(), in))
	ok(t, m.Drain(t.Context(), in))
	for _, got := range in.mails {
		waiting[content(got.Request[0].Data)]--
		if got.Unreadable != "" || !utf8.ValidString(got.Subject+got.Text+got.From) {
			t.Errorf("%q: unreadable or not UTF-8: %s", got.Subject, got.Unreadable)
		}
	}
	for i, raw := range raws {
		if n := waiting[content(raw)]; n != 0 {
			t.Errorf("%s: %d copies were not taken", paths[i], n)
		}
	}
}

func BenchmarkThousandWaitingMails(b *testing.B) {
	d, m, _ := started(b)
	var raws [][]byte
	for range 1000 {
		raws = append(raws, mailtest.Draft{From: "a@example.org", Text: "Taxi", Files: []connectors.File{{Name: "r.pdf", Data: make([]byte, 50<<10)}}}.Bytes())
	}
	d.Deliver(raws...)
	for b.Loop() {
		if n, err := m.Backfill(b.Context(), newInbox(), time.Time{}); n != 1000 || err != nil {
			b.Fatal(n, err)
		}
	}
}
