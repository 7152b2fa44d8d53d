package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// errNewRequest means that a message in a case's thread does not belong to that case.
var errNewRequest = errors.New("a new request")

// A reply is a message about a case, with what is known of its sender.
type reply struct {
	*Work
	in        Inbox
	m         connectors.Incoming
	person    pods.Person // zero for an outsider
	requester bool
	documents []read.Document // those that the case does not have
}

// reply joins a message to its case. The message's key commits with whatever it
// did, so that it counts once.
func (in Inbox) reply(ctx context.Context, id string, m connectors.Incoming, key string) (taken bool, _ error) {
	take := func(refused string) error {
		_, err := in.desk.actAt(ctx, id, m.At, func(w *Work) error {
			known, err := w.Look(ctx, cases.Lookup{Claims: []string{key}})
			if _, seen := known.Claims[key]; seen || err != nil {
				return err
			}
			w.Claim(key, cases.Claim{Holders: []cases.Holder{{Case: id, At: w.Now}}})
			r := newReply(in, w, m)
			if refused != "" {
				r.refuse(refused)
				return nil
			}
			return r.take(ctx)
		})
		return err
	}
	// A refusal throws its step away, so the sender is told in a second one.
	err := take("")
	if connectors.IsRefusal(err) {
		err = take(err.Error())
	}
	if errors.Is(err, errNewRequest) {
		return false, nil
	}
	return err == nil, err
}

func newReply(in Inbox, w *Work, m connectors.Incoming) *reply {
	c := w.Case
	r := &reply{Work: w, in: in, m: m}
	r.person, _ = w.Current.PersonAt(m.From)
	owner, _ := c.Requester.In(w.Current)
	r.requester = m.From != "" && strings.EqualFold(m.From, c.Requester.Address) || r.person.ID != "" && r.person.ID == owner.ID
	reading, _ := readMessage(w.Pod, m) // one that cannot be read is a new request, and is held
	for i, doc := range reading.Documents {
		_, had := c.File(doc.File.SHA256)
		words := doc.File.Name == cases.MessageFile || i == 0 && in.channel == cases.Mail
		ours := c.Document != nil && c.Document.SHA256 == doc.File.SHA256 || c.Copy != nil && c.Copy.SHA256 == doc.File.SHA256
		if !had && !words && !ours && (len(doc.Items) > 0 || w.Pod.Job.Message != "") {
			r.documents = append(r.documents, doc)
		}
	}
	if len(reading.Documents) == 0 && len(m.Request) > 0 && r.m.Unreadable == "" {
		r.m.Unreadable = "it could not be read"
	}
	return r
}

func (r *reply) actor() string {
	if r.person.ID != "" {
		return r.person.ID
	}
	return pods.Requester
}

func (r *reply) address() string {
	if r.person.ID != "" {
		return r.person.Email
	}
	return r.m.From
}

// proven reports whether the sender is known at least as well as the case's requester was.
func (r *reply) proven() bool {
	addressed := slices.ContainsFunc(r.m.Tokens, func(token string) bool {
		ok, _ := r.proves(token, r.address())
		return ok
	})
	return addressed || r.m.Authenticated || r.requester && !r.Case.Via.Authenticated
}

func (r *reply) waitedOn(kinds ...cases.WaitKind) bool {
	w := r.Case.Wait
	return w != nil && slices.Contains(kinds, w.Kind) && slices.Contains(w.On, r.person.ID)
}

func (r *reply) take(ctx context.Context) error {
	c, m := r.Case, r.m
	word, note := verdictIn(m.Text)
	switch {
	case m.Bounced != "":
		r.bounced()
	case m.Automatic && len(r.documents) == 0:
		r.heard("automatic")
	case m.Shared && r.person.ID == "" && !r.requester && len(r.documents) == 0:
		r.heard("bystander")
	case m.Automatic || m.Unreadable != "" || r.person.ID == "" && !r.requester:
		return errNewRequest
	case word != "" && r.person.ID != "":
		return r.verdict(word, note)
	case !r.proven() && !r.waitedOn(cases.ApprovalWait, cases.HoldWait):
		return errNewRequest
	case c.Ended() || c.Issue != nil:
		return r.afterTheEnd()
	case len(r.documents) > 0 && (r.requester || r.waitedOn(cases.QuestionWait)):
		return r.extend(ctx)
	case len(r.documents) > 0 && !r.waitedOn(cases.ApprovalWait, cases.HoldWait):
		return errNewRequest
	case asksStatus(m.Text) && r.Pod.Job.Message == "":
		r.heard("status")
		r.tell(r.status())
	case r.waitedOn(cases.QuestionWait):
		return r.answer()
	case r.waitedOn(cases.ApprovalWait, cases.HoldWait) && !r.requester:
		return cases.Refusal("its first line is not just one of the words that decide")
	default:
		r.heard("note")
		r.Note(r.actor(), render.Clip(m.Text, MaxNote))
		if len(wordsOf(r.Pod, m.Text)) > 0 && r.requester {
			r.tell("Your message is kept as a note, and has changed no value. If it is another request, send it as a new message.")
		}
	}
	return nil
}

