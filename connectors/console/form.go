package console

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// maxRows is how many items can be typed. More come as a spreadsheet.
const maxRows = 20

// smallFiles is the size up to which a form's files never wait behind others'.
const smallFiles = 64 << 10

type formPage struct {
	Me        viewer
	Name, Key string
	Whole     []control
	Rows      []controlSet
	Refusal   string
	HadFiles  bool
}

// requested lists the fields that a requester gives for an item, or with 0 for the whole case.
func requested(p *pods.Pod, item int) []pods.Field {
	return slices.DeleteFunc(slices.Clone(p.Job.Fields), func(f pods.Field) bool { return !f.Read() || f.PerCase() != (item == 0) })
}

func newFormPage(v viewer, name, key string, typed url.Values) formPage {
	page, last := formPage{Me: v, Name: name, Key: key}, 1
	for item := range maxRows + 1 {
		set := controlSet{Item: item}
		for _, f := range requested(v.Pod, item) {
			name := controlName("value", pods.Ref{Item: item, Field: f.Name})
			c := newControl(f, name, typed.Get(name), v.Pod.Job.Currency)
			if !cases.Required(v.Pod, f) {
				c.Hint = "Optional"
			}
			if c.Value != "" {
				last = max(last, item)
			}
			set.Controls = append(set.Controls, c)
		}
		if item == 0 {
			page.Whole = set.Controls
		} else if len(set.Controls) > 0 {
			page.Rows = append(page.Rows, set)
		}
	}
	for i := range page.Rows {
		page.Rows[i].Ticked = i < last
	}
	return page
}

func (s *server) showForm(w http.ResponseWriter, r *http.Request, v viewer) error {
	name := r.PathValue("name")
	if !slices.Contains(v.Forms(), name) {
		return notFound()
	}
	return s.render(w, r, "form.html", v.Pod.Job.Produces, newFormPage(v, name, rand.Text(), nil))
}

func (s *server) submitForm(w http.ResponseWriter, r *http.Request, v viewer) error {
	name := r.PathValue("name")
	if !slices.Contains(v.Forms(), name) {
		return notFound()
	}
	sub := submission{typed: url.Values{}}
	defer sub.discard()
	ids, err := s.submit(w, r, v, &sub)
	if err == nil {
		to := "/requests"
		if len(ids) == 1 {
			to = "/cases/" + ids[0]
		}
		http.Redirect(w, r, to+s.confirming(r, "submit"), http.StatusSeeOther)
		return nil
	}
	page, status := newFormPage(v, name, sub.typed.Get("key"), sub.typed), http.StatusUnprocessableEntity
	refusal, refused := errors.AsType[cases.Refusal](err)
	switch {
	case errors.Is(err, connectors.ErrKeyReused):
		page.Key, status = "", http.StatusConflict
		refusal = "this form was already sent with other content, which is under My requests: amend that one, or send this again as a second request"
	case errors.Is(err, connectors.ErrTooLarge):
		refusal, status = cases.Refusal(err.Error()), http.StatusRequestEntityTooLarge
	case !refused:
		s.Log.Error("console", "route", r.Pattern, "error", err)
		refusal, status = "the request could not be stored: send it again in a moment", http.StatusInternalServerError
	}
	if page.Key == "" {
		page.Key = rand.Text()
	}
	page.Refusal, page.HadFiles = refusal.Error(), sub.hadFiles
	return s.renderStatus(w, r, status, "form.html", v.Pod.Job.Produces, page)
}

func (s *server) submit(w http.ResponseWriter, r *http.Request, v viewer, sub *submission) ([]string, error) {
	if err := sub.read(w, r); err != nil {
		return nil, err
	}
	req, err := sub.request(v)
	if err != nil {
		return nil, err
	}
	if req.Via, err = s.Desk.SessionVia(r.Context(), s.session(r)); err != nil {
		return nil, err
	}
	req.Via.System = r.PathValue("name")
	if sub.size > smallFiles {
		if err := s.memory.Acquire(r.Context(), sub.size); err != nil {
			return nil, err
		}
		defer s.memory.Release(sub.size)
	}
	receipt, err := s.Desk.Submit(r.Context(), req)
	return receipt.Cases, err
}
