package mesh_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/mesh"
)

// A post stands in for a connector, so that these tests are about what messages
// mean. The connectors' own tests run against real servers.
type post struct {
	name       string
	repeatable bool

	mu      sync.Mutex
	sent    []connectors.Message
	waiting []connectors.Incoming
	count   int
	fail    func(connectors.Message) error
	deaf    error
}

func (p *post) Repeatable(connectors.Message) bool { return p.repeatable }

func (p *post) Send(_ context.Context, m connectors.Message) (connectors.Sent, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fail != nil {
		if err := p.fail(m); err != nil {
			return connectors.Sent{}, err
		}
	}
	p.sent = append(p.sent, m)
	if p.name == "slack" {
		return connectors.Sent{Editable: m.Key, Ref: m.Key}, nil
	}
	return connectors.Sent{}, nil
}

// Drain hands everything over every time, as after a rescan.
func (p *post) Drain(ctx context.Context, in connectors.Inbox) error {
	for _, m := range p.waiting {
		if p.deaf != nil {
			break
		}
		if err := in.Take(ctx, m); err != nil {
			return err
		}
	}
	return p.deaf
}

func (p *post) Listen(ctx context.Context, in connectors.Inbox) error {
	in.Health(p.deaf)
	<-ctx.Done()
	return nil
}

// to lists what was sent to a person for a purpose.
func (p *post) to(id string, purpose cases.Purpose) []connectors.Message {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.sent), func(m connectors.Message) bool {
		return m.Purpose != purpose || !strings.HasPrefix(m.To, id)
	})
}

func (r *rig) last(p *post, id string, purpose cases.Purpose) connectors.Message {
	r.t.Helper()
	all := p.to(id, purpose)
	if len(all) == 0 {
		r.t.Fatalf("%s got no %s by %s; the log:\n%s", id, purpose, p.name, r.log)
	}
	return all[len(all)-1]
}

// wire gives the pod a mailbox, Slack and a webhook, under the names that the starters use.
func (r *rig) wire(mailbox string) (mail, slack, books *post) {
	mail, slack, books = &post{name: mailbox}, &post{name: "slack"}, &post{name: "books", repeatable: true}
	r.mesh = &mesh.Mesh{Desk: r.desk, Notary: r.mesh.Notary, Log: r.mesh.Log, Wire: func(*pods.Pod) []mesh.Link {
		return []mesh.Link{
			{Name: mailbox, Channel: cases.Mail, Sender: mail, Listener: mail},
			{Name: "slack", Channel: cases.Slack, Sender: slack, Listener: slack},
			{Name: "books", Channel: cases.Webhook, Sender: books},
		}
	}}
	return mail, slack, books
}

// write puts an authenticated message in the post, with a text file for each attachment.
func (r *rig) write(p *post, from, text string, change func(*connectors.Incoming), attachments ...string) connectors.Incoming {
	p.count++
	if !strings.Contains(from, "@") {
		from += "@example.test"
	}
	key := fmt.Sprint(p.name, p.count)
	m := connectors.Incoming{Key: key, At: r.desk.Now(), From: from, Authenticated: true, Subject: "A request", Text: text, Thread: key, Ref: key}
	raw := fmt.Sprintf("From: %s\nMessage-ID: <%s>\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n%s\n", from, key, text)
	for i, content := range attachments {
		name := fmt.Sprintf("file%d.txt", i)
		raw += fmt.Sprintf("--b\nContent-Disposition: attachment; filename=%s\n\n%s\n", name, content)
		m.Request = append(m.Request, connectors.File{Name: name, Data: []byte(content)})
	}
	if m.Request = append(m.Request, connectors.File{Name: cases.MessageFile, Data: []byte(text)}); p.name != "slack" {
		m.Request = []connectors.File{{Name: "mail.eml", Data: []byte(raw + "--b--\n")}}
	}
	if change != nil {
		change(&m)
	}
	p.waiting = append(p.waiting, m)
	return m
}

func answering(m connectors.Message) func(*connectors.Incoming) {
	return func(in *connectors.Incoming) { in.Tokens = []string{m.Token} }
}

func (r *rig) ids() (ids []string) {
	r.t.Helper()
	views, err := r.desk.List(r.ctx, "")
	r.must(err)
	for _, v := range views {
		ids = append(ids, v.ID)
	}
	return ids
}
