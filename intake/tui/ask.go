package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/podwright/podwright/pods/render"
)

const longestAnswer = 2000 // characters

// A question is what the screens that take an answer share.
type question struct {
	path       string
	done, back func()

	node    node
	trial   *answers // the answers as they would be; nil if nothing would change
	refusal error
	caution string
	note    string
	urged   bool // Enter was refused
}

func (m *model) ask(q question) {
	q.node = m.a.node(q.path)
	if q.node.kind == textKind {
		m.push(newTyping(m, q))
		return
	}
	s := &choosing{question: q, ticked: slices.Clone(q.node.value)}
	if q.node.kind == oneKind {
		s.at = max(slices.Index(values(q.node.options), q.node.value[0]), 0)
	}
	s.refresh(m)
	m.push(s)
}

// try judges an answer on a copy. An unchanged one is never written back, so
// passing through a screen alters nothing.
func (q *question) try(m *model, value []string, changed bool) {
	q.trial, q.refusal, q.caution, q.note, q.urged = nil, nil, "", "", false
	if q.node.needed && strings.Join(value, "") == "" {
		q.refusal = errors.New("this needs an answer")
		return
	}
	a, problems := m.a, m.problems
	if changed {
		a = m.a.clone()
		if q.refusal = a.node(q.path).set(value); q.refusal == nil {
			q.refusal = a.secret()
		}
		if q.refusal != nil {
			return
		}
		q.trial, problems = a, a.problems()
	}
	q.note = a.node(q.path).note
	i := slices.IndexFunc(problems, func(p problem) bool { return p.under(q.path) })
	if i < 0 {
		return
	}
	// What another answer can put right does not stop this one.
	p := problems[i]
	if changed && !p.Warning && q.node.kind == textKind && q.path != staffPath && p.Code != "no-total" && p.Code != "unfillable-level" {
		q.refusal = errors.New(p.words())
	} else {
		q.caution = p.words()
	}
}

// leave handles the keys that end a question, and reports whether key was one.
func (q *question) leave(m *model, key string, done func()) bool {
	switch {
	case key == "esc":
		m.pop()
		q.back()
	case key != "enter":
		return false
	case q.refusal != nil:
		q.urged = true
	default:
		if q.trial != nil {
			m.accept(q.trial)
		}
		m.pop()
		done()
	}
	return true
}

// verdict is calm while the answer is being typed, and firm once Enter is refused.
func (q *question) verdict(t theme, width int, empty bool) []string {
	lines := []string{""}
	switch {
	case q.refusal != nil && q.urged:
		return append(lines, t.wrap(t.bad, width, "✗ "+punctuated(q.refusal))...)
	case q.refusal != nil && !empty:
		return append(lines, t.wrap(t.warn, width, "! "+punctuated(q.refusal))...)
	case q.caution != "":
		return append(lines, t.wrap(t.warn, width, "! "+q.caution)...)
	}
	return append(lines, t.wrap(t.good, width, q.note)...)
}

func punctuated(err error) string {
	if strings.HasSuffix(err.Error(), "?") {
		return title(err.Error())
	}
	return sentence(strings.TrimSpace(err.Error()))
}

// typing takes a line of text.
type typing struct {
	question
	input textinput.Model
	was   string
}

func newTyping(m *model, q question) *typing {
	s := &typing{question: q, input: textinput.New()}
	s.input.Prompt = ""
	s.input.SetStyles(textinput.Styles{})
	s.input.Focus()
	s.input.SetValue(render.Line(q.node.value[0]))
	s.was = s.input.Value()
	s.refresh(m)
	return s
}

func (s *typing) refresh(m *model) {
	text := s.input.Value()
	s.input.EchoMode = textinput.EchoNormal
	if err := secretIn([]byte(text)); err != nil {
		s.input.EchoMode, s.refusal, s.urged = textinput.EchoPassword, err, true
		return
	}
	s.try(m, []string{strings.TrimSpace(text)}, text != s.was || s.node.reread)
}

