package mesh

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

const (
	// An act that is unsafe to repeat ends well within its lease, so that no
	// other daemon gives it up while it is still under way.
	actWithin    = 40 * time.Second
	actLease     = 50 * time.Second
	noticeWithin = 3 * time.Minute
	recordWithin = 30 * time.Second
	recordAgain  = 200 * time.Millisecond

	diedSending = "the daemon stopped while it was being sent"
	maxAttached = 25 << 20
)

// deliver tries the case's first due delivery, and returns the case as that leaves it.
func (m *Mesh) deliver(ctx context.Context, w *desk.Work) (*desk.Work, error) {
	due := slices.DeleteFunc(slices.Clone(w.Case.Deliveries), func(d cases.Delivery) bool {
		return d.Status != cases.Queued || d.Next.After(w.Now)
	})
	for _, d := range due {
		if len(m.routes(w.Current, d)) == 0 && !d.Sending {
			w.Attempted(d, m.attempted(d, unwired(d)))
		}
	}
	if len(w.Events) > 0 {
		return w, w.Save(ctx)
	}
	d := due[0]
	a, err := m.attempt(ctx, w, d)
	if err != nil {
		return nil, err
	}
	if m.attempted(d, a); a.Status != cases.Sent {
		m.Log.Warn("not delivered", "case", w.Case.ID, "purpose", d.Purpose, "system", d.System, "status", a.Status)
	}
	if intended := w.Case.Delivery(d.Key); intended != nil {
		d = *intended
	}
	return m.record(ctx, w.Case.ID, d, a)
}

// record stores an outcome, even if the daemon is stopping. That of an unsafe act
// outwaits a short outage, as nobody else can tell how it ended.
func (m *Mesh) record(ctx context.Context, id string, d cases.Delivery, a cases.Attempt) (*desk.Work, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordWithin)
	defer cancel()
	for {
		w, err := m.Desk.Update(ctx, id, func(w *desk.Work) error {
			w.Attempted(d, a)
			if d.Purpose == cases.SendTask && a.Status == cases.Sent {
				w.Responded(d, a.Answer)
			}
			return w.Follows(ctx, a.System, a.Ref)
		})
		if !d.Sending || !errors.Is(err, store.ErrUnavailable) || !pause(ctx, recordAgain) {
			return w, err
		}
	}
}

func unwired(d cases.Delivery) cases.Attempt {
	if d.System == "" {
		return cases.Attempt{Status: cases.Unavailable, Detail: "the pod has no system that reaches " + d.To}
	}
	return cases.Attempt{Status: cases.Unavailable, Detail: d.System + " is not wired"}
}

func (m *Mesh) attempt(ctx context.Context, w *desk.Work, d cases.Delivery) (a cases.Attempt, err error) {
	msg, err := m.message(ctx, w, d)
	if err != nil && d.Sending {
		return cases.Attempt{Status: cases.Unknown, Detail: diedSending}, ctx.Err()
	}
	if err != nil {
		return cases.Attempt{Status: cases.Queued, Detail: err.Error()}, ctx.Err()
	}
	link, wired := m.wire(w.Current).sender(d.System)
	if d.Purpose != cases.SendDocument || wired && link.Sender.Repeatable(msg) {
		a = m.send(ctx, w.Current, d, msg)
		if a.Status == cases.Unknown {
			a.Status = cases.Queued
		}
		if a.Status != cases.Sent && ctx.Err() != nil {
			return a, ctx.Err()
		}
		return a, nil
	}
	if d.Sending {
		return m.lookUp(ctx, link, d, msg, diedSending), ctx.Err()
	}
	acting, cancel := context.WithTimeout(context.WithoutCancel(ctx), actWithin)
	defer cancel()
	w.Intend(d.Key, actLease)
	if err := w.Save(ctx); err != nil {
		return a, err
	}
	if a = m.send(acting, w.Current, d, msg); a.Status == cases.Unknown {
		a = m.lookUp(acting, link, d, msg, a.Detail)
	}
	return a, nil
}

// lookUp finds out, if it can, whether an act that must not be repeated took place.
func (m *Mesh) lookUp(ctx context.Context, link Link, d cases.Delivery, msg connectors.Message, why string) cases.Attempt {
	if finder, ok := link.Sender.(connectors.Finder); ok {
		switch _, found, err := finder.Find(ctx, addressed(msg, d)); {
		case err == nil && found:
			return cases.Attempt{Status: cases.Sent}
		case err == nil && d.Sending: // long enough ago that it would show by now
			return cases.Attempt{Status: cases.Queued, Detail: why}
		}
	}
	return cases.Attempt{Status: cases.Unknown, Detail: why}
}

// routes lists the links to try. The owner is told by another channel if theirs is down.
func (m *Mesh) routes(p *pods.Pod, d cases.Delivery) []Link {
	w := m.wire(p)
	var routes []Link
	if link, ok := w.sender(d.System); ok && link.carries(d.Purpose) {
		routes = append(routes, link)
	}
	if d.To == p.Owner().ID && d.Address != "" && (d.Purpose == cases.SendAlert || d.Purpose == cases.SendRequest || d.Purpose == cases.SendReminder) {
		for _, link := range w.links {
			if link.Sender != nil && link.reachesPeople() && link.Name != d.System {
				routes = append(routes, link)
			}
		}
	}
	return routes
}

