package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/podwright/podwright/pods/render"
)

// A theme uses the terminal's own colours, so it suits a light or a dark one.
// Its methods are how users' text reaches the screen, and each makes it safe.
type theme struct {
	plain, bold, faint, accent, chosen, good, warn, bad lipgloss.Style
}

func newTheme(noColor bool) theme {
	s := lipgloss.NewStyle()
	if noColor {
		return theme{plain: s, bold: s.Bold(true), faint: s, accent: s, chosen: s.Bold(true), good: s, warn: s, bad: s.Bold(true)}
	}
	accent := s.Foreground(lipgloss.Cyan)
	return theme{
		plain: s, bold: s.Bold(true), faint: s.Faint(true), accent: accent, chosen: accent.Bold(true),
		good: s.Foreground(lipgloss.Green), warn: s.Foreground(lipgloss.Yellow), bad: s.Foreground(lipgloss.Red),
	}
}

func clip(text string, width int) string {
	return ansi.Truncate(render.Line(text), max(width, 1), "…")
}

func pad(styled string, width int) string {
	return styled + strings.Repeat(" ", max(width-ansi.StringWidth(styled), 0))
}

func (theme) wrap(style lipgloss.Style, width int, text string) []string {
	if text == "" {
		return nil
	}
	return each(strings.Split(ansi.Wrap(render.Line(text), max(width, 1), ""), "\n"), func(l string) string { return style.Render(l) })
}

func (t theme) heading(width int, title string, about ...string) []string {
	lines := t.wrap(t.bold, width, title)
	for _, text := range about {
		lines = append(lines, t.wrap(t.faint, width, text)...)
	}
	return append(lines, "")
}

// A line is a row of a table.
type line struct {
	label, value    string
	flagged, action bool
}

// table marks the selected row with a sign, so that it shows without colour.
func (t theme) table(width int, lines []line, at int) []string {
	column := 0
	for _, l := range lines {
		if l.value != "" {
			column = max(column, min(ansi.StringWidth(render.Line(l.label)), width/2))
		}
	}
	out := make([]string, len(lines))
	for i, l := range lines {
		mark, label, value := "  ", t.plain, t.faint
		switch {
		case i == at:
			mark, label, value = t.chosen.Render("› "), t.chosen, t.plain
		case l.action:
			label = t.accent
		}
		flag := when(l.flagged, t.warn.Render(" !"))
		if l.value == "" {
			out[i] = mark + label.Render(clip(l.label, width-4)) + flag
			continue
		}
		out[i] = mark + pad(label.Render(clip(l.label, column))+flag, column+3) + value.Render(clip(l.value, width-column-5))
	}
	return out
}

// stacked fits rows between a head and a foot, scrolling them to keep row at in view.
func stacked(height int, head, rows []string, at int, foot []string) []string {
	const fewest = 3
	foot = foot[:min(len(foot), max(height/2, fewest))]
	if over := len(head) + min(len(rows), fewest) + len(foot) - height; over > 0 && len(head) > over+fewest {
		head = slices.Delete(head, len(head)-fewest-over, len(head)-fewest)
	}
	if room := max(height-len(head)-len(foot), 2); len(rows) > room {
		shown := room - 1
		if at >= len(rows) {
			at = len(rows) - 1
		}
		top := min(max(at-shown/2, 0), len(rows)-shown)
		below := len(rows) - top - shown
		rest := joined(when(top > 0, fmt.Sprintf("↑ %d more", top)), when(below > 0, fmt.Sprintf("↓ %d more", below)))
		rows = append(rows[top:top+shown:top+shown], "  "+rest)
	}
	return slices.Concat(head, rows, foot)
}

// moved is where a key takes the selection in a list of n, which wraps round.
func moved(key string, at, n int) int {
	const leap = 10
	switch key {
	case "up", "k", "shift+tab":
		return (max(at, 0) + n - 1) % n
	case "down", "j", "tab":
		return (at + 1) % n
	case "pgup":
		return max(at-leap, 0)
	case "pgdown":
		return min(at+leap, n-1)
	case "home":
		return 0
	case "end":
		return n - 1
	}
	return at
}
