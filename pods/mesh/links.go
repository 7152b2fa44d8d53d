package mesh

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

// A Link is one wired system or trigger. It has whichever parts its kind offers.
type Link struct {
	Name     string
	Channel  string // as cases.Via names it
	Sender   connectors.Sender
	Listener connectors.Listener
	Toolbox  connectors.Toolbox
}

func (l Link) reachesPeople() bool { return l.Channel == cases.Mail || l.Channel == cases.Slack }

// carries keeps from a link what it could only pretend to deliver.
func (l Link) carries(purpose cases.Purpose) bool {
	if l.Channel == cases.Teams {
		return purpose == cases.SendRequest || purpose == cases.SendReminder || purpose == cases.SendAlert
	}
	return purpose != cases.SendTask || l.Channel == cases.Webhook
}

// wiring is the links of one version, with what is known of their health.
type wiring struct {
	version *pods.Pod
	links   []Link

	mu      sync.Mutex
	down    map[string]outage
	working map[string]bool

	draining sync.Mutex
	drained  time.Time // everything that people wrote before this has been read
	tried    time.Time
}

type outage struct {
	since time.Time
	cause error
}

// wire returns the links for p, opening them if p is new.
func (m *Mesh) wire(p *pods.Pod) *wiring {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.wiring == nil || m.wiring.version.Hash != p.Hash {
		if old := m.wiring; old != nil {
			time.AfterFunc(closeOldAfter, old.close)
		}
		m.wiring = &wiring{version: p, down: map[string]outage{}, working: map[string]bool{}}
		if m.Wire != nil && !p.Rehearsal {
			m.wiring.links = m.Wire(p)
		}
		for i, l := range m.wiring.links {
			if system, _ := p.System(l.Name); l.Toolbox != nil {
				m.wiring.links[i].Sender = toolSender{l.Toolbox, system}
			}
		}
	}
	return m.wiring
}

// closeOldAfter lets the turns that began under the last version end.
const closeOldAfter = 10 * time.Minute

func (w *wiring) close() {
	for _, l := range w.links {
		if l.Toolbox != nil {
			_ = l.Toolbox.Close() // nothing is left to do about a server that will not stop
		}
	}
}

// Close stops the servers that the links have started. The mesh can be used again.
func (m *Mesh) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.wiring != nil {
		m.wiring.close()
		m.wiring = nil
	}
}

// Version is the version that the mesh last worked under, or nil.
func (m *Mesh) Version() *pods.Pod {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.wiring == nil {
		return nil
	}
	return m.wiring.version
}

func (w *wiring) sender(name string) (Link, bool) {
	i := slices.IndexFunc(w.links, func(l Link) bool { return l.Name == name && l.Sender != nil })
	if i < 0 {
		return Link{}, false
	}
	return w.links[i], true
}

// inbox is the desk's inbox, with a link's health and notes going to the mesh.
type inbox struct {
	desk.Inbox
	mesh   *Mesh
	wiring *wiring
	name   string
}

// Inbox is the pod as the named trigger sees it, for one that is served and does not listen.
func (m *Mesh) Inbox(name, channel string) connectors.Inbox {
	return inbox{Inbox: m.Desk.Inbox(name, channel), mesh: m, name: name}
}

func (m *Mesh) inboxOf(w *wiring, l Link) inbox {
	return inbox{m.Desk.Inbox(l.Name, l.Channel), m, w, l.Name}
}

func (in inbox) Note(text string) { in.mesh.Log.Info(text, "system", in.name) }

func (in inbox) Health(err error) {
	w := in.wiring
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	was, down := w.down[in.name]
	switch {
	case err == nil && down:
		in.mesh.Log.Info("connected again", "system", in.name)
		fallthrough
	case err == nil:
		delete(w.down, in.name)
		w.working[in.name] = true
	case down:
		w.down[in.name] = outage{was.since, err}
	default:
		in.mesh.Log.Warn("connection lost", "system", in.name, "error", err)
		w.down[in.name] = outage{in.mesh.Desk.Now(), err}
		delete(w.working, in.name)
	}
}

// drain takes in what has arrived on every link, or only on those of people.
func (m *Mesh) drain(ctx context.Context, w *wiring, onlyPeople bool) error {
	began := m.Desk.Now()
	var errs []error
	for _, l := range w.links {
		if l.Listener == nil || onlyPeople && !l.reachesPeople() {
			continue
		}
		if err := l.Listener.Drain(ctx, m.inboxOf(w, l)); err != nil {
			errs = append(errs, fmt.Errorf("read %s: %w", l.Name, err))
		}
	}
	if w.tried = began; len(errs) == 0 {
		w.drained = began
	}
	return errors.Join(errs...)
}

// heardUpTo reads waiting replies, and reports whether all from before t are in.
func (m *Mesh) heardUpTo(ctx context.Context, w *wiring, t time.Time) bool {
	w.draining.Lock()
	defer w.draining.Unlock()
	if w.drained.Before(t) && (w.tried.Before(t) || m.Desk.Now().Sub(w.tried) > 30*time.Second) {
		if err := m.drain(ctx, w, true); err != nil {
			m.Log.Warn("a gate waits to expire until its replies can be read", "error", err)
		}
	}
	return !w.drained.Before(t)
}

// Down reports whether this daemon has the named link, and whether it has lost its connection.
func (m *Mesh) Down(name string) (wired, down bool) {
	m.mu.Lock()
	w := m.wiring
	m.mu.Unlock()
	if w == nil {
		return false, false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, down = w.down[name]
	return slices.ContainsFunc(w.links, func(l Link) bool { return l.Name == name }), down
}
