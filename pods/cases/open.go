package cases

import (
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

// Begin puts a new case at the coordinator. Its items hold all that was read,
// and given holds what the sender typed beside the files.
func (s *Step) Begin(given []Setting) error {
	c := s.Case
	c.Version, c.Opened, c.Currency, c.Round = s.Pod.Hash, s.Now, s.Pod.Job.Currency, 1
	if len(c.Items) == 0 {
		c.Items = []Item{{}}
	}
	s.liftAll()
	for _, set := range given {
		if err := s.give(set); err != nil {
			return err
		}
	}
	s.Compute()
	coordinator, _ := s.Pod.First(pods.Coordinator)
	s.moveTo(coordinator.Name)
	s.Record("opened", pods.Requester, opened{c.Requester, c.Via, c.Subject, c.Rehearsal, slices.Clone(c.Files), given})
	return nil
}

type opened struct {
	Requester Requester `json:"requester"`
	Via       Via       `json:"via"`
	Subject   string    `json:"subject"`
	Rehearsal bool      `json:"rehearsal,omitempty"`
	Files     []File    `json:"files"`
	Given     []Setting `json:"given,omitempty"`
}

func (s *Step) liftAll() {
	for _, f := range s.Pod.Job.Fields {
		if f.PerCase() {
			s.Case.lift(f.Name)
		}
	}
}

// lift moves a field of the whole case up from the items, which must agree on it.
func (c *Case) lift(field string) {
	kept := c.Fields[field]
	for _, item := range c.Items {
		v, ok := item.Values[field]
		delete(item.Values, field)
		switch {
		case !ok || kept.Doubt != "":
		case kept.Text == "" || v.Doubt != "":
			kept = v
		case v.Text != kept.Text:
			kept = Value{Source: Source{Kind: v.Source.Kind}, Doubt: fmt.Sprintf("%s (%s) says %s and %s (%s) says %s",
				kept.Source.File, kept.Source.Where, kept.Text, v.Source.File, v.Source.Where, v.Text)}
		}
	}
	c.Put(pods.Ref{Field: field}, kept)
}

// give applies a value that came with the request to every item.
func (s *Step) give(set Setting) error {
	c := s.Case
	if set.Item != 0 {
		return refuse("a request's items have no numbers until it is read: give %s for item %d when the pod asks", set.Field, set.Item)
	}
	f, _ := s.Field(set.Field)
	refs := c.Refs(f)
	if _, err := s.place(pods.Ref{Item: refs[0].Item, Field: set.Field}); err != nil {
		return err
	}
	if set.Text == "" && Required(s.Pod, f) {
		return refuse("%s cannot be left empty", f.Name)
	}
	for _, ref := range refs {
		if old := c.Get(ref).Text; len(refs) > 1 && (f.Name == s.Pod.Job.Total || old != "" && old != set.Text) {
			return refuse("the request has %d items, and one %s cannot stand for them all: "+
				"leave it out, and give it for each item when the pod asks", len(refs), f.Name)
		}
		c.enter(Setting{ref, set.Text}, pods.Requester)
	}
	return nil
}
