// Package clock fires a pod's schedules.
package clock

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
)

const (
	cursorName = "schedule"
	// A timer stands still while the machine sleeps, so none is trusted for long.
	longestNap = time.Minute
	retryPause = 5 * time.Second
)

// A Schedule is a connectors.Listener that fires at a trigger's times.
type Schedule struct {
	name string
	spec cron.Schedule
	zone *time.Location
	rule string // the zone and the cron, to notice an edit by
	now  func() time.Time
}

// New reads a trigger's cron, whose times are those on the clock in zone.
func New(t pods.Trigger, zone *time.Location, now func() time.Time) (*Schedule, error) {
	text := strings.Join(strings.Fields(t.Cron), " ")
	if strings.Contains(text, "TZ=") {
		return nil, fmt.Errorf("schedule %q names a time zone: leave it out, as the pod's timezone applies", t.Name)
	}
	spec, err := cron.ParseStandard(text)
	if err != nil {
		return nil, fmt.Errorf("schedule %q: %w", t.Name, err)
	}
	if spec.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, fmt.Errorf("schedule %q names a day that never comes: write five fields, as in 0 8 * * 1-5", t.Name)
	}
	return &Schedule{name: t.Name, spec: spec, zone: zone, rule: zone.String() + " " + text, now: now}, nil
}

// Listen fires each time as it comes, until ctx ends.
func (s *Schedule) Listen(ctx context.Context, in connectors.Inbox) error {
	var refused error // stands as the schedule's health until a firing works
	for ctx.Err() == nil {
		now := s.now()
		fired, err := s.catchUp(ctx, in, now)
		if ctx.Err() != nil {
			break
		}
		nap := longestNap
		if next := s.next(now); !next.IsZero() {
			nap = min(nap, next.Sub(s.now()))
		}
		if err != nil && !connectors.IsRefusal(err) {
			in.Health(err)
			nap = retryPause
		} else {
			if fired {
				refused = err
			}
			in.Health(refused)
		}
		select {
		case <-ctx.Done():
		case <-time.After(nap):
		}
	}
	return nil //nolint:nilerr // being stopped is no fault
}

// Drain fires the latest time that is due, if there is one.
func (s *Schedule) Drain(ctx context.Context, in connectors.Inbox) error {
	_, err := s.catchUp(ctx, in, s.now())
	return err
}

// catchUp moves the cursor only after the firing, which is safe to repeat.
func (s *Schedule) catchUp(ctx context.Context, in connectors.Inbox, now time.Time) (fired bool, err error) {
	cursor, err := in.Cursor(ctx, cursorName)
	if err != nil {
		return false, err
	}
	stamp, rule, _ := strings.Cut(cursor, " ")
	last, err := time.Parse(time.RFC3339, stamp)
	if err != nil || rule != s.rule {
		// A new or edited schedule owes nothing for the past.
		return false, s.save(ctx, in, now)
	}
	var due time.Time
	for t := s.next(last); !t.IsZero() && !t.After(now); t = s.next(t) {
		due = t
	}
	if due.IsZero() {
		return false, nil
	}
	outcome := in.Fire(ctx, due)
	if outcome != nil {
		outcome = fmt.Errorf("schedule %q at %s: %w", s.name, due.In(s.zone).Format("2006-01-02 15:04 MST"), outcome)
		if !connectors.IsRefusal(outcome) {
			return false, outcome
		}
		in.Note(outcome.Error())
	}
	if err := s.save(ctx, in, due); err != nil {
		return false, err
	}
	return true, outcome
}

func (s *Schedule) save(ctx context.Context, in connectors.Inbox, at time.Time) error {
	return in.SetCursor(ctx, cursorName, at.UTC().Format(time.RFC3339)+" "+s.rule)
}

// next returns the first firing after t, in UTC, or zero if none is in sight.
// The cron library would drop a skipped time and run a repeated one twice, so
// it is given only clock readings, written as UTC, where neither happens.
func (s *Schedule) next(t time.Time) time.Time {
	if every, ok := s.spec.(cron.ConstantDelaySchedule); ok {
		// Counted from a fixed moment, so that all daemons name the same times.
		return t.UTC().Truncate(every.Delay).Add(every.Delay)
	}
	for reading := s.spec.Next(t.UTC().Add(s.offset(t))); !reading.IsZero(); reading = s.spec.Next(reading) {
		if at := s.reached(reading); at.After(t) {
			return at
		}
	}
	return time.Time{}
}

// reached returns the first moment at which the clock shows this reading or a later one.
func (s *Schedule) reached(reading time.Time) time.Time {
	const day = 24 * time.Hour
	before, after := s.offset(reading.Add(-day)), s.offset(reading.Add(day))
	for _, offset := range []time.Duration{before, after} {
		if at := reading.Add(-offset); s.offset(at) == offset {
			return at
		}
	}
	change, _ := reading.Add(-before).In(s.zone).ZoneBounds()
	return change.UTC()
}

func (s *Schedule) offset(t time.Time) time.Duration {
	_, seconds := t.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}
