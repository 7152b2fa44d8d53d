//go:build linux

package survival

import (
	"errors"
	"regexp"
	"slices"
	"testing"
	"time"
)

// brokenFenceOnDev builds a binary whose dev store lets the last writer of a row win.
func brokenFenceOnDev(t *testing.T) {
	catchBrokenFence(newWorld(t, build(t, []patch{
		{"store/devjson/fence.go", "rev != row.Rev {", "rev != row.Rev && false {"},
		{"store/devjson/index.go", "row.Rev <= ref.rev {", "row.Rev <= ref.rev && false {"},
	}), dev))
}

// brokenFenceOnPostgres makes the commit function pass over a row at another revision.
func brokenFenceOnPostgres(t *testing.T, program string) {
	w := newWorld(t, program, postgres)
	fence := regexp.MustCompile(`RAISE '[^']*is not at (the )?revision[^;]*;`)
	patched := false
	for _, function := range w.sql("select pg_get_functiondef(oid) from pg_proc where pronamespace = 'pod_expenses'::regnamespace and prokind = 'f'") {
		if fence.MatchString(function) {
			w.sql(fence.ReplaceAllString(function, "NULL;"))
			patched = true
		}
	}
	if !patched {
		t.Fatalf("no function in the pod's schema has %s: bring the patch up to date", fence)
	}
	catchBrokenFence(w)
}

// catchBrokenFence sends claims until the two copies of one have raced. The
// ledger's chain is a second fence for a case's own row, but not for a request's key.
func catchBrokenFence(w *world) {
	raced := func(c *claim) bool { return len(c.caseIDs) == 2 && c.caseIDs[0] != c.caseIDs[1] }
	for sent := 0; !slices.ContainsFunc(w.snapshot().claims, raced); sent++ {
		if sent == 300 {
			w.t.Fatal("the fence is broken, and no request has shown it")
		}
		w.admit(1)
		w.await("a request to be acknowledged twice", func() bool { return w.claims[sent].acknowledged == 2 })
	}
	s := w.snapshot()
	name := s.claims[slices.IndexFunc(s.claims, raced)].name
	w.await("both cases to reach an approver", func() bool {
		return slices.ContainsFunc(w.unasked, func(a arrival) bool { return a.claim == name })
	})
	doubled := regexp.MustCompile(`^` + name + `, sent by webhook, has the cases \[\w+ \w+\]`)
	found := audit(evidence{seen: w.snapshot(), cases: w.list()})
	i := slices.IndexFunc(found, func(v violation) bool { return v.invariant == oneCase && doubled.MatchString(v.detail) })
	if i < 0 {
		w.t.Fatalf("the audit missed the broken fence, and found only %v", found)
	}
	w.t.Logf("caught after %d claims: %s: %s", len(s.claims), found[i].invariant, found[i].detail)
}

// everyCheckCanFail spoils the evidence of a sound run, one way for each invariant.
func everyCheckCanFail(t *testing.T, sound evidence) {
	if t.Failed() {
		return
	}
	at := slices.IndexFunc(sound.cases, func(c listedCase) bool { return c.Status == "done" && c.Deliveries[0].Status == "sent" })
	done := sound.cases[at]
	mail, post := sound.documents(done.ID, "finance")[0], sound.documents(done.ID, books)[0]
	post.key = "another"
	for want, spoil := range map[invariant]func(*evidence){
		oneCase:      func(e *evidence) { e.cases = slices.Delete(e.cases, at, at+1) },
		approved:     func(e *evidence) { e.claim(done.claimName()).words = []string{approve, silence} },
		countedOnce:  func(e *evidence) { e.entries = append(e.entries, entry{done.ID, "approved", approver(0)}) },
		finishedOnce: func(e *evidence) { e.booked = append(e.booked, done.ID) },
		notRepeated:  func(e *evidence) { e.arrivals = append(e.arrivals, mail) },
		sameKey:      func(e *evidence) { e.arrivals = append(e.arrivals, post) },
		truthful: func(e *evidence) {
			e.arrivals = slices.DeleteFunc(e.arrivals, func(a arrival) bool { return a == mail })
		},
		noneStuck: func(e *evidence) { e.cases[at].Status = "working" },
		verifies:  func(e *evidence) { e.verified = map[string]error{"live": errors.New("exit status 3")} },
		takenOver: func(e *evidence) { e.takeovers = []time.Duration{takeOverWithin + time.Second} },
	} {
		e := sound
		e.seen, e.cases = sound.clone(), slices.Clone(sound.cases)
		if spoil(&e); !slices.ContainsFunc(audit(e), func(v violation) bool { return v.invariant == want }) {
			t.Errorf("the audit cannot see a breach of %q", want)
		}
	}
}
