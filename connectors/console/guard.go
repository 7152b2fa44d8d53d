package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
)

const (
	pagePolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
	filePolicy = "default-src 'none'; frame-ancestors 'none'; sandbox"
)

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", pagePolicy)
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	// With no-referrer, a browser would blank the Origin of the console's own forms.
	h.Set("Referrer-Policy", "same-origin")
	switch probe := r.URL.Path == "/healthz" || r.URL.Path == "/readyz"; {
	case !probe && !s.answersTo(r.Host):
		http.Error(w, "The console does not answer to this host name. Use the address in PODWRIGHT_PUBLIC_URL.", http.StatusMisdirectedRequest)
	case s.origins.Check(r) != nil:
		s.fail(w, r, problem{http.StatusForbidden, "Sent from another site", "Nothing was recorded. Open the console and do it there."})
	default:
		s.mux.ServeHTTP(w, r)
	}
}

// answersTo keeps out a page whose own name has been pointed at this listener.
func (s *server) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return connectors.Loopback(name) || name != "" && strings.EqualFold(name, s.public.Hostname())
}

func (s *server) healthy(w http.ResponseWriter, _ *http.Request, _ viewer) error {
	_, _ = fmt.Fprintln(w, "ok")
	return nil
}

func (s *server) ready(w http.ResponseWriter, r *http.Request, v viewer) error {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
	defer cancel()
	if _, err := s.Desk.Running(ctx); err != nil {
		s.Log.Warn("console is not ready", "error", err)
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return nil
	}
	return s.healthy(w, r, v)
}

const maxForm = 4 << 20

// parseForm reads a form that has no files.
func parseForm(w http.ResponseWriter, r *http.Request) (url.Values, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if err := r.ParseForm(); err != nil {
		return nil, problem{http.StatusBadRequest, "The form could not be read", "It was cut short, or is past the limit of 4 MB. Nothing was recorded."}
	}
	for _, values := range r.PostForm {
		for i := range values {
			values[i] = tidy(values[i])
		}
	}
	return r.PostForm, nil
}

// tidy undoes the line ends that a browser gives to what was typed.
func tidy(typed string) string {
	return strings.TrimSpace(strings.ToValidUTF8(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(typed), "\ufffd"))
}
