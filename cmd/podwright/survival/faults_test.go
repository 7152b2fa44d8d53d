//go:build linux

package survival

import (
	"fmt"
	"slices"
	"syscall"
	"time"
)

// A fault strikes a daemon that is held at a spot. Its heal waits for proof that
// the fault was felt, and then ends it.
type fault struct {
	name   string
	at     spot
	strike func(*world, *call) (heal func())
}

const (
	// longestLease is that of an act which is unsafe to repeat.
	longestLease = 50 * time.Second
	// mailboxLease is longer than that of a case which is being carried.
	mailboxLease   = 30 * time.Second
	takeOverWithin = 60 * time.Second
)

// quickFaults begins with those whose cases take longest to recover.
func quickFaults(store string) []fault {
	if store == dev {
		return []fault{
			kill(documentTaken), kill(postTaken), kill(requestTaken), fillDisk(), cut(requestTaken), cut(postTaken),
			cut(documentTaken), fail("SMTP", errRefuse, 1, documentBegun, anyMail), fail("the books", errRefuse, 1, postTaken),
		}
	}
	const storageTries = 4
	return []fault{
		kill(documentTaken), kill(issued), kill(opened), restartPostgres(), fillDisk(), cut(issued), cut(opened),
		fail("Storage", errRefuse, storageTries, uploading, fetching), cut(documentTaken), fail("SMTP", errRefuse, 1, documentBegun, anyMail),
	}
}

// slowFaults are for a long storm.
func slowFaults(store string) []fault {
	both := []fault{freezeSending(), kill(documentBegun), cut(documentBegun), fail("SMTP", errHangUp, 5, documentTaken, requestTaken)}
	if store == dev {
		return both
	}
	return append(both, abandon(), freezeFetching(), kill(intended), cut(intended), kill(postTaken), fail("the books", errRefuse, 3, postTaken))
}

func kill(at spot) fault {
	return fault{"SIGKILL and restart at " + string(at), at, func(w *world, c *call) func() {
		w.kill(c.daemon)
		c.answer <- nil
		return func() { w.start(c.daemon) }
	}}
}

// cut drops the call's line, and every daemon's lines to Postgres and the mailbox.
func cut(at spot) fault {
	return fault{"connections cut at " + string(at), at, func(w *world, c *call) func() {
		lines := 1
		for _, n := range w.daemons {
			for _, p := range n.proxies {
				lines += p.cut()
			}
		}
		c.answer <- errHangUp
		w.update(func() { w.counts["connections cut"] += lines })
		return func() {}
	}}
}

// fail keeps a server failing until that many calls have met it, and a little longer.
func fail(server string, with error, calls int, spots ...spot) fault {
	return fault{fmt.Sprintf("%s failing (%v)", server, with), spots[0], func(w *world, c *call) func() {
		o := &outage{at: spots, with: with, hits: 1}
		end := w.begin(o)
		c.answer <- with
		return func() {
			w.await(server+" to be called", func() bool { return o.hits >= calls })
			w.linger()
			end()
		}
	}}
}

func (w *world) linger() { w.pause(time.Duration(w.rng.IntN(1000)) * time.Millisecond) }

// feels returns a wait for a count to rise from where it stands now. A claim can
// fit in the pages that Postgres already has, so more are sent if need be.
func (w *world) feels(what string) (wait func()) {
	var before int
	w.update(func() { before = w.counts[what] })
	return func() {
		const every = 20 * time.Second
		for range patience / every {
			if w.within(every, func() bool { return w.counts[what] > before }) {
				return
			}
			w.admit(1)
		}
		w.t.Fatalf("the fault was not felt: there were no %s", what)
	}
}

func restartPostgres() fault {
	return fault{"Postgres restarted", postTaken, func(w *world, c *call) func() {
		const query = "select pg_postmaster_start_time()::text"
		started := w.sql(query)
		w.db.Stop()
		felt := w.feels(refusedRequests)
		c.answer <- nil
		return func() {
			felt()
			if w.db.Start(); slices.Equal(started, w.sql(query)) {
				w.t.Fatal("Postgres did not restart")
			}
		}
	}}
}

