package desk

import (
	"regexp"
	"strings"
	"testing"
)

// The docs' rule, spelt without the code's help. (?i) would take the long s and the Kelvin sign.
var verdictLine = regexp.MustCompile(`^[\s\v\x{85}\pZ]*([A-Za-z]+)\.?[\t\v\f\r\x{85}\pZ]*(?:\n|$)`)

// A reply is a verdict exactly when its first line is one of the six words.
func FuzzVerdict(f *testing.F) {
	for _, text := range []string{
		"Approve.", " \r\nAPPROVE\r\nthanks", "reject\ntoo much", "return", "release", "retry", "close",
		"approved", "approve?", "approve..", "approve if it is right", "not\napprove", "> approve", "[…]\napprove",
		"аpprove", "cloſe", "approve\u202e", "approve\rnot", "yes", "",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := ""
		if m := verdictLine.FindStringSubmatch(text); m != nil && strings.Contains(" approve reject return release retry close ", " "+strings.ToLower(m[1])+" ") {
			want = strings.ToLower(m[1])
		}
		word, note := verdictIn(text)
		if string(word) != want || !strings.Contains(text, note) || want == "" && note != "" {
			t.Errorf("%q gave %q and the note %q, want %q", text, word, note, want)
		}
	})
}
