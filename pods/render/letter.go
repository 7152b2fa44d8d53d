package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const maxSubject = 160

// A writer words one case for one reader.
type writer struct {
	pod, current *pods.Pod
	c            *cases.Case
	outsider     bool
}

// Letter words a delivery. p is the version that the case began on; names and
// the time zone come from current. A reply or an alert may have no case.
func Letter(p, current *pods.Pod, c *cases.Case, d cases.Delivery) cases.Letter {
	if c == nil {
		return cases.Letter{Subject: Clip(Line(current.Client+": "+current.Job.Produces), maxSubject), Lead: d.Text}
	}
	w := writer{p, current, c, d.Outsider}
	switch d.Purpose {
	case cases.SendRequest:
		return w.request()
	case cases.SendReminder:
		l := w.request()
		l.Subject = "Reminder: " + l.Subject
		return l
	case cases.SendReceipt:
		return w.receipt()
	case cases.SendOutcome:
		return w.outcome()
	case cases.SendDocument:
		return w.cover(d.Recipient)
	case cases.SendUpdate:
		return cases.Letter{Subject: w.subject(""), Lead: d.Text, Sections: w.summary()}
	case cases.SendAlert:
		return cases.Letter{Subject: w.subject("Needs attention"), Lead: d.Text}
	default:
		return cases.Letter{Subject: w.subject(""), Lead: d.Text}
	}
}

// Title is what the case's document is called.
func Title(p *pods.Pod, c *cases.Case) string {
	title := cmp.Or(p.Job.Produces, "Case")
	if c.Reverses != nil {
		return "Reversal: " + title
	}
	return title
}

// title names the case without anything that came from outside.
func (w writer) title() string { return Line(Title(w.pod, w.c)) + " " + w.c.ID }

// subject leaves the case's own out for an outsider, as their PDF does.
func (w writer) subject(state string) string {
	s := join(": ", state, w.title())
	if !w.outsider {
		s = join(" – ", s, Line(w.c.Subject))
	}
	return Clip(s, maxSubject)
}

func (w writer) request() cases.Letter {
	switch wait := w.c.Wait; {
	case wait != nil && wait.Kind == cases.QuestionWait:
		return w.question()
	case wait == nil || w.outsider:
		return cases.Letter{Subject: w.subject(""), Lead: w.status()}
	case wait.Kind == cases.ApprovalWait:
		return w.approval()
	}
	return w.hold()
}

func (w writer) approval() cases.Letter {
	return cases.Letter{
		Subject:  w.subject("Approval needed"),
		Lead:     w.title() + " waits for your approval.",
		Sections: slices.Concat(w.whole(), w.deadline("If nobody decides by then, it is held for the owner. Silence approves nothing.")),
		Choices:  []cases.Word{cases.Approve, cases.Reject, cases.Return},
	}
}

func (w writer) question() cases.Letter {
	l := cases.Letter{
		Subject:  w.subject("Answer needed"),
		Lead:     w.title() + " cannot go on without your answer.",
		Sections: slices.Concat(w.summary(), w.values(false), w.deadline("With no answer by then, it is held for the owner.")),
	}
	for _, prompt := range Prompts(w.pod, w.c) {
		if w.outsider {
			if f, _ := w.pod.Field(prompt.Field); f.Internal {
				continue
			}
			// A question can quote an approver, a document or a drafting instruction.
			prompt.Text = "Please give the " + prompt.Label + "."
		}
		l.Prompts = append(l.Prompts, prompt)
	}
	return l
}

// Prompts returns the case's open questions, for a person of the pod.
func Prompts(p *pods.Pod, c *cases.Case) []cases.Prompt {
	var prompts []cases.Prompt
	for _, ask := range c.Asks {
		prompt := cases.Prompt{Ref: ask.Ref, Label: "note", Text: Line(ask.Text), Long: true}
		if ask.Field != "" {
			f, _ := p.Field(ask.Field)
			prompt.Label = c.OnItems(strings.ReplaceAll(ask.Field, "_", " "), ask.Item)
			prompt.Options, prompt.Long = slices.Clone(f.Options), prose(p, f)
		}
		prompts = append(prompts, prompt)
	}
	return prompts
}

func (w writer) hold() cases.Letter {
	l := cases.Letter{Subject: w.subject("Held"), Lead: w.title() + " is held for you: " + sentence(Line(w.c.Reason))}
	var meanings []string
	offer := func(word cases.Word, meaning string) {
		l.Choices = append(l.Choices, word)
		meanings = append(meanings, string(word)+": "+meaning)
	}
	if w.c.Wait.Waiver != nil {
		offer(cases.Release, "waive this concern and go on. It is no approval, and approvers see it as a flag.")
	}
	offer(cases.Retry, "try again from where it stopped.")
	if w.c.Issue == nil {
		offer(cases.Close, "end it with no document.")
	}
	l.Sections = slices.Concat(section("What you can do", meanings...), w.whole())
	return l
}

// receipt gives no total, which may not be known yet.
func (w writer) receipt() cases.Letter {
	return cases.Letter{
		Subject: w.subject("Received"),
		Lead:    "Your request has arrived, as " + w.title() + ". You will hear how it ends.",
	}
}

func (w writer) outcome() cases.Letter {
	l := cases.Letter{Subject: w.subject(Label(string(w.c.Status))), Lead: w.status()}
	// An outsider never sees a value that was not approved.
	if !w.outsider || w.c.Status == cases.Done {
		l.Sections = section("Summary", w.total())
	}
	return l
}

func (w writer) cover(to cases.Recipient) cases.Letter {
	if f, ok := w.pod.Field(w.pod.Job.Message); ok && w.c.Reverses == nil {
		var texts []string
		for _, ref := range w.c.Refs(f) {
			texts = append(texts, w.c.Get(ref).Text)
		}
		return cases.Letter{Subject: w.ownSubject(to), Lead: join("\n\n", texts...)}
	}
	l := cases.Letter{
		Subject:  w.subject(""),
		Lead:     w.title() + " from " + Line(w.current.Client) + " is attached.",
		Sections: w.summary(),
	}
	if w.c.Reverses != nil {
		l.Lead += " It undoes case " + w.c.Reverses.Case + ", which was sent to you before."
	}
	if !w.outsider {
		l.Sections = append(l.Sections, section("Approved by", w.approvers()...)...)
	}
	return l
}

// ownSubject is the case's, unless it would show an internal value to an
// outsider who did not write it.
func (w writer) ownSubject(to cases.Recipient) string {
	wrote := to.Address != "" && strings.EqualFold(to.Address, w.c.Requester.Address)
	for _, f := range w.pod.AllFields() {
		for _, ref := range w.c.Refs(f) {
			if text := w.c.Get(ref).Text; !wrote && w.hides(f) && text != "" && strings.Contains(w.c.Subject, text) {
				return w.title()
			}
		}
	}
	return cmp.Or(Line(w.c.Subject), w.title())
}

func (w writer) approvers() []string {
	if w.c.Issue == nil {
		return nil
	}
	var lines []string
	for _, s := range w.c.Issue.Signatures {
		lines = append(lines, Line(cmp.Or(s.Name, s.By))+", "+w.when(s.At)+", "+Via(s.Via))
	}
	return lines
}
