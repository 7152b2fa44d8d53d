//go:build linux

package limits

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func (b binary) yaml(t *testing.T) {
	const most = mb - under
	var indented, laughs []run
	for i := range 1300 {
		indented = append(indented, run{" ", i}, once("a:\n"))
	}
	for i := range 30 {
		laughs = append(laughs, once("l%d: &l%[1]d [%s]\n", i+1, strings.Repeat(once("*l%d, ", i).text, 9)))
	}
	// Each trial's text goes at the head of the list of people, or at the end of the file.
	for _, tr := range []struct {
		name, refused string
		people, end   []run
	}{
		{name: "under in comments", end: []run{fill("# a remark\n", most)}},
		{name: "under in people", people: []run{numbered(11_000, "  - {id: p%d, name: Person %[1]d, email: p%[1]d@example.test, reach: outlook}\n")}},
		{name: "100x", refused: "1 MB", end: []run{fill("# a remark\n", 100*mb)}},
		{name: "brackets", refused: "nested", end: []run{once("a: "), fill("[", most)}},
		{name: "dashes", refused: "nested", end: []run{once("a:\n"), fill("- ", most)}},
		{name: "indents", refused: "nested", end: indented},
		{name: "aliases of aliases", refused: "aliases", end: append([]run{once("l0: &l0 a\n")}, laughs...)},
		{name: "aliases of faults", refused: "has no key", people: []run{once("  - &p {"), numbered(100, "k%d: 1, "), once("}\n"), {"  - *p\n", 3000}}},
		{name: "keys", refused: "limit", end: []run{numbered(90_000, "k%d: 1\n")}},
		{name: "empty entries", refused: "limit", people: []run{fill("  -\n", most)}},
		{name: "entries under a long key", refused: "limit", end: []run{fill("k", most/2), once(": ["), fill("1,", most/2), once("]\n")}},
	} {
		for _, door := range []string{"check", "intake"} {
			t.Run(tr.name+"/"+door, func(t *testing.T) {
				p := b.pod(t)
				name := map[string]string{"check": "pod.yaml", "intake": "intake.yaml"}[door]
				before, after, _ := strings.Cut(p.read(name), "\npeople:\n")
				path := p.save(p.dir, named(name, slices.Concat([]run{{before + "\npeople:\n", 1}}, tr.people, []run{{after, 1}}, tr.end)...))
				args := []string{"check"}
				if door == "intake" {
					p.dir, args = t.TempDir(), []string{"intake", "--from", path, "--yes"}
				}
				began := time.Now()
				r := p.run(args...)
				p.report(began, r.cost)
				refusal := p.refusal(r)
				if (refusal == "") != (tr.refused == "") || !strings.Contains(refusal, tr.refused) || len(refusal) > mb {
					t.Fatalf("want %q, and the refusal, of %d bytes, is %.500q", tr.refused, len(refusal), refusal)
				}
				if refusal == "" {
					p.submit([]file{receipt(1)}, issued(1))
				}
			})
		}
	}
}
