package read

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // for the size of a logo
	_ "image/jpeg"
	_ "image/png"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/inbucket/html2text"
	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A letter is a mail's leaves: its words, and its files.
type letter struct {
	plain, html string
	files       []*enmime.Part
}

func (m *letter) walk(p *enmime.Part) {
	for child := p.FirstChild; child != nil; child = child.NextSibling {
		m.walk(child)
	}
	if p.ContentType == "" { // the parser then reads no other header either
		disposition, params, _, _ := mediatype.Parse(p.Header.Get("Content-Disposition"))
		p.Disposition, p.FileName = disposition, params["filename"]
	}
	isBody := p.FileName == "" && p.Disposition != "attachment"
	switch {
	case p.FirstChild != nil || isBody && len(p.Content) == 0:
	case isBody && p.ContentType == "text/html":
		m.html += string(inUTF8(p))
	case isBody && (p.ContentType == "text/plain" || p.ContentType == "" || strings.HasPrefix(p.ContentType, "multipart/")):
		m.plain += string(inUTF8(p)) + "\n"
	default:
		m.files = append(m.files, p)
	}
}

const (
	trimmings vocabulary = " application/pgp-signature application/pgp-keys application/pkcs7-signature application/x-pkcs7-signature" +
		" text/vcard text/x-vcard message/delivery-status message/disposition-notification text/rfc822-headers" +
		" text/enriched text/x-amp-html text/watch-html application/applefile "
	maxLogoSize   = 100 << 10
	maxLogoHeight = 200
	maxIconSize   = 8 << 10 // for a picture whose height is not known
)

// isTrimming reports whether a part is a signature, a card or a logo. A picture
// in the body that is large enough to be a document is not.
func isTrimming(p *enmime.Part) bool {
	if trimmings.has(p.ContentType) {
		return true
	}
	inBody := p.Disposition == "inline" || p.Disposition == "" && p.ContentID != "" || p.Parent != nil && p.Parent.ContentType == "multipart/related"
	if !inBody || len(p.Content) > maxLogoSize || !strings.HasPrefix(mimetype.Detect(p.Content).String(), "image/") {
		return false
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(p.Content))
	if err != nil {
		return len(p.Content) <= maxIconSize
	}
	return size.Height <= maxLogoHeight
}

const maxHTML = 5 << 20

// htmlText gives a page's words, with each row of a table on its own line.
func htmlText(page string) (string, error) {
	if len(page) > maxHTML {
		return "", fmt.Errorf("more than %d MB of HTML is too much for one document", maxHTML>>20)
	}
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return "", err
	}
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Tr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Blockquote:
			n.DataAtom = atom.Div
		case atom.B, atom.Strong, atom.A:
			n.DataAtom = atom.Span // else the library adds marks of its own
		case atom.S, atom.Del, atom.Strike:
			n.DataAtom = atom.Script // a price that is struck out is not said
		}
	}
	return html2text.FromHTMLNode(root)
}
