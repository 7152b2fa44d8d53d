package pods

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day         = 24 * time.Hour
	longestSpan = 3660 * day
)

var spanWords = regexp.MustCompile(`^(\d{1,5}) *(second|minute|min|hour|day|d|week|workday|work day|working day|business day)s?$`)

// length has exactly one of its parts set.
type length struct {
	clock          time.Duration
	days, workdays int
}

func (s Span) length() (length, error) {
	text := strings.ToLower(strings.TrimSpace(string(s)))
	var l length
	var err error
	if m := spanWords.FindStringSubmatch(text); m != nil {
		n, _ := strconv.Atoi(m[1]) // at most five digits
		l = counted(n, m[2])
	} else if l.clock, err = time.ParseDuration(strings.ReplaceAll(text, " ", "")); err != nil {
		return length{}, fmt.Errorf("%.60q is not a length of time such as 90m, 4h, 2 days or 3 workdays", s)
	}
	switch {
	case l.clock <= 0 && l.days+l.workdays == 0:
		return length{}, fmt.Errorf("%.60q is not longer than zero", s)
	case l.clock > longestSpan || l.days+l.workdays > int(longestSpan/day):
		return length{}, fmt.Errorf("%.60q is longer than the limit of %d days", s, longestSpan/day)
	}
	return l, nil
}

func counted(n int, unit string) length {
	switch unit {
	case "second":
		return length{clock: time.Duration(n) * time.Second}
	case "minute", "min":
		return length{clock: time.Duration(n) * time.Minute}
	case "hour":
		return length{clock: time.Duration(n) * time.Hour}
	case "day", "d":
		return length{days: n}
	case "week":
		return length{days: 7 * n}
	}
	return length{workdays: n}
}

// Check says why the span is not a length of time above zero.
func (s Span) Check() error {
	_, err := s.length()
	return err
}

// Length returns the span as time spent, with 24 hours to a day or a workday. It
// is zero for a span that fails Check.
func (s Span) Length() time.Duration {
	l, _ := s.length()
	return l.clock + time.Duration(l.days+l.workdays)*day
}

// After returns the time at which the span, begun at t, ends. Days and workdays
// (Monday to Friday) keep the time on the clock in loc. A span that fails Check
// ends at once.
func (s Span) After(t time.Time, loc *time.Location) time.Time {
	l, _ := s.length()
	if l.days+l.workdays == 0 {
		return t.Add(l.clock)
	}
	local := t.In(loc)
	for left := l.workdays; left > 0; {
		l.days++
		if isWorkday((local.Weekday() + time.Weekday(l.days)) % 7) {
			left--
		}
	}
	return local.AddDate(0, 0, l.days).In(t.Location())
}

func isWorkday(d time.Weekday) bool { return d != time.Saturday && d != time.Sunday }

// Reminder returns how long a gate waits before it reminds people.
func (j *Job) Reminder() Span { return j.RemindAfter.or("1 workday") }

// Expiry returns how long a gate waits before the case is held. Nothing turns it off.
func (j *Job) Expiry() Span { return j.ExpireAfter.or("5 workdays") }

func (s Span) or(standard Span) Span {
	if s.Check() != nil {
		return standard
	}
	return s
}
