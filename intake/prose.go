package intake

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// plain makes one line of any text, without the characters that would drive a
// terminal, end a comment or reverse the reading order.
func plain(text string) string {
	safe := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r), unicode.Is(unicode.Join_Control, r):
			return r
		}
		return unicode.ReplacementChar
	}, text)
	return strings.Join(strings.Fields(safe), " ")
}

// cells measures text without asking the locale, so that casting is repeatable.
func cells() *runewidth.Condition { return &runewidth.Condition{StrictEmojiNeutral: true} }

// wrap breaks text into plain lines of at most width cells.
func wrap(text string, width int) []string {
	var lines []string
	measure := cells()
	for _, word := range strings.Fields(plain(text)) {
		if last := len(lines) - 1; last >= 0 && measure.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
			continue
		}
		lines = append(lines, strings.Split(measure.Wrap(word, width), "\n")...)
	}
	return lines
}

// join lists words as a sentence would: a, b and c.
func join(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// sentence ends a user's words with a full stop, unless they brought their own.
func sentence(text string) string {
	text = strings.TrimSpace(text)
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}