func fillDisk() fault {
	return fault{"disk full", postTaken, func(w *world, c *call) func() {
		felt := w.feels(refusedWrites)
		var free func()
		switch {
		case w.disk.mounted:
			free = w.disk.fill(w.t)
			w.count("disk full: a tmpfs was filled")
		case w.store == dev:
			free = w.limitFiles(c.daemon)
			w.count("disk full: RLIMIT_FSIZE stood in, as mounting is not allowed")
		default:
			felt, free = func() {}, func() {}
			w.count("disk full: NOT TRIED, as mounting is not allowed")
		}
		c.answer <- nil
		return func() {
			felt()
			w.linger()
			free()
		}
	}}
}

// arrives waits for a match that came after since, and returns how long after.
func (w *world) arrives(what string, since time.Time, match func(arrival) bool) (after time.Duration) {
	w.await(what, func() bool {
		i := slices.IndexFunc(w.arrivals, func(a arrival) bool { return a.at.After(since) && match(a) })
		if i >= 0 {
			after = w.arrivals[i].at.Sub(since)
		}
		return i >= 0
	})
	return after
}

// takenOver waits until another daemon has posted the call's case to the books.
func (w *world) takenOver(c *call, since time.Time) time.Duration {
	return w.arrives("another daemon to take over from "+c.daemon.name, since, func(a arrival) bool {
		return a.to == books && a.from != c.daemon && (a.caseID == c.about || a.document == c.about)
	})
}

// abandon leaves the daemon dead until the others have finished its case.
func abandon() fault {
	return fault{"SIGKILL and no restart", documentTaken, func(w *world, c *call) func() {
		died := time.Now()
		w.kill(c.daemon)
		c.answer <- nil
		return func() {
			t := takeover{moved: w.takenOver(c, died)}
			t.warned = w.arrives("the owner to be warned", died, func(a arrival) bool { return a.caseID == c.about && a.warns() })
			w.update(func() { w.takeovers = append(w.takeovers, t) })
			w.start(c.daemon)
		}
	}}
}

// freezeSending stops a daemon that has stored its intent and begun the mail.
// If another is there to give it up, the owner has sent it again by the time it wakes.
func freezeSending() fault {
	return fault{"SIGSTOP past every lease, while mailing a document", documentBegun, func(w *world, c *call) func() {
		frozen, expire := time.Now(), w.freeze(c.daemon, longestLease)
		c.answer <- nil
		return func() {
			if expire(); len(w.daemons) > 1 {
				w.await("the owner to hear of the frozen mail", func() bool { return w.lostSince(frozen) })
				w.resendLost(w.list())
			}
			w.signal(c.daemon, syscall.SIGCONT)
		}
	}}
}

// freezeFetching stops a daemon just before it would store its intent. Another
// mails the document and is left in doubt, and then the first wakes to a failure
// that says nothing about that mail.
func freezeFetching() fault {
	return fault{"SIGSTOP past the case's lease, while fetching a document", fetching, func(w *world, c *call) func() {
		frozen, expire := time.Now(), w.freeze(c.daemon, mailboxLease)
		storage := &outage{at: []spot{fetching}, only: c.daemon, with: errRefuse}
		mendStorage, mendSMTP := w.begin(storage), w.begin(&outage{at: []spot{documentTaken}, with: errHangUp})
		c.answer <- errRefuse
		return func() {
			w.takenOver(c, frozen)
			mendSMTP()
			expire()
			w.signal(c.daemon, syscall.SIGCONT)
			const retries = 3
			w.await("the thawed daemon to go on", func() bool { return storage.hits >= retries })
			mendStorage()
		}
	}}
}

// freeze returns a wait for the lease to run out.
func (w *world) freeze(n *node, lease time.Duration) (expire func()) {
	w.signal(n, syscall.SIGSTOP)
	var pid int
	w.update(func() { pid = n.process.Pid })
	var status syscall.WaitStatus
	if _, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil); err != nil || !status.Stopped() {
		w.t.Fatalf("%s did not stop: status %v, error %v", n.name, status, err)
	}
	expired := time.Now().Add(lease + time.Second)
	return func() { w.pause(time.Until(expired)) }
}
