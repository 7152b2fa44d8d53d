package cases

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// StrangerKey is what the owner waives to take a request from outside requesters.
const StrangerKey = "outsider"

// Address resolves the case's send_to with the current people.
func (s *Step) Address() {
	c := s.Case
	if c.Reverses != nil { // it goes where the document went
		return
	}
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
	return Recipient{To: to, Address: person.Email, System: s.Current.ReachPrivately(person)}
}

// Admitted reports whether the requester may send requests, or the owner has let this one in.
func (s *Step) Admitted() bool {
	c := s.Case
	return c.Via.Channel == Schedule || s.Current.Admits(c.Requester.Person, c.Requester.Address) || slices.Contains(c.Waived, StrangerKey)
}

// inThread sends d where the request came from, if that was a conversation.
func (s *Step) inThread(d Delivery) Delivery {
	if c := s.Case; c.Thread != "" {
		d.System, d.Thread = c.Via.System, c.Thread
	}
	return d
}

// notify tells people that the case waits on them.
func (s *Step) notify(purpose Purpose, ids ...string) {
	c := s.Case
	requester, _ := c.Requester.In(s.Current)
	for _, id := range ids {
		person, _ := s.Current.Person(id)
		d := Delivery{Recipient: s.reach(id, person), Purpose: purpose, Gate: c.Wait.ID()}
		d.System = s.Current.Reach(person)
		if id == requester.ID && c.Wait.Kind == QuestionWait && !c.Silent && (!c.Shared || c.Asks[0].Field != "") {
			d = s.inThread(d)
		}
		s.Send(d)
	}
}

// TellRequester queues a receipt or an outcome. A stranger or a robot gets
// neither, and an outsider only in a conversation that they began.
func (s *Step) TellRequester(purpose Purpose) {
	c := s.Case
	to := s.resolve(pods.Requester)
	if c.Silent || c.Reverses != nil && c.Status != Done || !s.Admitted() || c.Thread == "" && (to.Outsider || purpose == SendReceipt) {
		return
	}
	d := Delivery{Recipient: to, Purpose: purpose}
	if c.Shared && !to.Outsider {
		// Those who read the thread are told no more than an outsider; the reason goes privately.
		if c.Reason != "" {
			s.Send(d)
		}
		d.Outsider = true
	}
	s.Send(s.inThread(d))
}

// Alert queues words for the owner.
func (s *Step) Alert(text string) {
	owner := s.Current.Owner()
	to := s.reach(owner.ID, owner)
	to.System = cmp.Or(to.System, s.Current.Reach(owner))
	s.Send(Delivery{Recipient: to, Purpose: SendAlert, Text: text})
}

// Send stores the intent to send d.
func (s *Step) Send(d Delivery) {
	c := s.Case
	c.Sent++
	key := sha256.Sum256(fmt.Appendf(nil, "%s/%d/%s/%s", c.ID, c.Sent, d.Purpose, d.To))
	d.Key, d.Status, d.At, d.Queued = hex.EncodeToString(key[:16]), Unavailable, s.Now, s.Now
	_, isSystem := s.Current.System(d.To)
	switch {
	case c.Rehearsal:
		d.Detail = "a rehearsal reaches nobody"
	case s.withheld(d) != "":
		d.Detail, d.Withheld = s.withheld(d), true
	case d.System == "":
		d.Detail = "the pod has no system that reaches " + d.To
	case d.Address == "" && !isSystem:
		d.Detail = "there is no address for " + d.To
	default:
		d.Status, d.Next = Queued, s.Now
	}
	c.Deliveries = append(c.Deliveries, d)
	if d.Purpose == SendDocument || d.Status != Queued {
		s.Record("delivery", c.At, d)
	}
	if d.Detail == byHand && d.Item <= 1 {
		s.Alert(fmt.Sprintf("Case %s is reversed. In %s, %s.", c.Reverses.Case, d.To, byHand))
	}
}

// sendDocument queues the document for each recipient, and the outcome for a
// requester who is not one.
func (s *Step) sendDocument() {
	c := s.Case
	for i, to := range c.Recipients {
		d := Delivery{Recipient: to, Purpose: SendDocument, Entry: i + 1}
		if s.callsPerItem(s.Pod.Job.SendTo[i]) {
			for d.Item = 1; d.Item <= len(c.Items); d.Item++ {
				s.Send(d)
			}
			continue
		}
		if to.To == pods.Requester && !c.Shared {
			d = s.inThread(d)
		}
		s.Send(d)
	}
	if c.Shared || !slices.ContainsFunc(c.Recipients, func(r Recipient) bool { return r.To == pods.Requester }) {
		s.TellRequester(SendOutcome)
	}
}

// callsPerItem reports whether a tool's arguments name a field of the items.
func (s *Step) callsPerItem(to pods.Recipient) bool {
	for _, name := range to.Args {
		if f, ok := s.Pod.Field(name); ok && !f.PerCase() && name != pods.Total {
			return true
		}
	}
	return false
}

// ID tells this wait from every other of its case.
func (w *Wait) ID() string {
	if w == nil {
		return ""
	}
	return fmt.Sprintf("%s/%d/%d", w.Kind, w.Level, w.Since.UnixMicro())
}

// Awaited reports whether d is about a wait that is still open for its person.
func (c *Case) Awaited(d Delivery) bool {
	return d.Gate != "" && d.Gate == c.Wait.ID() && slices.Contains(c.Wait.On, d.To)
}

const keptNotices = 20

// Tidy follows every step. Requests for a wait that has closed are not sent, or
// are overwritten where they were, and old notices make way; the ledger has them all.
func (s *Step) Tidy() {
	c := s.Case
	s.wakeForAbsences()
	var stale []Delivery
	c.Deliveries = slices.DeleteFunc(c.Deliveries, func(d Delivery) bool {
		closed := d.Gate != "" && !c.Awaited(d)
		if closed && d.Editable != "" {
			stale = append(stale, d)
		}
		return closed
	})
	for _, d := range stale {
		s.closeCard(d)
	}
	over := -keptNotices
	for _, d := range c.Deliveries {
		if d.Purpose != SendDocument {
			over++
		}
	}
	c.Deliveries = slices.DeleteFunc(c.Deliveries, func(d Delivery) bool {
		old := over > 0 && d.Purpose != SendDocument && d.Gate == "" && d.Status != Queued
		if old {
			over--
		}
		return old
	})
}

func (s *Step) closeCard(d Delivery) {
	c := s.Case
	text := "Nothing more is needed here."
	if n := len(c.Verdicts); n > 0 && strings.HasPrefix(d.Gate, string(ApprovalWait)) && !c.Verdicts[n-1].At.Before(d.Queued) {
		v := c.Verdicts[n-1]
		person, _ := s.Current.Person(v.By)
		text = map[Word]string{Approve: "Approved", Reject: "Rejected", Return: "Returned"}[v.Word] + " by " + person.Name + "."
	} else if c.Status == Held && !strings.HasPrefix(d.Gate, string(HoldWait)) {
		text = "This is closed: the case is held for the owner."
	}
	s.Send(Delivery{Recipient: d.Recipient, Purpose: SendUpdate, Editable: d.Editable, Thread: d.Thread, Text: text})
}
