package render

import (
	"bytes"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

const fontFamily = "go"

// writeFirstEdition is write for a case of edition 0. Its document may have been
// stored and not yet cited, and an erasure can find that only by these bytes.
func (d *document) writeFirstEdition() ([]byte, error) {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.paper.width, Ht: d.paper.height}})
	pdf.SetTitle(d.metaTitle(), true)
	pdf.SetAuthor(d.body.printable(d.pod.Client), true)
	pdf.SetProducer("Podwright", false)
	pdf.SetCreationDate(d.c.Issue.At.UTC())
	pdf.SetModificationDate(d.c.Issue.At.UTC())
	pdf.SetCatalogSort(true)
	pdf.AddUTF8FontFromBytes(fontFamily, "", goregular.TTF)
	pdf.AddUTF8FontFromBytes(fontFamily, "B", gobold.TTF)
	for i, p := range d.pages {
		pdf.AddPage()
		if d.c.Rehearsal {
			pdf.SetFillColor(d.alarm.r, d.alarm.g, d.alarm.b)
			pdf.Rect(margin, bannerTop, d.width(), bannerHeight, "F")
			d.drawTexts(pdf, []text{d.bannerText()})
		}
		for _, r := range p.rules {
			pdf.SetLineWidth(r.pen.width)
			pdf.SetDrawColor(r.pen.ink.r, r.pen.ink.g, r.pen.ink.b)
			pdf.Line(margin, r.y, d.paper.width-margin, r.y)
		}
		d.drawTexts(pdf, append(p.texts, d.footer(i+1)...))
	}
	var out bytes.Buffer
	err := pdf.Output(&out)
	return out.Bytes(), err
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
