package read

import (
	"bytes"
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
		disposition, params, _, _ := mediatype.Parse(cut(p.Header.Get("Content-Disposition"), maxType))
		p.Disposition, p.FileName = disposition, params["filename"]
	}
	isBody := p.FileName == "" && p.Disposition != "attachment"
	switch {
	case p.FirstChild != nil || isBody && len(p.Content) == 0:
	case isBody && p.ContentType == "text/html":
		m.html = extended(m.html, p, "", maxHTML)
	case isBody && (p.ContentType == "text/plain" || p.ContentType == "" || strings.HasPrefix(p.ContentType, "multipart/")):
		m.plain = extended(m.plain, p, "\n", maxText)
	default:
		m.files = append(m.files, p)
	}
}

// extended adds a part's words to a body, unless that is too long to be read already.
func extended(body string, p *enmime.Part, end string, limit int) string {
	if len(body) > limit {
		return body
	}
	return body + string(inUTF8(p)) + end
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

func htmlText(page string) (string, error) {
	root, err := ParseHTML(page)
	if err != nil {
		return "", err
	}
	return HTMLWords(root)
}

// HTMLWords gives a page's words, with each row of a table on its own line.
func HTMLWords(root *html.Node) (string, error) {
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Tr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Blockquote:
			n.DataAtom = atom.Div
		case atom.S, atom.Del, atom.Strike:
			n.DataAtom = atom.Script // a price that is struck out is not said
		}
	}
	return html2text.FromHTMLNode(root)
}
