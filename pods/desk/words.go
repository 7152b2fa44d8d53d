package desk

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
)

// verdictIn returns the word that is the whole of a text's first line, and the
// rest as a note. Any other first line is no verdict.
func verdictIn(text string) (cases.Word, string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	// ASCII only: ToLower would also take the Kelvin sign and its like.
	word := cases.Word(strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, strings.TrimSuffix(strings.TrimSpace(first), ".")))
	if word.Wait() == "" {
		return "", ""
	}
	return word, strings.TrimSpace(rest)
}

var statusQuestion = regexp.MustCompile(`(?im)(?:^|[,.!] +)\s*(?:where(?: is|['’]s| are) my\b|what(?: is|['’]s) the status\b|` +
	`what(?: has)? happened (?:to|with) my\b|any (?:news|update)s?\b|status(?: of\b| [0-9a-f]{16}|\W*$))`)

func asksStatus(text string) bool { return len(text) < 400 && statusQuestion.MatchString(text) }

// wordsOf is what a text says of the job's fields.
func wordsOf(p *pods.Pod, text string) cases.Values {
	reading, err := read.Request(&p.Charter, []read.Upload{{Name: cases.MessageFile, Data: []byte(text)}})
	if err != nil || len(reading.Documents) == 0 || len(reading.Documents[0].Items) == 0 {
		return nil
	}
	return reading.Documents[0].Items[0].Values
}

var answerLine = regexp.MustCompile(`(?i)^\s*(?:(\d{1,4})\.\s*)?([\pL\pN_ #]+?)\s*(?:\(item (\d{1,4})\))?\s*[:=]\s*(.*?)\s*$`)

var identifier = regexp.MustCompile(`^\S*\d\S*$`)

// answerIn reads a reply to a question: a line "label: value" for each value.
// Where one thing was asked, the value may stand alone.
func answerIn(p *pods.Pod, c *cases.Case, text string) Answer {
	text = strings.TrimSpace(strings.TrimPrefix(text, "[…]")) // a connector's mark for a quotation above the words
	asked, _ := p.Field(c.Asks[0].Field)
	if len(c.Asks) == 1 && asked.Draft != "" {
		first, rest, _ := strings.Cut(text, "\n")
		if m := answerLine.FindStringSubmatch(first); m != nil && fieldCalled(p, m[2]) == asked.Name {
			text = m[4] + "\n" + rest
		}
		return Answer{Set: []Typed{{Ref: c.Asks[0].Ref, Text: text}}}
	}
	var a Answer
	var rest []string
	for line := range strings.SplitSeq(text, "\n") {
		switch m := answerLine.FindStringSubmatch(line); {
		case m != nil && strings.EqualFold(m[2], "supporting"):
			a.Supporting = append(a.Supporting, m[4])
		case m != nil && fieldCalled(p, m[2]) != "":
			item, _ := strconv.Atoi(m[1] + m[3])
			if m[4] != "" && m[4] != "…" {
				a.Set = append(a.Set, Typed{Ref: pods.Ref{Item: item, Field: fieldCalled(p, m[2])}, Text: m[4]})
			}
		case strings.TrimSpace(line) != "":
			rest = append(rest, strings.TrimSpace(line))
		}
	}
	// Any line would pass for a text, so only what looks like an identifier may stand alone.
	if len(a.Set)+len(a.Supporting) == 0 && len(c.Asks) == 1 && asked.Name != "" && len(rest) > 0 && (asked.Type != pods.Text || identifier.MatchString(rest[0])) {
		a.Set, rest = []Typed{{Ref: c.Asks[0].Ref, Text: rest[0]}}, rest[1:]
	}
	a.Note = strings.Join(rest, "\n")
	return a
}

// fieldCalled returns the name of the field with this name or label, or "".
func fieldCalled(p *pods.Pod, label string) string {
	same := func(name string) bool {
		return strings.EqualFold(strings.ReplaceAll(name, "_", " "), strings.ReplaceAll(label, "_", " "))
	}
	for _, f := range p.AllFields() {
		if f.Compute == "" && (same(f.Name) || slices.ContainsFunc(f.Labels, same)) {
			return f.Name
		}
	}
	return ""
}
