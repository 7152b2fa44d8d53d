package cases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/podwright/podwright/pods"
)

// A Reply is what a person says to a question.
type Reply struct {
	By         string    `json:"by"`
	Via        Via       `json:"via"`
	Set        []Setting `json:"set,omitempty"`
	Supporting []string  `json:"supporting,omitempty"` // names of files that supply no item
	Note       string    `json:"note,omitempty"`
}

// A Setting gives a field a value in its canonical spelling, or with "" leaves
// it out. Item may be 0 where only one item can be meant.
type Setting struct {
	pods.Ref
	Text string `json:"text"`
}

// Answer takes a reply. The case stays at the gate until all its questions are
// answered, so that answering item by item uses up no rounds.
func (s *Step) Answer(r Reply) error {
	c := s.Case
	if err := s.Awaits(QuestionWait, r.By); err != nil {
		return err
	}
	if len(r.Set)+len(r.Supporting) == 0 && (r.Note == "" || c.Asks[0].Field != "") {
		return refuse("the answer gives no value. The question is: %s", c.Asks[0].Text)
	}
	if err := s.edit(&r); err != nil {
		return err
	}
	s.Record("answered", r.By, r)
	c.Asks = slices.DeleteFunc(c.Asks, func(a Ask) bool { return a.Field == "" })
	if len(c.Asks) == 0 {
		s.Follow(pods.Answered, nil)
	}
	return nil
}

func (s *Step) edit(r *Reply) error {
	c := s.Case
	for i := range r.Set {
		set := &r.Set[i]
		var err error
		if set.Ref, err = s.place(set.Ref); err != nil {
			return err
		}
		if f, _ := s.Field(set.Field); set.Text == "" && Required(s.Pod, f) {
			return refuse("%s cannot be left empty", set.Field)
		}
	}
	for _, set := range r.Set {
		c.enter(set, r.By)
		c.Asks = slices.DeleteFunc(c.Asks, func(a Ask) bool { return a.Ref == set.Ref })
	}
	for _, name := range r.Supporting {
		if err := s.support(name, r.By); err != nil {
			return err
		}
	}
	s.note(r.By, r.Note)
	s.Compute()
	return nil
}

// Field finds a field that a person may give. The current version's count too,
// because its rules can ask for them.
func (s *Step) Field(name string) (pods.Field, error) {
	f, ok := s.Pod.Field(name)
	if !ok {
		f, ok = s.Current.Field(name)
	}
	switch {
	case !ok:
		var names []string
		for _, f := range s.Pod.Job.Fields {
			if f.Compute == "" {
				names = append(names, f.Name)
			}
		}
		return f, refuse("the job has no field %q: it has %s", name, list(names))
	case f.Compute != "":
		return f, refuse("%s is computed (%s): give the values that it rests on", name, f.Compute)
	}
	return f, nil
}

// place works out which item a setting is for.
func (s *Step) place(ref pods.Ref) (pods.Ref, error) {
	c := s.Case
	f, err := s.Field(ref.Field)
	if err != nil {
		return ref, err
	}
	asks := slices.DeleteFunc(slices.Clone(c.Asks), func(a Ask) bool { return a.Field == "" || a.Item == 0 })
	oneItem := len(asks) > 0 && !slices.ContainsFunc(asks, func(a Ask) bool { return a.Item != asks[0].Item })
	yielded := !slices.ContainsFunc(slices.Concat(s.Pod.Job.Fields, s.Current.Job.Fields),
		func(jf pods.Field) bool { return jf.Name == f.Name })
	switch {
	case yielded && !slices.ContainsFunc(c.Asks, func(a Ask) bool { return a.Field == f.Name }):
		return ref, refuse("%s is what an agent finds, and nobody was asked for it", f.Name)
	case ref.Item < 0 || ref.Item > len(c.Items):
		return ref, refuse("there is no item %d: the case has %d", ref.Item, len(c.Items))
	case f.PerCase():
		ref.Item = 0
	case ref.Item > 0:
	case len(c.Items) == 1:
		ref.Item = 1
	case oneItem:
		ref.Item = asks[0].Item
	default:
		return ref, refuse("the case has %d items: say which item's %s this is", len(c.Items), ref.Field)
	}
	return ref, nil
}

