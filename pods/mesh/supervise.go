package mesh

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

const (
	superviseEvery = time.Second
	// grace keeps a short drop from bothering the owner.
	grace          = time.Minute
	noticeAttempts = 8
)

// supervise runs the links of whichever version is current, and tells the owner
// of what goes wrong with them.
func (m *Mesh) supervise(ctx context.Context) {
	var listeners sync.WaitGroup
	defer listeners.Wait()
	stop, running, lastErr := func() {}, (*wiring)(nil), ""
	defer func() { stop() }()
	var checkpointDue time.Time
	for ok := true; ok; ok = pause(ctx, superviseEvery) {
		p, err := m.Desk.Running(ctx)
		if err == nil {
			if w := m.wire(p); w != running {
				stop()
				listeners.Wait()
				if err = m.welcome(ctx, w); err == nil {
					running, stop = w, m.startListening(ctx, w, &listeners)
				}
			}
		}
		if err == nil {
			err = errors.Join(m.watchHealth(ctx, running), m.dailyCheckpoint(ctx, p, running, &checkpointDue), m.sendNotices(ctx, p))
		}
		if text := fmt.Sprint(err); err != nil && ctx.Err() == nil && text != lastErr {
			m.Log.Error("supervising failed", "error", err)
			lastErr = text
		}
	}
}

func (m *Mesh) startListening(ctx context.Context, w *wiring, listeners *sync.WaitGroup) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	for _, l := range w.links {
		if l.Listener != nil {
			listeners.Go(func() { m.listen(ctx, w, l) })
		}
	}
	return stop
}

// welcome finishes an apply, and deals with what waited for a link to be wired.
// Requests go out. Documents wait until someone has seen how many there are,
// because a pilot's may have been entered by hand since.
func (m *Mesh) welcome(ctx context.Context, w *wiring) error {
	if err := m.Desk.ReviewAll(ctx); err != nil || len(w.links) == 0 {
		return err
	}
	backlog, err := m.Desk.Backlog(ctx)
	for _, l := range w.links {
		if l.Sender == nil || err != nil {
			continue
		}
		if _, err = m.Desk.SendRequests(ctx, l.Name); err != nil || backlog[l.Name] == 0 {
			continue
		}
		text := fmt.Sprintf("%s is now wired. Documents that waited for it: %d. To send them: podwright resend --waiting %s", l.Name, backlog[l.Name], l.Name)
		m.Log.Warn(text)
		err = m.Desk.TellOwner(ctx, fmt.Sprintf("backlog/%s/%d", l.Name, backlog[l.Name]), cases.Letter{Subject: "Documents wait for " + l.Name, Lead: text})
	}
	return err
}

// watchHealth tells the owner of each outage once, across restarts too.
func (m *Mesh) watchHealth(ctx context.Context, w *wiring) error {
	w.mu.Lock()
	down, working := maps.Clone(w.down), w.working
	w.working = map[string]bool{}
	w.mu.Unlock()
	var errs []error
	for name := range working {
		errs = append(errs, desk.Change(ctx, m.Desk, store.Outages, "outage/"+name, func(row *store.Stored[time.Time]) bool {
			was := row.Value
			row.Value = time.Time{}
			return !was.IsZero()
		}))
	}
	for name, o := range down {
		if m.Desk.Now().Sub(o.since) < grace {
			continue
		}
		err := desk.Change(ctx, m.Desk, store.Outages, "outage/"+name, func(row *store.Stored[time.Time]) bool {
			if !row.Value.IsZero() {
				o.since = row.Value
				return false
			}
			row.Value = o.since
			return true
		})
		if err == nil {
			err = m.Desk.TellOwner(ctx, fmt.Sprintf("outage/%s/%d", name, o.since.Unix()), cases.Letter{
				Subject: name + " is not working",
				Lead:    fmt.Sprintf("The pod cannot read %s: %v\n\nIt keeps trying, and will catch up. To look into it: podwright doctor", name, o.cause),
			})
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// sendNotices sends the messages that belong to no case.
func (m *Mesh) sendNotices(stop context.Context, p *pods.Pod) error {
	ctx, done := m.draining(stop)
	defer done()
	for row, err := range store.Notices.Find(ctx, m.Desk.Store, store.RowQuery{Prefix: "notice/", Tag: store.NoticeTag}) {
		if err != nil {
			return err
		}
		if row.Value.Next.After(m.Desk.Now()) {
			continue
		}
		if paused, err := m.Desk.Paused(ctx); paused || err != nil || stop.Err() != nil {
			return err
		}
		// Taking the notice first keeps two daemons from both sending it.
		n := row.Value
		n.Attempts++
		n.Next = m.Desk.Now().Add(time.Minute << n.Attempts)
		if taken, err := m.saveNotice(ctx, row.Key, row.Rev, n); err != nil || !taken {
			return err
		}
		a := m.attempted(n.Delivery, m.sendNotice(ctx, p, n))
		if a.Status != cases.Sent {
			m.Log.Warn("not sent", "purpose", n.Purpose, "system", n.System, "status", a.Status, "why", a.Detail)
		}
		if a.Status == cases.Queued && n.Attempts < noticeAttempts {
			continue
		}
		if a.Status == cases.Queued {
			a.Status = cases.Failed
		}
		if _, err := m.saveNotice(ctx, row.Key, row.Rev+1, store.Notice{Delivery: cases.Delivery{Status: a.Status, At: m.Desk.Now()}}); err != nil {
			return err
		}
	}
	return nil
}

func (m *Mesh) sendNotice(ctx context.Context, p *pods.Pod, n store.Notice) cases.Attempt {
	letter := n.Letter
	if n.Purpose == cases.SendSignIn {
		var err error
		if letter, err = m.Desk.SignInLetter(ctx, p, n); connectors.IsRefusal(err) {
			return cases.Attempt{Status: cases.Failed, Detail: err.Error()}
		} else if err != nil {
			return failure(err)
		}
	} else if n.To == p.Owner().ID && m.PublicURL != "" {
		letter.Link = m.PublicURL + "/inspect"
	}
	msg := connectors.Message{Letter: letter}
	if n.Checkpoint != "" {
		msg.Files = []connectors.File{{Name: "checkpoint.txt", Media: "application/octet-stream", Data: []byte(n.Checkpoint)}}
	}
	return m.send(ctx, p, n.Delivery, msg)
}

// dailyCheckpoint offers the owner the checkpoint, if a mailbox or Slack could carry it.
func (m *Mesh) dailyCheckpoint(ctx context.Context, p *pods.Pod, w *wiring, due *time.Time) (err error) {
	for _, l := range w.links {
		if l.Sender != nil && (l.Channel == cases.Mail || l.Channel == cases.Slack) && !m.Desk.Now().Before(*due) {
			*due, err = m.Desk.DailyCheckpoint(ctx, p)
			break
		}
	}
	return err
}

func (m *Mesh) saveNotice(ctx context.Context, key string, rev int64, n store.Notice) (saved bool, err error) {
	err = desk.Change(ctx, m.Desk, store.Notices, key, func(row *store.Stored[store.Notice]) bool {
		row.Value, saved = n, row.Rev == rev
		return saved
	})
	return saved, err
}
