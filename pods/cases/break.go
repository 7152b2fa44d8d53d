package cases

import (
	"fmt"
	"time"

	"github.com/podwright/podwright/pods"
)

// undatedFor is how long after a break a request with no date may be an old one.
const undatedFor = 30 * 24 * time.Hour

// A Break is a point at which the ledger began a new epoch.
type Break struct {
	Epoch int64     `json:"epoch"`
	At    time.Time `json:"at"`
}

func (s *Step) breakConcern(b Break, why string) Concern {
	return Concern{
		Keys: []string{fmt.Sprintf("break/%d", b.Epoch)},
		Text: fmt.Sprintf("perhaps already issued before the ledger's break of %s: %s", b.At.In(s.Current.Location()).Format(time.DateOnly), why),
	}
}

// Suspect holds an open case as perhaps already issued, once for each break.
func (s *Step) Suspect(b Break, why string) {
	c := s.Case
	concern := s.breakConcern(b, why)
	if c.Ended() || c.Suspected != nil && c.Suspected.Keys[0] == concern.Keys[0] {
		return
	}
	resume := c.At
	if c.Status == Held {
		if resume = c.Wait.Resume; !c.InDoubt() {
			concern.Text += " (and it was held already: " + c.Reason + ")"
		}
	}
	c.Suspected = &concern
	s.hold(concern.Text, resume, &concern)
}

// InDoubt reports whether the case may go no further until the owner releases it.
func (c *Case) InDoubt() bool { return c.Suspected != nil && c.Open(*c.Suspected) }

// MaybeSent lists the document's deliveries that could have gone out in entries that are lost.
func (c *Case) MaybeSent() []Delivery {
	var all []Delivery
	for _, d := range c.Deliveries {
		if d.Purpose == SendDocument && !d.Withheld && !c.Rehearsal && d.Status != Sent && d.Status != Unknown {
			all = append(all, d)
		}
	}
	return all
}

// DoubtDeliveries keeps those deliveries from going out again by themselves.
func (s *Step) DoubtDeliveries() {
	const detail = "it may have gone out before the store was restored"
	for _, was := range s.Case.MaybeSent() {
		if was.Status == Queued {
			s.Attempted(was, Attempt{Status: Unknown, Detail: detail})
			continue
		}
		d := s.Case.Delivery(was.Key) // stuck already, so it needs no alert
		d.Status, d.Detail, d.At = Unknown, detail, s.Now
		s.Record("delivery", s.Case.At, *d)
	}
}

// Replayed is the concern that a request which came after a restore had also
// come before it, and that its claims were lost.
func (s *Step) Replayed() Concern {
	b, c := s.Restored, s.Case
	if b == nil || c.Rehearsal || c.Via.Channel == Schedule {
		return Concern{}
	}
	day, dated := b.At.In(s.Current.Location()).Format(time.DateOnly), false
	for _, f := range s.Pod.Job.Fields {
		for _, ref := range c.Refs(f) {
			if date := c.Get(ref).Text; f.Type == pods.Date && date != "" {
				// A date still to come, as in a booking, could have been given at any time.
				if dated = dated || date <= c.Opened.In(s.Current.Location()).Format(time.DateOnly); date <= day {
					return s.breakConcern(*b, fmt.Sprintf("its %s is %s", f.Name, date))
				}
			}
		}
	}
	if dated || c.Opened.Sub(b.At) > undatedFor {
		return Concern{}
	}
	return s.breakConcern(*b, "it has no date that shows it to be new")
}
