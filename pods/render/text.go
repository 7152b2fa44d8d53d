package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podwright/podwright/pods/cases"
)

// Line makes text from outside safe for one line of a terminal. Line breaks and
// tabs become spaces. Control, bidi and other invisible characters are spelt
// out, as [U+001B], and so are bytes that are not UTF-8, as [0xFF].
func Line(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for s = strings.ReplaceAll(s, "\r\n", "\n"); s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r >= ' ' && r <= '~':
			b.WriteRune(r)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "[0x%02X]", s[0])
		case strings.ContainsRune("\t\n\r\u2028\u2029", r):
			b.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
			b.WriteString(spelt(r))
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

func spelt(r rune) string { return fmt.Sprintf("[U+%04X]", r) }

// Label is a field's name as people read it: line_price is "Line price".
func Label(fieldName string) string {
	words := strings.Split(fieldName, "_")
	for i, word := range words {
		switch word {
		case "bic", "gst", "iban", "id", "po", "sku", "url", "vat":
			words[i] = strings.ToUpper(word)
		}
	}
	s := Line(strings.Join(words, " "))
	if s == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// Via says by which channel a verdict or an answer came, safely for one line.
func Via(v cases.Via) string {
	switch v.Channel {
	case "":
		return "channel not recorded"
	case cases.Mail:
		return "by mail reply, " + vouched(v)
	case cases.Slack:
		return "by Slack"
	case cases.Console:
		if v.User != "" {
			return "in the console, with a link made by OS user " + Line(v.User)
		}
		return "in the console"
	case cases.Webhook:
		return join(" ", "by webhook", Line(v.System))
	case cases.Schedule:
		return join(" ", "by schedule", Line(v.System))
	case cases.Terminal:
		if v.User == "" {
			return "entered at the terminal by an unknown OS user"
		}
		return "entered at the terminal by OS user " + Line(v.User)
	}
	return "via " + Line(v.Channel)
}

// Arrival is Via for a request. Where anyone could have written, it says whether
// the provider vouched for the sender's address.
func Arrival(v cases.Via) string {
	switch v.Channel {
	case cases.Mail:
		return "by mail, address " + vouched(v)
	case cases.Slack:
		return "by Slack, address " + vouched(v)
	}
	return Via(v)
}

func vouched(v cases.Via) string {
	if v.Authenticated {
		return "authenticated"
	}
	return "NOT authenticated"
}

// Source says where a value came from, safely for one line. It quotes documents
// and formulae, so it is not for outsiders.
func Source(v cases.Value) string {
	s := origin(v)
	if v.Original != "" {
		s += "; originally " + v.Original
	}
	if v.Doubt != "" {
		s += "; not taken, as " + v.Doubt
	}
	return Line(s)
}

func origin(v cases.Value) string {
	src := v.Source
	var s string
	switch src.Kind {
	case cases.Computed:
		return join(" as ", "computed", src.Words)
	case cases.FromPerson:
		return join(" by ", "entered", src.By)
	case cases.Seen:
		return "seen only by a model, in " + cmp.Or(src.File, "a picture")
	case cases.FromAgent:
		s = join(" by ", "given", cmp.Or(src.By, "a model"))
	case cases.FromDocument:
		s = "read from " + join(", ", cmp.Or(src.File, "the request"), src.Where)
	case cases.FromKey:
		s = "given in " + join(", ", cmp.Or(src.File, "the request"), src.Where)
	default:
		return "source not recorded"
	}
	if src.Words != "" && src.Words != v.Text {
		s += ": “" + src.Words + "”"
	}
	return s
}

// join is strings.Join without the empty parts.
func join(sep string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), sep)
}

// Clip cuts s to at most n characters, and shows that it did.
func Clip(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}

// sentence ends s with a full stop, unless it has an end already.
func sentence(s string) string {
	if strings.TrimRight(s, ".?!") != s {
		return s
	}
	return s + "."
}
