package cases

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// Address resolves the case's send_to with the current people.
func (s *Step) Address() {
	c := s.Case
	c.Recipients = nil
	for _, to := range s.Pod.Job.SendTo {
		c.Recipients = append(c.Recipients, s.resolve(to.To))
	}
}

func (s *Step) resolve(to string) Recipient {
	c, p := s.Case, s.Current
	if to == pods.Requester {
		if person, ok := c.Requester.In(p); ok {
			return s.reach(to, person)
		}
		return Recipient{To: to, Address: c.Requester.Address, System: p.Mailbox(), Outsider: true}
	}
	if field, ok := strings.CutPrefix(to, pods.FieldPrefix); ok {
		// Whoever fills in the request chooses this address, so it is never trusted with more.
		return Recipient{To: to, Address: c.Get(pods.Ref{Item: 1, Field: field}).Text, System: p.Mailbox(), Outsider: true}
	}
	if person, ok := p.Person(to); ok {
		return s.reach(to, person)
	}
	if _, ok := p.System(to); ok {
		return Recipient{To: to, System: to}
	}
	return Recipient{To: to}
}

func (s *Step) reach(to string, person pods.Person) Recipient {
	return Recipient{To: to, Address: person.Email, System: s.Current.Reach(person)}
}

// notify tells people that the case waits on them.
func (s *Step) notify(purpose Purpose, ids ...string) {
	for _, id := range ids {
		person, _ := s.Current.Person(id)
		s.send(purpose, s.reach(id, person))
	}
}

func (s *Step) tellRequester() { s.send(SendOutcome, s.resolve(pods.Requester)) }

// send records a message. A notice takes the place of the last one of its
// purpose to that person; the ledger keeps them all.
func (s *Step) send(purpose Purpose, to Recipient) {
	c := s.Case
	key := sha256.Sum256(fmt.Appendf(nil, "%s/%d/%s/%s", c.ID, c.Head.N+int64(len(s.Events)), purpose, to.To))
	d := Delivery{Recipient: to, Key: hex.EncodeToString(key[:16]), Purpose: purpose, Status: Unavailable, At: s.Now}
	switch {
	case c.Rehearsal:
		d.Detail = "a rehearsal reaches nobody"
	case to.System == "":
		d.Detail = "the pod has no system that reaches " + to.To
	case to.Outsider && to.Address == "":
		d.Detail = "the case has no address for " + to.To
	default:
		d.Detail = to.System + " is not wired"
	}
	c.Deliveries = slices.DeleteFunc(c.Deliveries, func(old Delivery) bool {
		return purpose != SendDocument && old.Purpose == purpose && old.To == to.To
	})
	c.Deliveries = append(c.Deliveries, d)
	s.Record("delivery", c.At, d)
}

// Unreached lists the people whom the case waits on and who have not been told.
func (c *Case) Unreached() []string {
	if c.Wait == nil {
		return nil
	}
	var ids []string
	for _, d := range c.Deliveries {
		if d.Purpose == SendRequest && d.Status == Unavailable && slices.Contains(c.Wait.On, d.To) {
			ids = append(ids, d.To)
		}
	}
	return ids
}
