package webhook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/read"
)

const (
	jsonMedia = "application/json"
	maxParts  = 1000
)

func parse(h http.Header, body []byte) (connectors.Request, error) {
	media, params, _ := mime.ParseMediaType(h.Get("Content-Type")) // without one, the body must be JSON
	switch encoding := h.Get("Content-Encoding"); {
	case encoding != "" && !strings.EqualFold(encoding, "identity"):
		return connectors.Request{}, malformed("the body has a Content-Encoding: send it uncompressed")
	case len(body) == 0:
		return connectors.Request{}, malformed("the body is empty: send JSON or multipart/form-data")
	case media == "multipart/form-data":
		return parseForm(body, params["boundary"])
	case isJSON(media) || json.Valid(body): // curl -d calls everything a form
		return connectors.Request{Files: []connectors.File{{Name: "request.json", Media: jsonMedia, Data: body, Body: true}}}, nil
	}
	return connectors.Request{}, malformed("the body is not JSON: send application/json, or files as multipart/form-data")
}

func isJSON(media string) bool { return media == jsonMedia || strings.HasSuffix(media, "+json") }

type form struct {
	connectors.Request
	seen map[string]string
}

func parseForm(body []byte, boundary string) (connectors.Request, error) {
	// The reader takes a body that stops between two parts for a whole one.
	if boundary == "" || !bytes.Contains(body, []byte("--"+boundary+"--")) {
		return connectors.Request{}, malformed("the multipart body is cut short, or does not use the boundary that its Content-Type names")
	}
	f := form{seen: map[string]string{}}
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	for range maxParts + 1 {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken body
			return f.Request, nil
		}
		if err == nil {
			err = f.add(part)
		}
		if errors.As(err, new(problem)) {
			return connectors.Request{}, err
		} else if err != nil {
			return connectors.Request{}, malformed(fmt.Sprintf("the multipart body cannot be read: %.200v", err))
		}
	}
	return connectors.Request{}, tooLarge("the body is past the limit of 1,000 parts: send it as several requests")
}

func (f *form) add(part *multipart.Part) error {
	data, err := io.ReadAll(part)
	if err != nil {
		return err
	}
	media, _, _ := mime.ParseMediaType(part.Header.Get("Content-Type")) // a plain part has none
	name := part.FileName()
	if isJSON(media) {
		// The reader goes by the name, and a browser calls such a part "blob".
		if name = cmp.Or(name, part.FormName(), "request"); !strings.HasSuffix(strings.ToLower(name), ".json") {
			name += ".json"
		}
	}
	if name == "" {
		return f.set(part.FormName(), strings.TrimSpace(string(data)))
	}
	if len(f.Files) == read.MaxFiles {
		return tooLarge(fmt.Sprintf("the body is past the limit of %d files: send it as several requests", read.MaxFiles))
	}
	f.Files = append(f.Files, connectors.File{Name: name, Media: media, Data: data})
	return nil
}

func (f *form) set(name, text string) error {
	earlier, repeated := f.seen[name]
	switch {
	case text == "" || text == earlier:
		return nil
	case name == "":
		return malformed("a part has no name: name it after a field, or give it a filename")
	case !utf8.ValidString(text):
		return malformed(fmt.Sprintf("the part %.80q is not UTF-8 text: if it is a file, give it a filename", name))
	case repeated:
		return malformed(fmt.Sprintf("two parts named %.80q differ: send several items as a JSON part", name))
	case name == pods.Requester:
		f.Requester = text
	default:
		f.Set = append(f.Set, connectors.Entry{Ref: pods.Ref{Field: name}, Text: text})
	}
	f.seen[name] = text
	return nil
}
