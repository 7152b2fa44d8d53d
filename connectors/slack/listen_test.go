package slack

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack/slacktest"
	"github.com/podwright/podwright/pods/read"
)

func receipt() slacktest.File { return slacktest.File{Name: "taxi.pdf", Data: []byte("%PDF-1.7")} }

func texts(taken []connectors.Incoming) (all []string) {
	for _, m := range taken {
		all = append(all, m.Text)
	}
	return all
}

func TestADirectMessageIsTakenWithItsFiles(t *testing.T) {
	f := setUp(t)
	f.listen()
	dm := f.DM(requester, "Taxi &amp; tip", receipt())
	got, id := receive(t, f.in.taken), dm.Channel+":"+dm.TS
	want := connectors.Incoming{Key: id, At: got.At, From: requester, Authenticated: true, Text: "Taxi & tip", Thread: id, Ref: id,
		Request: []connectors.File{{Name: "taxi.pdf", Data: receipt().Data}, {Name: "message.txt", Media: "text/plain", Data: []byte("Taxi & tip")}}}
	if diff := cmp.Diff(want, got); diff != "" || stamp(got.At) != dm.TS {
		t.Error(got.At, diff)
	}
}

func TestOnlyMentionsAndOurThreadsAreTakenFromAChannel(t *testing.T) {
	f := setUp(t)
	f.SetUser("bot@example.com", slacktest.Bot)
	f.listen()
	chat := f.Say(requester, "lunch?")
	f.Reply(approver, chat, "yes")
	f.Mention("bot@example.com", "beep")
	mention := f.Mention(requester, "a claim", receipt())
	first := f.expect("a claim")
	if !first.Shared || len(first.Request) != 2 {
		t.Errorf("took %+v", first)
	}
	sent, _ := f.send(connectors.Message{Thread: first.Thread, Letter: request().Letter})
	f.Reply(approver, mention, "noted")
	if reply := f.expect("noted"); !cmp.Equal(reply.Refs, []string{first.Ref}) || sent.Ref != first.Ref {
		t.Errorf("refs %q and %q, want %q", reply.Refs, sent.Ref, first.Ref)
	}
	f.Reply(requester, chat, "<@UBOT> claim this")
	f.expect("claim this")
	f.Reply(requester, chat, "and this")
	f.expect("and this")
	if got := texts(f.drain()); !cmp.Equal(got, []string{"claim this", "and this", "a claim", "noted"}) {
		t.Errorf("history gives %q", got)
	}
}

func TestARetryIsTakenAndElevenCountOnce(t *testing.T) {
	f := setUp(t)
	f.listen()
	_ = f.awaitHealth(true)
	f.Mute(true)
	dm := f.DM(requester, "once")
	for range 11 {
		f.Redeliver(dm)
	}
	f.Redeliver(f.DM(requester, "next"))
	f.expect("once")
	f.expect("next")
}

func TestOtherEventsAreAcknowledgedAndNotTaken(t *testing.T) {
	f := setUp(t)
	f.listen()
	dm := f.DM(requester, "first")
	f.expect("first")
	type object = map[string]any
	f.Emit("something_new", object{})
	f.Emit("events_api", object{"type": "event_callback", "event": object{"type": "something_new", "user": object{}}})
	for _, subtype := range []string{"message_changed", "message_deleted", "bot_message", "channel_join"} {
		f.Emit("events_api", object{"type": "event_callback", "event": object{"type": "message", "subtype": subtype,
			"channel": dm.Channel, "user": dm.Channel[1:], "text": "no", "ts": stamp(time.Now())}})
	}
	f.DM(requester, "last")
	f.expect("last")
}

func TestOnlyFullMembersAreAuthenticated(t *testing.T) {
	f := setUp(t)
	f.listen()
	for _, kind := range []slacktest.Kind{slacktest.Guest, slacktest.Stranger, slacktest.Deleted, slacktest.Member} {
		f.SetUser(requester, kind)
		f.DM(requester, "hello")
		if m := f.expect("hello"); m.Authenticated != (kind == slacktest.Member) || m.From != requester {
			t.Errorf("kind %d: %+v", kind, m)
		}
	}
}

func TestAFirstStartBeginsNowAndARestartCatchesUp(t *testing.T) {
	f := setUp(t)
	old := f.DM(requester, "before the first start")
	f.Pass(10 * time.Second)
	if got := f.drain(); len(got) > 0 {
		t.Fatalf("a first start took %q", texts(got))
	}
	f.Pass(30 * 24 * time.Hour)
	f.drain()
	var want []string
	for i := range 40 {
		want = append(want, fmt.Sprint("reply ", i))
		f.Reply(requester, old, want[i])
	}
	for i := range 40 {
		want = append(want, f.DM(requester, fmt.Sprint("message ", i)).Text)
	}
	f.Pass(time.Hour)
	f.RateLimit("conversations.replies", 0)
	if diff := cmp.Diff(want, texts(f.drain())); diff != "" {
		t.Error(diff)
	}
	if got := f.drain(); len(got) > 0 {
		t.Errorf("the cursor did not pass %q", texts(got))
	}
}

