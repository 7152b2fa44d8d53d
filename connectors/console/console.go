// Package console serves a pod's web pages: signing in, the inbox, deciding,
// the form triggers and the owner's inspector. They need no JavaScript and load
// nothing from other hosts.
package console

import (
	"cmp"
	"context"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/podwright/podwright/pods/desk"
)

// Options is what the console needs of the daemon.
type Options struct {
	Desk      *desk.Desk
	PublicURL string // where people reach it; empty on loopback
	Addr      string // the listener's
	Log       *slog.Logger
	Store     string // the kind of store
	Health    func(ctx context.Context) []Part
}

// A Part is a connector or the store, and how it stands. It holds no address or secret.
type Part struct{ Name, Kind, State string }

type server struct {
	Options
	public    url.URL
	mux       *http.ServeMux
	routes    []route
	templates *template.Template
}

// New returns the console's handler.
func New(o Options) http.Handler { return newServer(o) }

func newServer(o Options) *server {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &server{Options: o, mux: http.NewServeMux(), templates: parseTemplates()}
	if u, err := url.Parse(o.PublicURL); err == nil {
		s.public = *u
	}
	s.open("GET /static/{file}", s.static)
	s.inspectRoutes()
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }
