package cases

import (
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
)

// A Step is one change to a case in the making. Its methods are the
// transitions; all that they leave in it commits together or not at all. After
// an error the step is to be thrown away.
type Step struct {
	Case *Case
	// Pod is the version that the case began on: its fields, wires, flags and
	// recipients. Current gives the people, levels and unwaivable rules.
	Pod, Current *pods.Pod
	Now          time.Time
	ClaimKey     []byte
	Away         []Absence
	Restored     *Break // the last one that followed a restore
	// Heard, if set, is the time by which expiry is judged: a reply that came in
	// time counts, however late it is read.
	Heard time.Time

	Writes
}

// Writes is what a step saves beside the case.
type Writes struct {
	Events  []ledger.Event
	Claims  map[string]Claim
	Traits  map[string]Trait
	Records []Record
}

// A Refusal is a person's act that cannot be taken, with what to do instead.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Record adds a ledger entry to the step.
func (s *Step) Record(kind, actor string, details any) {
	s.Events = append(s.Events, ledger.Event{At: s.Now, Kind: kind, Actor: actor, Details: details})
}

// Chain turns the step's events into entries at the end of the case's chain.
func (s *Step) Chain(ledgerID string) ([]ledger.Record, error) {
	c := s.Case
	chain := ledger.Chain{Ledger: ledgerID, Case: c.ID, Pod: s.Current.Hash, Head: c.Head}
	records := make([]ledger.Record, len(s.Events))
	for i, ev := range s.Events {
		var err error
		if records[i], err = chain.Append(ev); err != nil {
			return nil, err
		}
		if ev.Kind == kindIssued {
			c.Issue.Ledger, c.Issue.Entry = ledgerID, chain.Head
		}
	}
	c.Head = chain.Head
	return records, nil
}

// Member is the member that has the case.
func (s *Step) Member() pods.Member {
	m, _ := s.Pod.Member(s.Case.At)
	return m
}

// Ended reports whether nothing more can be decided on the case.
func (c *Case) Ended() bool { return c.Status == Done || c.Status == Rejected || c.Status == Closed }

// Follow takes the first of the member's wires that matches. A case that
// matches none, or has used up the wire's rounds, is held.
func (s *Step) Follow(verdict pods.Outcome, out map[string]bool) {
	c, m := s.Case, s.Member()
	facts := c.Facts(s.Pod)
	facts.Out = out
	var unknown []string
	for i, w := range m.Wires {
		if w.Verdict != verdict {
			continue
		}
		if w.When != "" {
			r := s.Pod.Test(w.When, facts)
			if len(r.Absent) > 0 || r.Truth == pods.Unknown {
				unknown = append(unknown, fmt.Sprintf("%q was passed over: %s", w.When, whyUnknown(r)))
				continue
			}
			if r.Truth == pods.False {
				continue
			}
		}
		if len(unknown) > 0 {
			s.Record("routed", m.Name, routed{To: w.To, PassedOver: unknown})
		}
		if w.MaxRounds > 0 && !s.spend(fmt.Sprintf("%s/%d", m.Name, i), w.MaxRounds) {
			s.hold(fmt.Sprintf("it has gone from %s to %s %s, which is the most that the pod allows",
				m.Name, w.To, times(w.MaxRounds)), w.To, nil)
			return
		}
		s.moveTo(w.To)
		return
	}
	if len(unknown) > 0 {
		s.Record("routed", m.Name, routed{PassedOver: unknown})
	}
	s.Hold(strings.Join(append([]string{"no wire of " + m.Name + " matches it"}, unknown...), "; "))
}

type routed struct {
	To         string   `json:"to,omitempty"`
	PassedOver []string `json:"passed_over"`
}

// PassedOver says which wires an event skipped for want of a value, or "".
func PassedOver(ev ledger.Event) string {
	r, _ := ev.Details.(routed)
	return strings.Join(r.PassedOver, "; ")
}

func whyUnknown(r pods.Result) string {
	if len(r.Absent) > 0 {
		return r.Absent[0].Field + " is not known"
	}
	return r.Why
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

// spend counts one more pass along a bounded path, if one is left.
func (s *Step) spend(path string, limit int) bool {
	c := s.Case
	if c.Rounds[path] >= limit {
		return false
	}
	if c.Rounds == nil {
		c.Rounds = map[string]int{}
	}
	c.Rounds[path]++
	return true
}

func (s *Step) moveTo(member string) {
	c := s.Case
	c.At, c.Status, c.Reason, c.Wait, c.Failures, c.Due = member, Working, "", nil, 0, s.Now
}

func (s *Step) end(status Status, reason string) {
	c := s.Case
	c.Status, c.Reason, c.Wait, c.Asks, c.Due = status, reason, nil, nil, time.Time{}
}

// SetFlags replaces the flags that the member raised before.
func (s *Step) SetFlags(texts ...string) {
	c := s.Case
	var flags []Flag
	for _, f := range c.Flags {
		if f.By != c.At {
			flags = append(flags, f)
		}
	}
	for _, text := range texts {
		flags = append(flags, Flag{By: c.At, Text: text})
	}
	c.Flags = flags
}
