package slack

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack/slacktest"
)

func settings(bot, app, address string) slacktest.Settings {
	needs := Needs("chat")
	return slacktest.Settings{needs[0].Name: bot, needs[1].Name: app, needs[2].Name: address}
}

func TestOpen(t *testing.T) {
	if _, err := Open("chat", settings("", "", "")); !errors.Is(err, connectors.ErrNotWired) {
		t.Errorf("with no settings: %v", err)
	}
	for want, s := range map[string]slacktest.Settings{
		"PODWRIGHT_CHAT_APP_TOKEN": settings("xoxb-secret", "", ""),
		"PODWRIGHT_CHAT_BOT_TOKEN": settings("xapp-secret", "xapp-secret", ""),
		"PODWRIGHT_CHAT_API_URL":   settings("xoxb-secret", "xapp-secret", "http://example.com/api"),
	} {
		_, err := Open("chat", s)
		if err == nil || errors.Is(err, connectors.ErrNotWired) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestTheTokenGoesOnlyToSlack(t *testing.T) {
	app, err := Open("chat", settings(" xoxb-1\n", "xapp-1", ""))
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"https://files.slack.com/a": true, "http://files.slack.com/a": false,
		"https://files.slack.com.example.com/a": false, "https://files.slack.com@example.com/a": false,
	} {
		if u, _ := url.Parse(address); app.trusts(u) != want {
			t.Errorf("trusts %s: want %v", address, want)
		}
	}
}

func TestTheLinkCarriesTheManifest(t *testing.T) {
	text, link := Manifest(`R&D "claims"`)
	u, err := url.Parse(link)
	var printed, linked manifest
	if err = errors.Join(err, json.Unmarshal([]byte(text), &printed), json.Unmarshal([]byte(u.Query().Get("manifest_json")), &linked)); err != nil {
		t.Fatal(err)
	}
	if !cmp.Equal(printed, linked) || printed.Display.Name != `R&D "claims"` || printed.Features.Bot.Name != "r-d-claims" {
		t.Errorf("%s\n%s", text, link)
	}
}

// failed gives the checks that fail, by name.
func (f *fixture) failed() map[string]error {
	failed := map[string]error{}
	for _, c := range f.app.Probe(f.t.Context()) {
		if (c.Err == nil) != (c.Remedy == "") {
			f.t.Errorf("check %+v", c)
		}
		if c.Err != nil {
			failed[c.What] = c.Err
		}
	}
	return failed
}

func TestProbe(t *testing.T) {
	f := setUp(t)
	if failed := f.failed(); len(failed) > 0 {
		t.Error(failed)
	}
	f.Fail("auth.test", "invalid_auth")
	f.Fail("apps.connections.open", "invalid_auth")
	if failed := f.failed(); failed["bot token"] == nil || failed["app token"] == nil {
		t.Error(failed)
	}
	f.WaitConnected(t, 0)
	f.listen()
	f.DropScope("im:read")
	failed := f.failed()
	if !errors.Is(failed["no other listener"], ErrListened) || failed["scopes"].Error() != "the bot token lacks im:read" {
		t.Error(failed)
	}
	if err := listened(2); err == nil || errors.Is(err, ErrListened) {
		t.Errorf("two others could pass for the pod's daemon: %v", err)
	}
	if len(f.Posted()) > 0 {
		t.Error("the probe wrote to somebody")
	}
}

func TestReaches(t *testing.T) {
	f := setUp(t)
	f.must(f.app.Reaches(t.Context(), approver))
	if err := f.app.Reaches(t.Context(), "nobody@example.com"); !errors.Is(err, connectors.ErrRefused) {
		t.Error(err)
	}
}
