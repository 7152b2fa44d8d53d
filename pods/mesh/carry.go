package mesh

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

// Carry takes the case's due steps, committing each, until it waits or ends.
func (m *Mesh) Carry(ctx context.Context, id string) error {
	for {
		err := m.carry(ctx, id)
		if !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}

// patience is how long past its time a gate waits for replies that cannot be read.
const patience = time.Hour

func (m *Mesh) carry(stop context.Context, id string) error {
	ctx, done := m.draining(stop)
	defer done()
	w, err := m.Desk.Load(ctx, id)
	for heard := false; err == nil && due(w.Case.NextDue(), w.Now); {
		switch {
		case stop.Err() != nil:
			return stop.Err()
		case w.Paused:
			return desk.ErrPaused
		case !due(w.Case.Due, w.Now):
			w, err = m.deliver(ctx, w)
		case w.Expiring() && !heard:
			expires := w.Case.Wait.Expires
			if heard = m.heardUpTo(ctx, m.wire(w.Current), expires) || w.Now.Sub(expires) > patience; heard {
				w, err = m.Desk.Load(ctx, id)
			} else {
				w.Case.Due = w.Now.Add(time.Minute)
				err = w.Save(ctx)
			}
		default:
			err = m.stepOrFail(ctx, w)
		}
		if err == nil {
			w.Now = m.Desk.Now()
		}
	}
	return err
}

func due(t, now time.Time) bool { return !t.IsZero() && !t.After(now) }

func (m *Mesh) stepOrFail(ctx context.Context, w *desk.Work) error {
	at := w.Case.At
	defer m.stepped(at, time.Now())
	err := m.step(ctx, w)
	// A store that is away is no fault of the case, which stays due.
	if err == nil || errors.Is(err, desk.ErrPaused) || errors.Is(err, store.ErrStale) || errors.Is(err, store.ErrUnavailable) || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, m.fail(ctx, w.Case.ID, at, err))
}

func (m *Mesh) step(ctx context.Context, w *desk.Work) (err error) {
	// One case's fault must not take the daemon, and every other case, down.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error: %v", p)
		}
	}()
	if thought, err := m.think(ctx, w); thought || err != nil {
		return err
	}
	if w.Case.Status != cases.Working {
		w.Review()
	} else if err := m.turn(w).Take(ctx); err != nil {
		return err
	}
	// Opening a gate is no work of its own, so it commits with the step that reached it.
	if role := w.Member().Role; w.Case.Status == cases.Working && (role == pods.Approval || role == pods.Question) {
		if err := m.turn(w).Take(ctx); err != nil {
			return err
		}
	}
	if len(w.Events) == 0 && due(w.Case.Due, w.Now) {
		return errors.New("internal error: the case was due, and its step did nothing")
	}
	events := w.Events
	if err := w.Save(ctx); err != nil {
		return err
	}
	for _, ev := range events {
		if passed := cases.PassedOver(ev); passed != "" {
			m.Log.Warn("a wire names an absent value", "case", w.Case.ID, "member", ev.Actor, "wire", passed)
		}
	}
	if w.Case.Status != cases.Working {
		m.logRest(w.Case)
	}
	return nil
}

// fail counts a failed step against the case as it was before that step.
func (m *Mesh) fail(ctx context.Context, id, at string, cause error) error {
	w, err := m.Desk.Load(ctx, id)
	if err != nil || w.Case.At != at || w.Case.Status != cases.Working {
		return err
	}
	w.Fail(cause)
	return w.Save(ctx)
}

// awaitResume parks a worker, so that a paused pod's due cases are not read over and over.
func (m *Mesh) awaitResume(ctx context.Context) {
	for pause(ctx, time.Second) {
		if paused, err := m.Desk.Paused(ctx); !paused || err != nil {
			return
		}
	}
}
