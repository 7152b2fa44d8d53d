package render

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"sync"
)

// The numbers of a document's objects. Each page has two, from firstPage on.
const (
	catalogObject = 1 + iota
	pagesObject
	infoObject
	regularObject
	boldObject = regularObject + fontObjects
	firstPage  = boldObject + fontObjects
)

// write makes the file. A library would load and cut the fonts anew for each
// document, which takes longer than all the rest of a case.
func (d *document) write() ([]byte, error) {
	fonts, err := loadEmbeddings()
	if err != nil {
		return nil, err
	}
	regular, bold := fonts.regular.latin, fonts.bold.latin
	var pages []string
	var kids strings.Builder
	for i, p := range d.pages {
		texts := append(p.texts, d.footer(i+1)...)
		for _, t := range texts {
			switch {
			case !strings.ContainsFunc(t.s, beyondLatin):
			case t.face == d.strong.face:
				bold = fonts.bold.whole
			default:
				regular = fonts.regular.whole
			}
		}
		n := firstPage + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", n)
		pages = append(pages, fmt.Sprintf("<</Type /Page /Parent %d 0 R /Contents %d 0 R>>", pagesObject, n+1), stream("", d.paint(p.rules, texts)))
	}
	at := d.c.Issue.At.UTC().Format("20060102150405Z")
	objects := []string{
		fmt.Sprintf("<</Type /Catalog /Pages %d 0 R>>", pagesObject),
		fmt.Sprintf("<</Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 %.2f %.2f] /Resources <</Font <</F%[5]d %[5]d 0 R /F%[6]d %[6]d 0 R>>>>>>",
			&kids, len(d.pages), d.paper.width, d.paper.height, regularObject, boldObject),
		fmt.Sprintf("<</Title <FEFF%s> /Author <FEFF%s> /Producer (Podwright) /CreationDate (D:%s) /ModDate (D:%[3]s)>>",
			codes(d.metaTitle()), codes(d.body.printable(d.pod.Client)), at),
	}
	return file(append(append(append(objects, regular...), bold...), pages...)), nil
}

// paint returns a page's operators. PDF measures up from the foot of the page.
func (d *document) paint(rules []rule, texts []text) []byte {
	var b []byte
	top := d.paper.height
	if d.c.Rehearsal {
		b = fmt.Appendf(b, "%s rg %.2f %.2f %.2f %d re f\n", d.alarm, margin, top-bannerTop, d.width(), -bannerHeight)
		texts = append([]text{d.bannerText()}, texts...)
	}
	for _, r := range rules {
		b = fmt.Appendf(b, "%s RG %.2f w %.2f %.2f m %.2f %.2[4]f l S\n", r.pen.ink, r.pen.width, margin, top-r.y, d.paper.width-margin)
	}
	var current style
	for _, t := range texts {
		if t.style != current {
			current = t.style
			font := regularObject
			if t.face == d.strong.face {
				font = boldObject
			}
			b = fmt.Appendf(b, "BT /F%d %.2f Tf ET %s rg\n", font, t.size, t.ink)
		}
		b = fmt.Appendf(b, "BT %.2f %.2f Td <%s> Tj ET\n", t.x, top-t.y, codes(t.s))
	}
	return b
}

func (c colour) String() string {
	return fmt.Sprintf("%.3f %.3f %.3f", float64(c.r)/255, float64(c.g)/255, float64(c.b)/255)
}

// codes is printable text as UTF-16 in hex, in which nothing needs escaping.
func codes(s string) []byte {
	const digits = "0123456789ABCDEF"
	b := make([]byte, 0, 4*len(s))
	for _, r := range s {
		b = append(b, digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
	}
	return b
}

// zippers keeps compressors for reuse, as each is many times a document's size.
var zippers = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

func stream(keys string, data []byte) string {
	z := zippers.Get().(*zlib.Writer)
	defer zippers.Put(z)
	var b bytes.Buffer
	z.Reset(&b)
	_, _ = z.Write(data) // a buffer takes all
	_ = z.Close()
	return fmt.Sprintf("<</Length %d /Filter /FlateDecode%s>>\nstream\n%s\nendstream", b.Len(), keys, &b)
}

// file numbers the objects from 1, and adds the table that finds them.
func file(objects []string) []byte {
	size := 256
	for _, object := range objects {
		size += len(object) + 48
	}
	b := append(make([]byte, 0, size), "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"...)
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(b))
		b = fmt.Appendf(b, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(b, "%strailer\n<</Size %d /Root %d 0 R /Info %d 0 R>>\nstartxref\n%d\n%%%%EOF\n",
		table, len(objects)+1, catalogObject, infoObject, len(b))
}