type heard struct {
	As   string    `json:"as"`
	From string    `json:"from"`
	Via  cases.Via `json:"via"`
	Text string    `json:"text"`
}

func (r *reply) heard(as string) {
	r.Record("heard", r.actor(), heard{as, r.m.From, r.in.via(r.m.Authenticated), render.Clip(r.m.Text, MaxNote)})
}

func (r *reply) bounced() {
	r.heard("bounce")
	if d := r.Case.Delivery(r.m.Bounced); d != nil && d.Status == cases.Sent {
		r.Attempted(*d, cases.Attempt{Status: cases.Failed, Detail: "it bounced"})
	}
}

func (r *reply) verdict(word cases.Word, note string) error {
	if !r.m.Authenticated {
		return cases.Refusal("the pod's own provider did not vouch for your address: send it from your own account, or ask the operator")
	}
	return r.in.decide(r.Work, r.person, r.m.Tokens, word, render.Clip(note, MaxNote))
}

func (r *reply) afterTheEnd() error {
	c, m := r.Case, r.m
	_, totals := wordsOf(r.Pod, m.Text)[r.Pod.Job.Total]
	switch {
	case len(r.documents) > 0 || r.requester && (totals || r.Pod.Job.Message != ""):
		return errNewRequest
	case asksStatus(m.Text):
		r.tell(r.status())
	case r.person.ID == "":
		r.Alert(fmt.Sprintf("%s wrote about case %s, which is %s: %s", m.From, c.ID, c.Status, render.Clip(m.Text, 1000)))
	}
	r.heard("after the end")
	return nil
}

func (r *reply) extend(ctx context.Context) error {
	c := r.Case
	var files []cases.File
	var items []cases.Item
	for _, doc := range r.documents {
		files, items = append(files, doc.File), append(items, doc.Items...)
	}
	filled := slices.ContainsFunc(c.Items, func(item cases.Item) bool { return len(item.Values) > 0 })
	if r.Pod.Job.Several == pods.Apart && (len(items) > 1 || len(items) == 1 && filled) ||
		len(c.Files)+len(files) > read.MaxFiles || len(c.Items)+len(items) > read.MaxItems {
		return errNewRequest
	}
	for _, doc := range r.documents {
		if _, err := r.desk.Files.Put(ctx, store.Incoming, doc.Data); err != nil {
			return err
		}
	}
	r.heard("documents")
	r.Note(r.actor(), render.Clip(r.m.Text, MaxNote))
	r.Extend(r.actor(), files, items)
	r.tell(fmt.Sprintf("Added to the case, which is now checked again: %s.", files[0].Name))
	return nil
}

func (r *reply) answer() error {
	a := answerIn(r.Pod, r.Case, r.m.Text)
	set, err := settings(r.Step, a.Set)
	if err != nil {
		return err
	}
	err = r.Answer(cases.Reply{By: r.person.ID, Via: r.in.via(r.m.Authenticated), Set: set, Supporting: a.Supporting, Note: render.Clip(a.Note, MaxNote)})
	if err == nil && r.waitedOn(cases.QuestionWait) {
		r.AskAgain()
	}
	return err
}

func (r *reply) status() string {
	if !mayKnow(r.Current, r.Case, r.person, r.m.From) {
		return "That case is not one of yours."
	}
	return render.Status(r.Pod, r.Current, r.Case, r.person.ID == "")
}

// refuse says why the message did nothing, and what to do instead.
func (r *reply) refuse(why string) {
	r.heard("refused: " + why)
	text := "Your message changed nothing: " + strings.TrimSuffix(why, ".") + "."
	switch {
	case !mayKnow(r.Current, r.Case, r.person, r.m.From):
		text = "Your message changed nothing: the case does not wait on you."
	case r.waitedOn(cases.ApprovalWait):
		text += "\n\n" + howToDecide(r.in.channel, "approve, reject or return")
	case r.waitedOn(cases.HoldWait):
		text += "\n\n" + howToDecide(r.in.channel, "release, retry or close")
	case r.waitedOn(cases.QuestionWait):
		text += "\n\nReply with a line for each answer:"
		for _, prompt := range render.Prompts(r.Pod, r.Case) {
			text += "\n" + prompt.Label + ": …"
		}
	}
	r.tell(text)
}

func howToDecide(channel, words string) string {
	if channel == cases.Mail {
		return "To decide, reply to the request that you were sent, with a first line of just " + words + "."
	}
	return "To decide, use the buttons on the request that you were sent."
}

func (r *reply) tell(text string) {
	if !r.Admitted() && r.person.ID == "" {
		return
	}
	d := cases.Delivery{
		Recipient: cases.Recipient{To: r.actor(), Address: r.address(), System: r.in.system, Outsider: r.person.ID == ""},
		Purpose:   cases.SendReply, Text: text,
	}
	if !r.m.Shared {
		d.Thread = r.m.Thread
	}
	// Whoever answered the live request may decide by answering this too.
	if r.waitedOn(cases.ApprovalWait, cases.HoldWait) && r.anyDeciding(r.m.Tokens, d.Address) {
		d.Gate = r.Case.Wait.ID()
	}
	r.Send(d)
}
