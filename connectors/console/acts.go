package console

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

// A deed is a form from a case's page, sent by someone who may see the case.
type deed struct {
	view desk.View
	by   string
	via  cases.Via
	form url.Values
}

// act makes a handler of do, which names what it did.
func (s *server) act(do func(context.Context, deed) (string, error)) handler {
	return func(w http.ResponseWriter, r *http.Request, v viewer) (err error) {
		ctx, d := r.Context(), deed{by: v.ID}
		if d.view, err = s.Desk.ShowTo(ctx, r.PathValue("id"), v.Person); err != nil {
			return err
		}
		if d.form, err = parseForm(w, r); err != nil {
			return err
		}
		if d.via, err = s.Desk.SessionVia(ctx, s.session(r)); err != nil {
			return err
		}
		// The form is read against this view. The desk checks again as it commits.
		if word := d.form.Get("word"); d.form.Get("seen") != d.view.State && s.repeats(d, word) {
			http.Redirect(w, r, "/cases/"+d.view.ID+s.confirming(r, word), http.StatusSeeOther)
			return nil
		}
		if d.form.Get("seen") != d.view.State {
			return s.refuse(w, r, v, d, desk.ErrStalePage)
		}
		done, err := do(ctx, d)
		if errors.As(err, new(cases.Refusal)) {
			return s.refuse(w, r, v, d, err)
		}
		if err != nil {
			return err
		}
		to := "/cases/" + d.view.ID
		if _, err := s.Desk.ShowTo(ctx, d.view.ID, v.Person); err != nil { // it has left their hands
			to = "/"
		}
		http.Redirect(w, r, to+s.confirming(r, done), http.StatusSeeOther)
		return nil
	}
}

// repeats reports whether a form is the second click on a verdict that still stands.
func (s *server) repeats(d deed, word string) bool {
	if n := len(d.view.Verdicts); n > 0 {
		last := d.view.Verdicts[n-1]
		return last.By == d.by && string(last.Word) == word && last.Via == d.via && s.Desk.Now().Sub(last.At) < doubleClick &&
			(last.Digest == d.view.Digest || last.Word == cases.Return && d.view.Round == last.Round+1 && d.view.Waiting != nil && d.view.Waiting.Kind != cases.ApprovalWait)
	}
	return false
}

const doubleClick = 5 * time.Second

// confirming is the query that makes the next page confirm a deed. It holds for
// this session only, so that a forwarded link tells nobody that they have acted.
func (s *server) confirming(r *http.Request, done string) string {
	return "?done=" + url.QueryEscape(done) + "&for=" + cases.KeyedHash([]byte(s.session(r)), done)[:12]
}

func (s *server) confirmed(r *http.Request) string {
	if done := r.URL.Query().Get("done"); "?"+r.URL.RawQuery == s.confirming(r, done) {
		return confirmation(done)
	}
	return ""
}

// refuse shows the case as it is now, with what was typed.
func (s *server) refuse(w http.ResponseWriter, r *http.Request, v viewer, d deed, why error) error {
	view, err := s.Desk.ShowTo(r.Context(), d.view.ID, v.Person)
	if err != nil {
		return err
	}
	page := decidingPage{View: view, Me: v, Refusal: why.Error(), Typed: d.form}
	if page.Stale = errors.Is(why, desk.ErrStalePage) || view.State != d.form.Get("seen"); !page.Stale {
		return s.renderCase(w, r, http.StatusUnprocessableEntity, page)
	}
	// Put back in their controls, old values would undo whatever has changed.
	page.Refusal, page.Typed, page.Unsaved = desk.ErrStalePage.Error(), url.Values{"note": d.form["note"]}, unsaved(view, d.form)
	return s.renderCase(w, r, http.StatusConflict, page)
}

// unsaved lists the values of a stale form that the case does not have.
func unsaved(view desk.View, form url.Values) (typed []desk.Typed) {
	for _, name := range slices.Sorted(maps.Keys(form)) {
		kind, place, _ := strings.Cut(name, ".")
		number, field, _ := strings.Cut(place, ".")
		item, err := strconv.Atoi(number)
		t := desk.Typed{Ref: pods.Ref{Item: item, Field: field}, Text: form.Get(name)}
		if err == nil && kind != "omit" && t.Text != "" && (item > len(view.Items) || spelt(view, t.Ref) != t.Text) {
			typed = append(typed, t)
		}
	}
	return typed
}

func (s *server) decide(ctx context.Context, d deed) (string, error) {
	word, note := cases.Word(d.form.Get("word")), d.form.Get("note")
	switch {
	case word == cases.Approve && len(changes(d.view, d.form)) > 0:
		return "", cases.Refusal("you have edited the draft, so nothing was approved: save the draft first, then approve it")
	case word == cases.Return && len(changes(d.view, d.form)) > 0:
		return "", cases.Refusal("you have edited the draft, so nothing was returned: save the draft first, or undo the edit")
	case word == cases.Return && note == "":
		return "", cases.Refusal("to return it, write a note that says what is needed")
	}
	_, err := s.Desk.Decide(ctx, d.view.ID, cases.Decision{Word: word, By: d.by, Via: d.via, Digest: d.view.Digest, Seen: d.view.State, Note: note})
	return string(word), err
}

// replying makes a deed of one of the desk's ways to take a person's changes.
func replying(name string, take func(context.Context, string, desk.Answer) (desk.View, error)) func(context.Context, deed) (string, error) {
	return func(ctx context.Context, d deed) (string, error) {
		a := desk.Answer{
			By: d.by, Via: d.via, Seen: d.view.State, Note: d.form.Get("note"),
			Set: changes(d.view, d.form), Supporting: d.form["supporting"],
		}
		for _, number := range d.form["drop"] {
			item, err := strconv.Atoi(number)
			if err != nil {
				return "", cases.Refusal("an item to take out is named by its number")
			}
			a.Drop = append(a.Drop, item)
		}
		_, err := take(ctx, d.view.ID, a)
		return name, err
	}
}

func (s *server) settle(ctx context.Context, d deed) (string, error) {
	arrived, err := strconv.ParseBool(d.form.Get("arrived"))
	if err != nil {
		return "", cases.Refusal("say whether it arrived, or is to be sent again")
	}
	return "settle", s.Desk.Settle(ctx, d.view.ID, d.form.Get("key"), d.by, arrived)
}
