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

// A tested is a model's answer after the floor, with each row's sums placed
// among the others.
type tested struct {
	rows      []cases.Values
	standings []map[string]read.Standing
}

func (fl floor) test(a answer) (r tested, findings []string) {
	shares := fl.shares(a)
	sided := map[string]bool{}
	for _, f := range fl.turn.readFields() {
		sided[f.Name] = len(shares) > 1 && fl.onOneSide(f, a, shares)
	}
	for i, own := range shares {
		row, standings := cases.Values{}, map[string]read.Standing{}
		for _, f := range fl.turn.readFields() {
			text := a.rows[i][f.Name]
			if text == "" {
				continue
			}
			words := own.sure
			if sided[f.Name] {
				words = own.all
			}
			v := fl.value(f, text, words, a.rows[i][currencyKey])
			if f.Type == pods.Money && v.Source.Kind == cases.FromDocument {
				v, standings[f.Name] = fl.place(f, v, own.all)
			}
			v.Source.File, v.Source.By = fl.file.Name, fl.turn.Case.At
			if row[f.Name] = v; v.Doubt != "" {
				findings = append(findings, fmt.Sprintf("%s in %s: %s", f.Name, fl.file.Name, v.Doubt))
			}
		}
		r.rows, r.standings = append(r.rows, row), append(r.standings, standings)
	}
	return r, findings
}

func misread(text, why string) cases.Value {
	return cases.Value{Source: cases.Source{Kind: cases.FromAgent}, Doubt: fmt.Sprintf("the model read %q, %s", clip(text, 80), why)}
}

// place holds a stated sum against the other sums in its item's words.
func (fl floor) place(f pods.Field, v cases.Value, own string) (cases.Value, read.Standing) {
	if f.PerCase() {
		own = fl.words
	}
	s := read.StandingOf(&fl.turn.Pod.Charter, f, v.Text, own)
	if s.Aside && f.Name == fl.turn.Pod.Job.Total {
		v = misread(v.Text, "which the document gives only as a payment, change, a tax or a subtotal")
	}
	return v, s
}

func (fl floor) value(f pods.Field, text, own, currency string) cases.Value {
	p := fl.turn.Pod
	doubt := func(why string) cases.Value { return misread(text, why) }
	switch {
	case f.Type == pods.Money && currency != "" && !strings.EqualFold(currency, p.Job.Currency):
		v := doubt("in " + clip(currency, 10))
		v.Original = text + " " + clip(currency, 10)
		return v
	case slices.ContainsFunc(p.Job.SendTo, func(r pods.Recipient) bool { return r.To == pods.FieldPrefix+f.Name }):
		return doubt("and nothing is sent to an address that only a model has seen or chosen")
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

// A share is the lines that can be a row's own. Other lines are blanked, so
// that all keep their numbers.
type share struct {
	all          string
	above, below string // of all: up to the row's anchor, and from it
	sure         string // of all: those that cannot be a neighbour's
}

// shares gives each row the lines between its neighbours' anchors, as far as a
// break. An anchor is the line of a row's total, and no two rows have the same one.
func (fl floor) shares(a answer) []share {
	if len(a.rows) == 1 {
		return []share{{all: fl.words, sure: fl.words}}
	}
	lines := strings.SplitAfter(fl.words, "\n")
	blank := make([]string, len(lines))
	for i, line := range lines {
		blank[i] = strings.Repeat("\f", strings.Count(line, "\f")) + "\n"
	}
	part := func(from, to int) string { return strings.Join(slices.Concat(blank[:from], lines[from:to]), "") }
	type span struct{ row, from, sureFrom, at, sureTo, to int }
	var spans []span
	from := 0
	for i, row := range a.rows {
		f, ok := fl.anchor(row)
		at := from + sort.Search(len(lines)-from, func(n int) bool {
			return ok && fl.states(f, row[f.Name], part(from, from+n+1))
		})
		if at == len(lines) {
			continue
		}
		next := span{i, from, from, at, len(lines), len(lines)}
		if len(spans) > 0 {
			last := &spans[len(spans)-1]
			last.sureTo, last.to, next.sureFrom = from, at, at
			if n, paged, ok := soleBreak(lines[from : at+1]); ok {
				last.to, next.from = from+n, from+n
				if paged {
					last.sureTo, next.sureFrom = from+n, from+n
				}
			}
		}
		spans, from = append(spans, next), at+1
	}
	shares := make([]share, len(a.rows))
	for _, s := range spans {
		shares[s.row] = share{part(s.from, s.to), part(s.from, s.at+1), part(s.at, s.to), part(s.sureFrom, s.sureTo)}
	}
	return shares
}

// soleBreak finds the one page break in lines, or else the one run of blank lines.
func soleBreak(lines []string) (at int, paged, ok bool) {
	var pages, blanks []int
	for i, line := range lines {
		if strings.Contains(line, "\f") {
			pages = append(pages, i)
		}
		if strings.TrimSpace(line) == "" && (i == 0 || strings.TrimSpace(lines[i-1]) != "") {
			blanks = append(blanks, i)
		}
	}
	switch {
	case len(pages) == 1:
		return pages[0], true, true
	case len(pages) == 0 && len(blanks) == 1:
		return blanks[0], false, true
	}
	return 0, false, false
}

// onOneSide reports whether every row has the field above its anchor, or every
// row below. Only then is it known whose the lines between two anchors are.
func (fl floor) onOneSide(f pods.Field, a answer, shares []share) bool {
	above, below := true, true
	for i, s := range shares {
		above = above && fl.states(f, a.rows[i][f.Name], s.above)
		below = below && fl.states(f, a.rows[i][f.Name], s.below)
	}
	return above || below
}

func (fl floor) states(f pods.Field, text, words string) bool {
	if f.Type == pods.Choice {
		f.Type = pods.Text
	}
	_, stated := read.Supports(&fl.turn.Pod.Charter, f, text, words)
	return stated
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
