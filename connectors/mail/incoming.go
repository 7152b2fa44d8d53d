package mail

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	netmail "net/mail"
	"net/textproto"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/read"
)

const (
	// ownHeader names the mailbox that sent a mail. It outlasts a provider's
	// rewriting of From or Message-ID, and no reply carries it.
	ownHeader = "X-Podwright-Mailbox"
)

type header = textproto.MIMEHeader

// header gives whatever fields can be had.
func (a arrival) header() header {
	head, _ := a.split()
	fields, _ := enmime.ReadHeader(bufio.NewReader(io.MultiReader(bytes.NewReader(head[:min(len(head), maxHeader)]), strings.NewReader("\r\n\r\n"))), quiet{})
	return fields
}

// quiet drops the parser's remarks on a header that it could mend.
type quiet struct{}

func (quiet) AddError(string, string, ...any)   {}
func (quiet) AddWarning(string, string, ...any) {}

func (a arrival) split() (head, body []byte) {
	n := 0
	for line := range bytes.Lines(a.raw) {
		if n += len(line); len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
	}
	return a.raw[:n], a.raw[n:]
}

// key covers what the sender wrote, and nothing that is added on the way.
func (a arrival) key(h header) string {
	sum := sha256.New()
	for _, name := range []string{"Message-Id", "From", "To", "Cc", "Date", "Subject", "In-Reply-To", "Content-Type", "Content-Disposition"} {
		fmt.Fprintf(sum, "%q", strings.Fields(strings.Join(h.Values(name), " ")))
	}
	head, body := a.split()
	for line := range bytes.Lines(bytes.TrimRight(body, "\r\n")) {
		sum.Write(bytes.TrimRight(line, "\r\n"))
		sum.Write([]byte{'\n'})
	}
	if a.problem != "" {
		fmt.Fprint(sum, a.size-int64(len(head)))
	}
	if h.Get("Message-Id") == "" && h.Get("Date") == "" {
		fmt.Fprint(sum, a.at.Unix()) // nothing else tells two such mails apart
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// wrote reports whether this mailbox sent the mail, as opposed to a person
// who uses the same address.
func (m *Mailbox) wrote(h header) bool {
	return strings.EqualFold(h.Get(ownHeader), m.address) ||
		ownID.MatchString(h.Get("Message-Id")) && strings.EqualFold(sender(h), m.address)
}

func (m *Mailbox) incoming(a arrival, h header) connectors.Incoming {
	subject := enmime.DecodeRFC2047(h.Get("Subject"))
	in := connectors.Incoming{Key: a.key(h), At: a.at, From: sender(h), Subject: plainSubject(subject), Unreadable: a.problem}
	in.Authenticated = m.provider.vouches(h, in.From)
	in.Automatic = automatic(h, in.From)
	link(&in, h, subject)
	if a.problem != "" {
		return in
	}
	in.Request = []connectors.File{{Name: "mail.eml", Media: "message/rfc822", Data: a.raw}}
	if err := readBody(&in, h, a.raw); errors.Is(err, read.ErrLimit) {
		in.Unreadable = "the mail is " + err.Error()
	} else if err != nil {
		in.Unreadable = "the mail is malformed (" + oneLine(err.Error(), 200) + "); open it in the mailbox, or have it sent again"
	}
	return in
}

func readBody(in *connectors.Incoming, h header, raw []byte) (err error) {
	defer func() { // a mail that crashed the pod would do so at every restart
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	root, err := read.ParseMail(raw, mediatype.Parse, enmime.MinCharsetDetectRunes(math.MaxInt))
	if err != nil {
		return err
	}
	leaves := root.DepthMatchAll(func(p *enmime.Part) bool { return p.FirstChild == nil })
	in.Text = newWords(bodyText(leaves))
	key, tokens := bounced(h, leaves)
	in.Bounced, in.Tokens = key, distinct(append(tokens, in.Tokens...))
	return nil
}

func sender(h header) string {
	if len(h.Values("From")) != 1 {
		return ""
	}
	// Strict, since mending a list can change whom it names. The name's charset is of no account.
	parser := netmail.AddressParser{WordDecoder: &mime.WordDecoder{CharsetReader: func(_ string, r io.Reader) (io.Reader, error) { return r, nil }}}
	list, err := parser.ParseList(strings.ToValidUTF8(h.Get("From"), "_"))
	if err != nil || len(list) != 1 || len(list[0].Address) > 254 {
		return ""
	}
	return strings.ToLower(list[0].Address)
}
