package cases

import (
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// A Decision is a word as a channel brings it in.
type Decision struct {
	Word   Word   `json:"word"`
	By     string `json:"by"`
	Via    Via    `json:"via"`
	Digest string `json:"digest,omitempty"` // of the content that the person saw; required to approve
	Note   string `json:"note,omitempty"`
	Seen   string `json:"-"` // the state that a page showed, if one did
}

// Decide is the one function through which every channel records a verdict, or
// the owner's word on a hold. Review comes first, so that the wait is current.
func (s *Step) Decide(d Decision) error {
	c := s.Case
	kind := d.Word.Wait()
	if kind == "" {
		return refuse("%q is not a verdict: say approve, reject or return, or on a held case release, retry or close", d.Word)
	}
	if err := s.Awaits(kind, d.By); err != nil {
		return err
	}
	switch {
	case d.Digest == "" && d.Word == Approve:
		return refuse("an approval needs the digest of the content that was approved")
	case d.Digest != "" && d.Digest != c.Digest():
		return refuse("that digest is not the one that the case has now, so nothing was decided: look at the case again")
	}
	if kind == HoldWait {
		return s.settle(d)
	}
	s.judge(d)
	return nil
}

// Wait is the kind of wait that the word resolves, or "" if it is none of the closed set.
func (w Word) Wait() WaitKind {
	switch w {
	case Approve, Reject, Return:
		return ApprovalWait
	case Release, Retry, Close:
		return HoldWait
	}
	return ""
}

// Awaits says why the case is not waiting on this person in this way, or nil.
func (s *Step) Awaits(kind WaitKind, id string) error {
	c := s.Case
	person, ok := s.Current.Person(id)
	switch {
	case !ok:
		return refuse("%q is not one of the pod's people", id)
	case c.Wait == nil || c.Wait.Kind != kind:
		return refuse("the case is %s, and not %s", c.State(), map[WaitKind]string{
			ApprovalWait: "waiting for an approval", QuestionWait: "waiting for an answer", HoldWait: "held",
		}[kind])
	case slices.Contains(c.Wait.On, id):
		return nil
	}
	on := strings.Join(c.Wait.On, " or ")
	if kind == ApprovalWait {
		if slices.ContainsFunc(s.Standing().Signatures, func(sig Signature) bool { return sig.By == id || sig.For == id }) {
			return refuse("%s has already approved, and nobody counts twice: the case waits on %s", id, on)
		}
		if c.own(s.Current, person) {
			return refuse("nobody decides their own request: the case waits on %s", on)
		}
	}
	return refuse("the case waits on %s, not on %s", on, id)
}

// State says in a few words where the case stands.
func (c *Case) State() string {
	switch {
	case c.Status == Waiting && c.Wait.Kind == ApprovalWait:
		return "waiting for approval by " + strings.Join(c.Wait.On, " or ")
	case c.Status == Waiting:
		return "waiting for an answer from " + strings.Join(c.Wait.On, " or ")
	case c.Status == Held:
		return "held for " + c.Wait.On[0] + " (" + c.Reason + ")"
	case c.Status == Working:
		return "with the " + c.At
	case c.ReversedBy != "":
		return "done, and reversed by case " + c.ReversedBy
	}
	return string(c.Status)
}

func (s *Step) judge(d Decision) {
	c := s.Case
	person, _ := s.Current.Person(d.By)
	v := Verdict{
		Word: d.Word, By: d.By, Address: person.Email, At: s.Now, Via: d.Via,
		Round: c.Round, Level: c.Wait.Level, Digest: c.Digest(), Note: d.Note,
	}
	c.Verdicts = append(c.Verdicts, v)
	switch d.Word {
	case Approve:
		s.Record("approved", d.By, v)
		s.seekApproval()
	case Reject:
		s.Record("rejected", d.By, v)
		s.end(Rejected, withNote("rejected by "+d.By, d.Note))
		s.TellRequester(SendOutcome)
	default:
		s.Record("returned", d.By, v)
		s.Note(d.By, d.Note)
		c.Round++
		c.Asks = []Ask{{Text: withNote("Returned by "+person.Name, d.Note)}}
		s.Follow(pods.Returned, nil)
	}
}

// settle takes the owner's word on a held case.
func (s *Step) settle(d Decision) error {
	c := s.Case
	w := c.Wait
	details := settled{Decision: d, Reason: c.Reason}
	switch d.Word {
	case Close:
		if c.Issue != nil && !c.InDoubt() {
			return refuse("the decision to issue it is already recorded, so it cannot be closed: retry it")
		}
		s.Record("closed", d.By, details)
		s.end(Closed, withNote("closed by "+d.By, d.Note))
		s.TellRequester(SendOutcome)
		return nil
	case Release:
		if w.Waiver == nil {
			return refuse("nobody can waive this (%s): retry the case once the cause is gone, or close it", c.Reason)
		}
		c.Waived = append(c.Waived, w.Waiver.Keys...)
		c.Flags = append(c.Flags, Flag{Text: "Released by " + d.By + ": " + w.Waiver.Text})
		s.Record("released", d.By, details)
	default:
		if c.InDoubt() {
			return refuse("it may have been issued already: release it if it was not, or close it")
		}
		s.Record("retried", d.By, details)
	}
	s.Note(d.By, d.Note)
	s.moveTo(w.Resume)
	return nil
}

type settled struct {
	Decision
	Reason string `json:"reason"`
}

// Open reports whether any part of the concern is not yet waived.
func (c *Case) Open(concern Concern) bool {
	return slices.ContainsFunc(concern.Keys, func(key string) bool { return !slices.Contains(c.Waived, key) })
}

const maxNotes = 100

// Note keeps someone's words for the approvers. Past maxNotes, only the ledger has them.
func (s *Step) Note(by, text string) {
	if text != "" && len(s.Case.Notes) < maxNotes {
		s.Case.Notes = append(s.Case.Notes, Note{By: by, At: s.Now, Text: text})
	}
}

func withNote(text, note string) string {
	if note == "" {
		return text
	}
	return text + ": " + note
}
