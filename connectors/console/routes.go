package console

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

// access says who may ask for a route.
type access int

const (
	anyone access = iota
	signedIn
	ownerOnly
)

type route struct {
	pattern string
	access  access
}

// A viewer is the person who is signed in, with the running version of the pod.
type viewer struct {
	pods.Person
	Pod *pods.Pod
	Now time.Time
}

type viewerKey struct{}

// A handler returns an error only before it has written anything.
type handler func(http.ResponseWriter, *http.Request, viewer) error

// A problem is an error that a person may read, with its HTTP status.
type problem struct {
	status      int
	Title, Text string
}

func (p problem) Error() string { return p.Text }

func notFound() problem {
	return problem{http.StatusNotFound, "Not found", "There is no such page, or it is not yours to see."}
}

func (s *server) open(pattern string, h handler)   { s.handle(route{pattern, anyone}, h) }
func (s *server) person(pattern string, h handler) { s.handle(route{pattern, signedIn}, h) }
func (s *server) owner(pattern string, h handler)  { s.handle(route{pattern, ownerOnly}, h) }

func (s *server) handle(rt route, h handler) {
	s.routes = append(s.routes, rt)
	s.mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) {
		var v viewer
		var err error
		if rt.access != anyone {
			v, err = s.identify(r)
			r = r.WithContext(context.WithValue(r.Context(), viewerKey{}, v))
		}
		if err == nil && rt.access == ownerOnly && !v.Owner {
			err = problem{http.StatusForbidden, "For the owner", "Only the pod's owner can use this page."}
		}
		if err == nil {
			err = h(w, r, v)
		}
		if err != nil {
			s.fail(w, r, err)
		}
	})
}

// cookieName has the port in it, since a browser shares cookies among a host's ports.
func (s *server) cookieName() string {
	_, port, _ := net.SplitHostPort(s.Addr)
	if s.public.Scheme == "https" {
		return "__Host-podwright-" + port
	}
	return "podwright-" + port
}

func (s *server) session(r *http.Request) string {
	cookie, err := r.Cookie(s.cookieName())
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (s *server) identify(r *http.Request) (viewer, error) {
	session := s.session(r)
	if session == "" {
		return viewer{}, desk.ErrSignedOut
	}
	person, err := s.Desk.Session(r.Context(), session)
	if err != nil {
		return viewer{}, err
	}
	p, err := s.Desk.Running(r.Context())
	return viewer{person, p, s.Desk.Now()}, err
}

func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	var p problem
	switch {
	case errors.As(err, &p):
	case errors.Is(err, desk.ErrSignedOut) && r.Method != http.MethodPost:
		http.Redirect(w, r, "/signin?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
		return
	case errors.Is(err, desk.ErrSignedOut):
		p = problem{http.StatusUnauthorized, "You are signed out", "Nothing was recorded. Sign in from another tab, then go back and send it again."}
	case errors.Is(err, desk.ErrNoCase):
		p = problem{http.StatusNotFound, "This case is not with you", "Someone else may have dealt with it, or the link is wrong."}
		if r.Method == http.MethodPost {
			p.Text += " Nothing was recorded."
		}
	case errors.As(err, new(cases.Refusal)):
		p = problem{http.StatusUnprocessableEntity, "That cannot be done", sentence(err.Error())}
	default:
		// The pattern is logged, since a path may hold a sign-in link.
		s.Log.Error("console", "route", r.Pattern, "error", err)
		p = problem{http.StatusInternalServerError, "Something went wrong", "Try again in a moment. The cause is in the daemon's log."}
	}
	if err := s.renderStatus(w, r, p.status, "problem.html", p.Title, p); err != nil {
		http.Error(w, p.Text, p.status)
	}
}
