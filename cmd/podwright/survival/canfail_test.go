//go:build linux

package survival

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/gofrs/flock"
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
	const mostClaims = 40
	doubled := regexp.MustCompile(`has the cases \[\w+ \w+\]`)
	for sent := range mostClaims {
		release := w.holdCommits()
		w.admit(1)
		w.pause(time.Second)
		release()
		w.await("a request to be acknowledged twice", func() bool { return w.claims[sent].acknowledged == 2 })
		for _, v := range audit(evidence{seen: w.snapshot(), cases: w.list()}) {
			if v.invariant == oneCase && doubled.MatchString(v.detail) {
				w.t.Logf("caught after %d claims: %s: %s", sent+1, v.invariant, v.detail)
				return
			}
		}
	}
	w.t.Fatalf("the fence is broken, and %d claims have not shown it", mostClaims)
}

// holdCommits makes the dev store's writers wait, as a slow command would, so
// that both copies of a request look for its key before either is saved. On
// Postgres the round trips do that.
func (w *world) holdCommits() (release func()) {
	if w.store != dev {
		return func() {}
	}
	lock := flock.New(filepath.Join(w.operator.dir, "data", "journal.lock"))
	must(w.t, lock.Lock())
	return func() { must(w.t, lock.Close()) }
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
		takenOver: func(e *evidence) { e.takeovers = []takeover{{moved: takeOverWithin + time.Second}} },
	} {
		e := sound
		e.seen, e.cases = sound.clone(), slices.Clone(sound.cases)
		if spoil(&e); !slices.ContainsFunc(audit(e), func(v violation) bool { return v.invariant == want }) {
			t.Errorf("the audit cannot see a breach of %q", want)
		}
	}
}
