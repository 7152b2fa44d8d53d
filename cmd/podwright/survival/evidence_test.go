//go:build linux

package survival

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// seen is what the outside saw for itself.
type seen struct {
	claims    []*claim
	arrivals  []arrival
	unasked   []arrival // requests to someone whose turn it was not
	holds     []arrival
	takeovers []takeover
	mishaps   []violation // noticed as they happened
}

// A takeover is how long after a daemon's death its case moved again, and how
// long until the owner heard of the mail that it died sending.
type takeover struct{ moved, warned time.Duration }

func (s *seen) mishap(invariant invariant, format string, args ...any) {
	s.mishaps = append(s.mishaps, violation{invariant, fmt.Sprintf(format, args...)})
}

func (s seen) claim(name string) *claim {
	if i := slices.IndexFunc(s.claims, func(c *claim) bool { return c.name == name }); i >= 0 {
		return s.claims[i]
	}
	return nil
}

// documents lists the times that a case's document reached a recipient.
func (s seen) documents(id, to string) (found []arrival) {
	for _, a := range s.arrivals {
		if a.caseID == id && a.to == to && a.document != "" {
			found = append(found, a)
		}
	}
	return found
}

func (a arrival) warns() bool { return a.to == "lead" && strings.Contains(a.text, "not known whether") }

func (s seen) ownerWarned(id string) bool {
	return slices.ContainsFunc(s.arrivals, func(a arrival) bool { return a.caseID == id && a.warns() })
}

// lostSince reports whether the owner has been warned, since t, of a document that has not arrived.
func (s seen) lostSince(t time.Time) bool {
	return slices.ContainsFunc(s.arrivals, func(a arrival) bool {
		return a.at.After(t) && a.warns() && len(s.documents(a.caseID, "finance")) == 0
	})
}

// clone shares nothing that may be changed.
func (s seen) clone() seen {
	s.claims, s.arrivals = slices.Clone(s.claims), slices.Clone(s.arrivals)
	for i, c := range s.claims {
		s.claims[i] = new(*c)
	}
	return s
}

func (w *world) snapshot() seen {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.clone()
}

// evidence adds what the commands export. It is read with none of the product's own types.
type evidence struct {
	seen
	cases    []listedCase
	entries  []entry
	booked   []string // the case of each row in the books' export
	verified map[string]error
}

type listedCase struct {
	ID, Status, Reason, Digest, Total string
	Items                             []struct{ Merchant string }
	Verdicts                          []listedVerdict
	Document                          struct{ SHA256 string }
	Deliveries, Notices               []listedDelivery
}

type listedVerdict struct{ By string }

type listedDelivery struct {
	To, Purpose, Status, Detail string
	Attempts                    int
	Next                        time.Time
}

func (c listedCase) claimName() string {
	if len(c.Items) != 1 {
		return ""
	}
	return c.Items[0].Merchant
}

type entry struct{ Case, Kind, Actor string }

func (w *world) list() (list []listedCase) {
	must(w.t, json.Unmarshal(w.do("cases", "list", "--json"), &list))
	return list
}

// gather stops the daemons as an operator would, so that nothing moves while it reads.
func (w *world) gather() evidence {
	e := evidence{verified: map[string]error{}}
	_, e.verified["while the daemons run"] = w.try("ledger", "verify")
	w.stop()
	e.seen, e.cases = w.snapshot(), w.list()

	export := filepath.Join(w.scratch, "export")
	w.do("ledger", "export", export)
	for _, n := range w.daemons {
		_, e.verified["from an export, with the checkpoint of "+n.name] = w.try(
			"ledger", "verify", "--from", export, "--checkpoint", filepath.Join(n.dir, "keys", "checkpoint"))
	}
	lines, err := os.ReadFile(filepath.Join(export, "entries.jsonl"))
	must(w.t, err)
	for line := range bytes.Lines(lines) {
		var next entry
		must(w.t, json.Unmarshal(line, &next))
		e.entries = append(e.entries, next)
	}
	rows, err := csv.NewReader(bytes.NewReader(w.do("cases", "export", "--from", "2000-01-01", "--to", "2999-01-01"))).ReadAll()
	must(w.t, err)
	for _, row := range rows[1:] {
		e.booked = append(e.booked, row[0])
	}
	return e
}

func (w *world) summary(e evidence) string {
	var counts map[string]int
	w.update(func() { counts = maps.Clone(w.counts) })
	for _, c := range e.claims {
		counts["requests sent twice by "+string(c.door)]++
	}
	for _, c := range e.cases {
		counts["cases "+c.Status]++
		counts["posts repeated under their key"] += max(0, len(e.documents(c.ID, books))-1)
		for _, d := range c.Deliveries {
			counts["documents to "+d.To+": "+d.Status]++
		}
	}
	text := fmt.Sprintf("seed %d, %d claims, %d ledger entries", *seed, len(e.claims), len(e.entries))
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf("\n%5d %s", counts[what], what)
	}
	for _, t := range e.takeovers {
		text += fmt.Sprintf("\na dead daemon's case moved again after %.1f s; the owner heard of its mail after %.1f s", t.moved.Seconds(), t.warned.Seconds())
	}
	return text
}