func (s *typing) update(m *model, msg tea.Msg) {
	key := pressed(msg)
	if s.leave(m, key, s.done) {
		return
	}
	var added string
	switch msg := msg.(type) {
	case tea.PasteMsg:
		added = strings.TrimRight(msg.Content, "\r\n")
	case tea.KeyPressMsg:
		added = msg.Text
	}
	examples := values(s.node.options)
	switch {
	case utf8.RuneCountInString(s.input.Value()+added) > longestAnswer && added != "":
		m.trouble = fmt.Sprintf("That was left out: an answer has at most %d characters.", longestAnswer)
	case added != "":
		s.input, _ = s.input.Update(tea.PasteMsg{Content: render.Line(added)})
	case (key == "up" || key == "down") && len(examples) > 0:
		s.input.SetValue(examples[moved(key, slices.Index(examples, s.input.Value()), len(examples))])
		s.input.CursorEnd()
	default:
		s.input, _ = s.input.Update(msg)
	}
	s.refresh(m)
}

func (s *typing) view(m *model, width, height int) []string {
	t := m.theme
	if s.input.Width() != width-3 {
		s.input.SetWidth(width - 3)
		s.input.SetCursor(s.input.Position())
	}
	head := append(t.heading(width, s.node.ask, s.node.help), t.accent.Render("› ")+s.input.View(), t.faint.Render(strings.Repeat("─", width)))
	at := slices.Index(values(s.node.options), s.input.Value())
	examples := t.table(width, each(s.node.options, func(o option) line { return line{label: o.label, value: o.about} }), at)
	return stacked(height, head, examples, at, s.verdict(t, width, s.input.Value() == ""))
}

func (s *typing) keys(*model) string {
	return joined("enter accept", when(len(s.node.options) > 0, "↑↓ pick"), "ctrl+u clear", "esc back")
}

// choosing takes one of the options, or any number of them.
type choosing struct {
	question
	at     int
	ticked []string // in the order in which they were ticked
}

func (s *choosing) refresh(m *model) {
	if s.node.kind == oneKind {
		s.ticked = []string{s.node.options[s.at].value}
	}
	s.try(m, s.ticked, !slices.Equal(s.ticked, s.node.value))
}

func (s *choosing) update(m *model, msg tea.Msg) {
	key := pressed(msg)
	if len(s.node.options) == 0 {
		s.leave(m, key, s.done)
		return
	}
	o, done := s.node.options[s.at], s.done
	if o.then != "" {
		done = func() { m.ask(question{path: o.then, done: s.done, back: s.done}) }
	}
	if s.leave(m, key, done) {
		return
	}
	switch i := slices.Index(s.ticked, o.value); {
	case key != "space" || s.node.kind == oneKind:
		s.at = moved(key, s.at, len(s.node.options))
	case i >= 0:
		s.ticked = slices.Delete(s.ticked, i, i+1)
	default:
		s.ticked = append(s.ticked, o.value)
	}
	s.refresh(m)
}

func (s *choosing) view(m *model, width, height int) []string {
	t := m.theme
	rows := t.table(width, each(s.node.options, func(o option) line {
		box := "[ ] "
		if slices.Contains(s.ticked, o.value) {
			box = "[x] "
		}
		return line{label: when(s.node.kind == manyKind, box) + o.label, value: o.about}
	}), s.at)
	if len(rows) == 0 {
		rows = t.wrap(t.faint, width, "There is nothing to choose from yet.")
	}
	return stacked(height, t.heading(width, s.node.ask, s.node.help), rows, s.at, s.verdict(t, width, len(s.ticked) == 0))
}

func (s *choosing) keys(*model) string {
	return joined(when(s.node.kind == manyKind, "space tick"), "↑↓ move", "enter accept", "esc back")
}
