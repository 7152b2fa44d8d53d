package mail

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/pods/cases"
)

func writer(t *testing.T) (*Mailbox, *mailtest.Relay) {
	relay := mailtest.SMTP(t)
	return open(t, settings{"SMTP_URL": relay.URL, "PASSWORD": "never asked for"}), relay
}

func sent(t *testing.T, msg connectors.Message) mailtest.Mail {
	t.Helper()
	m, relay := writer(t)
	msg.Key, msg.To = aKey, "manager@example.org"
	_, err := m.Send(t.Context(), msg)
	ok(t, err)
	return relay.Next(t, mailtest.To(msg.To))
}

func TestARequestSaysHowToReplyAndKeepsItsThread(t *testing.T) {
	theirs := identify(&Mailbox{}, "Message-ID: <2@x>\nReferences: <1@x>\nSubject: RE: =?utf-8?q?Caf=C3=A9?=\n\nx")
	file := connectors.File{Name: "reçu.pdf", Media: "application/pdf", Data: []byte("%PDF\x00\xff")}
	got := sent(t, connectors.Message{Token: aToken, Thread: theirs.Thread, Files: []connectors.File{file}, Letter: cases.Letter{
		Subject: "Claim 7", Lead: "A claim waits.", Sections: []cases.Section{{Title: "Items", Lines: []string{"Taxi\nTo decide"}}},
		Choices: []cases.Word{cases.Approve, cases.Reject}, Link: "https://pod.example.com/7",
		Prompts: []cases.Prompt{{Label: "kind (item 2)", Text: "Which kind?", Options: []string{"meal", "travel"}}},
	}})
	t.Log(got.Text)
	for _, want := range []string{"Claim 7\n\nA claim waits.", "  Taxi\n    To decide", "first line:\n  approve\n  reject\n", "meal, travel", "\n  kind (item 2):\n", "supporting: FILE", "/7"} {
		if !strings.Contains(got.Text, want) {
			t.Errorf("the text lacks %q", want)
		}
	}
	for name, want := range map[string]string{
		"Message-Id": "<pw." + aKey + "." + aToken + "@example.com>", "In-Reply-To": "<2@x>", "References": "<1@x> <2@x>", "Auto-Submitted": "auto-replied",
	} {
		if got.Header.Get(name) != want {
			t.Errorf("%s: %q", name, got.Header.Get(name))
		}
	}
	if got.Subject != "Re: Café ["+aToken+"]" || got.Files[0].Name != file.Name || !bytes.Equal(got.Files[0].Data, file.Data) {
		t.Errorf("%q with %+v", got.Subject, got.Files)
	}
	if !identify(&Mailbox{}, string(got.Raw)).Automatic {
		t.Error("another pod would answer this mail")
	}
}

func TestTextNeverBecomesAHeader(t *testing.T) {
	const text = "x\r\nBcc: other@example.net\r\n\r\n.\r\n"
	got := sent(t, connectors.Message{Thread: `{"ids":["a>\r\nBcc: other@example.net"]}`,
		Files:  []connectors.File{{Name: text, Media: "text/plain" + text, Data: []byte("x")}},
		Letter: cases.Letter{Subject: text + "=?utf-8?q?=0A?= [" + aToken + "]" + strings.Repeat("y", 2000)}})
	if bytes.Contains(got.Raw, []byte("\nBcc")) || strings.Contains(got.Subject, "\n") || strings.Contains(got.Subject, aToken) || len(got.Files) != 1 {
		t.Errorf("%s", got.Raw)
	}
	m, relay := writer(t)
	for _, to := range []string{"", "a@example.org, b@example.org", "a@example.org\r\nRCPT TO:<b@example.org>"} {
		if _, err := m.Send(t.Context(), connectors.Message{Key: aKey, To: to}); !errors.Is(err, connectors.ErrRefused) || len(relay.All()) > 0 {
			t.Errorf("%q: %v", to, err)
		}
	}
}

func TestALargeMailGoesWithoutItsSourceFiles(t *testing.T) {
	files := []connectors.File{{Name: "claim.pdf", Data: []byte("x")}, {Name: "scan.tif", Data: make([]byte, 16<<20)}}
	for purpose, want := range map[cases.Purpose]int{cases.SendDocument: 1, cases.SendRequest: 0} {
		got := sent(t, connectors.Message{Purpose: purpose, Files: files})
		if len(got.Files) != want || !strings.Contains(got.Text, "Not attached") || !strings.Contains(got.Text, "scan.tif") {
			t.Errorf("%s: %d files, and %q", purpose, len(got.Files), got.Text)
		}
	}
}

func TestFailuresSayWhetherToTryAgain(t *testing.T) {
	m, relay := writer(t)
	msg := connectors.Message{Key: aKey, To: "a@example.org"}
	for fault, want := range map[mailtest.Fault][]bool{
		mailtest.Busy: {false, false}, mailtest.DropEarly: {false, false},
		mailtest.NoSuchUser: {true, false}, mailtest.RejectData: {true, false}, mailtest.DropAfterData: {false, true},
	} {
		relay.Fail(fault)
		_, err := m.Send(t.Context(), msg)
		if err == nil || !slices.Equal(want, []bool{errors.Is(err, connectors.ErrRefused), errors.Is(err, connectors.ErrUnknown)}) {
			t.Errorf("fault %d: %v", fault, err)
		}
	}
	relay.Fail(mailtest.Stall)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := m.Send(ctx, msg); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, connectors.ErrUnknown) {
		t.Errorf("stalled: %v", err)
	}
}

func TestReachesSendsNothing(t *testing.T) {
	m, relay := writer(t)
	relay.Refuse("gone@example.org")
	ok(t, m.Reaches(t.Context(), "a@example.org"))
	if err := m.Reaches(t.Context(), "gone@example.org"); !errors.Is(err, connectors.ErrRefused) || len(relay.All()) > 0 {
		t.Errorf("got %v", err)
	}
}
