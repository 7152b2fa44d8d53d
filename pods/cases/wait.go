package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
)

const (
	maxReminders = 3
	maxFailures  = 5
)

// OpenGate starts the wait at the gate that the case has reached.
func (s *Step) OpenGate() {
	if s.Member().Role == pods.Approval {
		s.Case.Gate = s.Case.At
		// Approvals that used up the people of a later level would strand the case.
		if st := s.Standing(); st.Short != "" && len(st.Signatures) > 0 {
			s.Case.Round++
		}
		s.seekApproval()
		return
	}
	if len(s.Case.Asks) == 0 {
		s.Case.Asks = []Ask{{Text: "Is the request right as it stands? Correct any value, or reply with a note."}}
	}
	s.ask()
}

// Review brings a waiting case up to date with the clock and with the current
// people and levels. It changes nothing if there is nothing to change.
func (s *Step) Review() {
	c := s.Case
	w := c.Wait
	if w == nil {
		return
	}
	if s.Expiring() {
		s.Record("expired", c.At, w)
		s.Hold(fmt.Sprintf("the %s expired with no word from %s", strings.Replace(string(w.Kind), "member", "task", 1), strings.Join(w.On, " or ")))
		return
	}
	switch w.Kind {
	case ApprovalWait:
		s.seekApproval()
	case QuestionWait:
		if w.On[0] != s.asked() {
			s.ask()
		}
	case HoldWait:
		if !slices.Equal(w.On, s.holders()) {
			s.hold(c.Reason, w.Resume, w.Waiver)
		}
	}
	if c.Wait == w && s.Heard.IsZero() && !w.Remind.IsZero() && !s.Now.Before(w.Remind) {
		w.Reminders++
		s.schedule()
		s.Record("reminded", s.supervisor(), w)
		s.notify(SendReminder, w.On...)
	}
	if c.Wait == w && s.Heard.IsZero() {
		c.Due = cmp.Or(w.Remind, w.Expires) // whatever brought it forward has been dealt with
	}
	if c.Wait == w && w.Kind != MemberWait {
		s.tellSuccessors()
	}
	s.wakeForAbsences()
}

// Expiring reports whether the case's gate has run out of time.
func (s *Step) Expiring() bool {
	w, now := s.Case.Wait, s.Now
	if !s.Heard.IsZero() && s.Heard.Before(now) {
		now = s.Heard
	}
	return w != nil && !w.Expires.IsZero() && !now.Before(w.Expires)
}

// seekApproval opens the first level that is not met, or passes the gate.
func (s *Step) seekApproval() {
	c := s.Case
	s.Address()
	digest := c.Digest()
	if slices.ContainsFunc(c.Verdicts, func(v Verdict) bool { return v.Round == c.Round && v.Digest != digest }) {
		c.Round++
		digest = c.Digest()
	}
	st := s.Standing()
	st.On = s.withStandIns(st.On, func(id string) bool {
		return slices.ContainsFunc(st.Signatures, func(sig Signature) bool { return sig.By == id || sig.For == id })
	})
	w := c.Wait
	switch {
	case st.Short != "" && len(st.Signatures) > 0:
		s.Hold(st.Short + "; name an else for it in pod.yaml, or if others can take the earlier levels, a retry starts a new round")
	case st.Short != "":
		s.Hold(st.Short)
	case st.Met():
		s.Record("passed", c.At, st.Signatures)
		s.Follow(pods.Approved, nil)
	case w == nil || w.Level != st.Level || w.Digest != digest:
		s.wait(&Wait{Kind: ApprovalWait, On: st.On, Level: st.Level, Digest: digest})
		s.Record("requested", c.At, requested{*c.Wait, c.Content()})
		s.notify(SendRequest, st.On...)
	case !slices.Equal(w.On, st.On):
		joined := slices.DeleteFunc(slices.Clone(st.On), func(id string) bool { return slices.Contains(w.On, id) })
		w.On = st.On
		if len(joined) > 0 {
			// Newcomers get their full time. It stays the same wait, so the others' cards stand.
			w.Expires, w.Reminders = s.deadline(), 0
			s.schedule()
		}
		s.Record("requested", c.At, requested{*c.Wait, c.Content()})
		s.notify(SendRequest, joined...)
	}
}

type requested struct {
	Wait
	Content Content `json:"content"`
}

func (s *Step) ask() {
	c := s.Case
	s.wait(&Wait{Kind: QuestionWait, On: []string{s.asked()}})
	s.Record("asked", c.At, asked{*c.Wait, c.Asks})
	s.notify(SendRequest, c.Wait.On...)
}

type asked struct {
	Wait
	Asks []Ask `json:"asks"`
}

// asked is who gets the case's questions.
func (s *Step) asked() string {
	if r := s.Case.Reverses; r != nil {
		person, _ := r.By.In(s.Current)
		return cmp.Or(person.ID, s.Current.Owner().ID)
	}
	if person, ok := s.Current.Person(s.Current.Job.Ask); ok {
		return person.ID
	}
	if person, ok := s.Case.Requester.In(s.Current); ok {
		return person.ID
	}
	return s.Current.Owner().ID
}

func (s *Step) wait(w *Wait) {
	w.Since = s.Now
	w.Expires = s.deadline()
	s.Case.Status, s.Case.Wait = Waiting, w
	s.schedule()
}

func (s *Step) deadline() time.Time {
	return s.Current.Job.Expiry().After(s.Now, s.Current.Location()).UTC()
}

// schedule sets the next reminder, and the case's one due time.
func (s *Step) schedule() {
	w := s.Case.Wait
	w.Remind = s.Current.Job.Reminder().After(s.Now, s.Current.Location()).UTC()
	s.Case.Due = w.Remind
	if w.Reminders >= maxReminders || w.Kind == MemberWait || !w.Remind.Before(w.Expires) {
		w.Remind, s.Case.Due = time.Time{}, w.Expires
	}
}

// Hold stops the case for the owner, who may retry or close it.
func (s *Step) Hold(reason string) { s.hold(reason, s.Case.At, nil) }

// HoldFor stops the case for a concern that the owner may also release.
func (s *Step) HoldFor(concern Concern) { s.hold(concern.Text, s.Case.At, &concern) }

func (s *Step) hold(reason, resume string, waiver *Concern) {
	c := s.Case
	c.Status, c.Reason, c.Due = Held, reason, time.Time{}
	c.Wait = &Wait{Kind: HoldWait, On: s.holders(), Since: s.Now, Resume: resume, Waiver: waiver}
	s.Record("held", s.supervisor(), stopped{At: c.At, Reason: reason})
	s.notify(SendRequest, c.Wait.On...)
}

type stopped struct {
	At     string `json:"at"`
	Reason string `json:"reason"`
}

func (s *Step) supervisor() string {
	if m, ok := s.Pod.First(pods.Supervisor); ok {
		return m.Name
	}
	return s.Case.At
}

// Fail records that the member's turn went wrong. The turn is tried again after
// a growing pause, and a case that keeps failing is held.
func (s *Step) Fail(cause error) {
	c := s.Case
	c.Failures++
	s.Record("failed", c.At, stopped{At: c.At, Reason: cause.Error()})
	if c.Failures >= maxFailures {
		s.Hold(fmt.Sprintf("%s failed %s: %v", c.At, times(c.Failures), cause))
		return
	}
	c.Reason = fmt.Sprintf("%s failed and will try again: %v", c.At, cause)
	c.Due = s.Now.Add(retryAfter[c.Failures-1])
}
