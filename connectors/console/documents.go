package console

import (
	"context"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

// A page reads only so much of a case's files. The rest are a download away.
const (
	maxPreviews     = 20
	maxPreviewBytes = 30 << 20
	maxPreviewText  = 50_000
)

// A bundle is a file beside the items that it supplied. Either may be missing.
type bundle struct {
	File      *cases.File
	Items     []shownItem
	Picture   bool
	Words     string
	Shortfall string // why the words are not there, or not all
}

type shownItem struct {
	Number int
	Values []shownValue
}

func (s *server) bundles(ctx context.Context, p decidingPage) []bundle {
	var all []bundle
	place := func(hash string) int {
		at := slices.IndexFunc(all, func(b bundle) bool { return b.File == nil && hash == "" || b.File != nil && b.File.SHA256 == hash })
		if at < 0 {
			at, all = len(all), append(all, bundle{})
			if f, ok := p.Case.File(hash); ok {
				all[at].File = &f
			}
		}
		return at
	}
	for i, item := range p.Case.Items {
		at := place(item.File)
		all[at].Items = append(all[at].Items, shownItem{i + 1, p.values(i+1, item.Values)})
	}
	for _, f := range p.Files {
		place(f.SHA256)
	}
	previews, room := maxPreviews, int64(maxPreviewBytes)
	for i := range all {
		switch b := &all[i]; {
		case b.File == nil:
		case isPicture(*b.File):
			b.Picture = true
		case previews == 0 || b.File.Size > room:
			b.Shortfall = "the case has too much to show on one page"
		default:
			previews, room = previews-1, room-b.File.Size
			b.Words, b.Shortfall = s.preview(ctx, *b.File)
		}
	}
	return all
}

func (s *server) preview(ctx context.Context, f cases.File) (words, shortfall string) {
	data, err := s.Desk.Files.Get(ctx, store.Incoming, f.SHA256)
	if err != nil {
		s.Log.Error("console", "file", f.SHA256, "error", err)
		return "", "it could not be fetched from the store"
	}
	if words, err = read.Words(f, data); err != nil {
		return "", err.Error()
	}
	if len(words) > maxPreviewText {
		words, shortfall = strings.ToValidUTF8(words[:maxPreviewText], ""), "only its beginning fits here"
	}
	return visibleLines(words), shortfall
}

// isPicture leaves out SVG, which can hold a script.
func isPicture(f cases.File) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, f.Media)
}

func (s *server) sourceFile(w http.ResponseWriter, r *http.Request, v viewer) error {
	view, err := s.Desk.ShowTo(r.Context(), r.PathValue("id"), v.Person)
	if err != nil {
		return err
	}
	f, ok := view.Case.File(r.PathValue("hash"))
	if !ok {
		return notFound()
	}
	return s.sendFile(w, r, store.Incoming, f)
}

func (s *server) finishedDocument(w http.ResponseWriter, r *http.Request, v viewer) error {
	view, err := s.Desk.ShowTo(r.Context(), r.PathValue("id"), v.Person)
	if err != nil {
		return err
	}
	if view.Document == nil {
		return problem{http.StatusNotFound, "No document", "A case has its document only once it is approved and issued."}
	}
	return s.sendFile(w, r, store.Documents, *view.Document)
}

// sendFile lets a browser show a picture, and only save anything else.
func (s *server) sendFile(w http.ResponseWriter, r *http.Request, shelf store.Shelf, f cases.File) error {
	data, err := s.Desk.Files.Get(r.Context(), shelf, f.SHA256)
	if err != nil {
		return err
	}
	media, disposition := "application/octet-stream", "attachment"
	if isPicture(f) {
		media, disposition = f.Media, "inline"
	} else if f.Media == "application/pdf" {
		media = f.Media
	}
	h := w.Header()
	h.Set("Content-Type", media)
	h.Set("Content-Length", strconv.Itoa(len(data)))
	h.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": f.Name}))
	h.Set("Content-Security-Policy", filePolicy)
	_, _ = w.Write(data) //nolint:gosec // the headers keep it from running
	return nil
}
