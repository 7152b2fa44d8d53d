package render_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

func TestBothEditionsReadTheSame(t *testing.T) {
	for name, words := range map[string]string{
		"latin": letters(0x21, 0xff) + " –—‘’“”•…€≈",
		"whole": letters(0x21, 0x17f) + letters(0x388, 0x3ce) + letters(0x400, 0x45f),
	} {
		t.Run(name, func(t *testing.T) {
			p, c := claim()
			c.Rehearsal, c.Subject, c.Issue.Signatures[0].Name = true, words, words
			c.Items[0].Values["merchant"] = typed("Café")
			var texts [2]string
			for edition := range cases.Edition + 1 {
				c.Issue.Edition = edition
				pdf, err := render.PDF(p, c, render.Insider)
				if err != nil {
					t.Fatal(err)
				}
				texts[edition] = poppler(t, pdf, "pdftotext", "-raw", "-", "-")
				fonts := poppler(t, pdf, "pdffonts", "-")
				if embedded := regexp.MustCompile(`Identity-H +yes +\w+ +yes`).FindAllString(fonts, -1); len(embedded) != 2 {
					t.Errorf("edition %d does not embed both fonts:\n%s", edition, fonts)
				}
			}
			if texts[0] != texts[1] {
				t.Errorf("the texts differ:\n%s\n%s", texts[0], texts[1])
			}
			has(t, texts[1], strings.Fields(words)...)
		})
	}
}

// letters returns the visible characters of a range, in words of about eight.
func letters(from, to rune) string {
	var b strings.Builder
	for r := from; r <= to; r++ {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		}
		if r%8 == 0 {
			b.WriteByte(' ')
		}
	}
	return b.String()
}
