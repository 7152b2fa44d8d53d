// Package slack carries a pod's messages through a Slack app: in by Socket
// Mode, which needs no public address, and out by the Web API.
package slack

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
)

// An App is one Slack app, installed in one workspace. It is a Sender, Finder,
// Listener, Prober and Directory.
type App struct {
	name               string
	botToken, appToken string
	base               *url.URL
	api                *slack.Client
	files              *slack.Client // the same, with time for a large file
	pace               pace
}

// pace holds the connector's intervals.
type pace struct {
	ack       time.Duration // how long an acknowledgement may wait for the pod
	retry     time.Duration // the first pause after a failure; it doubles
	authRetry time.Duration
	sweep     time.Duration // between readings of history when nothing is wrong
}

const (
	callTimeout = 20 * time.Second
	fileTimeout = 3 * time.Minute
)

// Needs lists the settings that wire the system called name.
func Needs(name string) []connectors.Need {
	return []connectors.Need{
		{Name: connectors.Variable(name, "BOT_TOKEN"), Secret: true,
			Prompt: "Bot token (xoxb-…), from OAuth & Permissions once the app is installed"},
		{Name: connectors.Variable(name, "APP_TOKEN"), Secret: true,
			Prompt: "App-level token (xapp-…) with the scope connections:write, from Basic Information"},
		{Name: connectors.Variable(name, "API_URL"), Optional: true,
			Prompt: "Address of the Web API, if it is not " + slack.APIURL},
	}
}

// Open reads the settings of the system called name. It uses no network.
func Open(name string, s connectors.Settings) (*App, error) {
	get := func(suffix string) string { return strings.TrimSpace(s.Get(connectors.Variable(name, suffix))) }
	a := &App{name: name, botToken: get("BOT_TOKEN"), appToken: get("APP_TOKEN"),
		pace: pace{ack: 2 * time.Second, retry: 250 * time.Millisecond, authRetry: time.Minute, sweep: 15 * time.Minute}}
	if a.botToken == "" && a.appToken == "" && get("API_URL") == "" {
		return nil, fmt.Errorf("open Slack app %q: %w", name, connectors.ErrNotWired)
	}
	err := errors.Join(
		checkToken(connectors.Variable(name, "BOT_TOKEN"), a.botToken, "xoxb-", "OAuth & Permissions"),
		checkToken(connectors.Variable(name, "APP_TOKEN"), a.appToken, "xapp-", "Basic Information"),
		a.setBase(cmp.Or(get("API_URL"), slack.APIURL)),
	)
	if err != nil {
		return nil, fmt.Errorf("open Slack app %q: %w", name, err)
	}
	a.api, a.files = a.client(callTimeout), a.client(fileTimeout)
	return a, nil
}

func checkToken(variable, token, prefix, page string) error {
	if strings.HasPrefix(token, prefix) && !strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil
	}
	return fmt.Errorf("%s must be the token that starts with %s: copy it from the app's %s page", variable, prefix, page)
}

func (a *App) setBase(address string) error {
	u, err := url.Parse(strings.TrimRight(address, "/") + "/")
	if err == nil && u.Host != "" && u.User == nil && u.RawQuery == "" {
		loopback := connectors.Loopback(u.Hostname())
		if u.Scheme == "https" || u.Scheme == "http" && loopback {
			a.base = u
			return nil
		}
	}
	return fmt.Errorf("%s must be an https address such as %s, or be left unset", connectors.Variable(a.name, "API_URL"), slack.APIURL)
}

var errElsewhere = errors.New("it is kept outside Slack")

func (a *App) client(timeout time.Duration) *slack.Client {
	web := &http.Client{Timeout: timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= 5 || !a.trusts(next.URL) {
			return errElsewhere
		}
		return nil
	}}
	return slack.New(a.botToken, slack.OptionAppLevelToken(a.appToken), slack.OptionAPIURL(a.base.String()), slack.OptionHTTPClient(web))
}

// trusts reports whether u may be shown the bot token.
func (a *App) trusts(u *url.URL) bool {
	if u.Scheme == a.base.Scheme && strings.EqualFold(u.Host, a.base.Host) {
		return true
	}
	host := strings.ToLower(u.Host)
	return u.Scheme == "https" && (strings.HasSuffix(host, ".slack.com") || strings.HasSuffix(host, ".slack-gov.com"))
}
