package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/podwright/podwright/pods"
)

const (
	margin      = 2
	widestBody  = 92
	panelWidth  = 36
	panelFrom   = 116 // columns
	leastWidth  = 44
	leastHeight = 18
)

func (m *model) View() tea.View {
	v := tea.NewView(m.render())
	v.AltScreen = true
	return v
}

func (m *model) render() string {
	t := m.theme
	if m.width < leastWidth || m.height < leastHeight {
		return strings.Join(t.wrap(t.plain, m.width, "Please make the window larger. 80 by 24 is enough."), "\n")
	}
	_, reviewing := m.top().(*review)
	panel := m.width >= panelFrom && !m.welcoming()
	full := min(m.width-2*margin, widestBody+panelWidth+5)
	width := min(full, widestBody)
	if panel {
		width = full - panelWidth - 5
	}
	head, foot := m.header(full), m.footer(full, !panel && !reviewing && !m.welcoming())
	height := m.height - len(head) - len(foot)
	body := fit(m.top().view(m, width, height), height)
	if panel {
		for i, l := range fit(m.panel(), height) {
			body[i] = pad(ansi.Truncate(body[i], width, ""), width) + t.faint.Render("  │  ") + l
		}
	}
	return strings.Join(each(slices.Concat(head, body, foot), func(l string) string {
		return strings.Repeat(" ", margin) + ansi.Truncate(l, full, "…")
	}), "\n")
}

func fit(lines []string, height int) []string {
	return append(lines, make([]string, max(height-len(lines), 0))...)[:height]
}

func (m *model) header(width int) []string {
	t := m.theme
	name := t.chosen.Render("Podwright")
	if m.welcoming() {
		return []string{name, t.faint.Render(strings.Repeat("─", width)), ""}
	}
	steps := m.stepPaths()
	progress := fmt.Sprintf("Step %d of %d", m.step+1, len(steps))
	place := clip(m.place(), width-len(progress)-14)
	done := width * (m.step + 1) / len(steps)
	return []string{
		pad(name+"  "+place, width-len(progress)) + t.faint.Render(progress),
		t.accent.Render(strings.Repeat("━", done)) + t.faint.Render(strings.Repeat("─", width-done)), "",
	}
}

// place names the step, and the pages that are open within it.
func (m *model) place() string {
	var trail []node
	switch s := m.top().(type) {
	case *form:
		trail = m.a.trail(s.path)
	case interface{ asking() string }:
		trail = m.a.trail(s.asking())
		trail = trail[:max(len(trail)-1, 0)]
	}
	labels := each(trail, func(n node) string { return strings.Replace(n.label, "(unnamed)", "New", 1) })
	return cmp.Or(strings.Join(labels, " › "), title(m.stepPaths()[m.step][1:]))
}

func (q *question) asking() string { return q.path }

func (m *model) footer(width int, sketch bool) []string {
	t := m.theme
	lines := append(t.wrap(t.bad, width, m.trouble), t.faint.Render(strings.Repeat("─", width)))
	if sketch {
		lines = append(lines, m.sketch(width)...)
	}
	return append(lines, t.faint.Render(joined(m.top().keys(m), "ctrl+c leave")))
}

// shape is the pod so far: the members that a request passes through, and the rest.
type shape struct {
	triggers, agents, levels, recipients, tools []string
}

func (a *answers) shape() (s shape) {
	s.triggers = each(a.Triggers, func(t pods.Trigger) string { return string(t.Kind) })
	for _, member := range a.Pod().Members {
		if member.Kind == pods.GateMember {
			break
		}
		s.agents = append(s.agents, member.Name)
	}
	for i := range a.Job.Approvals {
		s.levels = append(s.levels, a.level("", &a.Job.Approvals[i]).shown)
	}
	for i := range a.Job.SendTo {
		s.recipients = append(s.recipients, a.recipient("", &a.Job.SendTo[i]).label)
	}
	for _, system := range a.Systems {
		if !system.PassesBar() {
			s.tools = append(s.tools, system.Name)
		}
	}
	return s
}

// sketch is the pod so far, in one line.
func (m *model) sketch(width int) []string {
	t, s := m.theme, m.a.shape()
	part := func(n int, one, many string) string {
		if n == 0 {
			return t.faint.Render("(" + one + ")")
		}
		return counted(n, one, many)
	}
	flow := strings.Join([]string{
		part(len(s.triggers), "way in", "ways in"), part(len(s.agents), "agent", "agents"),
		part(len(s.levels), "approval", "approvals"), clip(cmp.Or(m.a.Job.Produces, "(document)"), width/3),
	}, t.accent.Render(" → "))
	rest := joined(when(len(m.a.People.List) > 0, counted(len(m.a.People.List), "person", "people")), when(len(s.tools) > 0, counted(len(s.tools), "tool", "tools")))
	if ansi.StringWidth(flow+rest)+2 > width {
		rest = ""
	}
	return []string{pad(flow, width-ansi.StringWidth(rest)) + t.faint.Render(rest)}
}

// panel is the pod so far, drawn from top to bottom.
func (m *model) panel() []string {
	t, a, s := m.theme, m.a, m.a.shape()
	lines := []string{t.bold.Render(clip(cmp.Or(a.Client, "Your pod"), panelWidth)), t.faint.Render(clip(a.Job.Name, panelWidth)), ""}
	block := func(name, rail string, entries ...string) {
		const most = 4
		mark := t.accent.Render("● ")
		if strings.Join(entries, "") == "" {
			mark, entries = t.faint.Render("○ "), nil
		}
		lines = append(lines, mark+clip(name, panelWidth-2))
		var text []string
		for _, e := range entries {
			text = append(text, t.wrap(t.faint, panelWidth-2, e)...)
		}
		if len(text) > most {
			text = append(text[:most-1], t.faint.Render("…"))
		}
		for _, l := range append(text, "") {
			lines = append(lines, t.faint.Render(rail+" ")+l)
		}
	}
	all := func(names []string) string { return strings.Join(names, ", ") }
	block("A request arrives", "│", all(s.triggers))
	block("It says", "│", all(values(a.fieldOptions())))
	block("Agents prepare it", "│", strings.Join(s.agents, " → "))
	block("People decide", "│", s.levels...)
	block(cmp.Or(a.Job.Produces, "The document"), " ", when(len(s.recipients) > 0, "To: "+all(s.recipients)))
	block("People", " ", all(each(a.People.List, func(p pods.Person) string { return p.Name })))
	block("Tools", " ", all(s.tools))
	return lines
}
