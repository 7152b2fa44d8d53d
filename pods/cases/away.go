package cases

import (
	"slices"
	"time"

	"github.com/podwright/podwright/pods"
)

// An Absence lends one person's authority to another, from From until before
// Until. It is not passed on: a stand-in's own stand-in gets none of it.
type Absence struct {
	Person  string    `json:"person"`
	StandIn string    `json:"stand_in"`
	From    time.Time `json:"from"`
	Until   time.Time `json:"until"`
	Named   time.Time `json:"named"` // when it was recorded
}

func (a Absence) covers(t time.Time) bool { return !t.Before(a.From) && t.Before(a.Until) }

// standIns lists who may act for a person at a time, on this case.
func (c *Case) standIns(p *pods.Pod, away []Absence, id string, t time.Time) []pods.Person {
	var all []pods.Person
	for _, a := range away {
		if person, ok := p.Person(a.StandIn); ok && a.Person == id && a.covers(t) && !c.own(p, person) {
			all = append(all, person)
		}
	}
	return all
}

// withStandIns adds whoever may act now for these people.
func (s *Step) withStandIns(ids []string, except func(id string) bool) []string {
	all := slices.Clone(ids)
	for _, id := range ids {
		for _, person := range s.Case.standIns(s.Current, s.Away, id, s.Now) {
			if !slices.Contains(all, person.ID) && !except(person.ID) {
				all = append(all, person.ID)
			}
		}
	}
	return all
}

func (s *Step) holders() []string {
	return s.withStandIns([]string{s.Current.Owner().ID}, func(string) bool { return false })
}

// wakeForAbsences brings the case's due time forward to the next change of stand-ins.
func (s *Step) wakeForAbsences() {
	c := s.Case
	if c.Wait == nil || c.Wait.Kind != ApprovalWait && c.Wait.Kind != HoldWait {
		return
	}
	for _, a := range s.Away {
		for _, t := range []time.Time{a.From, a.Until} {
			if slices.Contains(c.Wait.On, a.Person) && t.After(s.Now) && (c.Due.IsZero() || t.Before(c.Due)) {
				c.Due = t
			}
		}
	}
}

// tellSuccessors asks again where an id that the case waits on has a new address.
func (s *Step) tellSuccessors() {
	c := s.Case
	for i, d := range slices.Clone(c.Deliveries) {
		if person, _ := s.Current.Person(d.To); c.Awaited(d) && d.Address != person.Email {
			c.Deliveries[i].Gate = "left" // no wait has this id, so Tidy withdraws it
			if d.Purpose == SendRequest {
				s.Record("requested", c.At, requested{*c.Wait, c.Content()})
				s.notify(SendRequest, d.To)
			}
		}
	}
}
