package desk

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// ErrStalePage means that the case has changed since the person was shown it.
const ErrStalePage = cases.Refusal("the case has changed since this page was shown, so nothing was recorded")

// mayKnow reports whether someone may see a case: its requester, the owner, and
// those whom it has been put to or is for.
func mayKnow(p *pods.Pod, c *cases.Case, person pods.Person, address string) bool {
	if person.ID == "" {
		return address != "" && strings.EqualFold(address, c.Requester.Address)
	}
	requester, _ := c.Requester.In(p)
	return person.Owner || c.Reverses != nil && c.Reverses.By.Is(person) || person.ID == requester.ID || person.ID == p.Job.Ask ||
		c.Wait != nil && slices.Contains(c.Wait.On, person.ID) ||
		slices.ContainsFunc(c.Verdicts, func(v cases.Verdict) bool { return v.By == person.ID && v.Address == person.Email }) ||
		c.Issue != nil && slices.ContainsFunc(c.Recipients, func(r cases.Recipient) bool { return r.To == person.ID && r.Address == person.Email })
}

// ShowTo looks up a case for one of the pod's people. One that is not theirs to
// see does not exist.
func (d *Desk) ShowTo(ctx context.Context, id string, person pods.Person) (View, error) {
	if !caseID.MatchString(id) || len(id) != 16 {
		return View{}, ErrNoCase
	}
	w, err := d.Load(ctx, id)
	if err == nil && !mayKnow(w.Current, w.Case, person, "") {
		err = fmt.Errorf("%w: %q", ErrNoCase, id)
	}
	return d.view(w, err)
}

// stateOf changes with whatever a person decides on: the content, and the wait.
func stateOf(c *cases.Case) string {
	return cases.KeyedHash(nil, c.Digest(), string(c.Status), c.Wait.ID())[:32]
}

func (w *Work) fresh(seen string) error {
	if seen != "" && seen != stateOf(w.Case) {
		return ErrStalePage
	}
	return nil
}

// Settle takes the owner's word on a delivery that did not surely go out: it
// arrived, or it is to be sent again.
func (d *Desk) Settle(ctx context.Context, id, key, by string, arrived bool) error {
	_, err := d.Update(ctx, id, func(w *Work) error {
		if owner := w.Current.Owner().ID; personID(w.Current, by) != owner {
			return cases.Refusal("only the owner, " + owner + ", settles a delivery")
		}
		return w.Settle(w.Current.Owner().ID, key, arrived)
	})
	return err
}
