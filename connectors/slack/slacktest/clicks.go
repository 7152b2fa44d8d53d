package slacktest

import (
	"cmp"
	"slices"
	"testing"
)

// A Modal is a form that the app has opened for somebody.
type Modal struct {
	To     string
	Text   string
	Labels []string // of its inputs

	view view
}

type view struct {
	Type     string  `json:"type"`
	Title    *text   `json:"title"`
	Metadata string  `json:"private_metadata"`
	Blocks   []block `json:"blocks"`
	State    object  `json:"state,omitempty"`
}

// Click presses a button of m, as m stood when it was returned, and waits for
// the acknowledgement.
func (s *Server) Click(user string, m Message, label string) {
	s.t.Helper()
	s.ClickWithNote(user, m, label, "")
}

// ClickWithNote types into the card's note before it clicks.
func (s *Server) ClickWithNote(user string, m Message, label, note string) {
	s.t.Helper()
	var actions []object
	for _, b := range m.blocks {
		for _, e := range b.Elements {
			if e.Text != nil && e.Text.Text == label {
				actions = append(actions, object{"type": e.Type, "block_id": b.ID, "action_id": e.Action, "value": e.Value})
			}
		}
	}
	if len(actions) != 1 {
		s.t.Fatalf("slacktest: no button %q among %q", label, m.Buttons)
	}
	typed := map[string]string{}
	if note != "" {
		typed["Note"] = note
	}
	state := s.fill(m.blocks, typed)
	s.exchange(func() string {
		trigger := s.id("trigger")
		s.triggers[trigger] = user
		return s.push("interactive", object{
			"type": "block_actions", "user": object{"id": s.userID(user)}, "trigger_id": trigger, "actions": actions, "state": state,
			"container": object{"type": "message", "channel_id": m.Channel, "message_ts": m.TS, "thread_ts": m.Thread},
		}, 0)
	})
}

// NextModal waits for the app to open a form.
func (s *Server) NextModal(t testing.TB) (m Modal) {
	t.Helper()
	if !s.await(patience, func() bool {
		if len(s.modals) == 0 {
			return false
		}
		m, s.modals = s.modals[0], s.modals[1:]
		return true
	}) {
		t.Fatal("slacktest: no form was opened")
	}
	return m
}

// Submit fills a form in by label and sends it. It returns the errors that the
// form then shows, by label; with none, it has closed.
func (s *Server) Submit(m Modal, values map[string]string) map[string]string {
	s.t.Helper()
	m.view.State = s.fill(m.view.Blocks, values)
	answer := s.exchange(func() string {
		return s.push("interactive", object{"type": "view_submission", "user": object{"id": s.userID(m.To)}, "view": m.view}, 0)
	})
	shown := map[string]string{}
	for id, problem := range answer.Payload.Errors {
		i := slices.IndexFunc(m.view.Blocks, func(b block) bool { return b.ID == id && b.Label != nil })
		if i < 0 {
			s.t.Fatalf("slacktest: an error for %q, which is no input", id)
		}
		shown[m.view.Blocks[i].Label.Text] = problem
	}
	return shown
}

// fill gives the state of the inputs among blocks, with values typed in by label.
func (s *Server) fill(blocks []block, values map[string]string) object {
	s.t.Helper()
	state, used := object{}, 0
	for _, b := range blocks {
		if b.Type != "input" {
			continue
		}
		input := object{"type": b.Element.Type, "value": nil}
		if value, ok := values[b.Label.Text]; ok {
			used++
			chosen := slices.IndexFunc(b.Element.Options, func(o element) bool { return o.Text.Text == value })
			switch {
			case chosen >= 0:
				input["selected_option"] = b.Element.Options[chosen]
			case len(b.Element.Options) > 0:
				s.t.Fatalf("slacktest: %q has no option %q", b.Label.Text, value)
			default:
				input["value"] = value
			}
		}
		state[b.ID] = object{b.Element.Action: input}
	}
	if used < len(values) {
		s.t.Fatalf("slacktest: not all of %q are inputs here", values)
	}
	return object{"values": state}
}

func (s *Server) openView(trigger string, v view) (object, string) {
	user, ok := s.triggers[trigger]
	delete(s.triggers, trigger)
	if !ok {
		return nil, "invalid_trigger_id"
	}
	if problem := cmp.Or(checkBlocks(v.Blocks, 100), v.Title.check(24)); problem != "" || len(v.Metadata) > 3000 {
		s.t.Logf("slacktest: %s", problem)
		return nil, "invalid_arguments"
	}
	m := Modal{To: user, Text: textOf(v.Blocks), view: v}
	for _, b := range v.Blocks {
		if b.Label != nil {
			m.Labels = append(m.Labels, b.Label.Text)
		}
	}
	s.modals = append(s.modals, m)
	return object{}, ""
}
