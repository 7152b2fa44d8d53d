package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
)

// columns lines cells up. Every cell is made safe for the terminal first.
type columns struct{ *tabwriter.Writer }

func newColumns(w io.Writer) columns { return columns{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (c columns) row(cells ...string) {
	for i := range cells {
		cells[i] = render.Line(cells[i])
	}
	fmt.Fprintln(c, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (c columns) heading(text string) {
	c.row()
	c.row(text)
}

func (c columns) done() { _ = c.Flush() }

func localTime(v desk.View, t time.Time) string {
	return t.In(v.Pod.Location()).Format("2006-01-02 15:04 MST")
}

func total(v desk.View) string {
	if f, _ := v.Pod.Field(v.Pod.Job.Total); f.Type == pods.Money && v.Total != "" {
		return v.Total + " " + v.Currency
	}
	return v.Total
}

func listCases(w io.Writer, views []desk.View) {
	c := newColumns(w)
	defer c.done()
	c.row("ID", "STATUS", "REQUESTER", "TOTAL", "SUBJECT", "NOTE")
	for _, v := range views {
		subject := v.Subject
		if runes := []rune(subject); len(runes) > 30 {
			subject = string(runes[:29]) + "…"
		}
		c.row(v.ID, string(v.Status), cmp.Or(v.Requester, "-"), cmp.Or(total(v), "-"), subject, strings.Join(remarks(v), "; "))
	}
}

func remarks(v desk.View) []string {
	var notes []string
	if v.Rehearsal {
		notes = append(notes, "rehearsal")
	}
	if v.ReversedBy != "" {
		notes = append(notes, "reversed by "+v.ReversedBy)
	}
	if v.Status == cases.Waiting {
		notes = append(notes, string(v.Waiting.Kind)+": "+strings.Join(v.Waiting.On, " or "))
	}
	if v.Reason != "" {
		notes = append(notes, v.Reason)
	}
	if v.Waiting != nil && len(v.Waiting.Unreached) > 0 {
		notes = append(notes, "not reached: "+strings.Join(v.Waiting.Unreached, ", "))
	}
	for _, d := range v.Deliveries {
		notes = append(notes, fmt.Sprintf("to %s: %s", d.To, d.Status))
	}
	return notes
}

func showCase(w io.Writer, v desk.View) {
	c := newColumns(w)
	defer c.done()
	c.row("Case", v.ID)
	if v.Rehearsal {
		c.row("Rehearsal", "it reaches nobody and counts for nothing")
	}
	c.row("Status", v.Case.State())
	if v.Reason != "" && v.Status != cases.Held {
		c.row("Reason", v.Reason)
	}
	c.row("Subject", v.Subject)
	c.row("Requester", cmp.Or(v.Requester, "not named"))
	c.row("Opened", localTime(v, v.Opened)+", "+render.Arrival(v.Via))
	if v.Waiting != nil && !v.Waiting.Expires.IsZero() {
		c.row("Expires", localTime(v, v.Waiting.Expires))
	}
	if v.Total != "" {
		c.row("Total", total(v))
	}
	c.row("Digest", v.Digest)
	showValues(c, v)
	showList(c, "Flags", v.Flags, func(flag string) []string { return []string{"! " + flag} })
	if v.Waiting != nil {
		showList(c, "Questions", v.Waiting.Questions, func(q cases.Ask) []string { return []string{v.Case.OnItems(q.Text, q.Item)} })
	}
	showList(c, "Files", v.Files, func(f cases.File) []string {
		if f.Supporting {
			return []string{f.Name, f.SHA256[:12], "supporting"}
		}
		return []string{f.Name, f.SHA256[:12]}
	})
	showList(c, "Verdicts", v.Verdicts, func(d cases.Verdict) []string {
		return []string{string(d.Word), d.By, fmt.Sprintf("round %d, level %d", d.Round, d.Level), localTime(v, d.At), render.Via(d.Via), d.Note}
	})
	showList(c, "Notes", v.Notes, func(n cases.Note) []string { return []string{n.By, n.Text} })
	if v.Document != nil {
		c.heading("Document")
		c.row("  " + v.Document.Name)
	} else {
		showList(c, "Goes to", v.Case.Recipients, func(r cases.Recipient) []string { return []string{r.To, r.Address} })
	}
	showList(c, "Deliveries", slices.Concat(v.Deliveries, v.Notices), func(d cases.Delivery) []string {
		return []string{string(d.Purpose) + " to " + d.To, string(d.Status), d.Detail}
	})
}

func showList[T any](c columns, title string, list []T, cells func(T) []string) {
	if len(list) > 0 {
		c.heading(title)
	}
	for _, element := range list {
		row := cells(element)
		row[0] = "  " + row[0]
		c.row(row...)
	}
}

func showValues(c columns, v desk.View) {
	for item := 0; item <= len(v.Items); item++ {
		values := slices.DeleteFunc(slices.Clone(v.Sources), func(s desk.Sourced) bool { return s.Item != item })
		title := "Fields"
		if item > 0 {
			title = fmt.Sprintf("Item %d", item)
			if file, ok := v.Case.File(v.Case.Items[item-1].File); ok {
				title += ", from " + file.Name
			}
		}
		showList(c, title, values, func(s desk.Sourced) []string {
			if s.Doubt != "" {
				return []string{s.Field, "?", s.Doubt}
			}
			return []string{s.Field, cmp.Or(s.Text, "-"), render.Source(s.Value)}
		})
	}
}

// sayNext names the command that moves the case on.
func (a *app) sayNext(v desk.View) {
	var next string
	switch w := v.Waiting; {
	case v.Erased:
		return
	case v.Status == cases.Working:
		next = "run --until-idle"
	case v.Status == cases.Done:
		next = "cases fetch " + v.ID + " DIR"
	case w == nil:
		return
	case w.Kind == cases.ApprovalWait:
		next = fmt.Sprintf("decide %s approve --as %s --digest %s", v.ID, w.On[0], v.Digest)
	case w.Kind == cases.QuestionWait:
		next = fmt.Sprintf("answer %s --as %s%s", v.ID, w.On[0], answerFlags(v))
	case w.Releasable:
		next = fmt.Sprintf("decide %s release --as %s   (or close)", v.ID, w.On[0])
	default:
		next = fmt.Sprintf("decide %s retry --as %s   (or close; the requester can also amend it)", v.ID, w.On[0])
	}
	a.say("\nNext: %s", a.command(next))
}

func answerFlags(v desk.View) string {
	first := v.Waiting.Questions[0]
	if first.Field == "" {
		return " --note TEXT [--set FIELD=VALUE]"
	}
	var flags string
	for _, q := range v.Waiting.Questions {
		if q.Item == first.Item {
			flags += " --set " + q.Field + "=VALUE"
		}
	}
	if first.Item > 0 && len(v.Items) > 1 {
		flags += fmt.Sprintf(" --item %d", first.Item)
	}
	return flags
}