func TestAReplyInAVeryOldThreadIsAcknowledgedOnlyOnceStored(t *testing.T) {
	f := setUp(t)
	old := f.DM(requester, "long ago")
	f.Pass(2 * threadAge)
	f.listen()
	f.Mute(true)
	f.Redeliver(f.Reply(requester, old, "still there?"))
	if len(f.in.taken) != 1 {
		t.Error("acknowledged before it was stored")
	}
}

func TestTheCursorWaitsForAMessageThatCannotBeStored(t *testing.T) {
	f := setUp(t)
	var mended atomic.Bool
	f.in.take = func(m connectors.Incoming) error {
		if m.Text == "stuck" && !mended.Load() {
			return errors.New("disk full")
		}
		return nil
	}
	stop := f.listen()
	f.Redeliver(f.DM(requester, "stuck"))
	f.DM(requester, "behind it")
	f.expect("behind it")
	if err := f.awaitHealth(false); !strings.Contains(err.Error(), "disk full") {
		t.Error(err)
	}
	stop()
	f.Pass(time.Hour)
	if f.app.Drain(t.Context(), f.in) == nil {
		t.Error("Drain hid the failure")
	}
	f.expect("behind it")
	mended.Store(true)
	f.listen()
	f.expect("stuck")
}

func TestAnOutageIsReportedAndCaughtUp(t *testing.T) {
	f := setUp(t)
	f.listen()
	_ = f.awaitHealth(true)
	f.Down(true)
	_ = f.awaitHealth(false)
	f.DM(requester, "meanwhile")
	f.Down(false)
	f.expect("meanwhile")
}

func TestASweepFindsWhatAnotherListenerGot(t *testing.T) {
	f := setUp(t)
	f.app.pace.sweep = 10 * time.Millisecond
	f.Mute(true)
	f.listen()
	for range 4 {
		_ = f.awaitHealth(true)
	}
	f.DM(requester, "astray")
	f.expect("astray")
}

func TestABadTokenIsReportedAndTriedAgain(t *testing.T) {
	f := setUp(t)
	f.Fail("auth.test", "token_revoked")
	f.Fail("apps.connections.open", "invalid_auth")
	f.listen()
	for _, want := range []string{"token_revoked", "invalid_auth"} {
		if err := f.awaitHealth(false); !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "podwright connect chat") {
			t.Error(err)
		}
	}
	_ = f.awaitHealth(true)
}

func TestAPassingDownloadFailureIsRetried(t *testing.T) {
	f := setUp(t)
	f.listen()
	f.FailWith(slacktest.Download, http.StatusBadGateway)
	f.DM(requester, "", receipt())
	if m := f.expect(""); m.Unreadable != "" || len(m.Request) != 1 {
		t.Errorf("took %+v", m)
	}
}

func TestFilesThatCannotBeHadAreNamed(t *testing.T) {
	f := setUp(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked for a file") }))
	defer elsewhere.Close()
	f.listen()
	full := slacktest.File{Name: "full", Data: make([]byte, read.MaxFileSize)}
	f.FailWith(slacktest.Download, http.StatusNotFound)
	for _, c := range []struct {
		want  string
		kept  int
		files []slacktest.File
	}{
		{`"taxi.pdf" could not be read: it was deleted`, 1, []slacktest.File{receipt(), receipt()}},
		{"outside Slack", 0, []slacktest.File{{Name: "a", URL: elsewhere.URL}}},
		{"25 MB", 0, []slacktest.File{{Name: "a", Size: read.MaxFileSize + 1}}},
		{"25 MB", 0, []slacktest.File{{Name: "a", Size: 1, Data: make([]byte, read.MaxFileSize+1)}}},
		{"50 MB", 2, []slacktest.File{full, full, receipt()}},
		{"limit of 100", 0, make([]slacktest.File, read.MaxFiles+1)},
	} {
		f.DM(requester, "", c.files...)
		if m := f.expect(""); !strings.Contains(m.Unreadable, c.want) || len(m.Request) != c.kept {
			t.Errorf("%q with %d files, want %q with %d", m.Unreadable, len(m.Request), c.want, c.kept)
		}
	}
}

func TestSlackMarkupIsUndone(t *testing.T) {
	for wire, want := range map[string]string{
		"<@UBOT> 3 &lt; 4 &amp;amp; &lt;@UBOT&gt;":      "3 < 4 &amp; <@UBOT>",
		"<mailto:a@example.com|a@example.com>":          "a@example.com",
		"<http://example.com|example.com>":              "example.com",
		"<https://example.com/?a=1&amp;b=2>":            "https://example.com/?a=1&b=2",
		"<https://example.com|the bill>":                "the bill (https://example.com)",
		"<@UBOT|pod> <!here> <#C1|finance> <@U1>\nmore": "@here #finance @U1\nmore",
	} {
		if got := typed(wire, "UBOT"); got != want {
			t.Errorf("%q gives %q, want %q", wire, got, want)
		}
	}
}
