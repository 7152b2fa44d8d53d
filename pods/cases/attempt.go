package cases

import (
	"fmt"
	"slices"
	"time"
)

// retryAfter is the pause after each failed attempt. After the last, it has failed.
var retryAfter = [...]time.Duration{
	2 * time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 4 * time.Hour,
}

// An Attempt is how one try at a delivery ended. With Status Queued it failed,
// and may be tried again.
type Attempt struct {
	Status   DeliveryStatus
	Detail   string
	System   string // the one that carried it, if another than was meant
	Editable string
	Ref      string        // what replies to it will carry
	Answer   []byte        // what a system said
	After    time.Duration // the least pause before the next try
}

// NextDue is when the case or one of its deliveries next needs work, or zero.
func (c *Case) NextDue() time.Time {
	due := c.Due
	for _, d := range c.Deliveries {
		if d.Status == Queued && (due.IsZero() || d.Next.Before(due)) {
			due = d.Next
		}
	}
	return due
}

// Delivery returns the delivery with this key, or nil.
func (c *Case) Delivery(key string) *Delivery {
	if i := slices.IndexFunc(c.Deliveries, func(d Delivery) bool { return d.Key == key }); i >= 0 {
		return &c.Deliveries[i]
	}
	return nil
}

// Intend marks a delivery as under way. If no outcome is recorded by the end of
// the lease, its sender is taken to have died.
func (s *Step) Intend(key string, lease time.Duration) {
	d := s.Case.Delivery(key)
	d.Sending, d.Next = true, s.Now.Add(lease)
	s.Record("sending", s.Case.At, *d)
}

// Attempted records how a try ended. was is the delivery as it was stored when the try began.
func (s *Step) Attempted(was Delivery, a Attempt) {
	c := s.Case
	if a.System != "" {
		was.System = a.System
	}
	d := c.Delivery(was.Key)
	if d == nil { // its gate closed while it was on its way
		if was.Editable = a.Editable; a.Editable != "" && was.Gate != "" {
			s.closeCard(was)
			s.Record("delivery", c.At, was)
		}
		return
	}
	if !d.takes(was, a.Status) {
		return
	}
	d.Status, d.Detail, d.At, d.Sending, d.Next, d.System = a.Status, a.Detail, s.Now, false, time.Time{}, was.System
	if a.Status != Unavailable {
		d.Attempts++
	}
	switch {
	case a.Status == Sent && d.Gate != "":
		d.Editable = a.Editable
	case a.Status == Queued && (d.Attempts > len(retryAfter) || c.ReversedBy != ""):
		d.Status = Failed
	case a.Status == Queued:
		d.Next = s.Now.Add(max(retryAfter[d.Attempts-1], min(a.After, 24*time.Hour)))
	}
	ended := *d
	s.Record("delivery", c.At, ended)
	if ended.Purpose == SendTask {
		s.taskEnded(ended)
	}
	// A message to the owner has already been tried on every channel.
	if ended.troubled() && (ended.Purpose == SendDocument || ended.Purpose == SendRequest && ended.To != s.Current.Owner().ID) {
		s.Alert(fmt.Sprintf("%s. To try it again: podwright resend %s", ended.Trouble(), c.ID))
	}
}

// takes reports whether a try's outcome still counts. A daemon that was slow or
// frozen may report after another has taken over. That its own try failed then
// says nothing of the other's, and must not make the delivery look unsent.
func (d Delivery) takes(was Delivery, outcome DeliveryStatus) bool {
	switch overtaken := d.Attempts != was.Attempts || d.Sending != was.Sending || !d.Next.Equal(was.Next); {
	case !overtaken:
		return d.Status != Sent || outcome == Failed
	case outcome == Unknown:
		return d.Status != Sent && d.Status != Unknown && !d.Sending
	default:
		return d.Status != Sent && outcome == Sent
	}
}

func (d Delivery) troubled() bool { return d.Status == Failed || d.Status == Unknown }

// Trouble says what went wrong with a delivery.
func (d Delivery) Trouble() string {
	if d.Status == Unknown {
		return fmt.Sprintf("It is not known whether the %s reached %s (%s): ask them first", d.Purpose, d.To, d.Detail)
	}
	return fmt.Sprintf("The %s to %s is %s: %s", d.Purpose, d.To, d.Status, d.Detail)
}

// Stuck lists the document's deliveries, and the open requests, that have not
// gone out and will not by themselves.
func (c *Case) Stuck() []Delivery {
	return slices.DeleteFunc(slices.Clone(c.Deliveries), func(d Delivery) bool {
		needed := d.Purpose == SendDocument || d.Purpose == SendRequest && c.Awaited(d)
		return c.Rehearsal || c.ReversedBy != "" || d.Withheld || !needed || d.Status == Sent || d.Status == Queued
	})
}

// Resend queues the stuck deliveries that match again, under their own keys,
// and returns how many.
func (s *Step) Resend(by string, match func(Delivery) bool) int {
	c := s.Case
	n := 0
	for _, stuck := range c.Stuck() {
		if !match(stuck) {
			continue
		}
		d := c.Delivery(stuck.Key)
		if person, ok := s.Current.Person(d.To); ok && d.Thread == "" {
			// The document goes to the address that was approved, by whatever reaches it now.
			if d.System = s.Current.ReachPrivately(person); d.Purpose != SendDocument {
				d.System, d.Address = s.Current.Reach(person), person.Email
			}
		}
		if d.System == "" || d.Address == "" && d.System != d.To {
			continue
		}
		d.Status, d.Detail, d.Attempts, d.At, d.Next = Queued, "", 0, s.Now, s.Now
		s.Record("resent", by, *d)
		n++
	}
	return n
}

// Settle takes someone's word on a stuck delivery: it arrived, or it is to be sent again.
func (s *Step) Settle(by, key string, arrived bool) error {
	named := func(d Delivery) bool { return d.Key == key }
	switch {
	case !slices.ContainsFunc(s.Case.Stuck(), named):
		return refuse("that delivery needs no settling any more")
	case arrived:
		d := s.Case.Delivery(key)
		d.Status, d.Detail, d.At = Sent, by+" says that it arrived", s.Now
		s.Record("settled", by, *d)
	case s.Resend(by, named) == 0:
		return refuse("the pod has no way to reach that recipient")
	}
	return nil
}

// Unreached lists the people whom the case waits on and who could not be told.
func (c *Case) Unreached() []string {
	var ids []string
	for _, d := range c.Deliveries {
		told := func(o Delivery) bool { return c.Awaited(o) && o.To == d.To && o.Status == Sent }
		tried := d.Status != Queued || d.Attempts > 0
		if d.Purpose == SendRequest && c.Awaited(d) && tried && !slices.ContainsFunc(c.Deliveries, told) {
			ids = append(ids, d.To)
		}
	}
	return ids
}
