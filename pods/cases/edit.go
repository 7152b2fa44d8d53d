package cases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/podwright/podwright/pods"
)

// edit makes the changes of an answer or an amendment.
func (s *Step) edit(r *Reply) error {
	c := s.Case
	if c.Reverses != nil && !r.empty() {
		return refuse("a reversal keeps the values of the case that it undoes: reply with a note, or withdraw it")
	}
	for i := range r.Set {
		set := &r.Set[i]
		var err error
		if set.Ref, err = s.place(set.Ref); err != nil {
			return err
		}
		if slices.Contains(r.Drop, set.Item) {
			return refuse("item %d is both changed and dropped: do one or the other", set.Item)
		}
		if f, _ := s.Field(set.Field); set.Text == "" && Required(s.Pod, f) {
			return refuse("%s cannot be left empty", set.Field)
		}
	}
	for _, set := range r.Set {
		c.enter(set, r.By)
		c.Asks = slices.DeleteFunc(c.Asks, func(a Ask) bool { return a.Ref == set.Ref })
	}
	// Last first, so that every number means the item that the person saw.
	for _, item := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(r.Drop)))) {
		switch {
		case item < 1 || item > len(c.Items):
			return refuse("there is no item %d: the case has %d", item, len(c.Items))
		case len(c.Items) == 1:
			return refuse("a case needs an item: to take back all of it, withdraw it")
		}
		s.drop(item, r.By)
	}
	for _, name := range r.Supporting {
		if err := s.support(name, r.By); err != nil {
			return err
		}
	}
	s.Note(r.By, r.Note)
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
	case f.PerCase() && ref.Item > 0 && len(c.Items) > 1 && !slices.ContainsFunc(c.Asks, func(a Ask) bool { return a.Field == f.Name }):
		return ref, refuse("%s belongs to the whole case, not to item %d: give it without an item", f.Name, ref.Item)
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
	if old.Source.Kind != FromPerson && old.Source.Kind != FromAgent {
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
	hash := c.Items[item-1].File
	c.Items = slices.Delete(c.Items, item-1, item)
	for i, f := range c.Files {
		if f.SHA256 == hash && !slices.ContainsFunc(c.Items, func(it Item) bool { return it.File == hash }) {
			c.Files[i].Supporting = true
		}
	}
	c.Asks = slices.DeleteFunc(c.Asks, func(a Ask) bool { return a.Item == item })
	for i := range c.Asks {
		if c.Asks[i].Item > item {
			c.Asks[i].Item--
		}
	}
}
