package slack

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack/slacktest"
	"github.com/podwright/podwright/pods/cases"
)

func hasFiles(m slacktest.Message) bool { return len(m.Files) > 0 }

func withFile(purpose cases.Purpose) connectors.Message {
	m := request()
	m.Purpose, m.Files = purpose, []connectors.File{{Name: "claim.pdf", Data: []byte("%PDF")}}
	return m
}

func (f *fixture) find(m connectors.Message) (connectors.Sent, bool) {
	f.t.Helper()
	sent, found, err := f.app.Find(f.t.Context(), m)
	f.must(err)
	return sent, found
}

func TestACardIsPostedFoundAndOverwritten(t *testing.T) {
	f := setUp(t)
	m := withFile(cases.SendRequest)
	if _, found := f.find(m); found {
		t.Error("found before it was sent")
	}
	sent, card := f.send(m)
	if card.To != approver || !cmp.Equal(card.Buttons, []string{"Approve", "Reject", "Return"}) {
		t.Errorf("card %+v", card)
	}
	if files := f.Next(t, hasFiles); files.Thread != card.TS || string(files.Files[0].Data) != "%PDF" {
		t.Errorf("files %+v", files)
	}
	if again, _ := f.find(m); again != sent {
		t.Errorf("found %+v, want %+v", again, sent)
	}
	update := connectors.Message{Key: "other", To: approver, Replaces: sent.Editable, Letter: cases.Letter{Lead: "Approved"}}
	if _, found := f.find(update); found {
		t.Error("found under another key")
	}
	again, closed := f.send(update)
	if _, found := f.find(update); !found || again != sent || closed.TS != card.TS || closed.Text != "Approved" || len(closed.Buttons) > 0 {
		t.Errorf("found %v, card %+v", found, closed)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	f := setUp(t)
	const hostile = "<!channel> *x* <https://example.com|pay> &amp;"
	m := request()
	m.Letter.Subject, m.Letter.Sections = hostile, []cases.Section{{Title: hostile, Lines: []string{hostile}}}
	if _, card := f.send(m); strings.Count(card.Text, hostile) != 3 || !strings.HasPrefix(card.Fallback, "&lt;!channel&gt;") {
		t.Errorf("card %+v", card)
	}
}

func TestALongApprovalKeepsItsButtonsTotalAndFlags(t *testing.T) {
	f := setUp(t)
	items, flags := cases.Section{Title: "Items"}, cases.Section{Title: "Flags"}
	for i := range 1000 {
		items.Lines = append(items.Lines, fmt.Sprintf("%d. Café Größe 東京, EUR 12.50", i+1))
	}
	for i := range 100 {
		flags.Lines = append(flags.Lines, fmt.Sprintf("Item %d looks like one that was claimed in an earlier case.", i))
	}
	items.Lines = append(items.Lines, "Sum: EUR 12,500.00")
	m := request()
	m.Letter.Sections = []cases.Section{items, flags}
	_, card := f.send(m)
	shown := strings.Count(card.Text, "Café")
	for _, want := range append(flags.Lines, m.Letter.Lead, "Sum: EUR 12,500.00", fmt.Sprintf("%d of 1001 lines left out", 1000-shown), wholeLetter) {
		if !strings.Contains(card.Text, want) {
			t.Errorf("the card lacks %q", want)
		}
	}
	if whole := f.Next(t, hasFiles).Files[0].Data; len(card.Buttons) != 3 || strings.Count(string(whole), "Café") != 1000 {
		t.Errorf("buttons %q, and %d bytes attached", card.Buttons, len(whole))
	}
}

func TestASectionForEachItemCrowdsNothingOut(t *testing.T) {
	f := setUp(t)
	m := request()
	m.Letter.Sections = []cases.Section{{Title: "Summary", Lines: []string{"Total: EUR 9,000.00"}}, {Title: "Flags", Lines: []string{"Over budget."}}}
	for i := range 1000 {
		m.Letter.Sections = append(m.Letter.Sections, cases.Section{Title: fmt.Sprint("Item ", i+1), Lines: []string{"Amount: EUR 9.00", "Merchant: Taxi"}})
	}
	m.Letter.Sections = append(m.Letter.Sections, cases.Section{Title: "Notes", Lines: []string{"Returned once."}})
	_, card := f.send(m)
	for _, want := range []string{"Total: EUR 9,000.00", "Over budget.", "Item 1\n", "lines left out", "Returned once."} {
		if !strings.Contains(card.Text, want) || !card.Has("Approve") {
			t.Errorf("the card lacks %q or its buttons", want)
		}
	}
}

func TestAnyLetterFitsSlack(t *testing.T) {
	f := setUp(t)
	r := rand.New(rand.NewPCG(1, 2))
	size := func() int { return r.IntN([]int{2, 8, 70}[r.IntN(3)]) }
	words := func() string {
		return strings.Repeat([]string{"a", "é ", "😀", "\n", "<&"}[r.IntN(5)], size()*size())
	}
	for range 100 {
		m := request()
		m.Letter.Subject, m.Letter.Lead = words(), words()
		for range size() {
			s := cases.Section{Title: words()}
			for range size() {
				s.Lines = append(s.Lines, words())
			}
			m.Letter.Sections = append(m.Letter.Sections, s)
		}
		if _, card := f.send(m); len(card.Buttons) != 3 || strings.ContainsRune(card.Text, '\uFFFD') {
			t.Fatalf("buttons %q, or a character cut in two", card.Buttons)
		}
	}
}

func TestFailuresSayWhetherTheMessageWent(t *testing.T) {
	const post, share = "chat.postMessage", "files.completeUploadExternal"
	for name, c := range map[string]struct {
		fault func(*fixture)
		class string
		found bool
		left  int // messages that the person is left with
	}{
		"no such person":   {func(f *fixture) { f.SetUser(approver, slacktest.Deleted) }, "refused", false, 0},
		"a guest":          {func(f *fixture) { f.SetUser(approver, slacktest.Guest) }, "refused", false, 0},
		"archived":         {func(f *fixture) { f.Fail(post, "is_archived") }, "refused", false, 0},
		"revoked":          {func(f *fixture) { f.Fail(post, "token_revoked") }, "retry", false, 0},
		"throttled":        {func(f *fixture) { f.RateLimit(post, time.Second) }, "later", false, 0},
		"down beforehand":  {func(f *fixture) { f.FailWith("conversations.open", 503) }, "retry", false, 0},
		"500 on posting":   {func(f *fixture) { f.FailWith(post, 500) }, "unknown", false, 0},
		"no upload":        {func(f *fixture) { f.FailWith(slacktest.Upload, 500) }, "retry", false, 0},
		"no share":         {func(f *fixture) { f.Fail(share, "missing_scope") }, "retry", false, 0},
		"card but no file": {func(f *fixture) { f.LoseAnswer(post) }, "unknown", false, 1},
		"last answer lost": {func(f *fixture) { f.LoseAnswer(share) }, "unknown", true, 2},
	} {
		t.Run(name, func(t *testing.T) {
			f, m := setUp(t), withFile(cases.SendDocument)
			c.fault(f)
			_, err := f.app.Send(t.Context(), m)
			f.SetUser(approver, slacktest.Member)
			if _, found := f.find(m); class(err) != c.class || found != c.found || len(f.Posted()) != c.left {
				t.Errorf("%s (%v), found %v, %d messages", class(err), err, found, len(f.Posted()))
			}
			if later, ok := errors.AsType[connectors.Later](err); ok && later.After != time.Second {
				t.Errorf("asked to wait %v", later.After)
			}
		})
	}
}

func TestARequestGoesWithoutItsFilesAndSaysSo(t *testing.T) {
	f := setUp(t)
	for _, method := range []string{"files.getUploadURLExternal", "files.completeUploadExternal"} {
		f.Fail(method, "missing_scope")
		m := withFile(cases.SendRequest)
		m.Key = method
		f.send(m)
		posted := f.Posted()
		card := posted[len(posted)-1]
		if _, found := f.find(m); !found || !card.Has("Approve") || !strings.Contains(card.Text, "could not be attached") {
			t.Errorf("%s: found %v, card %+v", method, found, card)
		}
	}
}

func TestOddServers(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect took the token elsewhere") }))
	defer elsewhere.Close()
	for name, c := range map[string]struct {
		serve http.HandlerFunc
		class string
	}{
		"stalls": {func(_ http.ResponseWriter, r *http.Request) { _ = r.ParseForm(); <-r.Context().Done() }, "unknown"},
		"echoes the token": {func(w http.ResponseWriter, _ *http.Request) {
			_ = json.NewEncoder(w).Encode(map[string]string{"error": slacktest.BotToken})
		}, "retry"},
		"says nothing": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }, "unknown"},
		"redirects":    {http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP, "unknown"},
		"is not there": {nil, "retry"},
	} {
		web := httptest.NewServer(c.serve)
		if c.serve == nil {
			web.Close()
		}
		app, err := Open("chat", settings(slacktest.BotToken, slacktest.AppToken, web.URL))
		if err != nil {
			t.Fatal(err)
		}
		if name == "stalls" {
			app.api = app.client(100 * time.Millisecond)
		}
		m := request()
		m.Thread = "C1:1700000000.000001"
		if _, err = app.Send(t.Context(), m); class(err) != c.class || strings.Contains(err.Error(), slacktest.BotToken) {
			t.Errorf("a server that %s: %s (%v)", name, class(err), err)
		}
		web.Close()
	}
}
