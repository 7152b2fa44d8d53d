package slacktest

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// A File is an attachment. Size and URL, if set, are what Slack claims of it.
type File struct {
	Name string
	Data []byte
	Size int
	URL  string
	id   string
}

// A Message is one message as people see it.
type Message struct {
	Channel, TS string
	Thread      string // the TS of the thread's first message, for a reply
	To          string // the person of a direct conversation, or of an ephemeral message
	Text        string // all the text of its blocks, or else its own
	Fallback    string // what a notification shows
	Buttons     []string
	Files       []File
	Updated     bool
	Ephemeral   bool

	user     string
	blocks   []block
	metadata object
}

// Has reports whether m has this button.
func (m Message) Has(label string) bool { return slices.Contains(m.Buttons, label) }

// DM writes to the app as user. The text is as Slack sends it, with its escapes.
func (s *Server) DM(user, text string, files ...File) Message {
	defer s.change()()
	return s.write(user, Message{Channel: "D" + s.userID(user), To: user, Text: text}, files)
}

// Mention writes in Channel, starting with a mention of the app.
func (s *Server) Mention(user, text string, files ...File) Message {
	return s.Say(user, "<@"+BotUser+"> "+text, files...)
}

// Say writes in Channel.
func (s *Server) Say(user, text string, files ...File) Message {
	defer s.change()()
	return s.write(user, Message{Channel: Channel, Text: text}, files)
}

// Reply writes in the thread of another message.
func (s *Server) Reply(user string, to Message, text string, files ...File) Message {
	defer s.change()()
	return s.write(user, Message{Channel: to.Channel, To: to.To, Thread: cmp.Or(to.Thread, to.TS), Text: text}, files)
}

func (s *Server) write(user string, m Message, files []File) Message {
	m.user, m.TS = s.userID(user), s.stamp()
	m.Fallback = m.Text
	for _, f := range files {
		f.id = s.id("F")
		s.files[f.id] = &f
		m.Files = append(m.Files, f)
	}
	s.messages = append(s.messages, &m)
	if !s.muted && strings.Contains(m.Text, "<@"+BotUser+">") && m.Channel == Channel {
		mention := s.event(&m)
		mention["type"] = "app_mention"
		delete(mention, "files")
		s.pushEvent(mention, 0)
	}
	s.announce(&m)
	return m
}

func (s *Server) announce(m *Message) {
	if !s.muted {
		s.pushEvent(s.event(m), 0)
	}
}

func (s *Server) event(m *Message) object {
	e := s.wire(m, false)
	e["channel"], e["channel_type"] = m.Channel, "im"
	if m.Channel == Channel {
		e["channel_type"] = "channel"
	}
	return e
}

// Redeliver sends m as a retry under a new event id, and waits for the acknowledgement.
func (s *Server) Redeliver(m Message) {
	s.t.Helper()
	s.exchange(func() string { return s.pushEvent(s.event(&m), 1) })
}

// Next waits for something that the app posts or updates, that matches, and
// that no earlier Next has returned. A nil match takes anything.
func (s *Server) Next(t testing.TB, match func(Message) bool) (m Message) {
	t.Helper()
	var others []string
	if !s.await(patience, func() bool {
		others = nil
		for i, u := range s.unread {
			if match == nil || match(u) {
				m, s.unread = u, slices.Delete(s.unread, i, i+1)
				return true
			}
			others = append(others, "to "+cmp.Or(u.To, u.Channel)+": "+u.Text)
		}
		return false
	}) {
		t.Fatalf("slacktest: no such message came; unread:\n%s", strings.Join(others, "\n"))
	}
	return m
}

// To matches a message to this person that holds this text.
func To(address, text string) func(Message) bool {
	return func(m Message) bool { return strings.EqualFold(m.To, address) && strings.Contains(m.Text, text) }
}

// Posted returns the app's messages as they now stand, without ephemeral ones.
func (s *Server) Posted() []Message {
	defer s.change()()
	var posted []Message
	for _, m := range s.messages {
		if m.user == BotUser {
			posted = append(posted, *m)
		}
	}
	return posted
}
