package mesh

import (
	"context"
	"errors"
	"time"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
)

// An Observer counts what a mesh does. It is told nothing of people or requests.
type Observer interface {
	// Stepped is told of each step, whether or not it worked.
	Stepped(member string, took time.Duration)
	// Attempted is told of each try at a delivery. Queued means that it is tried again.
	Attempted(system string, outcome cases.DeliveryStatus)
}

func (m *Mesh) stepped(member string, began time.Time) {
	if m.Observer != nil {
		m.Observer.Stepped(member, time.Since(began))
	}
}

func (m *Mesh) attempted(d cases.Delivery, a cases.Attempt) cases.Attempt {
	if m.Observer != nil {
		m.Observer.Attempted(d.System, a.Status)
	}
	return a
}

// logRest logs where a case has come to rest. A hold's reason can quote the request, so it is left out.
func (m *Mesh) logRest(c *cases.Case) {
	attrs := []any{"case", c.ID, "status", c.Status}
	if c.Wait != nil {
		attrs = append(attrs, "kind", c.Wait.Kind, "member", c.At)
	}
	m.Log.Info("case is "+string(c.Status), attrs...)
}

// draining gives the context for work that has begun: it ends m.Drain after stop
// does. A ledger that has diverged, or m.Halt, ends it at once.
func (m *Mesh) draining(stop context.Context) (context.Context, context.CancelFunc) {
	if m.Drain == 0 {
		return stop, func() {}
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	unwatch := context.AfterFunc(stop, func() {
		if cause := context.Cause(stop); !errors.Is(cause, archive.ErrDiverged) && !errors.Is(cause, m.Halt) && pause(ctx, m.Drain) {
			m.Log.Warn("work was cut off, because it did not end in time for the stop")
		}
		cancel()
	})
	return ctx, func() {
		unwatch()
		cancel()
	}
}
