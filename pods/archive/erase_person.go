package archive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// An identity is one human being across the pod's versions. An id alone does not
// make one, since it may have passed to a successor. The zero identity is nobody.
type identity struct {
	ids, addresses []string
	seats          [][2]string // each id that they had, with their name then
}

// identify takes an id to mean its latest holder.
func identify(versions []*pods.Pod, name string) (who identity, err error) {
	if strings.Contains(name, "@") {
		who.addresses = []string{strings.ToLower(name)}
	}
	for _, p := range versions {
		if person, ok := p.Person(name); ok && len(who.ids) == 0 {
			who.add(person)
		}
	}
	if len(who.ids)+len(who.addresses) == 0 {
		return who, fmt.Errorf("no version of the pod has a person %q: give a person's id, or an address", name)
	}
	for known := -1; known != len(who.seats)+len(who.addresses); {
		known = len(who.seats) + len(who.addresses)
		for _, p := range versions {
			for _, person := range p.People.List {
				if who.matches(person) {
					who.add(person)
				}
			}
		}
	}
	return who, nil
}

func (who *identity) add(p pods.Person) {
	who.ids, who.seats = including(who.ids, p.ID), including(who.seats, [2]string{p.ID, p.Name})
	for _, address := range append([]string{p.Email}, p.Aliases...) {
		if address != "" {
			who.addresses = including(who.addresses, strings.ToLower(address))
		}
	}
}

func including[T comparable](list []T, v T) []T {
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
}

func (who *identity) matches(p pods.Person) bool {
	return slices.Contains(who.seats, [2]string{p.ID, p.Name}) || who.at(p.Email) || slices.ContainsFunc(p.Aliases, who.at)
}

func (who *identity) at(address string) bool {
	return cases.Requester{Address: address}.Is(pods.Person{Aliases: who.addresses})
}

// is reports whether r, in a case that began on p, is this person.
func (who *identity) is(p *pods.Pod, r cases.Requester) bool {
	if r.Address != "" {
		return who.at(r.Address)
	}
	person, ok := p.Person(r.Person)
	return ok && who.matches(person)
}
