package slacktest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"
)

// maxMessage is about where Slack is reported to answer msg_blocks_too_long.
const maxMessage = 13_000

// fromApp starts a message of the app's, if the channel exists.
func (s *Server) fromApp(channel, thread string) (m Message, ok bool) {
	m = Message{Channel: channel, Thread: thread, TS: s.stamp(), user: BotUser}
	if u := s.byID(strings.TrimPrefix(channel, "D")); u != nil {
		m.To = u.Profile.Email
	}
	return m, m.To != "" || channel == Channel
}

func (s *Server) post(method string, r *http.Request) (object, string) {
	m, ok := s.fromApp(r.FormValue("channel"), r.FormValue("thread_ts"))
	if !ok {
		return nil, "channel_not_found"
	}
	if code := s.compose(&m, r); code != "" {
		return nil, code
	}
	switch method {
	case "chat.update":
		old := s.find(m.Channel, r.FormValue("ts"))
		if old == nil {
			return nil, "message_not_found"
		}
		m.TS, m.Thread, m.Updated = old.TS, old.Thread, true
		*old = m
	case "chat.postEphemeral":
		u := s.byID(r.FormValue("user"))
		if u == nil {
			return nil, "user_not_in_channel"
		}
		m.To, m.Ephemeral = u.Profile.Email, true
	default:
		s.messages = append(s.messages, &m)
		s.announce(&m)
	}
	s.unread = append(s.unread, m)
	return object{"channel": m.Channel, "ts": m.TS}, ""
}

// compose fills m from a call, and fails the test if it could ping or link.
func (s *Server) compose(m *Message, r *http.Request) (code string) {
	m.Fallback = r.FormValue("text")
	if strings.ContainsAny(m.Fallback, "<>") || r.FormValue("parse") != "none" || r.FormValue("mrkdwn") != "false" ||
		r.FormValue("unfurl_links") != "false" || r.FormValue("unfurl_media") != "false" {
		s.t.Errorf("slacktest: Slack would read markup or links in %q", m.Fallback)
	}
	if json.Unmarshal([]byte(cmp.Or(r.FormValue("metadata"), "null")), &m.metadata) != nil {
		return "invalid_metadata_format"
	}
	if json.Unmarshal([]byte(cmp.Or(r.FormValue("blocks"), "null")), &m.blocks) != nil {
		return "invalid_blocks_format"
	}
	if problem := checkBlocks(m.blocks, 50); problem != "" {
		s.t.Logf("slacktest: %s", problem)
		return "invalid_blocks"
	}
	if m.Text = cmp.Or(textOf(m.blocks), m.Fallback); m.Text == "" {
		return "no_text"
	}
	if utf8.RuneCountInString(m.Text) > maxMessage {
		return "msg_blocks_too_long"
	}
	for _, b := range m.blocks {
		for _, e := range b.Elements {
			m.Buttons = append(m.Buttons, e.Text.Text)
		}
	}
	return ""
}

func (s *Server) share(r *http.Request) (object, string) {
	m, ok := s.fromApp(r.FormValue("channel_id"), r.FormValue("thread_ts"))
	if !ok {
		return nil, "channel_not_found"
	}
	var files []struct {
		ID string `json:"id"`
	}
	if json.Unmarshal([]byte(r.FormValue("files")), &files) != nil {
		return nil, "invalid_arguments"
	}
	for _, named := range files {
		f := s.files[named.ID]
		if f == nil || f.Data == nil {
			return nil, "file_not_found"
		}
		m.Files = append(m.Files, *f)
	}
	s.messages, s.unread = append(s.messages, &m), append(s.unread, m)
	s.announce(&m)
	return object{"files": files}, ""
}

// file finds the file that a request is for, or answers it and gives nil.
func (s *Server) file(w http.ResponseWriter, r *http.Request, method string) *File {
	if _, answered := s.meet(w, method); answered {
		return nil
	}
	f := s.files[r.PathValue("id")]
	if f == nil || r.Header.Get("Authorization") != "Bearer "+BotToken {
		w.WriteHeader(http.StatusForbidden)
		return nil
	}
	return f
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	unlock := s.change()
	f := s.file(w, r, Download)
	unlock()
	if f != nil {
		_, _ = w.Write(f.Data) // the client may stop at its limit
	}
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	var data []byte
	part, _, err := r.FormFile("file")
	if err == nil {
		defer part.Close()
		data, err = io.ReadAll(part)
	}
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	defer s.change()()
	if f := s.file(w, r, Upload); f != nil {
		f.Data = data
	}
}
