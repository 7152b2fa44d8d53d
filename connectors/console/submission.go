package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/read"
)

const (
	maxParts      = 5000
	maxSubmission = read.MaxMailSize + 1<<20
)

// A submission is a filled-in form trigger.
type submission struct {
	typed    url.Values
	uploads  []read.Upload
	hadFiles bool
	// The files wait on disk, so that a slow sender takes no memory from others.
	spool *os.File
	size  int64
}

// keep adds a file to the spool.
func (sub *submission) keep(name string, from io.Reader) (err error) {
	if sub.spool == nil {
		if sub.spool, err = os.CreateTemp("", "podwright-form-"); err != nil {
			return err
		}
		// With no name it cannot outlive a crash. Windows refuses this until it is closed.
		_ = os.Remove(sub.spool.Name())
	}
	start := sub.size
	size, err := io.Copy(sub.spool, from)
	sub.size += size
	sub.uploads = append(sub.uploads, read.Upload{Name: name, Load: func() ([]byte, error) {
		data := make([]byte, size)
		_, err := sub.spool.ReadAt(data, start)
		return data, err
	}})
	return err
}

func (sub *submission) discard() {
	if sub.spool != nil {
		_ = sub.spool.Close()
		_ = os.Remove(sub.spool.Name())
	}
}

// read takes the parts as they come. The files stand last in the form, so what
// was typed is kept when they are too large.
func (sub *submission) read(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxSubmission)
	err := sub.readParts(r)
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return fmt.Errorf("%w of %d MB for all its files: send fewer or smaller ones", connectors.ErrTooLarge, read.MaxMailSize>>20)
	case errors.Is(err, connectors.ErrTooLarge), errors.As(err, new(*fs.PathError)):
		return err
	case err != nil || sub.typed.Get("key") == "":
		return cases.Refusal("the form did not arrive whole: send it again")
	}
	return nil
}

func (sub *submission) readParts(r *http.Request) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return err
	}
	room := int64(maxForm)
	for range maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut short
			return nil
		}
		if err != nil {
			return err
		}
		if part.FileName() != "" {
			if sub.hadFiles = true; len(sub.uploads) == read.MaxFiles {
				return fmt.Errorf("%w of %d files: send it as several requests", connectors.ErrTooLarge, read.MaxFiles)
			}
			if err := sub.keep(part.FileName(), part); err != nil {
				return err
			}
			continue
		}
		data, err := io.ReadAll(io.LimitReader(part, room+1))
		if err != nil {
			return err
		}
		if room -= int64(len(data)); room < 0 {
			return fmt.Errorf("%w of %d MB for what is typed: send long text as a file", connectors.ErrTooLarge, maxForm>>20)
		}
		sub.typed.Set(part.FormName(), tidy(string(data)))
	}
	return errors.New("too many parts")
}

// row returns what was typed for an item, or with 0 for the whole case.
func (sub *submission) row(p *pods.Pod, item int) (row []desk.Typed) {
	for _, f := range requested(p, item) {
		if text := sub.typed.Get(controlName("value", pods.Ref{Item: item, Field: f.Name})); text != "" {
			row = append(row, desk.Typed{Ref: pods.Ref{Field: f.Name}, Text: text})
		}
	}
	return row
}

func (sub *submission) request(v viewer) (desk.Request, error) {
	req := desk.Request{As: v.ID, Key: v.ID + "/" + sub.typed.Get("key"), Uploads: sub.uploads, Set: sub.row(v.Pod, 0)}
	var filled []int
	for item := 1; item <= maxRows; item++ {
		if len(sub.row(v.Pod, item)) > 0 {
			filled = append(filled, item)
		}
	}
	switch {
	case len(filled) == 0:
	case len(filled) == 1:
		req.Set = append(req.Set, sub.row(v.Pod, filled[0])...)
	case len(sub.uploads) > 0:
		return req, cases.Refusal("each file is read as items of its own, so the typed items would count twice: " +
			"send the files and clear the items, or send the items with no files")
	default:
		data, err := sub.asJSON(v.Pod, filled, cases.KeyedHash(nil, req.Key)[:16])
		req.Uploads = []read.Upload{{Name: v.Pod.Job.Produces + ".json", Data: data}}
		return req, err
	}
	return req, nil
}

// asJSON writes typed items as a file. The mark keeps it from passing for a
// second copy of an earlier submission's.
func (sub *submission) asJSON(p *pods.Pod, filled []int, mark string) ([]byte, error) {
	file := struct {
		Mark  string           `json:"form_submission_mark"`
		Items []map[string]any `json:"items"`
	}{Mark: mark}
	for _, item := range filled {
		values := map[string]any{}
		for _, t := range sub.row(p, item) {
			f, _ := p.Field(t.Field)
			text, err := read.Value(&p.Charter, f, t.Text)
			if err != nil {
				return nil, cases.Refusal(fmt.Sprintf("item %d, %v", item, err))
			}
			values[f.Name] = text
			if f.Type == pods.Money || f.Type == pods.Number { // as a string, 1.234 would be read by the locale
				values[f.Name] = json.Number(text)
			}
		}
		file.Items = append(file.Items, values)
	}
	return json.MarshalIndent(file, "", "  ")
}
