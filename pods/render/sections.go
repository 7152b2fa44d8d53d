package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// whole is all that a verdict covers, with what matters most first, since a
// channel may have to cut the end. It is not for outsiders.
func (w writer) whole() []cases.Section {
	return slices.Concat(w.summary(), w.flags(), w.values(true), w.files(), w.recipients(), w.notes(), w.verdicts())
}

// section is empty if it has nothing to say.
func section(title string, lines ...string) []cases.Section {
	lines = slices.DeleteFunc(lines, func(s string) bool { return s == "" })
	if len(lines) == 0 {
		return nil
	}
	return []cases.Section{{Title: title, Lines: lines}}
}

func (w writer) summary() []cases.Section {
	if w.outsider {
		return section("Summary", w.total())
	}
	return section("Summary", "Requested by: "+w.requester(), "Received: "+w.when(w.c.Opened)+", "+Arrival(w.c.Via), w.total())
}

func (w writer) requester() string {
	r := w.c.Requester
	if person, ok := r.In(w.current); ok {
		return addressed(cmp.Or(person.Name, person.ID), r.Address)
	}
	if r.Person == "" && r.Address != "" {
		return Line(r.Address) + " (not one of the pod's people)"
	}
	return addressed(cmp.Or(r.Person, "not named"), r.Address)
}

func addressed(name, address string) string {
	if address == "" {
		return Line(name)
	}
	return Line(name + " (" + address + ")")
}

func (w writer) total() string {
	f, ok := w.pod.Field(w.pod.Job.Total)
	if !ok || w.hides(f) {
		return ""
	}
	total, gross := w.c.Total(w.pod), w.c.Gross(w.pod)
	switch {
	case total == "":
		return "Total: not known yet"
	case gross != total && !w.outsider:
		return "Total: " + w.spell(f, total) + " (" + w.spell(f, gross) + " before credits)"
	}
	return "Total: " + w.spell(f, total)
}

func (w writer) hides(f pods.Field) bool { return w.outsider && f.Internal }

func (w writer) spell(f pods.Field, text string) string {
	if f.Type == pods.Money {
		text = join(" ", w.c.Currency, text)
	}
	return Line(shown(f, text))
}

func (w writer) flags() []cases.Section {
	if len(w.c.Flags) == 0 {
		return section("Flags", "None raised.")
	}
	var lines []string
	for _, f := range w.c.Flags {
		lines = append(lines, Line(f.Text))
	}
	return section("Flags", lines...)
}

func (w writer) values(sourced bool) []cases.Section {
	sections := w.set("Details", 0, w.c.Fields, sourced)
	for i, item := range w.c.Items {
		title := "Item"
		if len(w.c.Items) > 1 {
			title = fmt.Sprintf("Item %d", i+1)
		}
		sections = append(sections, w.set(title, i+1, item.Values, sourced)...)
	}
	return sections
}

// set lists one set of values. Prose follows whole, in sections of its own.
func (w writer) set(title string, item int, values cases.Values, sourced bool) []cases.Section {
	var lines []string
	var texts []cases.Section
	for _, f := range w.pod.AllFields() {
		v := values[f.Name]
		long := prose(w.pod, f)
		if w.hides(f) || v.Text == "" && (v.Doubt == "" || !sourced) || long && w.outsider {
			continue
		}
		from := ""
		if sourced {
			v.Source.By = name(w.current, v.Source.By)
			from = " (" + Source(v) + ")"
		}
		switch {
		case v.Text == "":
			lines = append(lines, Label(f.Name)+": not known"+from)
		case long:
			texts = append(texts, cases.Section{Title: w.c.OnItems(Label(f.Name), item) + from, Lines: paragraphs(v.Text)})
		default:
			lines = append(lines, Label(f.Name)+": "+w.spell(f, v.Text)+from)
		}
	}
	return append(section(title, lines...), texts...)
}

func prose(p *pods.Pod, f pods.Field) bool {
	return f.Draft != "" || f.Name != "" && f.Name == p.Job.Message
}

func paragraphs(text string) []string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return lines
}

func (w writer) files() []cases.Section {
	var lines []string
	for _, f := range w.c.Files {
		line := f.Name
		if f.Supporting {
			line += " (supporting)"
		} else if f.Unread != "" {
			line += " (not read, as " + f.Unread + ")"
		}
		lines = append(lines, Line(line))
	}
	return section("Files", lines...)
}

func (w writer) recipients() []cases.Section {
	var lines []string
	for _, r := range w.c.Recipients {
		line := addressed(name(w.current, r.To), r.Address)
		if r.Outsider {
			line = Line(cmp.Or(r.Address, r.To+", with no address")) + " (outside the pod)"
		}
		lines = append(lines, line)
	}
	return section("Once approved, it goes to", lines...)
}

func (w writer) notes() []cases.Section {
	var lines []string
	for _, n := range w.c.Notes {
		lines = append(lines, Line(name(w.current, n.By)+", "+w.when(n.At)+": “"+n.Text+"”"))
	}
	return section("Notes", lines...)
}

func (w writer) verdicts() []cases.Section {
	past := map[cases.Word]string{cases.Approve: "approved", cases.Reject: "rejected", cases.Return: "returned"}
	var lines []string
	for _, v := range w.c.Verdicts {
		line := name(w.current, v.By) + " " + past[v.Word] + " it, " + w.when(v.At) + ", " + Via(v.Via)
		if v.Word == cases.Approve && v.Round != w.c.Round {
			line += " (in an earlier round, so it no longer counts)"
		}
		if v.Note != "" {
			line += ": “" + v.Note + "”"
		}
		lines = append(lines, Line(line))
	}
	return section("Earlier verdicts", lines...)
}

func (w writer) deadline(then string) []cases.Section {
	if w.c.Wait.Expires.IsZero() {
		return nil
	}
	return section("Deadline", w.when(w.c.Wait.Expires)+". "+then)
}

func (w writer) when(t time.Time) string { return t.In(w.current.Location()).Format(timeLayout) }
