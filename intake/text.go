package intake

import (
	"fmt"
	"strings"
)

const (
	minWidth = 40
	maxWidth = 100 // longer lines are hard to read
)

// A page is text being laid out for a terminal.
type page struct {
	strings.Builder
	width int
}

// Text draws the pod for a terminal of the given width, from 40 to 100 columns.
func (e Explanation) Text(width int) string {
	p := &page{width: min(max(width, minWidth), maxWidth)}
	p.hang("", "", e.Client+": "+e.Job)
	p.hang("", "", sentence(e.Does)+" "+e.Requesters)

	p.section("What sets it to work")
	p.table(e.Triggers)
	p.section("How a case travels")
	p.flow(e.Members)

	p.section("Members")
	p.table(each(e.Members, func(m Member) Part { return m.Part }))
	if len(e.Tools) > 0 {
		p.section("Tools")
		p.table(each(e.Tools, func(t Tool) Part { return t.Part }))
	}
	p.section("What each agent is offered")
	p.offers(e.Members)

	p.section("Who approves what")
	for i, level := range e.Approvals {
		number := fmt.Sprintf("  %d. ", i+1)
		p.hang(number, blank(number), level)
	}
	p.bullets(e.Safeguards...)
	p.section("What nobody can waive")
	p.bullets(e.Unwaivable...)
	p.section("The result and the records")
	p.bullets(e.Result, e.Records)

	p.section("Connections")
	if len(e.Connectors) > 0 {
		p.hang("  ", "  ", "These are declared. Each does nothing until its settings are given.")
		p.table(e.Connectors)
	}
	p.hang("  ", "  ", e.PublicAddress.Reason)
	return p.String()
}

func (p *page) offers(members []Member) {
	for _, m := range members {
		switch {
		case len(m.Tools) > 0:
			p.hang("  ", "  ", m.Name+":")
		case m.Role.RunsOnModel():
			p.hang("  ", "  ", m.Name+": no tools")
		}
		for _, t := range m.Tools {
			p.hang("    • ", "      ", t.Name+" ("+t.Kind+") "+t.Reason)
		}
	}
}

func (p *page) line(text string) { p.WriteString(strings.TrimRight(text, " ") + "\n") }

func (p *page) section(title string) {
	p.line("\n" + title + " " + strings.Repeat("─", p.width-len(title)-1))
}

// hang wraps text, with first before its first line and rest before the others.
func (p *page) hang(first, rest, text string) {
	lines := wrap(text, p.width-cells().StringWidth(first))
	if len(lines) == 0 {
		lines = []string{""}
	}
	for _, l := range lines {
		p.line(first + l)
		first = rest
	}
}

func (p *page) bullets(texts ...string) {
	for _, t := range texts {
		p.hang("  • ", "    ", t)
	}
}

// table gives each part a row: name, kind and reason. Where the columns would
// take more than half of the page, the reason goes under the name.
func (p *page) table(parts []Part) {
	var names, kinds int
	measure := cells()
	for _, x := range parts {
		names, kinds = max(names, measure.StringWidth(x.Name)), max(kinds, measure.StringWidth(x.Kind))
	}
	for _, x := range parts {
		lead := "  " + measure.FillRight(x.Name, names+2) + measure.FillRight(x.Kind, kinds+2)
		if measure.StringWidth(lead) <= p.width/2 {
			p.hang(lead, blank(lead), x.Reason)
			continue
		}
		p.hang("  ", "  ", x.Name+" ("+x.Kind+")")
		p.hang("    ", "    ", x.Reason)
	}
}

func blank(like string) string { return strings.Repeat(" ", cells().StringWidth(like)) }
