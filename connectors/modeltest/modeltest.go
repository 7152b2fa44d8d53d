// Package modeltest is a scripted model server on loopback, for tests. It speaks
// both wire formats, and turns down conversations that the providers would.
package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/podwright/podwright/connectors"
)

// The providers, and the model and key that Env names.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
	ID        = "scripted"
	Key       = "sk-scripted-0123456789"
)

// Providers lists both wire formats.
func Providers() []string { return []string{OpenAI, Anthropic} }

// A Request is one prompt, whichever format it came in.
type Request struct {
	Provider, Model, Key string
	Header               http.Header
	MaxTokens            int
	System               string
	Texts                []string // the user's
	Images               []connectors.File
	Tools                []connectors.ToolSpec
	Turn                 int // how many replies the model has given so far
	Calls                []connectors.ToolCall
	Results              []connectors.ToolResult
}

// Text is all that the user wrote.
func (r Request) Text() string { return strings.Join(r.Texts, "\n") }

// Tool finds the first offered tool whose name ends in suffix.
func (r Request) Tool(suffix string) (connectors.ToolSpec, bool) {
	for _, t := range r.Tools {
		if strings.HasSuffix(t.Name, suffix) {
			return t, true
		}
	}
	return connectors.ToolSpec{}, false
}

// A Reply is what the script answers.
type Reply struct {
	Text    string                // with a Status, the error's message
	Calls   []connectors.ToolCall // ids are filled in
	Refusal bool
	CutOff  bool

	Status     int
	RetryAfter string
	Stall      bool   // never answer
	Raw        string // the whole body, in place of all the above but Status

	// Input and Output are the token counts. Zero makes them up from the sizes,
	// and a negative Input reports none.
	Input, Output int
}

// Call is a reply that calls one tool, with args as JSON text.
func Call(name, args string) Reply {
	return Reply{Calls: []connectors.ToolCall{{Name: name, Args: []byte(args)}}}
}

// A Server runs a script, which may be called concurrently.
type Server struct {
	t      testing.TB
	script func(Request) Reply
	url    string
	done   chan struct{}

	mu       sync.Mutex
	requests []Request
}

// New starts a server that ends with the test.
func New(t testing.TB, script func(Request) Reply) *Server {
	s := &Server{t: t, script: script, done: make(chan struct{})}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", s.handle(readChat, writeChat))
	routes.Handle("POST /v1/messages", s.handle(readMessages, writeMessage))
	server := httptest.NewServer(routes)
	s.url = server.URL
	t.Cleanup(func() {
		close(s.done)
		server.Close()
	})
	return s
}

// URL is the address as the provider's users write it.
func (s *Server) URL(provider string) string {
	if provider == OpenAI {
		return s.url + "/v1"
	}
	return s.url
}

// Env is the settings that point Podwright at the server, as NAME=VALUE.
func (s *Server) Env(provider string) []string {
	return []string{"PODWRIGHT_MODEL=" + provider + "/" + ID, "PODWRIGHT_MODEL_URL=" + s.URL(provider), "PODWRIGHT_MODEL_KEY=" + Key}
}

// Requests lists what has been asked so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

type object = map[string]any

func (s *Server) handle(read func(http.Header, []byte) (Request, error), write func(Reply) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has gone
		}
		req, err := read(r.Header, body)
		reply := Reply{Status: http.StatusBadRequest}
		if err = cmp.Or(err, req.valid()); err != nil {
			s.t.Errorf("modeltest: a provider would turn this request down: %v", err)
		} else {
			reply = s.answer(req, len(body))
		}
		if !reply.Stall {
			send(w, reply, write)
			return
		}
		select {
		case <-r.Context().Done():
		case <-s.done:
		}
	}
}

func (s *Server) answer(req Request, size int) Reply {
	s.mu.Lock()
	s.requests = append(s.requests, req)
	s.mu.Unlock()
	reply := s.script(req)
	reply.Calls = slices.Clone(reply.Calls)
	for i, c := range reply.Calls {
		reply.Calls[i].ID = cmp.Or(c.ID, fmt.Sprintf("call_%d_%d", req.Turn, i))
	}
	for _, image := range req.Images {
		size -= len(image.Data) * 4 / 3
	}
	reply.Input, reply.Output = cmp.Or(reply.Input, size/4), cmp.Or(reply.Output, 10+len(reply.Text)/4)
	return reply
}

func send(w http.ResponseWriter, reply Reply, write func(Reply) object) {
	w.Header().Set("Content-Type", "application/json")
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	if reply.Raw != "" {
		fmt.Fprint(w, reply.Raw)
		return
	}
	body := object{"type": "error", "error": object{"type": "api_error", "message": reply.Text}}
	if reply.Status == 0 {
		body = write(reply)
	}
	if reply.Input < 0 {
		delete(body, "usage")
	}
	_ = json.NewEncoder(w).Encode(body)
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (r Request) valid() error {
	seen := map[string]bool{}
	for _, t := range r.Tools {
		var schema struct{ Type string }
		if json.Unmarshal(t.Schema, &schema) != nil || schema.Type != "object" || !toolName.MatchString(t.Name) || seen[t.Name] {
			return fmt.Errorf("the tool %q needs a plain name of its own and a schema of type object: %s", t.Name, t.Schema)
		}
		seen[t.Name] = true
	}
	for _, c := range r.Calls {
		if !slices.ContainsFunc(r.Results, func(result connectors.ToolResult) bool { return result.ID == c.ID }) {
			return fmt.Errorf("the call %s of %s has no result", c.ID, c.Name)
		}
	}
	if len(r.Results) != len(r.Calls) {
		return errors.New("a result answers no call")
	}
	return nil
}
