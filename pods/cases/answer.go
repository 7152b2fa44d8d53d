package cases

import (
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

// A Reply is what a person says to a question.
type Reply struct {
	By         string    `json:"by"`
	Via        Via       `json:"via"`
	Set        []Setting `json:"set,omitempty"`
	Supporting []string  `json:"supporting,omitempty"` // names of files that supply no item
	Drop       []int     `json:"drop,omitempty"`       // items to take out, from 1
	Note       string    `json:"note,omitempty"`
}

func (r Reply) empty() bool { return len(r.Set)+len(r.Supporting)+len(r.Drop) == 0 }

// A Setting gives a field a value in its canonical spelling, or with "" leaves
// it out. Item may be 0 where only one item can be meant.
type Setting struct {
	pods.Ref
	Text string `json:"text"`
}

// Answer takes a reply. The case stays at the gate until all its questions are
// answered, so that answering item by item uses up no rounds.
func (s *Step) Answer(r Reply) error {
	c := s.Case
	if err := s.Awaits(QuestionWait, r.By); err != nil {
		return err
	}
	if r.empty() && (r.Note == "" || c.Asks[0].Field != "") {
		return refuse("the answer gives no value. The question is: %s", c.Asks[0].Text)
	}
	if err := s.edit(&r); err != nil {
		return err
	}
	s.Record("answered", r.By, r)
	c.Asks = slices.DeleteFunc(c.Asks, func(a Ask) bool { return a.Field == "" })
	if len(c.Asks) == 0 {
		s.Follow(pods.Answered, nil)
		if checker, _ := s.Pod.First(pods.Checker); c.Reverses != nil && c.Status == Working {
			s.moveTo(checker.Name) // no agent reads a reversal again
		}
	}
	return nil
}

// Required reports whether a case cannot go on without the field.
func Required(p *pods.Pod, f pods.Field) bool {
	return !f.Optional || f.Name == p.Job.Total || f.Name == p.Job.Message
}

// AskFor words the question for one value.
func (c *Case) AskFor(f pods.Field, ref pods.Ref) Ask {
	what := "What is the " + spoken(f.Name)
	switch {
	case f.Draft != "":
		return Ask{Ref: ref, Text: fmt.Sprintf("Please write the %s: %s", spoken(f.Name), f.Draft)}
	case f.Type == pods.Money:
		what += " in " + c.Currency
	case f.Type == pods.Choice:
		what += " (" + list(f.Options) + ")"
	}
	v := c.Get(ref)
	var file File
	if ref.Item > 0 {
		file, _ = c.File(c.Items[ref.Item-1].File)
	}
	switch {
	case v.Doubt != "" && v.Source.File != "":
		what += fmt.Sprintf("? In %s, %s.", v.Source.File, v.Doubt)
	case v.Doubt != "":
		what += fmt.Sprintf("? It is not sure: %s.", v.Doubt)
	case file.Unread != "":
		what += fmt.Sprintf("? Nothing could be read from %s: %s. If the file is only supporting, say so.", file.Name, file.Unread)
	case file.Name != "":
		what += fmt.Sprintf("? It was not found in %s.", file.Name)
	default:
		what += "?"
	}
	return Ask{Ref: ref, Text: what}
}

// AskAgain puts the questions that a partial answer has left open.
func (s *Step) AskAgain() { s.notify(SendReminder, s.Case.Wait.On...) }
