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

	"golang.org/x/sync/semaphore"

	"github.com/podwright/podwright/pods/desk"
)

// Options is what the console needs of the daemon.
type Options struct {
	Desk      *desk.Desk
	Catalog   *desk.Catalog // of the same desk
	PublicURL string        // where people reach it; empty on loopback
	Addr      string        // the listener's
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
	origins   *http.CrossOriginProtection
	routes    []route
	templates *template.Template
	memory    *semaphore.Weighted // for the files of forms
}

// New returns the console's handler.
func New(o Options) http.Handler { return newServer(o) }

func newServer(o Options) *server {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &server{Options: o, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection(), templates: parseTemplates(), memory: semaphore.NewWeighted(maxSubmission)}
	if u, err := url.Parse(o.PublicURL); err == nil {
		s.public = *u
		// A proxy may rewrite Host. With no PublicURL this fails, and nothing is added.
		_ = s.origins.AddTrustedOrigin(u.Scheme + "://" + u.Host)
	}
	s.pageRoutes()
	s.inspectRoutes()
	return s
}

func (s *server) pageRoutes() {
	s.open("GET /", func(http.ResponseWriter, *http.Request, viewer) error { return notFound() })
	s.open("GET /healthz", s.healthy)
	s.open("GET /readyz", s.ready)
	s.open("GET /static/{file}", s.static)
	s.open("GET /signin", s.addressForm)
	s.open("POST /signin", s.askToSignIn)
	s.open("GET /signin/{token}", s.codeForm)
	s.open("POST /signin/{token}", s.signIn)
	s.open("POST /signout", s.signOut)

	s.person("GET /{$}", s.inbox)
	s.person("GET /requests", s.requests)
	s.person("GET /forms/{name}", s.showForm)
	s.person("POST /forms/{name}", s.submitForm)
	s.person("GET /cases/{id}", s.showCase)
	s.person("GET /cases/{id}/files/{hash}", s.sourceFile)
	s.person("GET /cases/{id}/document", s.finishedDocument)
	s.person("POST /cases/{id}/decide", s.act(s.decide))
	s.person("POST /cases/{id}/answer", s.act(replying("answer", s.Desk.Answer)))
	s.person("POST /cases/{id}/amend", s.act(replying("amend", s.Desk.Amend)))
	s.person("POST /cases/{id}/withdraw", s.act(replying("withdraw", s.Desk.Withdraw)))
	s.owner("POST /cases/{id}/settle", s.act(s.settle))
}
