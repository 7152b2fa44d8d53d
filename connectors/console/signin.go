package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

type signInPage struct {
	Next, Token, Refusal string
	Asked                bool
}

// localPath returns next if it stays on this host, and "" otherwise.
func localPath(next string) string {
	_, err := url.Parse(next)
	if err != nil || len(next) > 2000 || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return ""
	}
	return next
}

func (s *server) addressForm(w http.ResponseWriter, r *http.Request, _ viewer) error {
	q := r.URL.Query()
	return s.render(w, r, "signin.html", "Sign in", signInPage{Next: localPath(q.Get("next")), Asked: q.Has("asked")})
}

func (s *server) askToSignIn(w http.ResponseWriter, r *http.Request, _ viewer) error {
	form, err := parseForm(w, r)
	if err != nil {
		return err
	}
	// The link's host is never the request's, which the sender chooses.
	base, next := cmp.Or(strings.TrimSuffix(s.PublicURL, "/"), "http://"+s.Addr), localPath(form.Get("next"))
	if err := s.Desk.AskToSignIn(r.Context(), form.Get("address"), base, next); err != nil {
		return err
	}
	http.Redirect(w, r, "/signin?asked=1&next="+url.QueryEscape(next), http.StatusSeeOther)
	return nil
}

func (s *server) codeForm(w http.ResponseWriter, r *http.Request, _ viewer) error {
	return s.render(w, r, "code.html", "Sign in", signInPage{Token: r.PathValue("token"), Next: localPath(r.URL.Query().Get("next"))})
}

func (s *server) signIn(w http.ResponseWriter, r *http.Request, _ viewer) error {
	form, err := parseForm(w, r)
	if err != nil {
		return err
	}
	page := signInPage{Token: r.PathValue("token"), Next: localPath(cmp.Or(form.Get("next"), r.URL.Query().Get("next")))}
	session, err := s.Desk.SignIn(r.Context(), page.Token, form.Get("code"))
	if errors.As(err, new(cases.Refusal)) {
		page.Refusal = err.Error()
		return s.renderStatus(w, r, http.StatusUnprocessableEntity, "code.html", "Sign in", page)
	}
	if err != nil {
		return err
	}
	s.setCookie(w, session, int(desk.SessionLife.Seconds()))
	http.Redirect(w, r, cmp.Or(page.Next, "/"), http.StatusSeeOther) //nolint:gosec // it has passed localPath
	return nil
}

func (s *server) signOut(w http.ResponseWriter, r *http.Request, _ viewer) error {
	if err := s.Desk.SignOut(r.Context(), s.session(r)); err != nil {
		return err
	}
	s.setCookie(w, "", -1)
	http.Redirect(w, r, "/signin", http.StatusSeeOther)
	return nil
}

// setCookie is Lax, so that a link in a mail finds the person signed in.
func (s *server) setCookie(w http.ResponseWriter, session string, maxAge int) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // only loopback is served without https
		Name: s.cookieName(), Value: session, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.public.Scheme == "https",
	})
}
