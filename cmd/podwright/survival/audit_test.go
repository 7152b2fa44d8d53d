//go:build linux

package survival

import (
	"fmt"
	"slices"
)

type invariant string

const (
	oneCase      invariant = "every acknowledged request is exactly one case"
	approved     invariant = "no case is finished without its approvals"
	countedOnce  invariant = "every verdict counts exactly once"
	finishedOnce invariant = "no case is finished twice"
	notRepeated  invariant = "no unsafe act is repeated"
	sameKey      invariant = "a safe repeat carries the same key"
	truthful     invariant = "what is marked as sent has arrived"
	noneStuck    invariant = "no case is stuck"
	verifies     invariant = "the ledger verifies"
	takenOver    invariant = "a dead daemon's cases move again within 60 s"
	staysUp      invariant = "no process crashes"
)

type violation struct {
	invariant invariant
	detail    string
}

type findings []violation

func (f *findings) unless(ok bool, invariant invariant, format string, args ...any) {
	if !ok {
		*f = append(*f, violation{invariant, fmt.Sprintf(format, args...)})
	}
}

func audit(e evidence) findings {
	f := slices.Concat(e.mishaps, requests(e), approvals(e), chains(e), acts(e), stuck(e))
	for how, err := range e.verified {
		f.unless(err == nil, verifies, "%s: %v", how, err)
	}
	for _, t := range e.takeovers {
		f.unless(t.moved <= takeOverWithin, takenOver, "it took %v", t.moved)
	}
	return f
}

func requests(e evidence) (f findings) {
	casesOf := map[string][]string{}
	for _, c := range e.cases {
		claim := e.claim(c.claimName())
		f.unless(claim != nil && claim.amount == c.Total, oneCase, "case %s, of %v for %s, is nobody's request", c.ID, c.Items, c.Total)
		casesOf[c.claimName()] = append(casesOf[c.claimName()], c.ID)
	}
	for _, c := range e.claims {
		ids := casesOf[c.name]
		f.unless(len(ids) == 1, oneCase, "%s, sent by %s, has the cases %v", c.name, c.door, ids)
		f.unless(c.door == byMail || slices.Equal(c.caseIDs, slices.Repeat(ids, 2)), oneCase,
			"%s was acknowledged as %v, and has the cases %v", c.name, c.caseIDs, ids)
	}
	return f
}

// approvals holds each document that left the pod against what the approvers had said by then.
func approvals(e evidence) (f findings) {
	claimOf := map[string]*claim{}
	for _, c := range e.cases {
		claim := e.claim(c.claimName())
		claimOf[c.ID] = claim
		finished := c.Status == "done" || c.Document.SHA256 != "" || slices.Contains(e.booked, c.ID)
		f.unless(!finished || claim != nil && claim.ending() == "done", approved, "case %s is finished", c.ID)
	}
	for _, a := range e.arrivals {
		c := claimOf[a.caseID]
		f.unless(a.document == "" || c != nil && c.ending() == "done" && len(c.spoken) == len(c.words) && c.spoken[len(c.spoken)-1].Before(a.at),
			approved, "the document of case %s reached %s", a.caseID, a.to)
	}
	for _, a := range e.unasked {
		f.unless(false, countedOnce, "%s was asked about case %s out of turn", a.to, a.caseID)
	}
	return f
}

// chains compares each case's story in the exported ledger with the one that its people played.
func chains(e evidence) (f findings) {
	stories, tally := map[string][]string{}, map[[2]string]int{}
	for _, entry := range e.entries {
		tally[[2]string{entry.Case, entry.Kind}]++
		if entry.Kind == "approved" || entry.Kind == "rejected" || entry.Kind == "issued" {
			stories[entry.Case] = append(stories[entry.Case], entry.Kind+" by "+entry.Actor)
		}
	}
	for _, id := range e.booked {
		tally[[2]string{id, "booked"}]++
	}
	for _, c := range e.cases {
		f.unless(tally[[2]string{c.ID, "opened"}] == 1, oneCase, "the ledger does not open case %s once", c.ID)
		for _, kind := range []string{"issued", "published", "booked"} {
			n := tally[[2]string{c.ID, kind}]
			f.unless(n == 1 || n == 0 && c.Status != "done", finishedOnce, "case %s is %s %d times", c.ID, kind, n)
		}
		if claim := e.claim(c.claimName()); claim != nil && c.Status == claim.ending() {
			f.unless(slices.Equal(stories[c.ID], claim.story()), countedOnce, "case %s has %q, not %q", c.ID, stories[c.ID], claim.story())
		}
	}
	return f
}

func (c *claim) story() (story []string) {
	for level, word := range c.words {
		if word != silence {
			story = append(story, map[string]string{approve: "approved", reject: "rejected"}[word]+" by "+approver(level))
		}
	}
	if c.ending() == "done" {
		story = append(story, "issued by finisher")
	}
	return story
}

// acts counts what the receivers took.
func acts(e evidence) (f findings) {
	for _, c := range e.cases {
		mails, posts := e.documents(c.ID, "finance"), e.documents(c.ID, books)
		f.unless(len(mails) <= 1, notRepeated, "the document of case %s was mailed %d times", c.ID, len(mails))
		for _, a := range posts {
			f.unless(a.key != "" && a.key == posts[0].key && a.text == posts[0].text, sameKey, "the posts of case %s differ", c.ID)
		}
		for _, a := range slices.Concat(mails, posts) {
			f.unless(a.document == c.Document.SHA256, finishedOnce, "%s got another document than that of case %s", a.to, c.ID)
		}
		for _, d := range c.Deliveries {
			f.unless(d.Status != "sent" || len(e.documents(c.ID, d.To)) > 0, truthful, "%s never got the document of case %s", d.To, c.ID)
		}
	}
	first := map[string]string{}
	for _, a := range e.arrivals {
		if a.asks {
			if first[a.caseID+a.to] == "" {
				first[a.caseID+a.to] = a.key
			}
			f.unless(a.key == first[a.caseID+a.to], sameKey, "%s was asked about case %s under two Message-IDs", a.to, a.caseID)
		}
	}
	return f
}

// stuck lists what is not at its ending. A document in doubt is, once it has
// arrived and the owner knows of the doubt.
func stuck(e evidence) (f findings) {
	for _, c := range e.cases {
		claim := e.claim(c.claimName())
		f.unless(claim != nil && c.Status == claim.ending() && len(claim.spoken) == len(claim.words), noneStuck,
			"case %s (%s) is %s %s", c.ID, c.claimName(), c.Status, c.Reason)
		f.unless(c.Status != "done" || len(c.Deliveries) == 2, noneStuck, "case %s has the deliveries %v", c.ID, c.Deliveries)
		for _, d := range c.Deliveries {
			settled := d.Status == "sent" || d.Status == "unknown" && e.ownerWarned(c.ID) && len(e.documents(c.ID, d.To)) > 0
			f.unless(settled, noneStuck, "the document of case %s to %s is %s: %s", c.ID, d.To, d.Status, d.Detail)
		}
		for _, d := range c.Notices {
			f.unless(d.Status != "queued" && d.Status != "failed", noneStuck, "the %s of case %s to %s is %s: %s", d.Purpose, c.ID, d.To, d.Status, d.Detail)
		}
	}
	return f
}
