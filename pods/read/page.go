package read

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const maxText = 1 << 20 // bytes of text that can be one document

// A page is a text, with the labels, sums and dates found in each line.
type page struct {
	*reader
	lines    []line // those that are not empty
	habit    habit
	currency string // the mark of another currency that the whole text is in
}

type line struct {
	sheet   int // its page, from 1, in a text that has several
	number  int
	text    string
	labels  []label
	figures []figure
	dates   []dateText
}

// A label is a place where a line names a field.
type label struct {
	field      string
	start, end int
	from, to   int // how far the words around it reach: to the labels on either side
}

func (r *reader) text(text string) content {
	if err := checkText(text); err != nil {
		return content{unread: err.Error()}
	}
	items := r.newPage(text).items()
	if len(items[0].Values) == 0 && r.needsValues() {
		return content{unread: "it has no labelled value that this job asks for"}
	}
	return content{items: items}
}

func (r *reader) newPage(text string) *page {
	p := &page{reader: r}
	sheets := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Trim(text, "\f")), "\f")
	for n, sheet := range sheets {
		at := line{}
		if len(sheets) > 1 {
			at.sheet = n + 1
		}
		raw := strings.Split(sheet, "\n")
		dropMailHeaders(raw)
		for i := 0; i < len(raw); i++ {
			parts, paired := r.underHeadings(raw[i:])
			if paired {
				i++
			} else {
				parts = raw[i : i+1]
			}
			for _, words := range parts {
				at.number, at.text = i+1, strings.TrimLeft(clean(words), "> ")
				p.add(at)
			}
		}
	}
	p.currency = p.currencyOrElse("")
	return p
}

func (p *page) add(l line) {
	if l.text == "" {
		return
	}
	if strings.ContainsRune(l.text, unicode.ReplacementChar) {
		l.text = lostMark.ReplaceAllString(l.text, "${2}¤${1}")
	}
	l.labels, l.dates = p.labelsIn(l.text), datesIn(l.text)
	l.figures = p.figures(masked(l))
	for _, f := range l.figures {
		if hasCents(f) {
			p.habit.seeNumber(f.digits)
		}
	}
	for _, d := range l.dates {
		if d.year > 1900 { // with a short year it may be a code
			p.habit.seeDate(d)
		}
	}
	p.lines = append(p.lines, l)
}

// currencyOrElse gives the other currency that the lines are in, or if they
// have no marks, the one that is given.
func (p *page) currencyOrElse(unmarked string) string {
	var marks []string
	for _, l := range p.lines {
		marks = append(marks, p.marksIn(l.text, l.figures)...)
	}
	if len(marks) == 0 {
		return unmarked
	}
	return p.otherCurrency(marks)
}

var (
	leaders = regexp.MustCompile(`\.{2,}`)
	// A character that was lost beside a sum may have been any currency's.
	lostMark = regexp.MustCompile(`\x{fffd}+( ?\d)|(\d ?)\x{fffd}+`)
)

// masked hides dates and rows of dots, which are no part of a sum.
func masked(l line) string {
	text := leaders.ReplaceAllFunc([]byte(l.text), func(dots []byte) []byte { return bytes.Repeat([]byte("_"), len(dots)) })
	for _, d := range l.dates {
		if d.year != noYear {
			copy(text[d.start:], strings.Repeat("_", d.end-d.start))
		}
	}
	return string(text)
}

var (
	quotedFrom   = regexp.MustCompile(`(?i)^[>*\s]*(from|von|de|van) ?:.*@`)
	quotedHeader = regexp.MustCompile(`(?i)^[>*\s]*(date|sent|to|cc|reply-to|subject|datum|gesendet|an|betreff|envoyé|à|objet|fecha|enviado( el)?|para|asunto|verzonden|aan|onderwerp) ?:`)
	quotedIntro  = regexp.MustCompile(`(?i)^[>\s]*(on|am|le|el|op) .*(\d:\d\d.*@|\b(wrote|schrieb|a écrit|escribió|schreef).*:\s*$)`)
)

// dropMailHeaders blanks what a mail program writes above quoted text: the day
// on which a receipt was forwarded is not its date.
func dropMailHeaders(lines []string) {
	inHeader := false
	for i, l := range lines {
		inHeader = quotedFrom.MatchString(l) || inHeader && quotedHeader.MatchString(l)
		if inHeader || quotedIntro.MatchString(l) {
			lines[i] = ""
		}
	}
}

// A phrase finds one of a field's labels, whatever its case and spacing.
type phrase struct {
	field   string
	pattern *regexp.Regexp
}

