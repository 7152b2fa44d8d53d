package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	// A label with one of these words names a code, which has a digit in it.
	codeWords vocabulary = " no nr number nummer numero num id ref reference "
)

var (
	colon     = regexp.MustCompile(`(?i)^[\s*]*(?:name|no|nr|number|nummer|#)?[.\s*]*[:=：][\s*]*`)
	valueEnd  = regexp.MustCompile(`\t|\s\||\s{2,}[\pL ./#]+:|\s{3,}`)
	codeAfter = regexp.MustCompile(`(?i)^[\s-]*((?:(?:no|nr|number|nummer)\b\.?|[#:=]|\s|\b(?:is|was|ist|lautet)\b)*)([\pL\d](?:[\pL\d/_.-]*[\pL\d])?)`)
	codeLine  = regexp.MustCompile(`^\s+([A-Z\d][A-Z\d /-]*)$`)
	mailShape = regexp.MustCompile(`[^\s<>(),;:"]+@[\pL\d.-]*[\pL\d]`)
)

// labelled finds a text, choice, email or number field.
func (p *page) labelled(f pods.Field) []cases.Value {
	var found []cases.Value
	p.eachLabel(f, func(i int, at label) {
		l := p.lines[i]
		words, ok := p.afterColon(i, at)
		switch rest := cut(l.text[at.end:], 2*maxWords); {
		case ok && f.Type == pods.Text && isCode(f):
			if v, ok := codeIn(words); ok {
				found = append(found, l.source(v, l.text[at.start:at.end]+": "+words))
			}
		case ok:
			found = append(found, l.source(p.stated(f, words), l.text[at.start:at.end]+": "+words))
		default:
			if v, ok := p.inProse(f, l, at, rest); ok {
				found = append(found, l.source(v, l.around(at.start, at.end+len(rest))))
			}
		}
	})
	return found
}

// afterColon gives the words after "Label:", if the label begins a clause.
func (p *page) afterColon(i int, at label) (string, bool) {
	l := p.lines[i]
	sep := colon.FindString(cut(l.text[at.end:], maxWords))
	if sep == "" && strings.HasPrefix(l.text[at.end:], "\t") {
		sep = "\t"
	}
	if sep == "" || !l.opens(at) {
		return "", false
	}
	start, end := at.end+len(sep), len(l.text)
	later, _ := slices.BinarySearchFunc(l.labels, start, func(other label, start int) int { return other.start - start })
	for _, next := range l.labels[later:] {
		if colon.MatchString(cut(l.text[next.end:], maxWords)) {
			end = next.start
			break
		}
	}
	words := l.text[start:end]
	if stop := valueEnd.FindStringIndex(words); stop != nil {
		words = words[:stop[0]]
	}
	if next, ok := p.below(i, at); ok && start == len(l.text) && next.number == l.number+1 && len(next.labels) == 0 && !strings.Contains(next.text, ":") {
		words = next.text
	}
	words = strings.Trim(words, " ,;|*")
	return words, words != "" && !strings.HasSuffix(words, ":") // that is the next label
}

// opens reports whether a label begins a clause, or follows another's value.
func (l line) opens(at label) bool {
	if len(wordsOf(l.lead(at.from, at.start))) == 0 {
		return at.from == 0 || strings.TrimSpace(l.text[at.from:at.start]) != ""
	}
	between := l.text[at.from:at.start]
	sep := colon.FindString(cut(between, maxWords))
	return at.from > 0 && sep != "" && strings.TrimSpace(between[len(sep):]) != ""
}

// stated reads the words after a colon, which may end a sentence or name a unit.
func (p *page) stated(f pods.Field, words string) cases.Value {
	if f.Type != pods.Text {
		words = strings.TrimRight(words, ".!")
	}
	if number, unit, ok := strings.Cut(words, " "); ok && f.Type == pods.Number && units.has(fold(unit)) {
		words = number
	}
	return p.value(f, words, p.habit)
}

const units vocabulary = " pc pcs piece pieces unit units item items stk stuck "

func isCode(f pods.Field) bool {
	return f.Type == pods.Text && slices.ContainsFunc(append([]string{f.Name}, f.Labels...), namesCode)
}

func namesCode(label string) bool {
	return strings.Contains(label, "#") || slices.ContainsFunc(wordsOf(label), func(w string) bool {
		return codeWords.has(w) || strings.HasSuffix(w, "nummer")
	})
}

// codeIn takes the code that words begin with, and leaves the prose after it.
func codeIn(words string) (cases.Value, bool) {
	var code []string
	for _, w := range strings.Fields(strings.TrimLeft(cut(words, maxWords), "#")) {
		bare := strings.TrimRight(w, ".,;!?")
		if !hasDigit(w) && (w != strings.ToUpper(w) || !isAlphanumeric(firstRune(w)) || slices.ContainsFunc(code, hasDigit)) || w[0] == '(' || len(datesIn(w)) > 0 && len(code) > 0 {
			break
		}
		if code = append(code, bare); bare != w {
			break
		}
	}
	return cases.Value{Text: strings.Join(code, " ")}, slices.ContainsFunc(code, hasDigit)
}

// inProse takes only what has a shape of its own from after a label with no colon.
func (p *page) inProse(f pods.Field, l line, at label, rest string) (cases.Value, bool) {
	bare := strings.Trim(rest, " \t.:-")
	switch {
	case f.Type == pods.Email:
		place := mailShape.FindStringIndex(rest)
		if place == nil || !leadsToValue(rest[:place[0]]) || !l.opens(at) {
			return cases.Value{}, false
		}
		return p.value(f, rest[place[0]:place[1]], p.habit), true
	case f.Type == pods.Choice:
		v := p.value(f, bare, p.habit)
		return v, v.Doubt == "" && l.opens(at)
	case f.Type == pods.Number:
		v := p.value(f, strings.Trim(l.text[at.end:at.to], " \t.,;:"), p.habit)
		return v, v.Doubt == "" && l.opens(at)
	case isCode(f):
		return codeInProse(l, at, rest)
	}
	if m := codeLine.FindStringSubmatch(rest); m != nil && at.start == 0 && hasDigit(strings.Fields(m[1])[0]) {
		return cases.Value{Text: m[1]}, true
	}
	return cases.Value{}, false
}

var count = regexp.MustCompile(`^\d{1,4}$`)

func codeInProse(l line, at label, rest string) (cases.Value, bool) {
	name := l.text[at.start:at.end]
	if namesCode(name) {
		rest = strings.TrimPrefix(rest, ".")
	}
	m := codeAfter.FindStringSubmatch(rest)
	if m == nil || !hasDigit(m[2]) || codeWords.has(fold(name)) && !l.opens(at) { // "phone number"
		return cases.Value{}, false
	}
	after := rest[len(m[0]):]
	if dates := datesIn(rest); len(dates) > 0 && dates[0].start < len(m[0]) {
		return cases.Value{}, false
	}
	if isDigit(firstRune(strings.TrimLeft(after, " ,"))) && len(datesIn(after)) == 0 && !strings.HasPrefix(after, "  ") {
		return doubt("it is not clear where %s ends", quote(name+rest)), true
	}
	// "order 200 spokes" names no order.
	announced := namesCode(name + " " + m[1])
	counts := count.MatchString(m[2]) && (len(m[2]) < 4 || len(wordsOf(cut(after, 2))) > 0)
	return cases.Value{Text: m[2]}, announced || !counts
}
