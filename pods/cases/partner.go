package cases

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

// A Response is a member system's word on the task that it was given.
type Response struct {
	Outcome string    `json:"outcome"` // answer, ask or decline
	Text    string    `json:"text,omitempty"`
	Set     []Setting `json:"set,omitempty"` // its yields, for every item
}

// valuesHash covers what the job's own fields say, which is what a member system judges.
func (s *Step) valuesHash() string {
	var texts []string
	for _, f := range s.Pod.Job.Fields {
		for _, ref := range s.Case.Refs(f) {
			texts = append(texts, s.Case.Get(ref).Text)
		}
	}
	data, _ := json.Marshal(texts) // strings always marshal
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (s *Step) declinedKey() string { return "declined/" + s.Case.At + "/" + s.valuesHash() }

// Consult puts the case to the member system that has it, unless that has
// already had its word on these values.
func (s *Step) Consult() {
	c := s.Case
	if answered := c.Turns[c.At].Input == s.valuesHash(); answered || slices.Contains(c.Waived, s.declinedKey()) {
		s.Record("skipped", c.At, "it has had its word on these values")
		s.consulted(answered, false)
		return
	}
	delete(c.Turns, c.At)
	for _, f := range s.Member().Yields {
		for _, ref := range c.Refs(f) {
			c.Put(ref, Value{})
		}
	}
	if c.Rehearsal {
		s.goWithout("a rehearsal reaches nobody")
		return
	}
	s.SetFlags()
	s.wait(&Wait{Kind: MemberWait, On: []string{c.At}})
	s.Record("requested", c.At, requested{*c.Wait, c.Content()})
	s.Send(Delivery{Recipient: Recipient{To: c.At, System: c.At}, Purpose: SendTask, Gate: c.Wait.ID()})
}

func (s *Step) consulted(complete, asks bool) {
	s.Follow("", map[string]bool{pods.OutComplete: complete, pods.OutAsks: asks})
}

func (s *Step) goWithout(why string) {
	m := s.Member()
	text := fmt.Sprintf("Could not check: %s (%s) was not asked, because %s", m.Name, m.Job, why)
	s.SetFlags(text)
	s.Record("skipped", m.Name, text)
	s.consulted(false, false)
}

// taskEnded deals with a task that could not be handed over.
func (s *Step) taskEnded(d Delivery) {
	switch {
	case !s.Case.Awaited(d):
	case d.Status == Unavailable:
		s.goWithout("it is not wired")
	case d.Status == Failed:
		s.Hold(fmt.Sprintf("%s could not be asked: %s", d.To, d.Detail))
	}
}

// Respond takes the word of the member system that the case waits on. Nothing
// that it says is a verdict.
func (s *Step) Respond(r Response) error {
	c := s.Case
	if c.Wait == nil || c.Wait.Kind != MemberWait {
		return refuse("the case no longer waits for this answer")
	}
	switch name := c.At; r.Outcome {
	case "answer":
		for _, set := range r.Set {
			f, _ := s.Pod.Field(set.Field)
			for _, ref := range c.Refs(f) {
				c.Put(ref, Value{Text: set.Text, Source: Source{Kind: FromAgent, By: name}})
			}
		}
		if c.Turns == nil {
			c.Turns = map[string]Turn{}
		}
		c.Turns[name] = Turn{Input: s.valuesHash()}
		if r.Text != "" {
			s.SetFlags(name + " says: " + r.Text)
		}
		s.Record("responded", name, r)
		s.consulted(true, false)
	case "ask":
		if r.Text == "" {
			return refuse("a question needs its text")
		}
		c.Asks = []Ask{{Text: name + " asks: " + r.Text}}
		s.SetFlags("Could not check: " + name + " asked, and has not answered: " + r.Text)
		s.Record("responded", name, r)
		s.consulted(false, true)
	case "decline":
		s.Record("responded", name, r)
		s.HoldFor(Concern{Keys: []string{s.declinedKey()}, Text: name + " declined: " + cmp.Or(r.Text, "it gave no reason")})
	default:
		return refuse("the outcome is %.40q, and must be answer, ask or decline", r.Outcome)
	}
	return nil
}