// phrasesOf includes the labels of fields that are not read, so that
// "line price" is never taken for "price".
func phrasesOf(fields []pods.Field) []phrase {
	var phrases []phrase
	for _, f := range fields {
		for _, name := range append([]string{f.Name}, f.Labels...) {
			words := strings.FieldsFunc(strings.TrimRight(clean(name), ":."), func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' })
			for i, w := range words {
				words[i] = regexp.QuoteMeta(w)
			}
			if len(words) > 0 {
				phrases = append(phrases, phrase{f.Name, regexp.MustCompile(`(?i)` + strings.Join(words, `[\s\p{Zs}_-]*`))})
			}
		}
	}
	return phrases
}

// labelsIn finds whole-word labels. Where two overlap, the longer wins.
func (r *reader) labelsIn(text string) []label {
	var all, kept []label
	for _, p := range r.phrases {
		for _, at := range p.pattern.FindAllStringIndex(text, -1) {
			if !joined(lastRune(text[:at[0]]), firstRune(text[at[0]:])) && !joined(lastRune(text[:at[1]]), firstRune(text[at[1]:])) {
				all = append(all, label{field: p.field, start: at[0], end: at[1], to: len(text)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b label) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, l := range all {
		if len(kept) == 0 {
			kept = append(kept, l)
			continue
		}
		switch last := &kept[len(kept)-1]; {
		case l.field == last.field && (l.start < last.end || strings.Trim(text[last.end:l.start], " /") == ""): // "total amount"
			last.end = max(last.end, l.end)
		case l.start >= last.end:
			last.to, l.from = l.start, last.end
			kept = append(kept, l)
		}
	}
	return kept
}

func joined(a, b rune) bool {
	return unicode.In(a, unicode.Latin, unicode.Cyrillic, unicode.Greek) && unicode.In(b, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

// values reads each field that comes from the request.
func (p *page) values() cases.Values {
	values := cases.Values{}
	for _, f := range p.job.Fields {
		var found []cases.Value
		switch {
		case !f.Read():
		case f.Type == pods.Money:
			found = p.money(f)
		case f.Type == pods.Date:
			found = p.dates(f)
		default:
			found = p.labelled(f)
		}
		if len(found) > 0 {
			values[f.Name] = agreed(found...)
		}
	}
	return values
}

// eachLabel visits a field's labels, with the index of their lines.
func (p *page) eachLabel(f pods.Field, visit func(int, label)) {
	for i, l := range p.lines {
		for _, at := range l.labels {
			if at.field == f.Name {
				visit(i, at)
			}
		}
	}
}

func (l line) source(v cases.Value, words string) cases.Value {
	return sourced(v, cases.FromDocument, l.place(), words)
}

func (l line) place() string {
	if l.sheet > 0 {
		return fmt.Sprintf("page %d, line %d", l.sheet, l.number)
	}
	return fmt.Sprintf("line %d", l.number)
}

// around gives a line, or of a long one the part that leads up to end.
func (l line) around(start, end int) string {
	if len(l.text) <= maxWords {
		return l.text
	}
	return l.text[start:end]
}

var clauseEnd = regexp.MustCompile(`^(?s:.*)(?:[\d%][.,]?\s|[;|!?\t]|[\pL)][.,]\s|\s\s)`)

// lead gives the words that come just before a place, in the same clause or column.
func (l line) lead(from, start int) string {
	before := strings.ToValidUTF8(l.text[max(from, start-80):start], "")
	return before[len(clauseEnd.FindString(before)):]
}

// below gives the next line if it can only hold the value of the label that
// ends line i: stacked labels, or stacked values, could pair up either way.
func (p *page) below(i int, at label) (line, bool) {
	l := p.lines[i]
	if i+1 == len(p.lines) || len(l.labels) > 1 || hasDigit(l.text[at.end:]) || p.lines[i+1].number > l.number+2 || p.lines[i+1].sheet != l.sheet {
		return line{}, false
	}
	if i > 0 && (strings.HasSuffix(p.lines[i-1].text, ":") && p.lines[i-1].number == l.number-1) {
		return line{}, false
	}
	next := p.lines[i+1]
	return next, i+2 == len(p.lines) || !next.isValue() || !p.lines[i+2].isValue()
}

// isValue reports whether a line is one sum or one date, and nothing else.
func (l line) isValue() bool {
	if len(l.dates) == 1 && len(l.text) <= maxWords {
		_, whole := wholeDate(l.text)
		return whole
	}
	return len(l.figures) == 1 && strings.Trim(l.text[:l.figures[0].start]+l.text[l.figures[0].end:], ":* ") == ""
}
