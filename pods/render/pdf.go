// Package render turns a case into what people read: its PDF, the words of its
// messages, and phrases that are safe to show in a terminal.
package render

import (
	"fmt"
	"strings"
	"time"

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

const rehearsalMark = "REHEARSAL: this is not a real document. Do not pay it or act on it."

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
	write := d.write
	if c.Issue.Edition == 0 {
		write = d.writeFirstEdition
	}
	pdf, err := write()
	if err != nil {
		return nil, fmt.Errorf("render case %s: %w", c.ID, err)
	}
	return pdf, nil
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

// metaTitle is in the metadata, which holds nothing that an outsider may not see.
func (d *document) metaTitle() string {
	title := Title(d.pod, d.c) + " " + d.c.ID
	if d.c.Rehearsal {
		title = "REHEARSAL: " + title
	}
	return d.body.printable(title)
}

// The banner that heads each page of a rehearsal.
const bannerTop, bannerHeight = 20, 22

func (d *document) bannerText() text {
	return text{d.banner, (d.paper.width - d.banner.width(rehearsalMark)) / 2, 35, rehearsalMark}
}

func (d *document) footer(n int) []text {
	y := d.paper.height - margin + footerHeight
	count := fmt.Sprintf("Page %d of %d", n, len(d.pages))
	return []text{
		{d.small, margin, y, d.small.printable("Case " + d.c.ID)},
		{d.small, d.paper.width - margin - d.small.width(count), y, count},
	}
}
