//go:build linux

package survival

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/podwright/podwright/connectors/mail/mailtest"
)

// askedToDecide has an approver answer the first request that they get about a case.
func (w *world) askedToDecide(a arrival, m mailtest.Mail) {
	w.update(func() {
		if w.asked[a.caseID+a.to] || w.ctx.Err() != nil {
			return
		}
		w.asked[a.caseID+a.to] = true
		c := w.claim(a.claim)
		if c == nil || len(c.spoken) == len(c.words) || a.to != approver(len(c.spoken)) {
			w.unasked = append(w.unasked, a)
			return
		}
		word := c.words[len(c.spoken)]
		if c.spoken = append(c.spoken, time.Now()); word == silence {
			return
		}
		w.counts["verdicts given twice by "+string(c.verdictDoor)]++
		if c.verdictDoor == byMail {
			w.people.Go(func() { w.reply(m, word, c.atOnce) })
		} else {
			w.people.Go(func() { w.decide(a.caseID, a.to, word, c.atOnce) })
		}
	})
}

// reply arrives twice: as one mail delivered twice, or as two that the person wrote.
func (w *world) reply(m mailtest.Mail, word string, sameMail bool) {
	copies := [][]byte{m.Reply(word), m.Reply(word)}
	if sameMail {
		copies[1] = copies[0]
	}
	twice(true, func(i int) { _ = w.mail(copies[i]) })
}

// decide gives the verdict twice, and again until a command says that it is recorded.
func (w *world) decide(id, person, word string, atOnce bool) {
	for again := true; again; again = w.pause(againAfter) {
		var c listedCase
		if out, err := w.atTerminal("cases", "show", id, "--json"); err != nil || json.Unmarshal(out, &c) != nil {
			continue
		}
		if slices.ContainsFunc(c.Verdicts, func(v listedVerdict) bool { return v.By == person }) {
			return
		}
		var errs [2]error
		twice(atOnce, func(i int) { _, errs[i] = w.atTerminal("decide", id, word, "--as", person, "--digest", c.Digest) })
		if errs[0] == nil || errs[1] == nil {
			return
		}
	}
}

// toldOfHold has the owner retry a case that an outage has held.
func (w *world) toldOfHold(a arrival, m mailtest.Mail) {
	const mostRetries = 2
	w.update(func() {
		holds := 0
		for _, earlier := range w.holds {
			if earlier.key == a.key {
				return
			}
			if earlier.caseID == a.caseID {
				holds++
			}
		}
		if w.holds = append(w.holds, a); holds < mostRetries && w.ctx.Err() == nil {
			w.counts["held cases that the owner retried"]++
			w.people.Go(func() { w.reply(m, "retry", true) })
		}
	})
}

// settle waits until every claim has come to its ending, or nothing moves any more.
func (w *world) settle() {
	w.await("every request to be acknowledged twice", func() bool {
		return !slices.ContainsFunc(w.claims, func(c *claim) bool { return c.acknowledged < 2 })
	})
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); {
		e := evidence{seen: w.snapshot(), cases: w.list()}
		if !w.resendLost(e.cases) && len(stuck(e)) == 0 && len(e.cases) >= len(e.claims) || len(e.mishaps) > 0 {
			return
		}
		// Each listing costs a process, so the next waits for news.
		if w.within(5*time.Second, func() bool { return len(w.arrivals) > len(e.arrivals) }) {
			giveUp = later(giveUp, time.Now().Add(patience/2))
			w.pause(time.Second)
		}
		for _, c := range e.cases {
			for _, d := range slices.Concat(c.Deliveries, c.Notices) {
				if d.Status == "queued" && d.Attempts <= 4 { // it is tried within five minutes
					giveUp = later(giveUp, d.Next.Add(time.Minute))
				}
			}
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// resendLost does as the owner is told to about a document that may not have
// arrived: ask its recipient, and send it again only if they do not have it.
func (w *world) resendLost(list []listedCase) (resent bool) {
	for _, c := range list {
		for _, d := range c.Deliveries {
			if now := w.snapshot(); d.Status == "unknown" && now.ownerWarned(c.ID) && len(now.documents(c.ID, d.To)) == 0 {
				w.do("resend", c.ID, "--yes")
				w.count("documents in doubt that had not arrived, and that the owner resent")
				resent = true
			}
		}
	}
	return resent
}
