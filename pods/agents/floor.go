package agents

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
)

// A floor tests what a model read against the document. A picture has no words.
type floor struct {
	turn  Turn
	file  cases.File
	words string
}

func (fl floor) test(a answer) (rows []cases.Values, findings []string) {
	for i, own := range fl.shares(a) {
		row := cases.Values{}
		for _, f := range fl.turn.readFields() {
			text := a.rows[i][f.Name]
			if text == "" {
				continue
			}
			v := fl.value(f, text, own, a.rows[i][currencyKey])
			v.Source.File, v.Source.By = fl.file.Name, fl.turn.Case.At
			if row[f.Name] = v; v.Doubt != "" {
				findings = append(findings, fmt.Sprintf("%s in %s: %s", f.Name, fl.file.Name, v.Doubt))
			}
		}
		rows = append(rows, row)
	}
	return rows, findings
}

func (fl floor) value(f pods.Field, text, own, currency string) cases.Value {
	p := fl.turn.Pod
	doubt := func(why string) cases.Value {
		return cases.Value{Source: cases.Source{Kind: cases.FromAgent}, Doubt: fmt.Sprintf("the model read %q, %s", clip(text, 80), why)}
	}
	switch {
	case f.Type == pods.Money && currency != "" && !strings.EqualFold(currency, p.Job.Currency):
		v := doubt("in " + clip(currency, 10))
		v.Original = text + " " + clip(currency, 10)
		return v
	case isImage(fl.file) && slices.ContainsFunc(p.Job.SendTo, func(r pods.Recipient) bool { return r.To == pods.FieldPrefix+f.Name }):
		return doubt("and nothing is sent to an address that only a model has seen")
	case isImage(fl.file):
		return cases.Value{Text: text, Source: cases.Source{Kind: cases.Seen}}
	}
	if f.Type == pods.Choice && !fl.turn.steers(f) {
		return cases.Value{Text: text, Source: cases.Source{Kind: cases.FromAgent, Words: "a judgement, not read from the document"}}
	}
	if f.Type == pods.Choice {
		f.Type = pods.Text
	}
	source, stated := read.Supports(&p.Charter, f, text, fl.words)
	if !stated {
		return doubt("which the document's words do not state")
	}
	if !f.PerCase() && own != fl.words {
		if source, stated = read.Supports(&p.Charter, f, text, own); !stated {
			return doubt("which this item's own words do not state")
		}
	}
	return cases.Value{Text: text, Source: source}
}

// shares gives each row the lines that can be its own: those between its
// neighbours' anchors. An anchor is the line of a row's total, and no two rows
// have the same one. Other lines are blanked, so that all keep their numbers.
func (fl floor) shares(a answer) []string {
	if len(a.rows) == 1 {
		return []string{fl.words}
	}
	lines := strings.SplitAfter(fl.words, "\n")
	blank := make([]string, len(lines))
	for i, line := range lines {
		blank[i] = strings.Repeat("\f", strings.Count(line, "\f")) + "\n"
	}
	part := func(from, to int) string { return strings.Join(slices.Concat(blank[:from], lines[from:to]), "") }
	shares := make([]string, len(a.rows))
	from, last, lastFrom := 0, -1, 0
	for i, row := range a.rows {
		f, ok := fl.anchor(row)
		at := from + sort.Search(len(lines)-from, func(n int) bool {
			_, stated := read.Supports(&fl.turn.Pod.Charter, f, row[f.Name], part(from, from+n+1))
			return ok && stated
		})
		if at == len(lines) {
			continue
		}
		if last >= 0 {
			shares[last] = part(lastFrom, at)
		}
		shares[i] = part(from, len(lines))
		last, lastFrom, from = i, from, at+1
	}
	return shares
}

// anchor picks the row's total, or else its first value that words can state.
func (fl floor) anchor(row map[string]string) (pods.Field, bool) {
	fields := slices.DeleteFunc(fl.turn.readFields(), func(f pods.Field) bool {
		return f.PerCase() || f.Type == pods.Choice || row[f.Name] == ""
	})
	if len(fields) == 0 {
		return pods.Field{}, false
	}
	return fields[max(0, slices.IndexFunc(fields, func(f pods.Field) bool { return f.Name == fl.turn.Pod.Job.Total }))], true
}

// steers reports whether a wire, a level, a sum or a rule that nobody can waive
// may turn on the field. If so, a model's judgement of it is not enough.
func (t Turn) steers(f pods.Field) bool {
	job := t.Current.Job
	exprs := slices.Clone(job.SameWhen)
	if job.AtMost != nil {
		exprs = append(exprs, job.AtMost.Per)
	}
	for _, level := range job.Approvals {
		exprs = append(exprs, string(level.When))
	}
	for _, rule := range job.Never {
		exprs = append(exprs, string(rule.When))
	}
	for _, computed := range t.Pod.Computed() {
		exprs = append(exprs, string(computed.Compute))
	}
	for _, m := range t.Pod.Members {
		for _, w := range m.Wires {
			exprs = append(exprs, string(w.When))
		}
	}
	return strings.Contains(strings.Join(exprs, " "), f.Name)
}
