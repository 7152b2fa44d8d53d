package slacktest

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// object is a piece of Slack's JSON, whose shape varies with the call.
type object = map[string]any

type socket struct{ conn *websocket.Conn }

type ack struct {
	ID      string `json:"envelope_id"`
	Payload struct{ Errors map[string]string }
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	this := &socket{conn}
	if !s.greet(this) {
		return
	}
	ended := make(chan struct{})
	defer close(ended)
	go this.ping(ended)
	for err == nil {
		var a ack
		err = conn.ReadJSON(&a)
		unlock := s.change()
		if err == nil {
			s.acks[a.ID] = a
		} else {
			s.sockets = slices.DeleteFunc(s.sockets, func(o *socket) bool { return o == this })
		}
		unlock()
	}
}

func (s *Server) greet(k *socket) bool {
	defer s.change()()
	if s.down || k.conn.WriteJSON(object{"type": "hello", "num_connections": len(s.sockets) + 1}) != nil {
		return false
	}
	s.sockets = append(s.sockets, k)
	return true
}

func (k *socket) ping(ended <-chan struct{}) {
	for {
		select {
		case <-ended:
			return
		case <-time.After(5 * time.Second):
			_ = k.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(time.Second)) // the reader sees a dead socket
		}
	}
}

func (s *Server) hangUp() {
	for _, k := range s.sockets {
		_ = k.conn.Close()
	}
	s.sockets = nil
}

// push sends an envelope to the newest socket. With none, it is lost.
func (s *Server) push(kind string, payload any, attempt int) (id string) {
	id = s.id("envelope")
	if n := len(s.sockets); n > 0 {
		// As with Slack, a dying socket may lose it too.
		_ = s.sockets[n-1].conn.WriteJSON(object{"type": kind, "envelope_id": id, "payload": payload, "retry_attempt": attempt})
	}
	return id
}

func (s *Server) pushEvent(event object, attempt int) string {
	return s.push("events_api", object{"type": "event_callback", "team_id": team, "event_id": s.id("Ev"), "event": event}, attempt)
}

// WaitConnected waits until exactly n sockets are open.
func (s *Server) WaitConnected(t testing.TB, n int) {
	t.Helper()
	if !s.await(patience, func() bool { return len(s.sockets) == n }) {
		t.Fatalf("slacktest: there are not %d sockets open", n)
	}
}

// Emit sends an envelope of any kind, and waits for its acknowledgement.
func (s *Server) Emit(kind string, payload any) {
	s.t.Helper()
	s.exchange(func() string { return s.push(kind, payload, 0) })
}

// exchange waits for a socket, sends, and holds the app to Slack's three seconds.
func (s *Server) exchange(send func() (id string)) (a ack) {
	s.t.Helper()
	if !s.await(patience, func() bool { return len(s.sockets) > 0 }) {
		s.t.Fatal("slacktest: the app is not connected")
	}
	id := func() string { defer s.change()(); return send() }()
	if !s.await(3*time.Second, func() (ok bool) { a, ok = s.acks[id]; return ok }) {
		s.t.Fatal("slacktest: the app did not acknowledge within 3 s")
	}
	return a
}