// enter puts a person's value in place, keeping what the request said.
func (c *Case) enter(set Setting, by string) {
	old := c.Get(set.Ref)
	if set.Text != "" && set.Text == old.Text {
		return
	}
	v := Value{Text: set.Text, Source: Source{Kind: FromPerson, By: by}, Original: old.Original}
	if old.Source.Kind != FromPerson {
		v.Original = cmp.Or(old.Original, old.Text)
	}
	if v.Original == v.Text {
		v.Original = ""
	}
	c.Put(set.Ref, v)
}

// support keeps a file with the case and takes away the items that it supplied.
func (s *Step) support(name, by string) error {
	c := s.Case
	at := slices.IndexFunc(c.Files, func(f File) bool { return f.Name == name })
	if at < 0 {
		var names []string
		for _, f := range c.Files {
			names = append(names, f.Name)
		}
		return refuse("the case has no file %q: it has %s", name, cmp.Or(list(names), "none"))
	}
	file := &c.Files[at]
	only := !slices.ContainsFunc(c.Items, func(item Item) bool { return item.File != file.SHA256 })
	if only && file.Unread == "" {
		return refuse("%s is all that the case was read from, so it is not supporting: correct its values instead", name)
	}
	file.Supporting = true
	maps.DeleteFunc(c.Fields, func(_ string, v Value) bool { return v.Source.File == name })
	if only { // a case always has an item, which a person now fills
		c.Items[0].File = ""
	}
	for item := len(c.Items); item > 0; item-- {
		if c.Items[item-1].File == file.SHA256 {
			s.drop(item, by)
		}
	}
	return nil
}

// drop takes an item out, and shows the approvers any sum that goes with it.
func (s *Step) drop(item int, by string) {
	c := s.Case
	if sum := c.Items[item-1].Values[s.Pod.Job.Total].Text; sum != "" {
		text := fmt.Sprintf("%s took out an item of %s", by, sum)
		if file, ok := c.File(c.Items[item-1].File); ok {
			text += " from " + file.Name
		}
		c.Flags = append(c.Flags, Flag{Text: text})
	}
	c.Items = slices.Delete(c.Items, item-1, item)
	c.Asks = slices.DeleteFunc(c.Asks, func(a Ask) bool { return a.Item == item })
	for i := range c.Asks {
		if c.Asks[i].Item > item {
			c.Asks[i].Item--
		}
	}
}

// Required reports whether a case cannot go on without the field.
func Required(p *pods.Pod, f pods.Field) bool {
	return !f.Optional || f.Name == p.Job.Total || f.Name == p.Job.Message
}

// AskFor words the question for one value.
func (c *Case) AskFor(f pods.Field, ref pods.Ref) Ask {
	what := "What is the " + spoken(f.Name)
	switch {
	case f.Draft != "":
		return Ask{Ref: ref, Text: fmt.Sprintf("Please write the %s: %s", spoken(f.Name), f.Draft)}
	case f.Type == pods.Money:
		what += " in " + c.Currency
	case f.Type == pods.Choice:
		what += " (" + list(f.Options) + ")"
	}
	v := c.Get(ref)
	var file File
	if ref.Item > 0 {
		file, _ = c.File(c.Items[ref.Item-1].File)
	}
	switch {
	case v.Doubt != "" && v.Source.File != "":
		what += fmt.Sprintf("? In %s, %s.", v.Source.File, v.Doubt)
	case v.Doubt != "":
		what += fmt.Sprintf("? It is not sure: %s.", v.Doubt)
	case file.Unread != "":
		what += fmt.Sprintf("? Nothing could be read from %s: %s. If the file is only supporting, say so.", file.Name, file.Unread)
	case file.Name != "":
		what += fmt.Sprintf("? It was not found in %s.", file.Name)
	default:
		what += "?"
	}
	return Ask{Ref: ref, Text: what}
}
