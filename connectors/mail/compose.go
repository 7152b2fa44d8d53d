package mail

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

// maxOutgoing keeps a mail, as encoded, under what providers commonly take.
const maxOutgoing = 20 << 20

// compose gives a message's bytes and its Message-ID.
func (m *Mailbox) compose(msg connectors.Message, to string) (raw []byte, id string, err error) {
	id = strings.TrimSuffix(msg.Key+"."+msg.Token, ".")
	if !wellFormedID.MatchString(id) {
		return nil, "", errors.New("the message's key or token is malformed")
	}
	id = "pw." + id + "@" + domainOf(m.address)
	out := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := errors.Join(out.From(bracketed(m.address)), out.To(bracketed(to))); err != nil {
		return nil, "", err
	}
	out.SetMessageIDWithValue(id)
	out.SetGenHeader(ownHeader, m.address)
	out.SetGenHeader("X-Auto-Response-Suppress", "OOF, AutoReply")
	heading := setThread(out, msg)
	files, leftOut := fitting(msg)
	out.SetBodyString(gomail.TypeTextPlain, letterText(heading, msg.Letter, leftOut))
	for _, f := range files {
		out.AttachReadSeeker(cmp.Or(oneLine(f.Name, 100), "file"), bytes.NewReader(f.Data), gomail.WithFileContentType(mediaOf(f)))
	}
	var buf bytes.Buffer
	_, err = out.WriteTo(&buf)
	return buf.Bytes(), id, err
}

// setThread sets the subject and what ties a reply to its thread. It returns
// the letter's own subject if the thread's has taken its place.
func setThread(out *gomail.Msg, msg connectors.Message) (heading string) {
	subject, submitted := plainSubject(msg.Letter.Subject), "auto-generated"
	t := parseThread(msg.Thread)
	if len(t.IDs) > 0 {
		submitted = "auto-replied"
		out.SetGenHeader(gomail.HeaderInReplyTo, "<"+t.IDs[len(t.IDs)-1]+">")
		out.SetGenHeader(gomail.HeaderReferences, "<"+strings.Join(t.IDs, "> <")+">")
	}
	if theirs := replyPrefix.ReplaceAllString(plainSubject(t.Subject), ""); theirs != "" {
		heading, subject = subject, "Re: "+theirs
	}
	// Otherwise the reader's program would decode it, into anything at all.
	subject = strings.ReplaceAll(subject, "=?", "= ?")
	if msg.Token != "" && len(msg.Letter.Choices)+len(msg.Letter.Prompts) > 0 {
		subject += " [" + msg.Token + "]"
	}
	out.Subject(subject)
	out.SetGenHeader("Auto-Submitted", submitted)
	return heading
}

// fitting leaves out the source files of a mail that would be too large. A
// document's first file is the document itself, and always goes.
func fitting(msg connectors.Message) (files, leftOut []connectors.File) {
	size := 0
	for _, f := range msg.Files {
		size += len(f.Data) * 78 / 57 // in lines of base64
	}
	switch {
	case size <= maxOutgoing:
		return msg.Files, nil
	case msg.Purpose == cases.SendDocument:
		return msg.Files[:1], msg.Files[1:]
	}
	return nil, msg.Files
}

// mediaOf never gives a container's type, which may not be sent in base64.
func mediaOf(f connectors.File) gomail.ContentType {
	media, _, err := mime.ParseMediaType(f.Media)
	if kind, _, ok := strings.Cut(media, "/"); err != nil || !ok || kind == "message" || kind == "multipart" {
		return gomail.TypeAppOctetStream
	}
	return gomail.ContentType(media)
}

func letterText(heading string, l cases.Letter, leftOut []connectors.File) string {
	blocks := []string{heading, strings.TrimSpace(l.Lead)}
	for _, s := range l.Sections {
		blocks = append(blocks, list(s.Title, s.Lines))
	}
	if len(leftOut) > 0 {
		var names []string
		for _, f := range leftOut {
			names = append(names, f.Name)
		}
		blocks = append(blocks, list(fmt.Sprintf("Not attached, because this mail would pass %d MB. The case keeps them:", maxOutgoing>>20), names))
	}
	blocks = append(blocks, howToAnswer(l.Prompts), howToDecide(l.Choices))
	if l.Link != "" {
		blocks = append(blocks, "The case: "+l.Link)
	}
	blocks = slices.DeleteFunc(blocks, func(b string) bool { return b == "" })
	return strings.ToValidUTF8(strings.Join(blocks, "\n\n"), "\uFFFD") + "\n"
}

// list indents every line, so that nobody's text can pose as the pod's own.
func list(title string, lines []string) string {
	text := title
	for _, line := range lines {
		text += "\n  " + strings.Join(strings.FieldsFunc(line, isBreak), "\n    ")
	}
	return strings.TrimPrefix(text, "\n")
}

func isBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

func howToDecide(choices []cases.Word) string {
	if len(choices) == 0 {
		return ""
	}
	var words []string
	for _, w := range choices {
		words = append(words, string(w))
	}
	return list("To decide, reply with just one of these words as the first line:", words) +
		"\nPut any note on the lines below it. This mail is for you alone: do not forward it."
}

func howToAnswer(prompts []cases.Prompt) string {
	if len(prompts) == 0 {
		return ""
	}
	var questions, lines []string
	for _, p := range prompts {
		question := cmp.Or(p.Text, p.Label)
		if len(p.Options) > 0 {
			question += " (one of: " + strings.Join(p.Options, ", ") + ")"
		}
		questions = append(questions, question)
		lines = append(lines, cmp.Or(p.Label, "note")+":")
	}
	return list("Questions", questions) + "\n\n" + list("To answer, start your reply with these lines, each with its value after the colon:", lines) +
		"\nIf you attach a file that only backs up the request, add the line \"supporting: FILE\" with its name."
}
