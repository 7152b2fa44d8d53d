package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"
	"github.com/shopspring/decimal"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// mail reads the mail that is document at, and all that is attached to it.
func (q *request) mail(at int, data []byte, depth int) error {
	name := q.Documents[at].File.Name
	if depth > MaxForwards {
		return fmt.Errorf("%s: %w of %d levels of forwarded mail; send the innermost mail itself", name, ErrLimit, MaxForwards)
	}
	m, root, err := openMail(data)
	if errors.Is(err, ErrLimit) {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err != nil {
		return q.supply(at, unreadable(err))
	}
	subject := subjectOf(root)
	if !q.mailed {
		q.mailed, q.Subject, q.sender = true, subject, sender(root)
		q.MessageID = strings.Trim(cut(clean(root.Header.Get("Message-Id")), 1000), "<>")
	}
	holders, err := q.attach(m.files, depth)
	if err != nil {
		return err
	}
	q.opened[at] = holders
	if len(holders) == 0 {
		return q.supply(at, q.body(m, subject))
	}
	if item, ok := q.unmatchedTotal(m, holders); ok {
		return q.supply(at, content{items: []cases.Item{item}})
	}
	return nil
}

func openMail(data []byte) (m letter, root *enmime.Part, err error) {
	if root, err = ParseMail(data, unconverted); err != nil {
		return m, nil, err
	}
	m.walk(root)
	for _, p := range m.files {
		// Else each level of forwarding would hold a copy of all that is inside it.
		if p.ContentType == mailMedia {
			if at := bytes.Index(data, p.Content); at >= 0 {
				p.Content = slices.Clip(data[at : at+len(p.Content)])
			}
		}
	}
	return m, root, nil
}

func subjectOf(root *enmime.Part) string {
	return excerpt(enmime.DecodeRFC2047(root.Header.Get("Subject")))
}

// unconverted tells the parser that all text is UTF-8, so that it leaves an
// attachment's bytes as they were sent.
func unconverted(header string) (string, map[string]string, []string, error) {
	media, params, invalid, err := mediatype.Parse(header)
	if err == nil && params != nil && strings.HasPrefix(media, "text/") {
		params["charset"] = "utf-8"
	}
	return media, params, invalid, err
}

// inUTF8 gives a part's text by the charset that it states, and else as it is.
func inUTF8(p *enmime.Part) []byte {
	media, params, _, _ := mediatype.Parse(p.Header.Get("Content-Type"))
	stated, err := htmlindex.Get(params["charset"])
	if err != nil || stated == unicode.UTF8 || !strings.HasPrefix(media, "text/") {
		return p.Content
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(stated.NewDecoder()), p.Content)
	if err != nil {
		return p.Content
	}
	return text
}

func sender(root *enmime.Part) string {
	from, err := enmime.ParseAddressList(root.Header.Get("From"))
	if err != nil || len(from) != 1 {
		return ""
	}
	return strings.ToLower(excerpt(from[0].Address))
}

// attach adds a mail's files, and returns the documents that hold their items.
func (q *request) attach(files []*enmime.Part, depth int) ([]int, error) {
	var holders []int
	for _, p := range files {
		u := Upload{Name: p.FileName, Data: p.Content}
		if p.ContentType == mailMedia && !strings.HasSuffix(strings.ToLower(u.Name), ".eml") {
			u.Name = cmp.Or(u.Name, "forwarded") + ".eml"
		}
		if !q.needsValues() || isTrimming(p) {
			if _, err := q.keep(u); err != nil {
				return nil, err
			}
			continue
		}
		found, err := q.take(u, inUTF8(p), depth+1)
		if err != nil {
			return nil, err
		}
		holders = append(holders, found...)
	}
	slices.Sort(holders)
	return slices.Compact(holders), nil
}

// body reads the mail's own words: the plain text, or the HTML if that says
// more. A subject can add only text, such as an order's number.
func (r *reader) body(m letter, subject string) content {
	found := r.text(m.plain)
	if m.html != "" && (len(found.items) == 0 || len(found.items[0].Values) == 0) {
		text, err := htmlText(m.html)
		if err != nil {
			found = unreadable(err)
		} else if strings.TrimSpace(text) != "" {
			found = r.text(text)
		}
	}
	if len(found.items) > 1 {
		return found
	}
	values := cases.Values{}
	if len(found.items) > 0 {
		values = found.items[0].Values
	}
	for name, v := range r.newPage(subject).values() {
		if _, has := values[name]; !has && v.Doubt == "" && r.field(name).Type == pods.Text {
			v.Source.Where = "the subject"
			values[name] = v
		}
	}
	if len(values) > 0 || !r.needsValues() {
		return content{items: []cases.Item{{Values: values}}}
	}
	return found
}

// unmatchedTotal gives an item for a total that the mail names and its
// attachments do not account for. While any of theirs is unknown, that may be it.
func (q *request) unmatchedTotal(m letter, holders []int) (cases.Item, bool) {
	total := q.field(q.job.Total)
	known, sum := q.totalsOf(holders)
	if known == nil || !total.Read() {
		return cases.Item{}, false
	}
	text, err := m.plain, error(nil)
	if strings.TrimSpace(text) == "" {
		text, err = htmlText(m.html)
	}
	if err != nil || len(text) > maxText {
		v := doubted(cases.Value{}, "the mail's own text is too long or too tangled to read, so it may name a sum beyond its attachments' %s", q.spell(total, sum))
		return cases.Item{Values: cases.Values{total.Name: v}}, true
	}
	p := q.newPage(text)
	for _, c := range p.claims(total) {
		if c.weight >= firm && !slices.ContainsFunc(known, func(n decimal.Decimal) bool { return c.value.Doubt == "" && n.Equal(c.amount) }) {
			v := doubted(c.value, "the mail says %s, but its attachments come to %s", quote(c.value.Source.Words), q.spell(total, sum))
			values := p.values()
			values[total.Name] = v
			return cases.Item{Values: values}, true
		}
	}
	return cases.Item{}, false
}

// totalsOf lists the total of each item, of each document and of all, or
// nothing if one is not known.
func (q *request) totalsOf(holders []int) (known []decimal.Decimal, sum decimal.Decimal) {
	for _, at := range holders {
		var own decimal.Decimal
		for _, item := range q.Documents[at].Items {
			n, err := decimal.NewFromString(item.Values[q.job.Total].Text)
			if err != nil {
				return nil, sum
			}
			known, own = append(known, n), own.Add(n)
		}
		known, sum = append(known, own), sum.Add(own)
	}
	return append(known, sum), sum
}
