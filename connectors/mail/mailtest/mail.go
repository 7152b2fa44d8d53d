package mailtest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"net/textproto"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"github.com/podwright/podwright/connectors"
)

// A Mail is one that the SMTP server accepted.
type Mail struct {
	From, To string // of the envelope
	Subject  string
	Text     string
	Files    []connectors.File
	Header   textproto.MIMEHeader
	Raw      []byte
}

func parse(from, to string, raw []byte) (Mail, error) {
	e, err := enmime.ReadEnvelope(bytes.NewReader(raw))
	if err != nil {
		return Mail{}, err
	}
	m := Mail{From: from, To: to, Subject: e.GetHeader("Subject"), Text: strings.ReplaceAll(e.Text, "\r\n", "\n"), Header: e.Root.Header, Raw: raw}
	for _, p := range e.Attachments {
		m.Files = append(m.Files, connectors.File{Name: p.FileName, Media: p.ContentType, Data: p.Content})
	}
	return m, nil
}

// To matches the mails for one address.
func To(address string) func(Mail) bool {
	return func(m Mail) bool { return strings.EqualFold(m.To, address) }
}

// A Draft is a mail from a person, as the pod's provider would deliver it.
type Draft struct {
	From, To, Subject, Text string
	Files                   []connectors.File
	Header                  map[string]string // any further fields
	Unauthenticated         bool              // the provider could not confirm From
}

// Reply is the recipient's authenticated reply, with the mail quoted below text.
func (m Mail) Reply(text string, files ...connectors.File) []byte {
	return m.Draft(text, files...).Bytes()
}

// Draft is a Reply that can still be changed.
func (m Mail) Draft(text string, files ...connectors.File) Draft {
	id := m.Header.Get("Message-Id")
	quote := "> " + strings.ReplaceAll(strings.TrimSpace(m.Text), "\n", "\n> ")
	return Draft{
		From: m.To, To: m.From, Subject: "Re: " + strings.TrimPrefix(m.Subject, "Re: "), Files: files,
		Text:   fmt.Sprintf("%s\n\nOn %s, <%s> wrote:\n%s\n", text, m.Header.Get("Date"), m.From, quote),
		Header: map[string]string{"In-Reply-To": id, "References": strings.TrimSpace(m.Header.Get("References") + " " + id)},
	}
}

// Bytes gives the mail, with a new Message-ID unless Header has one. It panics
// if From is missing.
func (d Draft) Bytes() []byte {
	domain := d.From[strings.LastIndex(d.From, "@")+1:]
	b := enmime.Builder().From("", d.From).To("", cmp.Or(d.To, "pod@example.com")).Subject(d.Subject).Text([]byte(d.Text))
	for _, f := range d.Files {
		b = b.AddAttachment(f.Data, cmp.Or(f.Media, "application/octet-stream"), f.Name)
	}
	root, err := b.Build()
	if err != nil {
		panic(err)
	}
	root.Header.Set("Message-Id", "<"+rand.Text()+"@"+domain+">")
	for name, value := range d.Header {
		root.Header.Set(name, value)
	}
	verdict := "pass"
	if d.Unauthenticated {
		verdict = "fail"
	}
	var raw bytes.Buffer
	fmt.Fprintf(&raw, "Authentication-Results: mx.example.com; dmarc=%s header.from=%s\r\n", verdict, domain)
	if err := root.Encode(&raw); err != nil {
		panic(err)
	}
	return raw.Bytes()
}
