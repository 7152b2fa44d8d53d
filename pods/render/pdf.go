// Package render turns a case into what people read: its PDF, the words of its
// messages, and phrases that are safe to show in a terminal.
package render

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// An Audience is who a document is for.
type Audience int

// An Insider's document has everything. An Outsider's has the fields that are
// not internal, their total and the ledger reference.
const (
	Insider Audience = iota
	Outsider
)

const (
	fontFamily    = "go"
	rehearsalMark = "REHEARSAL: this is not a real document. Do not pay it or act on it."
)

// PDF renders an issued case, given the version of the pod that it began on.
// The same case always gives the same bytes.
func PDF(p *pods.Pod, c *cases.Case, a Audience) ([]byte, error) {
	if c.Issue == nil {
		return nil, fmt.Errorf("render case %s: it has not been issued", c.ID)
	}
	f, err := loadFaces()
	if err != nil {
		return nil, fmt.Errorf("render case %s: %w", c.ID, err)
	}
	d := &document{sheet: sheet{paper: paperFor(p.Locale)}, look: newLook(f), pod: p, c: c, zone: p.Location()}
	d.compose(a)
	var out bytes.Buffer
	if err := d.draw().Output(&out); err != nil {
		return nil, fmt.Errorf("render case %s: %w", c.ID, err)
	}
	return out.Bytes(), nil
}

// A document is one case on its way to paper.
type document struct {
	sheet
	look
	pod    *pods.Pod
	c      *cases.Case
	zone   *time.Location
	fields []pods.Field // those that the audience may see
}

// A look is the styles and pens of a document.
type look struct {
	title, client, heading, total style
	body, strong, label           style
	head, small, banner           style
	hair, firm, bar               pen
	alarm                         colour
}

func newLook(f faces) look {
	black, grey, navy := colour{25, 28, 33}, colour{95, 102, 112}, colour{28, 54, 92}
	return look{
		title:   style{f.bold, 22, navy},
		client:  style{f.regular, 11, grey},
		heading: style{f.bold, 11, navy},
		total:   style{f.bold, 11, black},
		body:    style{f.regular, 9, black},
		strong:  style{f.bold, 9, black},
		label:   style{f.regular, 9, grey},
		head:    style{f.bold, 8, grey},
		small:   style{f.regular, 7.5, grey},
		banner:  style{f.bold, 11, colour{255, 255, 255}},
		hair:    pen{0.4, colour{214, 218, 224}},
		firm:    pen{0.6, grey},
		bar:     pen{1.2, navy},
		alarm:   colour{176, 32, 32},
	}
}

// paperFor is US Letter where that is what printers hold, and otherwise A4.
func paperFor(locale string) paper {
	if strings.HasSuffix(locale, "-US") || strings.HasSuffix(locale, "-CA") {
		return paper{612, 792}
	}
	return paper{595.28, 841.89}
}

func (d *document) draw() *fpdf.Fpdf {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.paper.width, Ht: d.paper.height}})
	d.describe(pdf)
	pdf.AddUTF8FontFromBytes(fontFamily, "", goregular.TTF)
	pdf.AddUTF8FontFromBytes(fontFamily, "B", gobold.TTF)
	for i, p := range d.pages {
		pdf.AddPage()
		if d.c.Rehearsal {
			pdf.SetFillColor(d.alarm.r, d.alarm.g, d.alarm.b)
			pdf.Rect(margin, 20, d.width(), 22, "F")
			x := (d.paper.width - d.banner.width(rehearsalMark)) / 2
			d.drawTexts(pdf, []text{{d.banner, x, 35, rehearsalMark}})
		}
		for _, r := range p.rules {
			pdf.SetLineWidth(r.pen.width)
			pdf.SetDrawColor(r.pen.ink.r, r.pen.ink.g, r.pen.ink.b)
			pdf.Line(margin, r.y, d.paper.width-margin, r.y)
		}
		d.drawTexts(pdf, append(p.texts, d.footer(i+1)...))
	}
	return pdf
}

// describe sets the metadata, which holds nothing that an outsider may not see.
func (d *document) describe(pdf *fpdf.Fpdf) {
	title := Title(d.pod, d.c) + " " + d.c.ID
	if d.c.Rehearsal {
		title = "REHEARSAL: " + title
	}
	pdf.SetTitle(d.body.printable(title), true)
	pdf.SetAuthor(d.body.printable(d.pod.Client), true)
	pdf.SetProducer("Podwright", false)
	pdf.SetCreationDate(d.c.Issue.At.UTC())
	pdf.SetModificationDate(d.c.Issue.At.UTC())
	pdf.SetCatalogSort(true)
}

func (d *document) footer(n int) []text {
	y := d.paper.height - margin + footerHeight
	count := fmt.Sprintf("Page %d of %d", n, len(d.pages))
	return []text{
		{d.small, margin, y, d.small.printable("Case " + d.c.ID)},
		{d.small, d.paper.width - margin - d.small.width(count), y, count},
	}
}

func (d *document) drawTexts(pdf *fpdf.Fpdf, texts []text) {
	var current style
	for _, t := range texts {
		if t.style != current {
			current = t.style
			weight := ""
			if t.face == d.strong.face {
				weight = "B"
			}
			pdf.SetFont(fontFamily, weight, t.size)
			pdf.SetTextColor(t.ink.r, t.ink.g, t.ink.b)
		}
		pdf.Text(t.x, t.y, t.s)
	}
}
