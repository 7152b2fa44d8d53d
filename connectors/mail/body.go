package mail

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/podwright/podwright/pods/read"
)

// maxBody is how much of a body is searched for the sender's words.
const maxBody = 1 << 20

var (
	// The classes and ids with which mail programs mark what the sender did not just write.
	quoteMark = regexp.MustCompile(`\b(gmail_quote|yahoo_quoted|protonmail_quote|moz-cite-prefix)`)
	endMark   = regexp.MustCompile(`\b(divRplyFwdMsg|OLK_SRC_BODY_SECTION|mail-editor-reference-message-container|moz-forward-container|gmail_signature|moz-signature|AppleMailSignature|Signature|ms-outlook-mobile-signature)\b`)
)

// bodyText gives a mail's plain text, or else the words of its HTML.
func bodyText(leaves []*enmime.Part) string {
	var plain, page strings.Builder
	for _, p := range leaves {
		if p.FileName != "" || p.Disposition == "attachment" {
			continue
		}
		text := string(p.Content[:min(len(p.Content), maxBody)])
		switch {
		case p.ContentType == "text/html" && page.Len() < maxBody:
			page.WriteString(text)
		case (p.ContentType == "text/plain" || p.ContentType == "") && plain.Len() < maxBody:
			plain.WriteString(unflowed(p, text) + "\n")
		}
	}
	if strings.TrimSpace(plain.String()) != "" {
		return plain.String()
	}
	return htmlText(page.String())
}

// unflowed joins the lines that only the sender's program broke (RFC 3676).
func unflowed(p *enmime.Part, text string) string {
	_, params, _, _ := mediatype.Parse(p.Header.Get("Content-Type"))
	if !strings.EqualFold(params["format"], "flowed") {
		return text
	}
	var out strings.Builder
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		soft := strings.HasSuffix(line, " ") && line != "-- " && !isQuoted(line) && i+1 < len(lines) && !isQuoted(lines[i+1])
		switch {
		case !soft:
			line += "\n"
		case strings.EqualFold(params["delsp"], "yes"):
			line = line[:len(line)-1]
		}
		out.WriteString(line)
	}
	return out.String()
}

// htmlText gives a page's words, with its quotations and signature marked as
// plain text marks them. HTML that cannot be read has no words.
func htmlText(page string) string {
	root, err := read.ParseHTML(page)
	if err != nil {
		return ""
	}
	for _, n := range slices.Collect(root.Descendants()) {
		switch {
		case n.DataAtom == atom.Blockquote || marked(n, quoteMark):
			replace(n, ">")
		case marked(n, endMark):
			replace(n, "--")
		}
	}
	text, err := read.HTMLWords(root)
	if err != nil {
		return ""
	}
	return text
}

func marked(n *html.Node, mark *regexp.Regexp) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return (a.Key == "class" || a.Key == "id") && mark.MatchString(a.Val) })
}

// replace makes n a paragraph with only this text.
func replace(n *html.Node, text string) {
	n.DataAtom, n.FirstChild, n.LastChild = atom.P, nil, nil
	n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}
