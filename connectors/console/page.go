package console

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podwright/podwright/pods/render"
)

//go:embed templates static
var assets embed.FS

func parseTemplates() *template.Template {
	funcs := template.FuncMap{"label": render.Label, "line": render.Line, "lines": visibleLines, "sentence": sentence, "fileSize": fileSize}
	return template.Must(template.New("").Funcs(funcs).ParseFS(assets, "templates/*.html"))
}

// A frame is what the layout puts round a page.
type frame struct {
	viewer
	Title   string
	Section string // the first part of the path
	Body    template.HTML
}

// render writes the named template, with data as its dot, inside the layout.
// A template's name is its file's, or one that it defines.
func (s *server) render(w http.ResponseWriter, r *http.Request, name, title string, data any) error {
	return s.renderStatus(w, r, http.StatusOK, name, title, data)
}

func (s *server) renderStatus(w http.ResponseWriter, r *http.Request, status int, name, title string, data any) error {
	var body, page bytes.Buffer
	if err := s.templates.ExecuteTemplate(&body, name, data); err != nil {
		return err
	}
	f := frame{Title: title, Body: template.HTML(body.String())} //nolint:gosec // html/template has escaped it
	f.viewer, _ = r.Context().Value(viewerKey{}).(viewer)
	f.Section, _, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if err := s.templates.ExecuteTemplate(&page, "layout.html", f); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the browser has gone
	return nil
}

func (s *server) static(w http.ResponseWriter, r *http.Request, _ viewer) error {
	if path.Ext(r.PathValue("file")) == ".css" { // Windows would ask its registry, which any program may change
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
	}
	http.ServeFileFS(w, r, assets, "static/"+r.PathValue("file"))
	return nil
}

// sentence gives a clause its capital and its full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	first, n := utf8.DecodeRuneInString(clause)
	if !strings.ContainsAny(clause[len(clause)-1:], ".?!") {
		clause += "."
	}
	return string(unicode.ToUpper(first)) + clause[n:]
}
