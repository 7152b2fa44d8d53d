// Package slacktest is a Slack workspace on loopback, for tests: enough of the
// Web API and of Socket Mode to drive the real client, with Slack's limits on
// blocks. People are named by their addresses.
package slacktest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
)

// The workspace's tokens, the app's own user, and the one channel that it is in.
const (
	BotToken = "xoxb-test-bot"
	AppToken = "xapp-test-app"
	BotUser  = "UBOT"
	Channel  = "CGENERAL"

	team     = "THOME"
	botID    = "BBOT"
	patience = 20 * time.Second
)

// A Server is one workspace with one app. It is safe for concurrent use.
type Server struct {
	t   testing.TB
	web *httptest.Server

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced at each change
	serial   int
	ahead    time.Duration
	last     time.Time
	users    []*slack.User
	messages []*Message
	unread   []Message
	modals   []Modal
	files    map[string]*File
	triggers map[string]string // to the address of whoever clicked
	sockets  []*socket
	acks     map[string]ack
	faults   map[string][]fault
	down     bool
	muted    bool
	scopes   []string
}

// New starts a workspace with these full members. It ends with the test.
func New(t testing.TB, members ...string) *Server {
	s := &Server{t: t, changed: make(chan struct{}), files: map[string]*File{}, triggers: map[string]string{},
		acks: map[string]ack{}, faults: map[string][]fault{},
		scopes: strings.Fields(`app_mentions:read channels:history channels:read chat:write files:read files:write groups:history
			groups:read im:history im:read im:write mpim:history mpim:read users:read users:read.email`)}
	mux := http.NewServeMux()
	mux.HandleFunc("/api/{method}", s.serveAPI)
	mux.HandleFunc("GET /socket", s.serveSocket)
	mux.HandleFunc("GET /files/{id}", s.serveFile)
	mux.HandleFunc("POST /files/{id}", s.serveUpload)
	s.web = httptest.NewUnstartedServer(mux)
	s.web.Start()
	t.Cleanup(func() { s.Down(true); s.web.Close() })
	for _, address := range members {
		s.SetUser(address, Member)
	}
	return s
}

// Settings are a pod's settings, in memory.
type Settings map[string]string

// Get returns one setting.
func (s Settings) Get(name string) string { return s[name] }

// Save keeps values.
func (s Settings) Save(values map[string]string) error {
	for name, value := range values {
		s[name] = value
	}
	return nil
}

// Settings wire the system called name to this workspace.
func (s *Server) Settings(name string) Settings {
	return Settings{
		connectors.Variable(name, "BOT_TOKEN"): BotToken,
		connectors.Variable(name, "APP_TOKEN"): AppToken,
		connectors.Variable(name, "API_URL"):   s.web.URL + "/api/",
	}
}

// Env is Settings as NAME=value.
func (s *Server) Env(name string) []string {
	var env []string
	for variable, value := range s.Settings(name) {
		env = append(env, variable+"="+value)
	}
	slices.Sort(env)
	return env
}

// A Kind is a user's standing in the workspace.
type Kind int

// The kinds of user.
const (
	Member Kind = iota
	Guest
	Stranger // of another workspace, by Slack Connect
	Deleted
	Bot
)

// SetUser adds a user, or changes one's standing.
func (s *Server) SetUser(address string, kind Kind) {
	defer s.change()()
	u := s.byAddress(address)
	if u == nil {
		u = &slack.User{ID: s.id("U")}
		s.users = append(s.users, u)
	}
	u.Profile.Email, u.TeamID = address, team
	u.IsRestricted, u.Deleted, u.IsBot = kind == Guest, kind == Deleted, kind == Bot
	if kind == Stranger {
		u.TeamID = "TOTHER"
	}
}

func (s *Server) byAddress(address string) *slack.User {
	return first(s.users, func(u *slack.User) bool { return strings.EqualFold(u.Profile.Email, address) })
}

func (s *Server) byID(id string) *slack.User {
	return first(s.users, func(u *slack.User) bool { return u.ID == id })
}

func (s *Server) userID(address string) string {
	u := s.byAddress(address)
	if u == nil {
		s.t.Fatalf("slacktest: no user has the address %q", address)
		return ""
	}
	return u.ID
}

func first[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

func (s *Server) id(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%06d", prefix, s.serial)
}

// Pass moves the workspace's clock on.
func (s *Server) Pass(d time.Duration) {
	defer s.change()()
	s.ahead += d
}

func (s *Server) now() time.Time { return time.Now().Add(s.ahead).UTC() }

func (s *Server) stamp() string {
	now := s.now().Truncate(time.Microsecond)
	if !now.After(s.last) {
		now = s.last.Add(time.Microsecond)
	}
	s.last = now
	return fmt.Sprintf("%d.%06d", now.Unix(), now.Nanosecond()/1000)
}

// change locks the workspace. What it returns wakes the waiters and unlocks it.
func (s *Server) change() func() {
	s.mu.Lock()
	return func() {
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
}

// await reports whether ready, which runs under the lock, came true in time.
func (s *Server) await(limit time.Duration, ready func() bool) bool {
	timeout := time.After(limit)
	for {
		s.mu.Lock()
		ok, changed := ready(), s.changed
		s.mu.Unlock()
		if ok {
			return true
		}
		select {
		case <-changed:
		case <-timeout:
			return false
		}
	}
}
