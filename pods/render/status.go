package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A digest's bounds, for each section and each line.
const (
	digestLines = 20
	digestWidth = 300
)

// Status says in one line where a case stands. An outsider learns neither who
// has it nor why.
func Status(p, current *pods.Pod, c *cases.Case, outsider bool) string {
	return writer{p, current, c, outsider}.status()
}

func (w writer) status() string {
	if w.outsider {
		return w.title() + " " + outward(w.c.Status) + "."
	}
	return sentence(Line(w.title() + " " + w.standing()))
}

func outward(s cases.Status) string {
	switch s {
	case cases.Done:
		return "is complete"
	case cases.Rejected:
		return "was not approved"
	case cases.Closed:
		return "was closed and will not go ahead"
	default:
		return "has arrived and is being dealt with"
	}
}

func (w writer) standing() string {
	c := w.c
	switch {
	case c.Status == cases.Done:
		return "was approved, and its document is issued" + w.undelivered()
	case c.Status == cases.Rejected || c.Status == cases.Closed:
		return "was " + w.ending()
	case c.Wait == nil:
		return "is being worked on"
	}
	on, since := w.names(c.Wait.On, " or "), " since "+w.when(c.Wait.Since)
	switch c.Wait.Kind {
	case cases.HoldWait:
		return "has been held for " + on + since + ": " + c.Reason
	case cases.QuestionWait:
		return "has waited for an answer from " + on + since
	default:
		return "has waited for approval by " + on + since
	}
}

// ending puts a name for the id in a reason such as "closed by owner: a note".
func (w writer) ending() string {
	by := string(w.c.Status) + " by "
	rest, ok := strings.CutPrefix(w.c.Reason, by)
	if !ok {
		return join(": ", string(w.c.Status), w.c.Reason)
	}
	id, note, _ := strings.Cut(rest, ": ")
	return join(": ", by+name(w.current, id), note)
}

func (w writer) undelivered() string {
	var ids []string
	for _, d := range w.c.Deliveries {
		if d.Purpose == cases.SendDocument && d.Status != cases.Sent && d.Status != cases.Queued {
			ids = append(ids, d.To)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return ", but is not known to have reached " + w.names(ids, " or ")
}

func (w writer) names(ids []string, sep string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = name(w.current, id)
	}
	return strings.Join(names, sep)
}

// Digest is the owner's summary of the cases that are open or have something
// undelivered, oldest first, and of troubles that belong to no case.
func Digest(current *pods.Pod, open []*cases.Case, troubles []string) cases.Letter {
	var held, waiting, unreached, failed []string
	byAge := func(a, b *cases.Case) int { return a.Opened.Compare(b.Opened) }
	for _, c := range slices.SortedStableFunc(slices.Values(open), byAge) {
		w := writer{pod: current, current: current, c: c}
		line := c.ID + " " + w.standing()
		if c.Subject != "" {
			line = c.ID + " (" + Clip(c.Subject, 60) + ") " + w.standing()
		}
		switch c.Status {
		case cases.Held:
			held = append(held, line)
		case cases.Waiting:
			waiting = append(waiting, line)
		}
		people, deliveries := w.missed()
		unreached, failed = append(unreached, people...), append(failed, deliveries...)
	}
	counts := fmt.Sprintf("%d held, %d waiting", len(held), len(waiting))
	l := cases.Letter{
		Subject: Clip(Line("Digest for "+current.Job.Name+": "+counts), maxSubject),
		Lead:    "Cases: " + counts + ".",
		Sections: slices.Concat(bounded("Troubles", troubles), bounded("Held", held), bounded("Could not be reached", unreached),
			bounded("Not delivered", failed), bounded("Waiting", waiting)),
	}
	if len(l.Sections) == 0 {
		l.Lead = "Nothing is held or waiting."
	}
	return l
}

// missed lists who is waited on without knowing it, and what else did not go out.
func (w writer) missed() (people, deliveries []string) {
	for _, d := range w.c.Deliveries {
		if d.Status == cases.Sent || d.Status == cases.Queued || w.c.Rehearsal {
			continue
		}
		to, why := name(w.current, d.To), " ("+join(": ", string(d.Status), d.Detail)+")"
		switch {
		case d.Purpose == cases.SendRequest || d.Purpose == cases.SendReminder:
			if d.Purpose == cases.SendRequest && w.c.Wait != nil && slices.Contains(w.c.Wait.On, d.To) {
				people = append(people, to+", about "+w.c.ID+why)
			}
		case d.Purpose == cases.SendDocument || d.Status != cases.Unavailable:
			deliveries = append(deliveries, fmt.Sprintf("The %s of %s to %s%s", d.Purpose, w.c.ID, to, why))
		}
	}
	return people, deliveries
}

func bounded(title string, all []string) []cases.Section {
	var lines []string
	for _, line := range all[:min(len(all), digestLines)] {
		lines = append(lines, Clip(Line(line), digestWidth))
	}
	if more := len(all) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more.", more))
	}
	return section(title, lines...)
}

// name is a person's name, or the id of someone whom this version lacks.
func name(p *pods.Pod, id string) string {
	person, _ := p.Person(id)
	return cmp.Or(person.Name, id)
}
