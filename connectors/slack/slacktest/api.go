package slacktest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// page is small, so that a client that does not turn pages is found out.
const page = 15

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	method := r.PathValue("method")
	token := cmp.Or(r.FormValue("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	defer s.change()()
	f, answered := s.meet(w, method)
	if answered {
		return
	}
	want := BotToken
	if method == "apps.connections.open" {
		want = AppToken
	}
	answer, code := object(nil), f.code
	if token != want {
		code = "invalid_auth"
	} else if code == "" {
		answer, code = s.call(method, r)
	}
	if f.lost {
		panic(http.ErrAbortHandler)
	}
	if code != "" {
		answer = object{"error": code}
	}
	answer["ok"] = code == ""
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-OAuth-Scopes", strings.Join(s.scopes, ","))
	_ = json.NewEncoder(w).Encode(answer) // the client may have gone
}

// call gives a method's answer, or its error code.
func (s *Server) call(method string, r *http.Request) (object, string) {
	switch method {
	case "auth.test":
		return object{"team_id": team, "user_id": BotUser, "bot_id": botID}, ""
	case "apps.connections.open":
		return object{"url": "ws" + strings.TrimPrefix(s.web.URL, "http") + "/socket"}, ""
	case "users.info":
		if u := s.byID(r.FormValue("user")); u != nil {
			return object{"user": u}, ""
		}
		return nil, "user_not_found"
	case "users.lookupByEmail":
		if u := s.byAddress(r.FormValue("email")); u != nil && u.TeamID == team && !u.Deleted {
			return object{"user": u}, ""
		}
		return nil, "users_not_found"
	case "users.conversations":
		all := []object{{"id": Channel}}
		for _, u := range s.users {
			all = append(all, object{"id": "D" + u.ID, "is_im": true})
		}
		return paged("channels", all, r), ""
	case "conversations.open":
		return object{"channel": object{"id": "D" + r.FormValue("users")}}, ""
	case "conversations.history", "conversations.replies":
		return s.read(r)
	case "chat.postMessage", "chat.postEphemeral", "chat.update":
		return s.post(method, r)
	case "chat.delete":
		gone := s.find(r.FormValue("channel"), r.FormValue("ts"))
		s.messages = slices.DeleteFunc(s.messages, func(m *Message) bool { return m == gone })
		return object{}, ""
	case "files.getUploadURLExternal":
		f := &File{Name: r.FormValue("filename"), id: s.id("F")}
		s.files[f.id] = f
		return object{"file_id": f.id, "upload_url": s.web.URL + "/files/" + f.id}, ""
	case "files.completeUploadExternal":
		return s.share(r)
	case "views.open":
		var body struct {
			Trigger string `json:"trigger_id"`
			View    view
		}
		if json.NewDecoder(r.Body).Decode(&body) != nil {
			return nil, "invalid_json"
		}
		return s.openView(body.Trigger, body.View)
	}
	return nil, "unknown_method"
}

func paged(name string, all []object, r *http.Request) object {
	from, _ := strconv.Atoi(r.FormValue("cursor"))
	to, next := min(from+page, len(all)), ""
	if to < len(all) {
		next = strconv.Itoa(to)
	}
	return object{name: all[min(from, to):to], "has_more": next != "", "response_metadata": object{"next_cursor": next}}
}

func (s *Server) find(channel, ts string) *Message {
	return first(s.messages, func(m *Message) bool { return m.Channel == channel && m.TS == ts })
}

// read gives a thread oldest first, or a conversation's top level newest first.
func (s *Server) read(r *http.Request) (object, string) {
	channel, root := r.FormValue("channel"), r.FormValue("ts")
	var all []object
	for _, m := range s.messages {
		if m.Channel == channel && (m.Thread == root || m.TS == root) && m.TS >= r.FormValue("oldest") {
			all = append(all, s.wire(m, r.FormValue("include_all_metadata") == "1"))
		}
	}
	if root == "" {
		slices.Reverse(all)
	} else if len(all) == 0 {
		return nil, "thread_not_found"
	}
	return paged("messages", all, r), ""
}

// wire is a message as Slack sends it.
func (s *Server) wire(m *Message, metadata bool) object {
	w := object{"type": "message", "user": m.user, "ts": m.TS, "text": m.Fallback}
	if m.Thread != "" {
		w["thread_ts"] = m.Thread
	}
	for _, reply := range s.messages {
		if reply.Channel == m.Channel && reply.Thread == m.TS {
			w["thread_ts"], w["latest_reply"] = m.TS, reply.TS
		}
	}
	if m.user == BotUser {
		w["bot_id"] = botID
	}
	if metadata && m.metadata != nil {
		w["metadata"] = m.metadata
	}
	var files []object
	for _, f := range m.Files {
		files = append(files, object{"id": f.id, "name": f.Name, "size": cmp.Or(f.Size, len(f.Data)),
			"url_private_download": cmp.Or(f.URL, s.web.URL+"/files/"+f.id)})
		w["files"], w["subtype"] = files, "file_share"
	}
	return w
}
