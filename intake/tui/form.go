package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// A form shows a page's rows, and under them the way onward.
type form struct {
	path string
	at   string // the path of the selected row, or "" for the way onward
}

// newForm selects the way onward, unless a list must be added to first.
func newForm(m *model, path string) *form {
	f := &form{path: path}
	for i, row := range m.a.node(path).rows() {
		if p, ok := m.problemUnder(row.path); row.kind == addKind && (i == 0 || ok && !p.Warning) {
			f.at = row.path
		}
	}
	return f
}

func (f *form) rows(m *model) (rows []node, at int) {
	rows = append(m.a.node(f.path).rows(), node{})
	if at = slices.IndexFunc(rows, func(n node) bool { return n.path == f.at }); at < 0 {
		at = len(rows) - 1
	}
	return rows, at
}

func (f *form) isStep(m *model) bool { return m.stack[0] == screen(f) }

func (f *form) onward(m *model) string {
	if f.isStep(m) {
		return "Continue"
	}
	return "Done"
}

func (f *form) update(m *model, msg tea.Msg) {
	rows, at := f.rows(m)
	row := rows[at]
	switch key := pressed(msg); {
	case key == "enter" && row.path != "":
		m.open(row)
	case key == "enter" && f.isStep(m):
		m.askUnanswered(f.path, func() { m.goTo(m.step + 1); m.keep() }, func() {})
	case key == "esc" && f.isStep(m):
		m.goTo(m.step - 1)
	case key == "enter" || key == "esc":
		m.pop()
	case key == "a":
		if i := slices.IndexFunc(rows, func(n node) bool { return n.kind == addKind }); i >= 0 {
			m.open(rows[i])
		}
	case (key == "d" || key == "delete") && row.remove != nil:
		f.confirmRemoval(m, row)
	case (key == "[" || key == "]") && row.move != nil:
		a, by := m.a.clone(), 1
		if key == "[" {
			by = -1
		}
		f.at = a.node(row.path).move(by)
		m.accept(a)
	default:
		f.at = rows[moved(key, at, len(rows))].path
	}
}

// confirmRemoval names what would be left pointing at nothing. Those answers
// are not changed for the user, since dropping an approver changes the rules.
func (f *form) confirmRemoval(m *model, row node) {
	a := m.a.clone()
	a.node(row.path).remove()
	var places []string
	for _, p := range a.problems() {
		known := slices.ContainsFunc(m.problems, func(old problem) bool { return old.Message == p.Message })
		if !known && !p.Warning && !slices.Contains(places, "• "+p.place()) {
			places = append(places, "• "+p.place())
		}
	}
	const listed = 5
	if len(places) > listed+1 {
		places = append(places[:listed], fmt.Sprintf("• and %d more", len(places)-listed))
	}
	if len(places) > 0 {
		places = slices.Insert(places, 0, "These depend on it, and will need a new answer before the pod is written:")
	}
	m.push(&menu{title: "Remove " + row.label + "?", about: places, back: m.pop, items: []item{
		{label: "No, keep it", do: m.pop},
		{label: "Yes, remove it", do: func() { m.pop(); m.accept(a); f.at = "" }},
	}})
}

func (f *form) view(m *model, width, height int) []string {
	t, n := m.theme, m.a.node(f.path)
	rows, at := f.rows(m)
	lines := each(rows[:len(rows)-1], func(row node) line {
		_, flagged := m.problemUnder(row.path)
		return line{label: row.label, value: row.shown, flagged: flagged && row.kind != addKind, action: row.kind == addKind}
	})
	foot := slices.Concat([]string{""}, t.table(width, []line{{label: f.onward(m), action: true}}, at-len(lines)), []string{""})
	// The hint keeps its room, so that the rows hold still as the selection moves.
	const room = 2
	hint := f.hint(m, width, n, rows, at)
	foot = append(foot, append(hint, make([]string, max(room-len(hint), 0))...)...)
	return stacked(height, t.heading(width, n.ask, n.help), t.table(width, lines, at), at, foot)
}

func (f *form) hint(m *model, width int, n node, rows []node, at int) []string {
	t, row := m.theme, rows[at]
	p, flagged := m.problemUnder(cmp.Or(row.path, f.path))
	switch {
	case flagged && row.path == "":
		return t.wrap(t.warn, width, "! "+p.place()+": "+p.words())
	case flagged && (row.kind != addKind || at > 0):
		return t.wrap(t.warn, width, "! "+p.words())
	case row.path == "" && len(rows) == 2:
		return t.wrap(t.good, width, cmp.Or(n.note, rows[0].note))
	case row.path == "" || row.note != "":
		return t.wrap(t.good, width, cmp.Or(row.note, n.note))
	case row.remove != nil:
		return nil
	}
	return t.wrap(t.faint, width, row.ask)
}

func (f *form) keys(m *model) string {
	rows, at := f.rows(m)
	adds := when(slices.ContainsFunc(rows, func(n node) bool { return n.kind == addKind }), "a add")
	switch row := rows[at]; {
	case row.remove != nil:
		return joined("enter edit", adds, "d remove", "[ ] reorder", "esc back")
	case row.path == "":
		return joined("enter "+strings.ToLower(f.onward(m)), "↑↓ move", adds, "esc back")
	case row.kind == addKind:
		return joined("enter add", "↑↓ move", "esc back")
	}
	return joined("enter change", "↑↓ move", adds, "esc back")
}
