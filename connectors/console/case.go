package console

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
)

// A decidingPage is a case as one person sees it, with what they may do.
type decidingPage struct {
	desk.View
	Me      viewer
	Bundles []bundle

	Done       string
	Refreshing bool
	Refusal    string
	Stale      bool
	Unsaved    []desk.Typed // what was typed on a stale page
	Typed      url.Values   // a refused form
}

// A shownValue is a value with where it came from.
type shownValue struct {
	Label, Text, Source string
	Doubt               bool
}

func (v viewer) sent(c *cases.Case) bool {
	requester, ok := c.Requester.In(v.Pod)
	return ok && requester.ID == v.ID
}

func (s *server) showCase(w http.ResponseWriter, r *http.Request, v viewer) error {
	view, err := s.Desk.ShowTo(r.Context(), r.PathValue("id"), v.Person)
	if err != nil {
		return err
	}
	page := decidingPage{View: view, Me: v, Done: s.confirmed(r)}
	// The page then has no form, so that a refresh loses nothing typed.
	if page.Refreshing = page.Done != "" && view.Status == cases.Working; page.Refreshing {
		w.Header().Set("Refresh", "2")
	}
	return s.renderCase(w, r, http.StatusOK, page)
}

func (s *server) renderCase(w http.ResponseWriter, r *http.Request, status int, page decidingPage) error {
	page.Bundles = s.bundles(r.Context(), page)
	return s.renderStatus(w, r, status, "case.html", render.Line(page.Subject), page)
}

// Asks is the kind of wait that the viewer can end, or "".
func (p decidingPage) Asks() cases.WaitKind {
	if p.Waiting == nil || !slices.Contains(p.Waiting.On, p.Me.ID) {
		return ""
	}
	return p.Waiting.Kind
}

// MayChange reports whether the viewer may amend or withdraw the case.
func (p decidingPage) MayChange() bool {
	return p.Me.sent(p.Case) && !p.Case.Ended() && p.Case.Issue == nil && !p.Refreshing
}

func (p decidingPage) Sum() string     { return withUnit(p.Pod, p.Currency, p.Total) }
func (p decidingPage) Arrival() string { return render.Arrival(p.Via) }

func (p decidingPage) Channel(v cases.Via) string { return render.Arrival(v) }

// Sender names the requester.
func (p decidingPage) Sender() string {
	if person, ok := p.Case.Requester.In(p.Me.Pod); ok {
		return render.Line(person.Name)
	}
	return p.Me.NameOf(p.Case.Requester.Address)
}

// Signer never gives a successor's name to a verdict that was not theirs.
func (p decidingPage) Signer(v cases.Verdict) string {
	if person, _ := p.Me.Pod.Person(v.By); person.Email != v.Address && v.Address != "" {
		return render.Line(v.Address)
	}
	return p.Me.NameOf(v.By)
}

// Whole lists the values that belong to the case and not to an item.
func (p decidingPage) Whole() []shownValue { return p.values(0, p.Case.Fields) }

func (p decidingPage) values(item int, values cases.Values) (shown []shownValue) {
	for _, f := range p.fields() {
		v, ok := values[f.Name]
		if !ok && (f.PerCase() != (item == 0) || !cases.Required(p.Pod, f) || !slices.ContainsFunc(p.Pod.Job.Fields, named(f.Name)) ||
			p.Case.Get(pods.Ref{Item: item, Field: f.Name}) != cases.Value{}) {
			continue
		}
		value := shownValue{Label: render.Label(f.Name), Text: visibleLines(v.Text), Doubt: v.Doubt != ""}
		if ok {
			value.Source = render.Source(v)
		}
		if f.Type == pods.Money && v.Text != "" {
			value.Text = p.Currency + " " + v.Text
		}
		shown = append(shown, value)
	}
	return shown
}

// fields includes those of the running version, whose rules can ask for them.
func (p decidingPage) fields() []pods.Field {
	fields := slices.Clone(p.Pod.AllFields())
	for _, f := range p.Me.Pod.Job.Fields {
		if !slices.ContainsFunc(fields, named(f.Name)) {
			fields = append(fields, f)
		}
	}
	return fields
}

func named(name string) func(pods.Field) bool {
	return func(f pods.Field) bool { return f.Name == name }
}

// Outgoing lists the document's deliveries, and the requests that did not go out.
func (p decidingPage) Outgoing() []cases.Delivery {
	requests := slices.DeleteFunc(p.Case.Stuck(), func(d cases.Delivery) bool { return d.Purpose == cases.SendDocument })
	return slices.Concat(p.Deliveries, requests)
}

// MaySettle reports whether the viewer can say what became of a delivery.
func (p decidingPage) MaySettle(d cases.Delivery) bool {
	return p.Me.Owner && d.Status != cases.Unavailable &&
		slices.ContainsFunc(p.Case.Stuck(), func(stuck cases.Delivery) bool { return stuck.Key == d.Key })
}
