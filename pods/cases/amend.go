package cases

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

const maxAmendments = 10

// Amend takes the requester's changes, or an approver's to a draft. The case starts again from the
// coordinator, in a new round.
func (s *Step) Amend(r Reply) error {
	c := s.Case
	if err := s.ownedBy(&r); err != nil && !s.editsDraft(r) {
		return err
	}
	if r.empty() {
		return refuse("the amendment changes nothing: set a field, drop an item, or mark a file as supporting")
	}
	before := c.Content()
	if err := s.edit(&r); err != nil {
		return err
	}
	if reflect.DeepEqual(before, c.Content()) {
		return refuse("the case already says that, so nothing was changed")
	}
	s.Record("amended", r.By, r)
	s.restart()
	return nil
}

// editsDraft reports whether someone who is to approve the case changes only its drafts.
func (s *Step) editsDraft(r Reply) bool {
	return s.Awaits(ApprovalWait, r.By) == nil && len(r.Drop)+len(r.Supporting) == 0 && !slices.ContainsFunc(r.Set, func(set Setting) bool {
		f, _ := s.Pod.Field(set.Field)
		return f.Draft == ""
	})
}

func (s *Step) restart() {
	c := s.Case
	c.Round++
	c.Asks = nil
	coordinator, _ := s.Pod.First(pods.Coordinator)
	if !s.spend("amended", maxAmendments) {
		s.hold(fmt.Sprintf("it has been amended more than %s", times(maxAmendments)), coordinator.Name, nil)
		return
	}
	s.moveTo(coordinator.Name)
}

// Withdraw ends the case at its requester's wish.
func (s *Step) Withdraw(r Reply) error {
	if err := s.ownedBy(&r); err != nil {
		return err
	}
	s.Record("withdrawn", r.By, r)
	s.end(Closed, withNote("withdrawn by "+r.By, r.Note))
	return nil
}

// ownedBy says why the sender cannot change the case, or nil. An outsider's
// address becomes "requester", because a ledger line holds nothing personal.
func (s *Step) ownedBy(r *Reply) error {
	c := s.Case
	switch {
	case c.Ended():
		return refuse("the case is %s, and can no longer be changed", c.Status)
	case c.Issue != nil:
		return refuse("the case has been issued, and can no longer be changed")
	}
	who := c.Requester.Address
	if c.Reverses != nil {
		who = s.asked()
	} else if person, ok := c.Requester.In(s.Current); ok {
		who = person.ID
	} else if c.Requester == (Requester{}) {
		who = s.asked()
	}
	if who == "" || !strings.EqualFold(r.By, who) {
		return refuse("only its requester (%s) can change or withdraw the case", c.Requester.or(who))
	}
	if _, ok := s.Current.Person(r.By); !ok {
		r.By = pods.Requester
	}
	return nil
}

func (r Requester) or(fallback string) string {
	if name := r.String(); name != "" {
		return name
	}
	return "nobody was named, so " + fallback
}

// Extend adds documents that the requester, or whoever was asked, sent later.
// Like an amendment, it starts a new round.
func (s *Step) Extend(by string, files []File, items []Item) {
	c := s.Case
	// A message that only announced the documents leaves no empty item behind.
	for item := len(c.Items); item > 0; item-- {
		file, _ := c.File(c.Items[item-1].File)
		words := file.Name == "" || file.Media == "message/rfc822" || file.Name == MessageFile
		if words && len(c.Items[item-1].Values) == 0 {
			s.drop(item, by)
		}
	}
	for _, f := range files {
		for slices.ContainsFunc(c.Files, func(old File) bool { return old.Name == f.Name }) {
			f.Name = "later-" + f.Name
		}
		c.Files = append(c.Files, f)
	}
	c.Items = append(c.Items, items...)
	s.liftAll()
	s.Compute()
	s.Record("amended", by, files)
	s.restart()
}

// MessageFile is the name under which a chat message's words are kept.
const MessageFile = "message.txt"
