package read

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxWords = 200 // bytes of a document that a source repeats

// cut shortens valid UTF-8 to at most n bytes.
func cut(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

// clean makes text valid and trims it, and drops what cannot be seen.
func clean(s string) string {
	if strings.Contains(s, "\x1b") {
		s = colourCode.ReplaceAllString(s, "")
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || r == '\u200c' || r == '\u200d': // joiners spell words and emoji
			return r
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, s))
}

// excerpt is a document's words on one short line.
func excerpt(s string) string {
	short := strings.Join(strings.Fields(clean(cut(s, 8*maxWords))), " ")
	if len(short) > maxWords {
		return cut(short, maxWords-len("…")) + "…"
	}
	return short
}

func quote(s string) string { return `"` + excerpt(s) + `"` }

// fold drops letter case and accents.
func fold(s string) string {
	s = strings.ToLower(s)
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(s))
}

// keyOf is what two spellings of one key, column or option have in common.
func keyOf(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.:*", r) {
			return -1
		}
		return r
	}, fold(clean(s)))
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(fold(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

// A vocabulary is a list of folded words, with a space on each side of each.
type vocabulary string

func (v vocabulary) has(word string) bool {
	return word != "" && strings.Contains(string(v), " "+word+" ")
}

func (v vocabulary) among(words []string) bool { return slices.ContainsFunc(words, v.has) }

func firstRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasDigit(s string) bool { return strings.ContainsFunc(s, isDigit) }