func addressed(msg connectors.Message, d cases.Delivery) connectors.Message {
	msg.Key, msg.Purpose, msg.Since, msg.To, msg.Thread = d.Key, d.Purpose, d.Queued, d.Address, d.Thread
	if d.Purpose == cases.SendUpdate {
		msg.Replaces = d.Editable
	}
	return msg
}

func (m *Mesh) send(ctx context.Context, p *pods.Pod, d cases.Delivery, msg connectors.Message) (a cases.Attempt) {
	ctx, cancel := context.WithTimeout(ctx, noticeWithin)
	defer cancel()
	a = unwired(d)
	for i, link := range m.routes(p, d) {
		if link.Channel == cases.Mail && d.Attempts <= 1 && !m.replies.allow(d, m.Desk.Now()) {
			return cases.Attempt{Status: cases.Unavailable, Detail: "this address has had too many automatic replies this hour"}
		}
		out := addressed(msg, d)
		if link.Channel == cases.Teams {
			out = forEveryone(p, d, out)
		}
		if link.Name != d.System {
			out.Thread = ""
		}
		sent, err := link.Sender.Send(ctx, out)
		if err == nil {
			return cases.Attempt{Status: cases.Sent, System: link.Name, Editable: sent.Editable, Ref: sent.Ref, Answer: []byte(sent.Answer)}
		}
		if i == 0 {
			a = failure(err)
		}
	}
	return a
}

// forEveryone strips a message for a channel that everyone reads.
func forEveryone(p *pods.Pod, d cases.Delivery, m connectors.Message) connectors.Message {
	person, _ := p.Person(d.To)
	return connectors.Message{Key: m.Key, Purpose: m.Purpose, Since: m.Since, Letter: cases.Letter{
		Subject: p.Client + ": " + p.Job.Name, Lead: "Something is waiting for " + person.Name + ".", Link: m.Letter.Link,
	}}
}

func failure(err error) cases.Attempt {
	a := cases.Attempt{Status: cases.Queued, Detail: err.Error()}
	if later, ok := errors.AsType[connectors.Later](err); ok {
		a.After = later.After
	}
	switch {
	case errors.Is(err, connectors.ErrRefused):
		a.Status = cases.Failed
	case errors.Is(err, connectors.ErrUnknown):
		a.Status = cases.Unknown
	}
	return a
}

// message gives a delivery its words and its files.
func (m *Mesh) message(ctx context.Context, w *desk.Work, d cases.Delivery) (connectors.Message, error) {
	c := w.Case
	msg := connectors.Message{Letter: render.Letter(w.Pod, w.Current, c, d), Token: w.Token(d)}
	if m.PublicURL != "" && !d.Outsider {
		msg.Letter.Link = m.PublicURL + "/cases/" + c.ID
	}
	shelf, files := store.Incoming, []cases.File(nil)
	switch {
	case d.Purpose == cases.SendTask:
		msg.Case, msg.Pod, msg.Letter = c, w.Pod, cases.Letter{Link: m.PublicURL + "/hooks/" + d.To}
	case d.Purpose == cases.SendDocument && d.System == d.To:
		msg.Case, msg.Pod, msg.Call, msg.Item = c, w.Pod, w.Pod.Job.SendTo[d.Entry-1], d.Item
		shelf, files = store.Documents, []cases.File{*c.Document}
	case d.Purpose == cases.SendDocument && w.Pod.Job.Message != "" && c.Reverses == nil:
	case d.Purpose == cases.SendDocument && d.Outsider:
		shelf, files = store.Documents, []cases.File{*c.Copy}
	case d.Purpose == cases.SendDocument:
		shelf, files = store.Documents, []cases.File{*c.Document}
	case d.Purpose == cases.SendRequest && d.Thread == "" && !slices.Contains(waiverOf(c), cases.StrangerKey):
		files = sources(c)
	}
	for _, f := range files {
		data, err := m.Desk.Files.Get(ctx, shelf, f.SHA256)
		if err != nil {
			return msg, err
		}
		msg.Files = append(msg.Files, connectors.File{Name: f.Name, Media: f.Media, Data: data})
	}
	return msg, nil
}

func waiverOf(c *cases.Case) []string {
	if c.Wait == nil || c.Wait.Waiver == nil {
		return nil
	}
	return c.Wait.Waiver.Keys
}

// sources are the files that a person needs to see: not a mail that only
// carried them, and no more than a message can take.
func sources(c *cases.Case) []cases.File {
	var size int64
	return slices.DeleteFunc(slices.Clone(c.Files), func(f cases.File) bool {
		if f.Supporting && (strings.HasSuffix(f.Name, ".eml") || f.Name == cases.MessageFile) || size+f.Size > maxAttached {
			return true
		}
		size += f.Size
		return false
	})
}
