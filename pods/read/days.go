package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	// A date after one of these is not the day of the document.
	otherDays vocabulary = " due expiry expires expire expiration exp valid until till before by delivery delivered ship shipping shipped" +
		" birth print printed next last previous start end since return returns renewal period arrival departure" +
		" fallig falligkeit lieferung lieferdatum bis echeance livraison vencimiento vervaldatum "
	ownDays vocabulary = " invoice inv receipt bill transaction trans issue issued purchase sale sales document doc the "
)

var aside = regexp.MustCompile(`\([^)\d]*\)|(?i)[/&]\s*time\b`)

// dates finds a date field. A plain label outranks one with another word before
// it, and a job's only date field may take a text's only date with no label.
func (p *page) dates(f pods.Field) []cases.Value {
	var plain, qualified []cases.Value
	p.eachLabel(f, func(i int, at label) {
		v, ok := p.dateAfter(i, at)
		switch lead := wordsOf(p.lines[i].lead(at.from, at.start)); {
		case !ok:
		case len(lead) == 0 || ownDays.has(lead[len(lead)-1]):
			plain = append(plain, v)
		case !otherDays.has(lead[len(lead)-1]):
			qualified = append(qualified, v)
		}
	})
	only := !slices.ContainsFunc(p.job.Fields, func(other pods.Field) bool {
		return other.Type == pods.Date && other.Read() && other.Name != f.Name
	})
	switch {
	case !only:
		return append(plain, qualified...)
	case len(plain) > 0:
		return plain
	}
	return append(qualified, p.looseDates()...)
}

func (p *page) dateAfter(i int, at label) (cases.Value, bool) {
	l := p.lines[i]
	next, _ := slices.BinarySearchFunc(l.dates, at.end, func(d dateText, end int) int { return d.start - end })
	if next < len(l.dates) && l.dates[next].start < at.to {
		d := l.dates[next]
		v := valueOf(p.date(d, p.habit))
		if after := l.dates[next+1:]; len(after) > 0 && after[0].start < at.to && alternatives.has(keyOf(l.text[d.end:after[0].start])) {
			v = doubt("%s gives two dates", quote(l.text[at.start:after[0].end]))
		}
		return l.source(v, l.around(at.start, d.end)), leadsToValue(aside.ReplaceAllString(l.text[at.end:d.start], ""))
	}
	if below, ok := p.below(i, at); ok && leadsToValue(l.text[at.end:]) && len(below.dates) == 1 && below.isValue() {
		return below.source(valueOf(p.date(below.dates[0], p.habit)), l.text+" "+below.text), true
	}
	if words, ok := p.afterColon(i, at); ok && hasDigit(words) && len(l.dates) == 0 && len(words) <= maxWords {
		v := p.value(pods.Field{Type: pods.Date}, words, p.habit)
		return l.source(v, l.around(at.start, at.to)), v.Doubt == "" || !strings.Contains(words, ":")
	}
	return cases.Value{}, false
}

// What can stand between two dates of which either may be meant.
const alternatives vocabulary = " or oder ou and und "

// looseDates lists the dates that nothing marks as another day than the
// document's. What is no day in any order is a code, and is left out.
func (p *page) looseDates() []cases.Value {
	var found, yearless []cases.Value
	for i, l := range p.lines {
		for _, d := range l.dates {
			lead := wordsOf(strings.ToValidUTF8(l.text[max(0, d.start-24):d.start], ""))
			if i > 0 && l.isValue() && !hasDigit(p.lines[i-1].text) {
				lead = wordsOf(cut(p.lines[i-1].text, maxWords))
			}
			v := l.source(valueOf(p.date(d, p.habit)), l.around(d.start, d.end))
			switch {
			case otherDays.among(lead[max(0, len(lead)-3):]):
			case d.year == noYear:
				yearless = append(yearless, v)
			case d.year > 1900 || d.day <= 31 && d.month <= 31 && min(d.day, d.month) > 0 && min(d.day, d.month) <= 12:
				found = append(found, v)
			}
		}
	}
	return append(found, yearless...)
}
