package render

import (
	"compress/zlib"
	"errors"
	"runtime"
	"sync"

	"github.com/signintech/gopdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

const regularFont, boldFont = "GoRegular", "GoBold"

// loadFonts parses the fonts once, which would otherwise be most of a case's work.
var loadFonts = sync.OnceValues(func() (*gopdf.FontContainer, error) {
	var fonts gopdf.FontContainer
	return &fonts, errors.Join(fonts.AddTTFFontData(regularFont, goregular.TTF), fonts.AddTTFFontData(boldFont, gobold.TTF))
})

// presses bounds the files being written. More at once are no quicker, and each holds megabytes.
var presses = make(chan struct{}, runtime.GOMAXPROCS(0))

// write makes the file.
func (d *document) write() ([]byte, error) {
	presses <- struct{}{}
	defer func() { <-presses }()
	fonts, err := loadFonts()
	if err != nil {
		return nil, err
	}
	pdf := &gopdf.GoPdf{}
	pdf.Start(gopdf.Config{Unit: gopdf.UnitPT, PageSize: gopdf.Rect{W: d.paper.width, H: d.paper.height}})
	pdf.SetCompressLevel(zlib.BestSpeed)
	pdf.SetInfo(gopdf.PdfInfo{Title: d.metaTitle(), Author: d.body.printable(d.pod.Client), Producer: "Podwright", CreationDate: d.c.Issue.At.UTC()})
	if err := errors.Join(pdf.AddTTFFontFromFontContainer(regularFont, fonts), pdf.AddTTFFontFromFontContainer(boldFont, fonts)); err != nil {
		return nil, err
	}
	for i, p := range d.pages {
		pdf.AddPage()
		texts := append(p.texts, d.footer(i+1)...)
		if d.c.Rehearsal {
			pdf.SetFillColor(d.alarm.bytes())
			pdf.RectFromUpperLeftWithStyle(margin, bannerTop, d.width(), bannerHeight, "F")
			texts = append([]text{d.bannerText()}, texts...)
		}
		for _, r := range p.rules {
			pdf.SetLineWidth(r.pen.width)
			pdf.SetStrokeColor(r.pen.ink.bytes())
			pdf.Line(margin, r.y, d.paper.width-margin, r.y)
		}
		for _, t := range texts {
			if err := d.writeText(pdf, t); err != nil {
				return nil, err
			}
		}
	}
	return pdf.GetBytesPdfReturnErr()
}

func (d *document) writeText(pdf *gopdf.GoPdf, t text) error {
	font := regularFont
	if t.face == d.strong.face {
		font = boldFont
	}
	if err := pdf.SetFont(font, "", t.size); err != nil {
		return err
	}
	pdf.SetTextColor(t.ink.bytes())
	pdf.SetXY(t.x, t.y)
	return pdf.Text(t.s)
}

func (c colour) bytes() (r, g, b uint8) { return uint8(c.r), uint8(c.g), uint8(c.b) }
