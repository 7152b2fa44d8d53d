package clock_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/clock"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

type inbox struct {
	connectors.Inbox
	cursor string
	fired  []string
	late   time.Duration
	faults []error // what the next firings give
	health error
}

func (in *inbox) Cursor(context.Context, string) (string, error) { return in.cursor, nil }
func (in *inbox) SetCursor(_ context.Context, _, v string) error { in.cursor = v; return nil }
func (in *inbox) Health(err error)                               { in.health = err }
func (in *inbox) Note(string)                                    {}

func (in *inbox) Fire(_ context.Context, at time.Time) (err error) {
	if len(in.faults) > 0 {
		err, in.faults = in.faults[0], in.faults[1:]
		return err
	}
	in.fired, in.late = append(in.fired, at.Format("01-02 15:04")), time.Since(at)
	return nil
}

func schedule(t *testing.T, cron, zone string) *clock.Schedule {
	t.Helper()
	loc, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	s, err := clock.New(pods.Trigger{Name: "daily", Cron: cron}, loc, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// jump moves the bubble's clock to a time in UTC.
func jump(t *testing.T, to string) {
	t.Helper()
	at, err := time.Parse("2006-01-02 15:04", to)
	if err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Until(at))
}

func listen(t *testing.T, s *clock.Schedule, in *inbox, d time.Duration) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), d+time.Second)
	defer cancel()
	if err := s.Listen(ctx, in); err != nil {
		t.Fatal(err)
	}
}

func TestClockChanges(t *testing.T) {
	for _, tt := range []struct {
		name, cron, zone, from string
		hours                  time.Duration
		want                   string
	}{
		{"follows the zone", "0 8 * * *", "Europe/London", "2026-03-28 00:00", 48, "03-28 08:00,03-29 07:00"},
		{"skipped", "30 1 * * *", "Europe/London", "2026-03-28 00:00", 72, "03-28 01:30,03-29 01:00,03-30 00:30"},
		{"several skipped", "*/20 1,2 * * *", "Europe/London", "2026-03-29 00:00", 5, "03-29 01:00,03-29 01:20,03-29 01:40"},
		{"repeated", "30 1 * * *", "Europe/London", "2026-10-24 00:00", 72, "10-24 00:30,10-25 00:30,10-26 01:30"},
		{"begun in the repeat", "30 1 * * *", "Europe/London", "2026-10-25 01:10", 25, "10-26 01:30"},
		{"repeated, west", "30 1 * * *", "America/New_York", "2026-11-01 00:00", 48, "11-01 05:30,11-02 06:30"},
		{"no midnight", "@daily", "America/Sao_Paulo", "2018-11-03 12:00", 48, "11-04 03:00,11-05 02:00"},
		{"half an hour", "15 2 * * *", "Australia/Lord_Howe", "2026-10-03 00:00", 48, "10-03 15:30,10-04 15:15"},
		{"an interval", "@every 2h", "Europe/London", "2026-03-28 23:10", 4, "03-29 00:00,03-29 02:00"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				jump(t, tt.from)
				in := &inbox{}
				listen(t, schedule(t, tt.cron, tt.zone), in, tt.hours*time.Hour)
				if got := strings.Join(in.fired, ","); got != tt.want || in.late != 0 {
					t.Errorf("fired at %s, %v late; want %s", got, in.late, tt.want)
				}
			})
		})
	}
}

func TestDowntimeAndEdits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := &inbox{}
		for _, step := range []struct{ at, cron, zone, want string }{
			{"2026-01-05 09:00", "0 8 * * *", "UTC", ""},
			{"2026-01-09 10:00", "0 8 * * *", "UTC", "01-09 08:00"},
			{"2026-01-09 10:00", "0 8 * * *", "UTC", ""},
			{"2026-01-09 11:00", "0 9 * * *", "UTC", ""},
			{"2026-01-09 15:00", "0 9 * * *", "America/New_York", ""},
			{"2026-01-10 14:00", "0  9 * * *", "America/New_York", "01-10 14:00"},
		} {
			jump(t, step.at)
			in.fired = nil
			err := schedule(t, step.cron, step.zone).Drain(t.Context(), in)
			if got := strings.Join(in.fired, ","); err != nil || got != step.want {
				t.Errorf("%+v: fired %q, %v", step, got, err)
			}
		}
	})
}

func TestAFailureIsRetriedAndARefusalShows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, in := schedule(t, "0 8 * * *", "UTC"), &inbox{faults: []error{errors.New("store away")}}
		listen(t, s, in, 9*time.Hour)
		if len(in.fired) != 1 || in.late == 0 || in.health != nil {
			t.Errorf("after a failure: %+v", in)
		}
		in.faults = []error{cases.Refusal("no")}
		listen(t, s, in, 24*time.Hour)
		if len(in.fired) != 1 || !connectors.IsRefusal(in.health) {
			t.Errorf("after a refusal: %+v", in)
		}
	})
}

func TestBadCron(t *testing.T) {
	for _, cron := range []string{"", "daily", "TZ=UTC", "0 0 30 2 *"} {
		if _, err := clock.New(pods.Trigger{Cron: cron}, time.UTC, time.Now); err == nil {
			t.Errorf("%q was taken", cron)
		}
	}
}
