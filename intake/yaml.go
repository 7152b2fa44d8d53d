package intake

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
)

const (
	commentWidth = 80
	flowWidth    = 100 // a longer list entry is written one key a line
)

// A sheet is a YAML file being written. It is laid out by hand because people
// read it; every user's value goes through scalar and every comment through wrap.
type sheet struct{ strings.Builder }

// A pair is a key with its value already in YAML. An empty value is left out.
type pair struct{ key, value string }

func (s *sheet) line(indent int, text string) {
	s.WriteString(strings.Repeat(" ", indent) + text + "\n")
}

func (s *sheet) gap() { s.WriteString("\n") }

func (s *sheet) comment(indent int, text string) {
	for _, l := range wrap(text, commentWidth-indent-2) {
		s.line(indent, "# "+l)
	}
}

// key writes one key under its comment, or nothing if the value is empty.
func (s *sheet) key(indent int, key, value, comment string) {
	if value != "" {
		s.comment(indent, comment)
		s.line(indent, key+": "+value)
	}
}

func (s *sheet) heading(indent int, key, comment string) {
	s.comment(indent, comment)
	s.line(indent, key+":")
}

// paragraph folds a line of text, unless that would break a word.
func (s *sheet) paragraph(indent int, key, text string) {
	lines := wrap(text, commentWidth-indent-2)
	if strings.Join(lines, " ") != text {
		s.key(indent, key, scalar(text), "")
		return
	}
	s.line(indent, key+": >-")
	for _, l := range lines {
		s.line(indent+2, l)
	}
}

// entry writes a mapping as an entry of a list.
func (s *sheet) entry(indent int, pairs ...pair) {
	if short := "- " + flow(pairs...); indent+len(short) <= flowWidth {
		s.line(indent, short)
		return
	}
	s.block(indent, pairs...)
}

// block writes an entry one key a line.
func (s *sheet) block(indent int, pairs ...pair) {
	lead := "- "
	for _, p := range pairs {
		if p.value != "" {
			s.line(indent, lead+p.key+": "+p.value)
			lead = "  "
		}
	}
}

func flow(pairs ...pair) string {
	var parts []string
	for _, p := range pairs {
		if p.value != "" {
			parts = append(parts, p.key+": "+p.value)
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

var (
	// What is text to every YAML reader, in a flow collection too.
	bare     = regexp.MustCompile(`^(\pL|[0-9]+ \pL|[0-9]+[hms]$)([\pL0-9 _.@/'()<>=*+-]*[\pL0-9_.')])?$`)
	keywords = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null|nan|inf)$`)
)

// scalar spells any text so that YAML reads the same text back. Go's escapes
// are a subset of YAML's.
func scalar[S ~string](v S) string {
	s := strings.ToValidUTF8(string(v), "\uFFFD")
	if bare.MatchString(s) && !keywords.MatchString(s) && !strings.Contains(s, " -") && !strings.Contains(s, "<<") {
		return s
	}
	return strconv.Quote(s)
}

func optional[S ~string](v S) string {
	if v == "" {
		return ""
	}
	return scalar(v)
}

func list[S ~string](values []S) string {
	if len(values) == 0 {
		return ""
	}
	return "[" + strings.Join(each(values, scalar), ", ") + "]"
}

func flag(on bool) string {
	if on {
		return "true"
	}
	return ""
}

func count(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func amount(a *pods.Amount) string {
	if a == nil {
		return ""
	}
	digits, _ := a.MarshalYAML() // it never fails
	return string(digits)
}

func each[T, U any](values []T, f func(T) U) []U {
	out := make([]U, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}
