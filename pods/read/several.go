package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

var (
	laterPage = regexp.MustCompile(`(?i)\b(page|seite|pagina|página)\W{0,9}([2-9]|[1-9]\d+)\b|\b(carried|brought) forward\b|übertrag`)
	firstPage = regexp.MustCompile(`(?i)\b(page|seite|pagina|página)\W{0,9}1\b`)
)

// items gives one item, or one for each page where each is surely a bill of its own.
func (p *page) items() []cases.Item {
	whole, total := p.values(), p.field(p.job.Total)
	if total.Type != pods.Money || !total.Read() {
		return []cases.Item{{Values: whole}}
	}
	sheets := p.sheets()
	if items, ok := p.separate(sheets); ok {
		return items
	}
	if v := whole[total.Name]; v.Text != "" {
		if where, ok := p.secondBill(total, sheets, whole); ok {
			whole[total.Name] = doubted(v, "it may hold several bills, of which %s is only one (see %s)", quote(v.Source.Words), where)
		}
	}
	return []cases.Item{{Values: whole}}
}

// sheets splits a text at its page breaks.
func (p *page) sheets() []*page {
	var sheets []*page
	from := 0
	for i, l := range p.lines {
		if i+1 == len(p.lines) || p.lines[i+1].sheet != l.sheet {
			sheet := *p
			sheet.lines, from = p.lines[from:i+1], i+1
			sheet.currency = sheet.currencyOrElse(p.currency)
			sheets = append(sheets, &sheet)
		}
	}
	return sheets
}

func (p *page) has(shape *regexp.Regexp) bool {
	return slices.ContainsFunc(p.lines, func(l line) bool { return shape.MatchString(l.text) })
}

// A stub is what tells one bill from another.
type stub struct {
	total     decimal.Decimal
	day, code string
	paid      bool
}

func (p *page) stubOf(values cases.Values) (s stub, ok bool) {
	for _, f := range p.job.Fields {
		if f.Type == pods.Date {
			s.day += values[f.Name].Text
		} else if isCode(f) {
			s.code += values[f.Name].Text
		}
	}
	v := values[p.job.Total]
	total, err := decimal.NewFromString(v.Text)
	s.total, s.paid = total, p.newBill().pays(claim{line: -1, amount: total})
	return s, (err == nil || v.Original != "") && s.day+s.code != ""
}

// differs is false for a copy, and for an invoice with the receipt for its payment.
func (s stub) differs(other stub) bool {
	if s.code != "" && other.code != "" {
		return s.code != other.code
	}
	return s.code == other.code && !s.total.Equal(other.total) && (s.day != other.day || s.paid && other.paid)
}

func (p *page) separate(sheets []*page) ([]cases.Item, bool) {
	if len(sheets) < 2 || len(sheets) > MaxPages || p.has(laterPage) {
		return nil, false
	}
	var items []cases.Item
	var stubs []stub
	var all decimal.Decimal
	for i, sheet := range sheets {
		values := sheet.items()[0].Values
		s, ok := sheet.stubOf(values)
		if !ok || slices.ContainsFunc(stubs, func(other stub) bool { return !s.differs(other) }) {
			return nil, false
		}
		items, stubs, all = append(items, cases.Item{Row: i + 1, Values: values}), append(stubs, s), all.Add(s.total)
	}
	// A page that sums up the others is no further bill.
	return items, len(stubs) == 2 || !slices.ContainsFunc(stubs, func(s stub) bool { return s.total.Add(s.total).Equal(all) })
}

// secondBill finds where another bill seems to begin, though a total was settled.
func (p *page) secondBill(total pods.Field, sheets []*page, whole cases.Values) (string, bool) {
	if s, _ := p.stubOf(whole); len(sheets) > 1 {
		firsts := slices.DeleteFunc(slices.Clone(sheets), func(sheet *page) bool { return !sheet.has(firstPage) })
		billed := slices.DeleteFunc(slices.Clone(sheets), func(sheet *page) bool { return len(sheet.newBill().entries) == 0 })
		if len(billed) > 1 && (len(firsts) > 1 || s.code == "" && !p.has(laterPage)) {
			return billed[1].lines[0].place(), true
		}
	}
	claims := slices.DeleteFunc(p.claims(total), func(c claim) bool { return c.weight == weak || c.paid })
	if len(claims) > maxEntries {
		return p.lines[claims[1].line].place(), true
	}
	b := p.newBill()
	for i := 1; i < len(claims); i++ {
		if first, next := claims[i-1].line, claims[i].line; b.beginsAgain(first, next) {
			return p.lines[next].place(), true
		}
	}
	return b.paidAgain(whole[total.Name].Text)
}

// beginsAgain reports whether the lines of two totals belong to two bills: each
// has its own date, or the second repeats the top of the first or its payment.
func (b *bill) beginsAgain(first, next int) bool {
	before, between, after := b.lines[:first+1], b.lines[first+1:next+1], b.lines[next+1:]
	if before[0].sheet == b.lines[next].sheet && slices.ContainsFunc(between, func(l line) bool { return l.text == before[0].text }) {
		return true
	}
	if b.lines[first].text == b.lines[next].text && b.between(claim{line: first}, claim{line: next}, tender) &&
		slices.ContainsFunc(b.tenders, func(e entry) bool { return e.line > next }) {
		return true
	}
	own := b.daysIn(between)
	others := append(b.daysIn(before), b.daysIn(after)...)
	return len(own) > 0 && slices.ContainsFunc(others, func(day string) bool { return day != own[0] }) && b.lines[first].text == b.lines[next].text
}

func (p *page) daysIn(lines []line) []string {
	part := *p
	part.lines = lines
	var days []string
	for _, v := range part.looseDates() {
		if v.Text != "" {
			days = append(days, v.Text)
		}
	}
	return days
}

// paidAgain finds a payment of another sum beside one that settles the total.
func (b *bill) paidAgain(total string) (string, bool) {
	amount := decimal.RequireFromString(total).Abs()
	if b.change != nil || !slices.ContainsFunc(b.tenders, func(e entry) bool { return e.amount.Equal(amount) }) {
		return "", false
	}
	for _, e := range b.tenders {
		if text := b.lines[e.line].text; !e.amount.IsZero() && !b.rounds(e.amount.Sub(amount)) && !taxWords.among(e.words) && !strings.Contains(text, "%") {
			return b.lines[e.line].place(), true
		}
	}
	return "", false
}
