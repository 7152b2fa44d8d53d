package mail

import (
	"slices"
	"strings"
	"testing"
)

// The first line decides, so taking out quotations and signatures must never
// bring a later line to the top, nor shorten the first.
func FuzzTheFirstLineIsTheSendersFirst(f *testing.F) {
	for _, body := range []string{
		"Approve\r\n\r\nOn Monday 5, the pod wrote:\r\n> reject", "> Shall I?\napprove", "On 5 Jan\nthe pod wrote:\n\n> a\n\napprove",
		"From: a\nDate: b\nSubject: c\n\napprove", "-- \napprove", "\ufeff\n approve \nSent from my phone", "Do not, at 10:15:\n> a\napprove",
	} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got, _, _ := strings.Cut(newWords(body), "\n")
		if got == "" || got == elision {
			return
		}
		if lines := slices.DeleteFunc(cleanLines(body), func(l string) bool { return l == "" }); got != lines[0] || isQuoted(got) {
			t.Errorf("%q begins with %q", body, got)
		}
	})
}
