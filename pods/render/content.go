package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	labelWidth     = 104.0
	computedPlaces = 4
	timeLayout     = "2006-01-02 15:04 MST"
)

// compose is the one place that decides who sees what.
func (d *document) compose(a Audience) {
	insider := a == Insider
	for _, f := range d.pod.AllFields() {
		if insider || !f.Internal {
			d.fields = append(d.fields, f)
		}
	}
	d.masthead()
	if insider {
		// A subject can be a file's name, or say what an internal field holds.
		d.pair("Subject", Line(d.c.Subject))
		d.pair("Received", d.when(d.c.Opened)+", "+Arrival(d.c.Via))
	}
	d.pair("Issued", d.when(d.c.Issue.At))
	d.pair("Time zone", d.zone.String())
	d.details()
	d.items()
	d.sums()
	if insider {
		d.flags()
		d.approvals()
		d.notes()
		d.files()
		d.sources()
	}
	d.section("Ledger reference")
	if insider {
		// With the digest, an outsider could test guesses at an internal value.
		d.keep(d.pairRow("Approved digest", d.c.Issue.Digest))
	}
	d.ledger()
}

func (d *document) masthead() {
	d.add(row{cells: []cell{d.client.cell(Line(d.pod.Client), d.width())}})
	d.add(row{cells: []cell{d.title.cell(Line(Title(d.pod, d.c)), d.width())}, pad: 4, under: d.bar})
	d.add(row{pad: 4})
	d.pair("Case", d.c.ID)
	if d.c.Reverses != nil {
		d.pair("Reverses", "Case "+d.c.Reverses.Case+". What is listed below is undone.")
	}
	name, address := d.c.Issue.RequesterName, d.c.Requester.Address
	if name != "" && address != "" && name != address {
		name += " (" + address + ")"
	}
	d.pair("Requested by", Line(cmp.Or(name, address, d.c.Requester.Person, "Not named")))
}

func (d *document) section(name string) {
	d.keep(row{cells: []cell{d.heading.cell(name, d.width())}, before: 14, pad: 3})
}

func (d *document) pairRow(label, value string) row {
	return row{pad: 1.75, cells: []cell{d.label.cell(label, labelWidth), d.body.cell(value, d.width()-labelWidth-gutter)}}
}

// pair sets a label beside its value, if there is one.
func (d *document) pair(label, value string) {
	if value != "" {
		d.add(d.pairRow(label, value))
	}
}

func (d *document) when(t time.Time) string {
	return t.In(d.zone).Format(timeLayout)
}

// details sets the fields of the whole case.
func (d *document) details() {
	fields := slices.DeleteFunc(d.filled(d.c.Fields), d.underTotal)
	if len(fields) > 0 {
		d.section("Details")
		d.list(fields, d.c.Fields)
	}
}

// underTotal is true of a sum that is worked out for the whole case, such as a
// tax. Above the items, it would leave their total looking like the last word.
func (d *document) underTotal(f pods.Field) bool {
	total := slices.IndexFunc(d.fields, d.summed)
	return f.Type == pods.Money && f.Compute != "" && total >= 0 && d.c.Fields[d.fields[total].Name].Text == ""
}

func (d *document) sums() {
	for _, f := range d.filled(d.c.Fields) {
		if d.underTotal(f) {
			d.add(d.sumRow(Label(f.Name), f, d.c.Fields[f.Name].Text))
		}
	}
}

func (d *document) sumRow(label string, f pods.Field, value string) row {
	sum := d.total.cell(label+"    "+d.withCurrency(f, shown(f, value)), d.width())
	sum.right = true
	return row{cells: []cell{sum}, pad: 4}
}

// filled returns the visible fields that have a value in any of the sets.
func (d *document) filled(sets ...cases.Values) []pods.Field {
	return slices.DeleteFunc(slices.Clone(d.fields), func(f pods.Field) bool {
		return !slices.ContainsFunc(sets, func(v cases.Values) bool { return v[f.Name].Text != "" })
	})
}

func (d *document) list(fields []pods.Field, values cases.Values) {
	for _, f := range fields {
		d.pair(Label(f.Name), d.withCurrency(f, shown(f, values[f.Name].Text)))
	}
}

func (d *document) items() {
	sets := make([]cases.Values, len(d.c.Items))
	numbers := column{head: "Item", whole: true}
	for i, item := range d.c.Items {
		sets[i] = item.Values
		numbers.values = append(numbers.values, strconv.Itoa(i+1))
	}
	fields := d.totalLast(d.filled(sets...))
	columns := make([]column, len(fields))
	for i, f := range fields {
		columns[i] = d.column(f, sets)
	}
	bands, total := d.bands(d.sized(numbers), columns), d.totalRow(fields)
	prose := slices.ContainsFunc(fields, func(f pods.Field) bool { return f.Draft != "" })
	if len(sets) == 1 && (len(bands) > 1 || prose) {
		// One item that is wide or long reads better down the page than across it.
		d.section("Item")
		d.list(fields, sets[0])
		bands = nil
	}
	if len(bands) == 0 && total != nil {
		d.add(*total)
	}
	heading := "Items"
	for i, band := range bands {
		d.section(heading)
		heading = "Items, further fields"
		if i == len(bands)-1 {
			d.table(band, total)
		} else {
			d.table(band, nil)
		}
	}
}

// totalLast moves the field that is summed to the end, to stand over its total.
func (d *document) totalLast(fields []pods.Field) []pods.Field {
	i := slices.IndexFunc(fields, d.summed)
	if i < 0 {
		return fields
	}
	return slices.Concat(fields[:i], fields[i+1:], fields[i:i+1])
}

func (d *document) summed(f pods.Field) bool { return f.Name == d.pod.Job.Total }

func (d *document) column(f pods.Field, sets []cases.Values) column {
	c := column{head: Label(f.Name), right: numeric(f), whole: numeric(f) || f.Type == pods.Date}
	if f.Type == pods.Money && d.c.Currency != "" {
		c.head += " (" + d.c.Currency + ")"
	}
	for _, values := range sets {
		c.values = append(c.values, cmp.Or(shown(f, values[f.Name].Text), "—"))
	}
	return d.sized(c)
}

// totalRow is nil if the job has no total, or the audience may not see the field
// that it sums. It names that field unless it is the sum of money above it.
func (d *document) totalRow(columns []pods.Field) *row {
	i := slices.IndexFunc(d.fields, d.summed)
	if i < 0 || d.c.Issue.Total == "" {
		return nil
	}
	f, label := d.fields[i], "Total"
	if !slices.ContainsFunc(columns, d.summed) || f.Type != pods.Money {
		label += " (" + strings.ReplaceAll(f.Name, "_", " ") + ")"
	}
	return new(d.sumRow(label, f, d.c.Issue.Total))
}

func numeric(f pods.Field) bool { return f.Type == pods.Money || f.Type == pods.Number }

func (d *document) withCurrency(f pods.Field, s string) string {
	if f.Type != pods.Money {
		return s
	}
	return join(" ", d.c.Currency, s)
}

// shown keeps a value's canonical spelling, which reads the same in every
// country. Only a computed number is rounded, and is then marked.
func shown(f pods.Field, s string) string {
	if f.Type != pods.Number || f.Compute == "" {
		return s
	}
	n, err := decimal.NewFromString(s)
	if err != nil || n.Equal(n.Round(computedPlaces)) {
		return s
	}
	return "≈" + n.StringFixed(computedPlaces)
}
