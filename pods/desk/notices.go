package desk

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// notify queues a message that belongs to no case, once for each key.
func (d *Desk) notify(ctx context.Context, p *pods.Pod, key string, delivery cases.Delivery, letter cases.Letter) error {
	return d.queueNotice(ctx, p, key, store.Notice{Delivery: delivery, Letter: letter})
}

func (d *Desk) queueNotice(ctx context.Context, p *pods.Pod, key string, n store.Notice) error {
	identity, err := d.id(ctx)
	if err != nil || p.Rehearsal {
		return err
	}
	n.Key = cases.KeyedHash(identity.ClaimKey, "notice", key)[:32]
	n.Status, n.Queued, n.Next = cases.Queued, d.Now(), d.Now()
	return Change(ctx, d, store.Notices, "notice/"+n.Key, func(row *store.Stored[store.Notice]) bool {
		row.Value = n
		return row.Rev == 0
	})
}

// TellOwner queues a letter for the owner, once for each key.
func (d *Desk) TellOwner(ctx context.Context, key string, letter cases.Letter) error {
	return d.tellOwner(ctx, key, store.Notice{Letter: letter})
}

func (d *Desk) tellOwner(ctx context.Context, key string, n store.Notice) error {
	p, err := d.Running(ctx)
	if err != nil {
		return err
	}
	owner := p.Owner()
	to := cases.Recipient{To: owner.ID, Address: owner.Email, System: cmp.Or(p.ReachPrivately(owner), p.Reach(owner))}
	n.Delivery = cases.Delivery{Recipient: to, Purpose: cases.SendAlert}
	return d.queueNotice(ctx, p, key, n)
}

var caseID = regexp.MustCompile(`\b[0-9a-f]{16}\b`)

const maxStatusLines = 10

// query answers a message that is no request: "where is my claim?", or a
// verdict on nothing. The answer goes only to the address that it is about.
func (in Inbox) query(ctx context.Context, p *pods.Pod, m connectors.Incoming) (taken bool, err error) {
	person, known := p.PersonAt(m.From)
	word, _ := verdictIn(m.Text)
	asks := p.Job.Message == "" && (asksStatus(m.Text) || asksStatus(m.Subject) && len(m.Text) < 400)
	if m.Automatic || m.Unreadable != "" || m.From == "" || !p.Admits(person.ID, m.From) && !known || !asks && (word == "" || !known) {
		return false, nil
	}
	reading, readErr := readMessage(p, m)
	_, totals := wordsOf(p, m.Text)[p.Job.Total]
	quoted := slices.ContainsFunc(reading.Documents, func(doc read.Document) bool {
		return slices.ContainsFunc(doc.Items, func(item cases.Item) bool { _, ok := item.Values[p.Job.Total]; return ok })
	})
	if readErr != nil || totals || quoted && word == "" || len(reading.Documents) > 1 && slices.ContainsFunc(reading.Documents[1:], suppliesItems) ||
		in.channel != cases.Mail && len(m.Request) > 1 {
		return false, nil //nolint:nilerr // a message that cannot be read is a request, and is held
	}
	letter := cases.Letter{Subject: "Your requests"}
	if word != "" {
		letter = cases.Letter{Subject: "Nothing was decided", Lead: "Your message decided nothing, because it answers no request.\n\n" +
			howToDecide(in.channel, "approve, reject or return")}
	} else if letter.Lead, err = in.desk.statusFor(ctx, p, person, m); err != nil || letter.Lead == "" {
		return false, err
	}
	d := cases.Delivery{Recipient: cases.Recipient{To: pods.Requester, Address: m.From, System: in.system}, Purpose: cases.SendReply}
	if !m.Shared {
		d.Thread = m.Thread
	}
	return true, in.desk.notify(ctx, p, "reply/"+in.system+"/"+m.Key, d, letter)
}

// statusFor says where the sender's cases stand, or "" for an outsider who has none.
func (d *Desk) statusFor(ctx context.Context, p *pods.Pod, person pods.Person, m connectors.Incoming) (string, error) {
	views, err := d.list(ctx, store.ByTag(cases.Requester{Person: person.ID, Address: strings.ToLower(m.From)}.String()))
	if id := caseID.FindString(m.Subject + " " + m.Text); id != "" && err == nil {
		v, err := d.Show(ctx, id)
		if err != nil && !errors.Is(err, ErrNoCase) {
			return "", err
		}
		if v.Case == nil || !mayKnow(p, v.Case, person, m.From) {
			return "You have no case " + id + ".", nil
		}
		views = []View{v}
	}
	var lines []string
	for _, v := range slices.Backward(views[max(0, len(views)-maxStatusLines):]) {
		if mayKnow(p, v.Case, person, m.From) {
			lines = append(lines, render.Status(v.Pod, p, v.Case, person.ID == ""))
		}
	}
	if len(lines) == 0 && person.ID != "" {
		return "You have sent no requests.", err
	}
	return strings.Join(lines, "\n"), err
}

func (d *Desk) digest(ctx context.Context, p *pods.Pod) (cases.Letter, error) {
	var open []*cases.Case
	for _, status := range []cases.Status{cases.Held, cases.Waiting} {
		views, err := d.List(ctx, status)
		if err != nil {
			return cases.Letter{}, err
		}
		for _, v := range views {
			open = append(open, v.Case)
		}
	}
	undelivered, err := d.list(ctx, store.StuckTag)
	for _, v := range undelivered {
		if v.Case.Ended() {
			open = append(open, v.Case)
		}
	}
	return render.Digest(p, open, nil), err
}
