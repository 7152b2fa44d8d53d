//go:build linux

// Package survival drives the real binary while it breaks what the binary
// stands on, and then audits what the outside saw. The full run is:
//
//	go test ./cmd/podwright/survival -v -timeout 1h -run Survival/storm -cases 1000 -seed 1
//
// The seed fixes the claims, their doors and the order of the faults. It cannot
// fix how the processes interleave.
package survival

import (
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

var (
	caseCount = flag.Int("cases", 0, "how many claims each storm has; the default is three for each fault")
	seed      = flag.Uint64("seed", 1, "the seed of the claims and the faults")
)

const (
	dev      = "dev"
	postgres = "postgres"

	leastPerRound = 3
	usualPerRound = 12
)

func TestSurvival(t *testing.T) {
	program := build(t, nil)
	// These mostly wait out leases, so they are not held to -parallel.
	var all sync.WaitGroup
	run := func(name string, test func(*testing.T)) { all.Go(func() { t.Run(name, test) }) }
	for _, store := range []string{dev, postgres} {
		run("storm on "+store, func(t *testing.T) { storm(newWorld(t, program, store)) })
	}
	run("freeze on dev", func(t *testing.T) { alone(newWorld(t, program, dev), freezeSending()) })
	run("freeze on postgres", func(t *testing.T) { alone(newWorld(t, program, postgres), freezeFetching()) })
	run("dead daemon on postgres", func(t *testing.T) { alone(newWorld(t, program, postgres), abandon()) })
	run("broken fence on dev", brokenFenceOnDev)
	run("broken fence on postgres", func(t *testing.T) { brokenFenceOnPostgres(t, program) })
	all.Wait()
}

// storm strikes one fault after another, with claims flowing throughout.
func storm(w *world) {
	rounds := schedule(w.rng, w.store, *caseCount)
	total := max(*caseCount, leastPerRound*len(rounds))
	for i, f := range rounds {
		w.round(f, total*(i+1)/len(rounds)-total*i/len(rounds))
	}
	everyCheckCanFail(w.t, w.finish())
}

// alone strikes a fault that outlasts a lease, in a pod of its own.
func alone(w *world, f fault) {
	w.round(f, leastPerRound)
	w.finish()
}

// schedule has each quick fault once, and then as many more as the claims last for.
func schedule(rng *rand.Rand, store string, claims int) []fault {
	first := quickFaults(store)
	passes := claims / (usualPerRound * len(first))
	if passes < 2 {
		return first
	}
	rest := slices.Concat(slices.Repeat(first, passes-1), slowFaults(store))
	rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return append(first, rest...)
}

// round sends in n claims, and strikes when a daemon is caught in the middle of one.
func (w *world) round(f fault, n int) {
	const mostUndecided = 100
	w.await("the approvers to be asked", func() bool { return w.undecided() <= mostUndecided })
	trap := w.arm(f.at)
	after := n / 3
	w.admit(n - after)
	w.await("a daemon to reach "+string(f.at), func() bool { return trap.caught != nil })
	heal := f.strike(w, trap.caught)
	w.count("fault: " + f.name)
	w.admit(after)
	heal()
}

// finish waits for the pod to come to rest, and fails the test for each broken invariant.
func (w *world) finish() evidence {
	w.settle()
	e := w.gather()
	for i, v := range audit(e) {
		if i < 20 {
			w.t.Errorf("%s: %s", v.invariant, v.detail)
		}
	}
	w.t.Log(w.summary(e))
	return e
}
