package console

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/render"
)

// A control is one field of a form.
type control struct {
	Name, Label, Hint, Value string
	Kind                     string // an input's type, or textarea, or select
	Options                  []string
	Omit                     string // the name of a box that leaves the value out
	Omitted                  bool
}

// A controlSet is the controls of one item, or with Item 0 of the whole case.
type controlSet struct {
	Item     int
	Controls []control
	Ticked   bool // in a new request, shown; in a case, to be taken out
}

// controlName is also how a value is found again in the form that comes back.
func controlName(kind string, ref pods.Ref) string {
	return fmt.Sprintf("%s.%d.%s", kind, ref.Item, ref.Field)
}

func newControl(f pods.Field, name, value, currency string) control {
	c := control{Name: name, Label: render.Label(f.Name), Value: value, Kind: "text", Options: f.Options}
	switch {
	case f.Draft != "" || strings.Contains(value, "\n"):
		c.Kind = "textarea"
	case f.Type == pods.Choice:
		c.Kind = "select"
	case f.Type == pods.Date:
		c.Kind = "date"
	case f.Type == pods.Money:
		c.Label += " (" + currency + ")"
	}
	return c
}

// editable lists the fields of an item, or of the whole case, that a person may fill.
func editable(view desk.View, item int) (fields []pods.Field) {
	for _, f := range view.Pod.Job.Fields {
		if f.Compute == "" && f.PerCase() == (item == 0) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Questions has a control for each value that is asked for.
func (p decidingPage) Questions() (controls []control) {
	fields := p.fields()
	for _, ask := range p.Waiting.Questions {
		at := slices.IndexFunc(fields, named(ask.Field))
		if at < 0 {
			continue
		}
		name := controlName("answer", ask.Ref)
		c := newControl(fields[at], name, p.Typed.Get(name), p.Currency)
		c.Label, c.Hint = p.Case.OnItems(c.Label, ask.Item), render.Line(ask.Text)
		if !cases.Required(p.Pod, fields[at]) {
			c.Omit = controlName("omit", ask.Ref)
			c.Omitted = p.Typed.Has(c.Omit)
		}
		controls = append(controls, c)
	}
	return controls
}

// Editors has a control for each value that the viewer is not being asked for.
func (p decidingPage) Editors() []controlSet {
	return p.editors(func(_ pods.Field, ref pods.Ref) bool {
		return p.Asks() != cases.QuestionWait || !slices.ContainsFunc(p.Waiting.Questions, func(a cases.Ask) bool { return a.Ref == ref })
	})
}

// Drafts has the controls that an approver may edit.
func (p decidingPage) Drafts() (controls []control) {
	for _, set := range p.editors(func(f pods.Field, _ pods.Ref) bool { return f.Draft != "" }) {
		for _, c := range set.Controls {
			c.Label = p.Case.OnItems(c.Label, set.Item)
			controls = append(controls, c)
		}
	}
	return controls
}

func (p decidingPage) editors(wanted func(pods.Field, pods.Ref) bool) (sets []controlSet) {
	for item := range len(p.Items) + 1 {
		set := controlSet{Item: item, Ticked: p.Ticked("drop", fmt.Sprint(item))}
		for _, f := range editable(p.View, item) {
			ref := pods.Ref{Item: item, Field: f.Name}
			name, value := controlName("value", ref), spelt(p.View, ref)
			if p.Typed.Has(name) {
				value = p.Typed.Get(name)
			}
			if wanted(f, ref) {
				set.Controls = append(set.Controls, newControl(f, name, value, p.Currency))
			}
		}
		if item > 0 || len(set.Controls) > 0 {
			sets = append(sets, set)
		}
	}
	return sets
}

// spelt is a value as the pod's locale types it, since that is how it will be read back.
func spelt(view desk.View, ref pods.Ref) string {
	text := view.Case.Get(ref).Text
	if f, _ := view.Pod.Field(ref.Field); f.Type == pods.Money || f.Type == pods.Number {
		if probe, _ := read.Value(&view.Pod.Charter, pods.Field{Type: pods.Number}, "1,125"); probe == "1.125" {
			return strings.Replace(text, ".", ",", 1)
		}
	}
	return text
}

// Ticked reports whether a refused form had this box ticked.
func (p decidingPage) Ticked(name, value string) bool { return slices.Contains(p.Typed[name], value) }

// changes returns what a form answers or alters. A value that is left as it
// was is not read again, and so keeps its source.
func changes(view desk.View, form url.Values) (set []desk.Typed) {
	for _, ask := range view.Case.Asks {
		if text := form.Get(controlName("answer", ask.Ref)); text != "" || form.Has(controlName("omit", ask.Ref)) {
			set = append(set, desk.Typed{Ref: ask.Ref, Text: text})
		}
	}
	for item := range len(view.Items) + 1 {
		for _, f := range editable(view, item) {
			ref := pods.Ref{Item: item, Field: f.Name}
			if name := controlName("value", ref); form.Has(name) && form.Get(name) != tidy(spelt(view, ref)) {
				set = append(set, desk.Typed{Ref: ref, Text: form.Get(name)})
			}
		}
	}
	return set
}
