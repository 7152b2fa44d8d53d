package intake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// flow draws each member as a box. A wire to the next box runs straight down,
// and any other branches off to the side with the name of where it leads.
func (p *page) flow(members []Member) {
	members = travelOrder(members)
	inner := len("finisher")
	for _, m := range members {
		inner = min(max(inner, cells().StringWidth(m.Name)), p.width/3)
	}
	for i, m := range members {
		p.box(m, inner)
		if !p.wires(members, i) && i+1 < len(members) {
			p.line("")
		}
	}
}

// travelOrder puts first the straightest way from the coordinator to a finisher.
func travelOrder(members []Member) []Member {
	rest := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.Kind == PersonKind })
	var ordered []Member
	next := slices.IndexFunc(rest, func(m Member) bool { return m.Role == pods.Coordinator })
	for len(rest) > 0 {
		next = max(next, 0)
		m := rest[next]
		ordered, rest = append(ordered, m), slices.Delete(rest, next, next+1)
		next = -1
		for _, w := range m.Wires {
			if i := indexOf(rest, w.To); i >= 0 && (next < 0 || rest[next].Role == pods.Question) {
				next = i
			}
		}
	}
	return ordered
}

func indexOf(members []Member, name string) int {
	return slices.IndexFunc(members, func(m Member) bool { return m.Name == name })
}

// box draws a member with its job beside it. A gate, where people sit, has a double line.
func (p *page) box(m Member, inner int) {
	top, side, bottom, across, tee := "┌%s┐", "│", "└%s┘", "─", "┬"
	if m.Kind == string(pods.GateMember) {
		top, side, bottom, across, tee = "╔%s╗", "║", "╚%s╝", "═", "╤"
	}
	if len(m.Wires) == 0 {
		tee = across
	}
	p.line("  " + fmt.Sprintf(top, strings.Repeat(across, inner+2)))
	names, job := wrap(m.Name, inner), wrap(m.Job, p.width-inner-7)
	rows := max(len(names), len(job))
	names, job = append(names, make([]string, rows)...), append(job, make([]string, rows)...)
	for i := range rows {
		p.line("  " + side + " " + cells().FillRight(names[i], inner) + " " + side + " " + job[i])
	}
	p.line("  " + fmt.Sprintf(bottom, across+tee+strings.Repeat(across, inner)))
}

// wires draws the wires of members[at], and reports whether one runs down.
func (p *page) wires(members []Member, at int) bool {
	var down, aside []string
	wires := members[at].Wires
	for i, w := range wires {
		label := w.When
		if orderMatters(wires) {
			label = fmt.Sprintf("%s (try %d)", label, i+1)
		}
		switch to := indexOf(members, w.To); {
		case to == at+1:
			down = append(down, label)
		case to >= 0 && to <= at:
			aside = append(aside, "back to "+w.To+" "+label)
		default:
			aside = append(aside, "to "+w.To+" "+label)
		}
	}
	for i, label := range aside {
		if i == len(aside)-1 && len(down) == 0 {
			p.hang("    └──▶ ", "         ", label)
		} else {
			p.hang("    ├──▶ ", "    │    ", label)
		}
	}
	if len(down) > 0 {
		p.hang("    ▼ ", "      ", strings.Join(down, ", or "))
	}
	return len(down) > 0
}

// orderMatters reports whether two of the wires could match one case.
func orderMatters(wires []Wire) bool {
	var seen []string
	for _, w := range wires {
		condition, _, _ := strings.Cut(w.When, ",")
		if condition == "always" || condition == "if "+asking || strings.Contains(w.When, "“") || slices.Contains(seen, condition) {
			return len(wires) > 1
		}
		seen = append(seen, condition)
	}
	return false
}
