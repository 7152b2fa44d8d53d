package pods

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a pod's time zone must not depend on the machine

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"
)

func find[T any](list []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i], true
	}
	return found, false
}

// sameAddress ignores letter case. The lengths keep a lookalike, such as the
// Kelvin sign, from passing for a letter.
func sameAddress(a, b string) bool { return a != "" && len(a) == len(b) && strings.EqualFold(a, b) }

// Addresses returns the person's email, if any, and aliases.
func (p Person) Addresses() []string {
	if p.Email == "" {
		return p.Aliases
	}
	return append([]string{p.Email}, p.Aliases...)
}

// Person finds a person by id.
func (c *Charter) Person(id string) (Person, bool) {
	return find(c.People.List, func(p Person) bool { return id != "" && p.ID == id })
}

// PersonAt finds a person by email or alias, in any letter case.
func (c *Charter) PersonAt(address string) (Person, bool) {
	address = strings.TrimSpace(address)
	same := func(a string) bool { return sameAddress(a, address) }
	return find(c.People.List, func(p Person) bool { return same(p.Email) || slices.ContainsFunc(p.Aliases, same) })
}

// Owner returns the one accountable person.
func (c *Charter) Owner() Person {
	owner, _ := find(c.People.List, func(p Person) bool { return p.Owner })
	return owner
}

// System finds a system by name.
func (c *Charter) System(name string) (System, bool) {
	return find(c.Systems, func(s System) bool { return s.Name == name })
}

// Mailbox returns the name of the first mailbox, or "".
func (c *Charter) Mailbox() string {
	mailbox, _ := find(c.Systems, func(s System) bool { return s.Kind == MailboxSystem })
	return mailbox.Name
}

// Reach returns the system that carries messages to p, or "".
func (c *Charter) Reach(p Person) string {
	if p.Reach != "" {
		return p.Reach
	}
	return c.Mailbox()
}

// Location returns the pod's time zone, or UTC for one that check would refuse.
func (c *Charter) Location() *time.Location {
	if c.zone != nil && c.zone.String() == c.Timezone {
		return c.zone
	}
	zone, err := time.LoadLocation(c.Timezone)
	if err != nil {
		return time.UTC
	}
	return zone
}

// Admits reports whether job.requesters lets someone make a request. Either
// argument may be empty. A person of the pod matches by any of their addresses.
func (c *Charter) Admits(personID, address string) bool {
	person, known := c.Person(personID)
	if !known {
		person, known = c.PersonAt(address)
	}
	if len(c.Job.Requesters) == 0 {
		return known
	}
	addresses := append([]string{strings.TrimSpace(address)}, person.Addresses()...)
	return slices.ContainsFunc(c.Job.Requesters, func(rule string) bool {
		if rule == Anyone || rule == AllPeople {
			return rule == Anyone || known
		}
		return slices.ContainsFunc(addresses, func(a string) bool {
			at := strings.LastIndexByte(a, '@')
			return at > 0 && (sameAddress(rule, a) || sameAddress(rule, a[at:]))
		})
	})
}

// FormatMoney gives the canonical spelling: as many decimals as the currency
// has, and more only if they are not zero.
func (c *Charter) FormatMoney(d decimal.Decimal) string {
	if places := c.decimals(); d.Equal(d.Truncate(places)) {
		return d.StringFixed(places)
	}
	return d.String()
}

func (c *Charter) decimals() int32 {
	unit, err := currency.ParseISO(c.Job.Currency)
	if err != nil {
		return 2
	}
	places, _ := currency.Standard.Rounding(unit)
	return int32(places) //nolint:gosec // at most 4
}

// PassesBar reports whether the system has all four abilities of a member.
func (s System) PassesBar() bool {
	return slices.Contains(s.Can, CanDecide) && slices.Contains(s.Can, CanAsk) &&
		slices.Contains(s.Can, CanNegotiate) && slices.Contains(s.Can, CanAnswerFor)
}

// Needs returns how many people must approve at this level.
func (l Level) Needs() int { return max(l.Need, 1) }

// Member finds a member by name.
func (p *Pod) Member(name string) (Member, bool) {
	return find(p.Members, func(m Member) bool { return m.Name == name })
}

// First returns the first member with the role.
func (p *Pod) First(role Role) (Member, bool) {
	return find(p.Members, func(m Member) bool { return m.Role == role })
}

// AllFields returns the job's fields, then those that members yield.
func (p *Pod) AllFields() []Field {
	fields := slices.Clone(p.Job.Fields)
	for _, m := range p.Members {
		fields = append(fields, m.Yields...)
	}
	return fields
}

// Field finds one of AllFields by name.
func (p *Pod) Field(name string) (Field, bool) {
	return find(p.AllFields(), func(f Field) bool { return f.Name == name })
}

// Kind returns the kind of member that can have the role, or "" if it is no role.
func (r Role) Kind() MemberKind {
	switch r {
	case Coordinator, Reader, Drafter, Specialist, Checker, Supervisor:
		return AgentMember
	case Question, Approval:
		return GateMember
	case Finisher:
		return FinisherMember
	case Partner:
		return SystemMember
	}
	return ""
}

// Outs returns the names that the role's wires may ask as out.NAME.
func (r Role) Outs() []string {
	switch r {
	case Coordinator:
		return []string{OutAccepted}
	case Reader, Drafter, Specialist, Checker:
		return []string{OutComplete}
	case Partner:
		return []string{OutComplete, OutAsks}
	default:
		return nil
	}
}

// Outcomes returns the verdicts that the role's wires may carry.
func (r Role) Outcomes() []Outcome {
	switch r {
	case Question:
		return []Outcome{Answered}
	case Approval:
		return []Outcome{Approved, Returned}
	default:
		return nil
	}
}

// ReachPrivately is Reach for what only that person may read. Everyone reads a
// Teams channel, so the mailbox stands in for it.
func (c *Charter) ReachPrivately(p Person) string {
	if system, _ := c.System(c.Reach(p)); system.Kind == TeamsSystem {
		return c.Mailbox()
	}
	return c.Reach(p)
}
