package agents

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A sighting is what one item says of something that the job remembers.
type sighting struct {
	cases.Trait
	row   string // the trait's key in the store
	field pods.Field
	item  int
}

func (s sighting) String() string { return fmt.Sprintf("%s of %s", s.field.Name, s.Key) }

func (s sighting) differs(value string) bool {
	return cases.Fold(s.field, s.Value) != cases.Fold(s.field, value)
}

func (t Turn) sightings() []sighting {
	c := t.Case
	if c.Reverses != nil {
		return nil
	}
	var all []sighting
	for _, of := range slices.Sorted(maps.Keys(t.Pod.Job.Remember)) {
		for _, name := range t.Pod.Job.Remember[of] {
			field, _ := t.Pod.Field(name)
			for item := 1; item <= len(c.Items); item++ {
				s := sighting{field: field, item: item, Trait: cases.Trait{
					Domain: of + "." + name, Key: c.Get(pods.Ref{Item: item, Field: of}).Text,
					Value: c.Get(pods.Ref{Item: item, Field: name}).Text, Case: c.ID, At: t.Now,
				}}
				if of == pods.Requester {
					s.Key = c.Requester.String()
				}
				s.row = s.Domain + "/" + cases.KeyedHash(t.ClaimKey, "trait", c.Folded(t.Pod, item, of))
				if !slices.ContainsFunc(all, func(o sighting) bool { return o.row == s.row && !o.differs(s.Value) }) {
					all = append(all, s)
				}
			}
		}
	}
	return all
}

func (t Turn) traitFlags(k cases.Known) []string {
	var flags []string
	for _, s := range t.sightings() {
		_, remembered := k.Traits[s.row]
		var text string
		switch {
		case s.Key == "" && s.Value != "":
			text = fmt.Sprintf("A changed %s: could not check, as it is not known whose it is", s.field.Name)
		case s.Key == "":
		case s.Value == "" && remembered:
			text = fmt.Sprintf("A changed %s: could not check, as the request gives none", s)
		case s.Value != "" && !remembered:
			text = fmt.Sprintf("First sighting of the %s: %s", s, s.Value)
		}
		if text != "" {
			flags = append(flags, t.Case.OnItems(text, s.item))
		}
	}
	return flags
}

// changedTraits is the concern that a value differs from the one remembered, or
// from an earlier item's.
func (t Turn) changedTraits(k cases.Known) cases.Concern {
	var concern cases.Concern
	var texts []string
	first := map[string]cases.Trait{}
	maps.Copy(first, k.Traits)
	for _, s := range t.sightings() {
		if s.Key == "" || s.Value == "" {
			continue
		}
		was, ok := first[s.row]
		if !ok {
			first[s.row] = s.Trait
			continue
		}
		waiver := "trait/" + cases.KeyedHash(t.ClaimKey, s.row, cases.Fold(s.field, was.Value), cases.Fold(s.field, s.Value))
		if s.differs(was.Value) && !slices.Contains(t.Case.Waived, waiver) {
			concern.Keys = append(concern.Keys, waiver)
			texts = append(texts, fmt.Sprintf("the %s has changed from %s (case %s) to %s", s, was.Value, was.Case, s.Value))
		}
	}
	concern.Text = strings.Join(texts, "; ")
	return concern
}

// remember writes the case's sightings. Only the decision to issue calls it.
func (t Turn) remember() {
	t.Traits = map[string]cases.Trait{}
	for _, s := range t.sightings() {
		if s.Key != "" && s.Value != "" {
			t.Traits[s.row] = s.Trait
		}
	}
}
