package cases

import (
	"fmt"
	"maps"
	"slices"

	"github.com/podwright/podwright/pods"
)

// A Reversal makes a case the undoing of a finished one. It has that case's
// values, so the same levels apply.
type Reversal struct {
	Case string    `json:"case"`
	By   Requester `json:"by"` // who asked for it, and so cannot approve it
	// Untold are the recipients who never got the document that is undone.
	Untold []string `json:"untold,omitempty"`
}

// Reverse makes the step's new case the reversal of a finished one, which goes
// straight to the checker.
func (s *Step) Reverse(done *Case, by pods.Person, via Via, reason string) error {
	switch {
	case done.Reverses != nil:
		return refuse("a reversal cannot be reversed: send the request again")
	case done.ReversedBy != "":
		return refuse("the case was already reversed, by case %s", done.ReversedBy)
	case done.Status != Done:
		return refuse("the case is %s, and only one that is done can be reversed", done.State())
	case len(done.Items) == 0:
		return refuse("the case was erased, so there is nothing to reverse")
	case reason == "":
		return refuse("a reversal needs a note that says why")
	}
	c := s.Case
	*c = Case{
		ID: c.ID, Version: done.Version, Opened: s.Now, Rehearsal: done.Rehearsal, Round: 1,
		Subject: "Reversal of " + done.ID, Requester: done.Requester, Via: via, Currency: done.Currency,
		Fields: done.Fields, Items: done.Items, Files: done.Files, Recipients: done.Recipients,
		Reverses: &Reversal{Case: done.ID, By: Requester{Person: by.ID, Address: by.Email}},
		Flags:    []Flag{{Text: fmt.Sprintf("This undoes case %s. %s asks for that: %s", done.ID, by.Name, reason)}},
	}
	checker, _ := s.Pod.First(pods.Checker)
	s.moveTo(checker.Name)
	s.Record("opened", by.ID, reversal{opened{c.Requester, via, c.Subject, c.Rehearsal, c.Files, nil}, *c.Reverses, reason})
	return nil
}

type reversal struct {
	opened
	Reverses Reversal `json:"reverses"`
	Reason   string   `json:"reason"`
}

// Reversed appends to a finished case that its reversal is issued. What has not
// gone out never will, and those who did not get it are not told.
func (s *Step) Reversed(by *Case) {
	c := s.Case
	c.ReversedBy, c.Claims = by.ID, nil
	got := map[string]bool{}
	for i, d := range c.Deliveries {
		if d.Purpose != SendDocument {
			continue
		}
		got[d.To] = got[d.To] || d.Status == Sent || d.Status == Unknown || d.Status == Queued && (d.Sending || d.Attempts > 0)
		if d.Status == Queued {
			c.Deliveries[i].Status, c.Deliveries[i].Detail = Unavailable, "the case was reversed first"
		}
	}
	by.Reverses.Untold = slices.DeleteFunc(slices.Sorted(maps.Keys(got)), func(to string) bool { return got[to] })
	s.Record("reversed", by.At, Reversal{Case: by.ID, By: by.Reverses.By})
}

// withheld says why a reversal does not go to an entry of send_to, or "".
func (s *Step) withheld(d Delivery) string {
	switch r := s.Case.Reverses; {
	case r == nil || d.Purpose != SendDocument:
		return ""
	case slices.Contains(r.Untold, d.To):
		return "they never got the document that this reverses"
	case s.Pod.Job.SendTo[d.Entry-1].Tool != "":
		return byHand
	}
	return ""
}

const byHand = "a tool's call cannot be reversed from here: undo it by hand"

// own reports whether the case is this person's own, so that they may not decide it.
func (c *Case) own(p *pods.Pod, person pods.Person) bool {
	return !p.Job.SelfApproval && (c.Requester.Is(person) || c.Reverses != nil && c.Reverses.By.Is(person))
}
