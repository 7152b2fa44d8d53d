package desk

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
)

// MaxNote is the most characters that a note may have.
const MaxNote = 10_000

// Typed is a value as a person typed it.
type Typed struct {
	pods.Ref
	Text string
}

// An Answer is a reply to a question, or an amendment, before its values are read.
type Answer struct {
	By         string // a person's id or address
	Via        cases.Via
	Set        []Typed
	Supporting []string
	Drop       []int
	Seen       string // the View.State that a page showed, if one did
	Note       string
}

// Answer takes a person's reply to a case's question.
func (d *Desk) Answer(ctx context.Context, id string, a Answer) (View, error) {
	return d.reply(ctx, id, a, (*cases.Step).Answer)
}

// Amend takes the requester's changes to a case that is not yet issued.
func (d *Desk) Amend(ctx context.Context, id string, a Answer) (View, error) {
	return d.reply(ctx, id, a, (*cases.Step).Amend)
}

// Withdraw ends a case at its requester's wish.
func (d *Desk) Withdraw(ctx context.Context, id string, a Answer) (View, error) {
	return d.reply(ctx, id, a, (*cases.Step).Withdraw)
}

func (d *Desk) reply(ctx context.Context, id string, a Answer, take func(*cases.Step, cases.Reply) error) (View, error) {
	if err := checkNote(a.Note); err != nil {
		return View{}, err
	}
	return d.view(d.act(ctx, id, func(w *Work) error {
		if err := w.fresh(a.Seen); err != nil {
			return err
		}
		set, err := settings(w.Step, a.Set)
		if err != nil {
			return err
		}
		return take(w.Step, cases.Reply{
			By: personID(w.Current, a.By), Via: a.Via, Set: set, Supporting: a.Supporting, Drop: a.Drop, Note: a.Note,
		})
	}))
}

// Decide records a verdict, or the owner's word on a hold, from any channel.
func (d *Desk) Decide(ctx context.Context, id string, decision cases.Decision) (View, error) {
	if err := checkNote(decision.Note); err != nil {
		return View{}, err
	}
	return d.view(d.act(ctx, id, func(w *Work) error {
		if err := w.fresh(decision.Seen); err != nil {
			return err
		}
		decision.By = personID(w.Current, decision.By)
		return w.Decide(decision)
	}))
}

// ToApprove shows a case to someone, if it waits on their approval.
func (d *Desk) ToApprove(ctx context.Context, id, by string) (View, error) {
	return d.view(d.act(ctx, id, func(w *Work) error { return w.Awaits(cases.ApprovalWait, personID(w.Current, by)) }))
}

func personID(p *pods.Pod, idOrAddress string) string {
	if person, ok := p.PersonAt(idOrAddress); ok {
		return person.ID
	}
	return strings.ToLower(idOrAddress)
}

func checkNote(note string) error {
	if n := utf8.RuneCountInString(note); n > MaxNote {
		return cases.Refusal(fmt.Sprintf("the note has %d characters, and the limit is %d", n, MaxNote))
	}
	return nil
}

// settings gives typed values their canonical spelling.
func settings(s *cases.Step, typed []Typed) ([]cases.Setting, error) {
	var set []cases.Setting
	given := map[pods.Ref]bool{}
	for _, t := range typed {
		f, err := s.Field(t.Field)
		if err != nil {
			return nil, err
		}
		if given[t.Ref] {
			return nil, cases.Refusal(t.Field + " is given twice: give it once")
		}
		given[t.Ref] = true
		text := strings.TrimSpace(t.Text)
		if text != "" {
			if text, err = read.Value(&s.Pod.Charter, f, text); err != nil {
				return nil, cases.Refusal(err.Error())
			}
		}
		set = append(set, cases.Setting{Ref: t.Ref, Text: text})
	}
	return set, nil
}
