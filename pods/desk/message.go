package desk

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/render"
)

func uploadsOf(files []connectors.File) []read.Upload {
	uploads := make([]read.Upload, len(files))
	for i, f := range files {
		uploads[i] = read.Upload{Name: f.Name, Data: f.Data, Body: f.Body}
	}
	return uploads
}

// readMessage reads a request that came as a message. It cannot fail.
func (a *arrival) readMessage() {
	m := a.message
	a.requester, _ = identify(a.pod, m.From) // with no usable address it is nobody's
	var err error
	if a.reading, err = readMessage(a.pod, *m); err != nil {
		a.reading = keepUnread(m.Request)
	}
	a.reading.Subject = render.Clip(cmp.Or(m.Subject, a.reading.Subject), 200)
	if err != nil || m.Unreadable != "" {
		a.fault = "the message could not be taken in whole: " + cmp.Or(m.Unreadable, fmt.Sprint(err))
	}
	if named, _ := identify(a.pod, a.reading.Requester); named.Person != "" && named.Person != a.requester.Person {
		a.flags = append(a.flags, cases.Flag{Text: fmt.Sprintf("The request names %s as its requester, and was sent by %s", named, m.From)})
	}
}

func readMessage(p *pods.Pod, m connectors.Incoming) (read.Reading, error) {
	uploads := uploadsOf(m.Request)
	for i, u := range uploads {
		// Two people's same words are two sources.
		if u.Name == cases.MessageFile {
			uploads[i].Data = fmt.Appendf(slices.Clone(u.Data), "\n\n-- \nmessage %.8x\n", sha256.Sum256([]byte(m.Key)))
		}
	}
	if len(uploads) == 0 {
		return read.Reading{}, nil
	}
	reading, err := read.Request(&p.Charter, uploads)
	if err == nil {
		foldWords(p, reading.Documents)
	}
	return reading, err
}

// foldWords makes a chat message's words supporting where its files supply the
// items. For a single item, the words give what its file does not.
func foldWords(p *pods.Pod, docs []read.Document) {
	at := slices.IndexFunc(docs, func(d read.Document) bool { return d.File.Name == cases.MessageFile })
	var items []*cases.Item
	for i := range docs {
		for j := range docs[i].Items {
			if i != at {
				items = append(items, &docs[i].Items[j])
			}
		}
	}
	if at < 0 || len(items) == 0 || len(docs[at].Items) == 0 {
		return
	}
	words := docs[at].Items[0].Values
	docs[at].Items, docs[at].File.Supporting, docs[at].File.Unread = nil, true, ""
	if len(items) > 1 {
		return
	}
	if items[0].Values == nil {
		items[0].Values = cases.Values{}
	}
	for name, said := range words {
		switch found, ok := items[0].Values[name]; {
		case !ok:
			items[0].Values[name] = said
		case name == p.Job.Total && found.Text != "" && said.Text != "" && found.Text != said.Text:
			items[0].Values[name] = cases.Value{Source: found.Source, Doubt: fmt.Sprintf("it is %s, and the message says %s", found.Text, said.Text)}
		}
	}
}

// keepUnread keeps the files of a message that could not be read, within the limits.
func keepUnread(files []connectors.File) read.Reading {
	var reading read.Reading
	for i, f := range files[:min(len(files), read.MaxFiles)] {
		if len(f.Data) > read.MaxMailSize {
			continue
		}
		hash := sha256.Sum256(f.Data)
		reading.Documents = append(reading.Documents, read.Document{Data: f.Data, File: cases.File{
			Name: fmt.Sprintf("unread-%d%s", i+1, safeExtension(f.Name)), SHA256: hex.EncodeToString(hash[:]),
			Size: int64(len(f.Data)), Media: "application/octet-stream", Supporting: true,
		}})
	}
	return reading
}

func safeExtension(name string) string {
	for _, ext := range []string{".eml", ".csv", ".json", ".pdf", ".txt", ".png", ".jpg"} {
		if len(name) > len(ext) && name[len(name)-len(ext):] == ext {
			return ext
		}
	}
	return ""
}

func suppliesItems(doc read.Document) bool { return len(doc.Items) > 0 }
