package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/render"
)

// review shows the pod before it is written. While anything is at fault, it lists that.
type review struct {
	of    *answers // those that were planned
	files pods.Files
	plan  Plan
	err   error

	warnings  bool // the problems are listed, though none is a fault
	at        int
	top, page int
}

func (s *review) listing(m *model) bool {
	return len(m.problems) > 0 && (s.warnings || !m.problems[0].Warning)
}

func (s *review) prepare(m *model) {
	if s.of == m.a {
		return
	}
	s.of = m.a
	if s.files, s.err = m.a.files(); s.err == nil && m.o.Plan != nil {
		// The planner gets a map of its own, which it may add to.
		files, _ := m.a.files()
		s.plan, s.err = m.o.Plan(files)
	}
}

func (s *review) update(m *model, msg tea.Msg) {
	key := pressed(msg)
	switch {
	case key == "esc" && s.warnings:
		s.warnings = false
	case key == "esc":
		m.goTo(m.step - 1)
	case len(key) == 1 && key >= "1" && int(key[0]-'1') < m.step:
		m.goTo(int(key[0] - '1'))
	case s.listing(m) && key == "enter":
		s.jump(m, m.problems[min(s.at, len(m.problems)-1)])
	case s.listing(m):
		s.at = moved(key, min(s.at, len(m.problems)-1), len(m.problems))
	case key == "w":
		s.warnings = len(m.problems) > 0
	case key == "enter":
		s.write(m)
	default:
		s.scroll(key)
	}
}

func (s *review) scroll(key string) {
	const far = 1 << 20 // view stops at the end
	by := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -s.page, "pgdown": s.page, "space": s.page, "home": -far, "end": far}
	s.top = max(s.top+by[key], 0)
}

// jump opens the page on which a problem can be put right, over the review.
func (s *review) jump(m *model, p problem) {
	if len(p.trail) < 2 {
		m.trouble = "No one answer causes this. Press 1 to 8 to go to a step."
		return
	}
	n := p.trail[len(p.trail)-1]
	if n.kind == addKind {
		m.push(&form{path: p.trail[len(p.trail)-2].path, at: n.path})
		return
	}
	m.open(n)
}

func (s *review) write(m *model) {
	// The folder may have changed while the review was being read.
	seen, shown := s.plan, s.of == m.a && s.err == nil
	s.of = nil
	s.prepare(m)
	switch {
	case s.err != nil:
		s.top = 0
	case shown && seen.Difference != s.plan.Difference:
		s.top, m.trouble = 0, "The folder has changed. Look at the difference again."
	case len(s.plan.Edited) == 0:
		m.result = &Result{Files: s.files}
	default:
		m.push(&menu{
			title: "Replace the edits made by hand?", back: m.pop,
			about: []string{"There are edits by hand in " + strings.Join(s.plan.Edited, " and ") + ". The review shows what would change."},
			items: []item{
				{"No", "Go back to the review; nothing is written", m.pop},
				{"Yes", "Replace them, keeping a copy of each file", func() { m.result = &Result{Files: s.files, Overwrite: true} }},
			},
		})
	}
}

func (s *review) view(m *model, width, height int) []string {
	t := m.theme
	if s.listing(m) {
		at := min(s.at, len(m.problems)-1)
		rows := each(m.problems, func(p problem) line {
			return line{label: cmp.Or(p.place(), "The answers"), value: when(p.Warning, "Warning: ") + p.words()}
		})
		return stacked(height, t.heading(width, "A few things to settle first", "Choose one to go straight to it."),
			t.table(width, rows, at), at, append([]string{""}, t.wrap(t.warn, width, "! "+m.problems[at].words())...))
	}
	s.prepare(m)
	lines := s.text(m, width)
	s.page = max(height-2, 1)
	s.top = min(s.top, max(len(lines)-s.page, 0))
	end := min(s.top+s.page, len(lines))
	where := fmt.Sprintf("   lines %d–%d of %d%s", s.top+1, end, len(lines), when(end < len(lines), "  ↓ more"))
	return append(lines[s.top:end:end], "", t.chosen.Render("› Write this pod")+t.faint.Render(where))
}

func (s *review) text(m *model, width int) []string {
	t, e := m.theme, intake.Explain(m.a.Pod())
	lines := t.heading(width, "Here is the pod. Nothing is written yet.")
	if s.err != nil {
		lines = append(append(lines, t.wrap(t.bad, width, "✗ It cannot be written: "+s.err.Error())...), "")
	}
	for _, p := range m.problems {
		lines = append(append(lines, t.wrap(t.warn, width, "! "+p.place()+": "+p.words())...), "")
	}
	unwired := strings.Join(each(e.Connectors, func(p intake.Part) string { return p.Name }), ", ")
	for _, fact := range [][2]string{
		{"By hand", when(len(s.plan.Edited) > 0, strings.Join(s.plan.Edited, " and ")+": you will be asked before those edits are replaced.")},
		{"Approval", strings.Join(e.Approvals, " ")}, {"Records", e.Records}, {"Not wired", cmp.Or(unwired, "Nothing")},
		{"Address", e.PublicAddress.Reason}, {"Next", s.plan.Next},
	} {
		for _, l := range t.wrap(t.plain, width-11, fact[1]) {
			lines, fact[0] = append(lines, t.faint.Render(fmt.Sprintf("%-11s", fact[0]))+l), ""
		}
	}
	if s.plan.Difference != "" {
		lines = slices.Concat(lines, []string{"", t.section(width, "What changes")}, t.difference(width, s.plan.Difference))
	}
	lines = append(lines, "", t.section(width, "The job"))
	for l := range strings.SplitSeq(strings.TrimRight(e.Text(width), "\n"), "\n") {
		if name, _, ok := strings.Cut(l, " ──"); ok && !strings.HasPrefix(l, " ") {
			lines = append(lines, t.section(width, name))
		} else {
			lines = append(lines, render.Line(l))
		}
	}
	return lines
}

func (t theme) section(width int, name string) string {
	name = render.Line(name)
	return t.bold.Render(name) + " " + t.faint.Render(strings.Repeat("─", max(width-ansi.StringWidth(name)-1, 0)))
}

func (t theme) difference(width int, diff string) (lines []string) {
	for l := range strings.SplitSeq(strings.TrimRight(diff, "\n"), "\n") {
		style := t.faint
		if strings.HasPrefix(l, "+") {
			style = t.good
		} else if strings.HasPrefix(l, "-") {
			style = t.bad
		}
		for part := range strings.SplitSeq(ansi.Hardwrap(render.Line(l), width, true), "\n") {
			lines = append(lines, style.Render(part))
		}
	}
	return lines
}

func (s *review) keys(m *model) string {
	if s.listing(m) {
		return joined("enter go there", "↑↓ move", "1-8 step", "esc back")
	}
	if len(m.problems) > 0 {
		return joined("enter write", "↑↓ space scroll", "w warnings", "esc back")
	}
	return joined("enter write", "↑↓ space scroll", "1-8 step", "esc back")
}
