package slacktest

import (
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Download and Upload stand for a method's name where a fault is to meet a file's bytes.
const (
	Download = "download"
	Upload   = "upload"
)

// A fault is what one call meets in place of its answer.
type fault struct {
	status int
	code   string
	after  time.Duration
	lost   bool
}

// Down starts or ends an outage: sockets are dropped, and every call gets a 503.
// People can still write, and history keeps it.
func (s *Server) Down(down bool) {
	defer s.change()()
	if s.down = down; down {
		s.hangUp()
	}
}

// Disconnect drops the sockets, which may connect again at once.
func (s *Server) Disconnect() {
	defer s.change()()
	s.hangUp()
}

// Mute keeps new messages from the sockets, as if another listener had got them.
func (s *Server) Mute(muted bool) {
	defer s.change()()
	s.muted = muted
}

// DropScope takes a scope off the list that auth.test gives.
func (s *Server) DropScope(scope string) {
	defer s.change()()
	s.scopes = slices.DeleteFunc(s.scopes, func(have string) bool { return have == scope })
}

// RateLimit answers the next call of method, such as "chat.postMessage", with a 429.
func (s *Server) RateLimit(method string, after time.Duration) {
	s.plan(method, fault{status: http.StatusTooManyRequests, after: after})
}

// Fail answers the next call of method with one of Slack's error codes.
func (s *Server) Fail(method, code string) { s.plan(method, fault{code: code}) }

// FailWith answers the next call of method with an HTTP status.
func (s *Server) FailWith(method string, status int) { s.plan(method, fault{status: status}) }

// LoseAnswer carries out the next call of method, and drops its connection.
func (s *Server) LoseAnswer(method string) { s.plan(method, fault{lost: true}) }

func (s *Server) plan(method string, f fault) {
	defer s.change()()
	s.faults[method] = append(s.faults[method], f)
}

// meet gives a call its fault, and reports whether that has answered it.
func (s *Server) meet(w http.ResponseWriter, method string) (f fault, answered bool) {
	w.Header().Set("Date", s.now().Format(http.TimeFormat))
	if s.down {
		f.status = http.StatusServiceUnavailable
	} else if planned := s.faults[method]; len(planned) > 0 {
		f, s.faults[method] = planned[0], planned[1:]
	}
	if f.status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", strconv.Itoa(int(f.after.Seconds())))
	}
	if f.status != 0 {
		w.WriteHeader(f.status)
	}
	return f, f.status != 0
}
