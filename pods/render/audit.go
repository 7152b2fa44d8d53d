package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods/cases"
)

// Past this many items, the sources of each run together to save paper.
const manyItems = 20

func (d *document) paragraph(st style, s string) {
	d.add(row{cells: []cell{st.cell(s, d.width())}, pad: 1.75})
}

func (d *document) flags() {
	d.section("Flags")
	if len(d.c.Flags) == 0 {
		d.paragraph(d.label, "None raised.")
	}
	mark := d.strong
	mark.ink = d.alarm
	for _, f := range d.c.Flags {
		d.add(row{pad: 1.75, cells: []cell{mark.cell("!", 4), d.body.cell(Line(f.Text), d.width()-4-gutter)}})
	}
}

func (d *document) approvals() {
	d.section("Approvals")
	for _, s := range d.c.Issue.Signatures {
		who := Line(cmp.Or(s.Name, s.By)) + ", " + authority(s.Authority)
		if s.For != "" {
			person, _ := d.pod.Person(s.For)
			who += ", standing in for " + Line(cmp.Or(person.Name, s.For))
		}
		if s.Own {
			who += ", on their own request"
		}
		how := "Approved " + d.when(s.At) + ", " + Via(s.Via)
		if s.Note != "" {
			how += "\nNote: “" + Line(s.Note) + "”"
		}
		first := d.pairRow(fmt.Sprintf("Level %d", s.Level), "")
		first.cells[1] = d.strong.cell(who, first.cells[1].width)
		first.before, first.pad = 2, 0
		d.keep(first)
		d.pair("", how)
	}
	if d.c.Issue.SelfApproval {
		d.pair("Self-approval", "This pod lets people approve their own requests (self_approval: true).")
	}
}

func authority(how string) string {
	switch how {
	case "by":
		return "as a named approver"
	case "else":
		return "as the fallback approver"
	case "owner":
		return "as the owner, for want of an eligible approver"
	}
	return "with the authority “" + Line(how) + "”"
}

func (d *document) notes() {
	if len(d.c.Notes) > 0 {
		d.section("Notes")
	}
	for _, n := range d.c.Notes {
		d.pair(d.when(n.At), Line(name(d.pod, n.By)+": “"+n.Text+"”"))
	}
}

func (d *document) files() {
	if len(d.c.Files) == 0 {
		return
	}
	supplied := map[string][]int{}
	for i, item := range d.c.Items {
		supplied[item.File] = append(supplied[item.File], i+1)
	}
	itemised := slices.ContainsFunc(d.c.Items, func(item cases.Item) bool { return len(item.Values) > 0 })
	d.section("Files")
	for _, f := range d.c.Files {
		name, use := Line(f.Name), itemRanges(supplied[f.SHA256])
		if !itemised {
			use = "Request"
		}
		if f.Supporting {
			use = "Supporting"
		} else if f.Unread != "" {
			name += " (not read, as " + Line(f.Unread) + ")"
		}
		first, hash := d.pairRow(use, name), d.pairRow("", "")
		first.before, first.pad = 2, 0
		hash.cells[1] = d.small.cell("SHA-256 "+f.SHA256, hash.cells[1].width)
		d.keep(first)
		d.add(hash)
	}
}

// itemRanges writes rising item numbers as "Items 1–3, 7".
func itemRanges(items []int) string {
	switch len(items) {
	case 0:
		return "No item"
	case 1:
		return fmt.Sprintf("Item %d", items[0])
	}
	var runs []string
	for i := 0; i < len(items); i++ {
		first, run := i, strconv.Itoa(items[i])
		for i+1 < len(items) && items[i+1] == items[i]+1 {
			i++
		}
		if i > first {
			run += "–" + strconv.Itoa(items[i])
		}
		runs = append(runs, run)
	}
	return "Items " + strings.Join(runs, ", ")
}

func (d *document) sources() {
	sep := "\n"
	if len(d.c.Items) > manyItems {
		sep = " · "
	}
	var rows []row
	note := func(of string, values cases.Values) {
		if phrases := d.origins(values); len(phrases) > 0 {
			r := d.pairRow(of, strings.Join(phrases, sep))
			r.pad = 3
			rows = append(rows, r)
		}
	}
	note("Details", d.c.Fields)
	for i, item := range d.c.Items {
		note(fmt.Sprintf("Item %d", i+1), item.Values)
	}
	if len(rows) > 0 {
		d.section("Sources")
	}
	for _, r := range rows {
		d.add(r)
	}
}

func (d *document) origins(values cases.Values) []string {
	var phrases []string
	for _, f := range d.fields {
		if v, ok := values[f.Name]; ok {
			v.Source.By = name(d.pod, v.Source.By)
			phrases = append(phrases, Label(f.Name)+": "+Source(v))
		}
	}
	return phrases
}

func (d *document) ledger() {
	issue := d.c.Issue
	d.keep(d.pairRow("Ledger", issue.Ledger))
	d.keep(d.pairRow("Entry", fmt.Sprintf("Case %s, entry %d", d.c.ID, issue.Entry.N)))
	d.add(d.pairRow("Entry hash", issue.Entry.Hash))
}
