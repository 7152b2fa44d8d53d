package render_test

import (
	"bytes"
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

// A printout is a PDF as poppler reads it.
type printout struct {
	pages []string // with each run of white space as one space
	text  string
	info  string
}

func poppler(t *testing.T, pdf []byte, tool string, args ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), tool, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(pdf), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s (scripts/test installs it): %v %s", tool, err, &complaints)
	}
	return string(out)
}

// printed renders a case, and fails if any word overlaps another or the margin.
func printed(t *testing.T, p *pods.Pod, c *cases.Case, a render.Audience) printout {
	t.Helper()
	pdf, err := render.PDF(p, c, a)
	if err != nil {
		t.Fatal(err)
	}
	checkLayout(t, poppler(t, pdf, "pdftotext", "-bbox", "-", "-"))
	out := printout{info: poppler(t, pdf, "pdfinfo", "-isodates", "-")}
	for page := range strings.SplitSeq(strings.TrimSuffix(poppler(t, pdf, "pdftotext", "-layout", "-", "-"), "\f"), "\f") {
		out.pages = append(out.pages, strings.Join(strings.Fields(page), " "))
	}
	out.text = strings.Join(out.pages, " ")
	return out
}

type box struct {
	Left   float64 `xml:"xMin,attr"`
	Top    float64 `xml:"yMin,attr"`
	Right  float64 `xml:"xMax,attr"`
	Bottom float64 `xml:"yMax,attr"`
	Word   string  `xml:",chardata"`
}

func checkLayout(t *testing.T, boxes string) {
	t.Helper()
	var doc struct {
		Pages []struct {
			Width  float64 `xml:"width,attr"`
			Height float64 `xml:"height,attr"`
			Words  []box   `xml:"word"`
		} `xml:"body>doc>page"`
	}
	if err := xml.Unmarshal([]byte(boxes), &doc); err != nil || len(doc.Pages) == 0 {
		t.Fatalf("no pages in poppler's boxes: %v", err)
	}
	for n, page := range doc.Pages {
		for i, a := range page.Words {
			if a.Left < 53.5 || a.Right > page.Width-53.5 || a.Top < 18 || a.Bottom > page.Height-36 {
				t.Fatalf("page %d: %v is in the margin", n+1, a)
			}
			for _, b := range page.Words[:i] {
				if a.Left < b.Right && b.Left < a.Right && a.Top < b.Bottom && b.Top < a.Bottom {
					t.Fatalf("page %d: %v overlaps %v", n+1, a, b)
				}
			}
		}
	}
}

func has(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, s := range phrases {
		if !strings.Contains(text, s) {
			t.Errorf("%q is missing from: %.2500s", s, text)
		}
	}
}

func lacks(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, s := range phrases {
		if strings.Contains(text, s) {
			t.Errorf("%q is in: %.2500s", s, text)
		}
	}
}
