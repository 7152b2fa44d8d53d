package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
)

// Standing is how far a case's approval has come, worked out from the record
// and the people and levels of one version.
type Standing struct {
	Signatures []Signature // the approvals that count, level by level
	Level      int         // the first level that is not met, from 1; 0 if all are
	On         []string    // who may decide at that level
	Short      string      // why nobody can; the case is then held
}

// Met reports whether every level that applies has its approvals.
func (st Standing) Met() bool { return st.Level == 0 && len(st.Signatures) > 0 }

// Standing works out the case's approval under the current version.
func (s *Step) Standing() Standing { return s.Case.Standing(s.Current, s.Away...) }

// Standing works out the case's approval under p. A stand-in's verdict uses up
// both their own say and that of the person for whom they act.
func (c *Case) Standing(p *pods.Pod, away ...Absence) Standing {
	var st Standing
	digest := c.Digest()
	counted := map[string]bool{}
	for i, level := range p.Job.Approvals {
		if !c.Applies(p, level) {
			continue
		}
		seats := c.eligible(p, level, counted)
		if len(seats) < level.Needs() {
			st.Level = i + 1
			st.Short = fmt.Sprintf("approval level %d needs %d and has %d who may approve: "+
				"nobody approves their own request or counts twice", i+1, level.Needs(), len(seats))
			return st
		}
		have := 0
		for _, v := range c.Verdicts {
			at, signer := c.seatOf(p, away, seats, counted, v)
			if at < 0 || v.Word != Approve || v.Digest != digest || counted[v.By] || have == level.Needs() {
				continue
			}
			v.Level = i + 1
			counted[v.By], counted[seats[at].ID] = true, true
			have++
			sig := Signature{Verdict: v, Name: signer.Name, Authority: seats[at].authority, Own: c.Requester.Is(signer)}
			if signer.ID != seats[at].ID {
				sig.For = seats[at].ID
			}
			st.Signatures = append(st.Signatures, sig)
		}
		if have < level.Needs() {
			st.Level = i + 1
			for _, s := range seats {
				if !counted[s.ID] {
					st.On = append(st.On, s.ID)
				}
			}
			return st
		}
	}
	if len(st.Signatures) == 0 {
		st.Short = "no approval level applies to it"
	}
	return st
}

// Applies reports whether the case needs the level. One that cannot be
// evaluated applies.
func (c *Case) Applies(p *pods.Pod, level pods.Level) bool {
	if c.Currency != p.Job.Currency {
		return true
	}
	gross := c.Gross(p)
	if d, err := decimal.NewFromString(gross); level.Above != nil && err == nil && !d.GreaterThan(level.Above.Decimal) {
		return false
	}
	if level.When == "" {
		return true
	}
	facts := c.Facts(p)
	facts.Total = gross
	return p.Test(level.When, facts).Truth != pods.False
}

type seat struct {
	pods.Person
	authority string
}

// seatOf finds the seat that a verdict fills, or -1, and who gave it.
func (c *Case) seatOf(p *pods.Pod, away []Absence, seats []seat, counted map[string]bool, v Verdict) (int, pods.Person) {
	if at := slices.IndexFunc(seats, func(s seat) bool { return s.gave(v) }); at >= 0 {
		return at, seats[at].Person
	}
	for at, s := range seats {
		for _, person := range c.standIns(p, away, s.ID, v.At) {
			if !counted[s.ID] && (seat{Person: person}).gave(v) {
				return at, person
			}
		}
	}
	return -1, pods.Person{}
}

func (s seat) gave(v Verdict) bool {
	return v.By == s.ID && (v.Address == "" || hasAddress(s.Person, v.Address))
}

// eligible lists who may approve at a level: its own people, joined by its
// else and then by the owner for as long as they are too few.
func (c *Case) eligible(p *pods.Pod, level pods.Level, counted map[string]bool) []seat {
	var seats []seat
	add := func(authority string, ids ...string) {
		if len(seats) >= level.Needs() {
			return
		}
		for _, id := range ids {
			if id == pods.RequesterManager {
				requester, _ := c.Requester.In(p)
				id = requester.Manager
			}
			person, ok := p.Person(id)
			own := c.own(p, person)
			if ok && !own && !counted[id] && !slices.ContainsFunc(seats, func(s seat) bool { return s.ID == id }) {
				seats = append(seats, seat{person, authority})
			}
		}
	}
	add("by", level.By...)
	add("else", level.Else...)
	add("owner", p.Owner().ID)
	return seats
}

// In finds the requester among p's people: by address, because an id can pass to a successor.
func (r Requester) In(p *pods.Pod) (pods.Person, bool) {
	if r.Address != "" {
		return p.PersonAt(r.Address)
	}
	return p.Person(r.Person)
}

// Is reports whether the request may be this person's own, by id or under any
// of their addresses.
func (r Requester) Is(person pods.Person) bool {
	return r.Person != "" && r.Person == person.ID ||
		r.Address != "" && (hasAddress(person, r.Address) || hasAddress(person, untagged(r.Address)))
}

func hasAddress(person pods.Person, address string) bool {
	same := func(a string) bool { return strings.EqualFold(a, address) }
	return same(person.Email) || slices.ContainsFunc(person.Aliases, same)
}

// untagged drops the tag from name+tag@host, which reaches the same mailbox.
func untagged(address string) string {
	local, host, _ := strings.Cut(address, "@")
	name, _, _ := strings.Cut(local, "+")
	return name + "@" + host
}
