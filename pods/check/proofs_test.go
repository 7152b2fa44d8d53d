package check_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

type wiring map[string][]pods.Wire

// walk visits each wire at the end of every path from the trail that repeats no member.
func (w wiring) walk(trail []string, follow func(pods.Wire) bool, visit func(trail []string, last pods.Wire)) {
	for _, wire := range w[trail[len(trail)-1]] {
		if !follow(wire) {
			continue
		}
		if visit(trail, wire); !slices.Contains(trail, wire.To) {
			w.walk(append(slices.Clone(trail), wire.To), follow, visit)
		}
	}
}

func (w wiring) bruteForce() (ungated, endless bool) {
	w.walk([]string{"coordinator"}, func(pods.Wire) bool { return true }, func(trail []string, last pods.Wire) {
		approved := strings.HasPrefix(trail[len(trail)-1], "approval") && last.Verdict == pods.Approved
		ungated = ungated || last.To == "finisher" && !approved
	})
	for start := range w {
		w.walk([]string{start}, func(wire pods.Wire) bool { return wire.MaxRounds < 1 }, func(_ []string, last pods.Wire) {
			endless = endless || last.To == start
		})
	}
	return ungated, endless
}

func TestProofsAgreeWithBruteForce(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	names := []string{"coordinator", "reader", "checker", "question", "approval", "approval2", "finisher"}
	kinds := []string{"agent", "agent", "agent", "gate", "gate", "gate, role: approval", "finisher"}
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			wires, text := wiring{}, charter+"members:\n"
			for i, name := range names {
				text += fmt.Sprintf("  %s: {kind: %s, wires: [", name, kinds[i])
				for range rapid.IntRange(0, 3).Draw(t, "wires") {
					w := pods.Wire{
						To:        names[len(names)-1-rapid.IntRange(0, len(names)-1).Draw(t, "to")],
						Verdict:   rapid.SampledFrom([]pods.Outcome{pods.Approved, pods.Returned, ""}).Draw(t, "verdict"),
						MaxRounds: rapid.SampledFrom([]int{1, 0, 2, -1}).Draw(t, "rounds"),
					}
					wires[name] = append(wires[name], w)
					text += fmt.Sprintf("{to: %s, verdict: %q, max_rounds: %d}, ", w.To, w.Verdict, w.MaxRounds)
				}
				text += "]}\n"
			}
			found := findings(text)
			has := func(code string) bool {
				return slices.ContainsFunc(found.Faults(), func(f pods.Finding) bool { return f.Code == code })
			}
			ungated, endless := wires.bruteForce()
			if ungated != (has("ungated-finisher") || has("changed-after-approval")) || endless != has("unbounded-loop") {
				t.Fatalf("ungated %v, endless %v, but:\n%v\n%s", ungated, endless, found, text)
			}
		}
	})
}

// BenchmarkLargestPod checks a file near the size limit in which every member offends.
func BenchmarkLargestPod(b *testing.B) {
	var text strings.Builder
	text.WriteString(strings.Replace(sound, "to: checker", "to: m0", 1))
	for i := 0; text.Len() < pods.MaxFileSize-200; i++ {
		fmt.Fprintf(&text, "  m%d: {kind: agent, job: Looks, wires: [{to: m%d, when: out.complete}, {to: m0}, {to: finisher}]}\n", i, i+1)
	}
	for b.Loop() {
		if !strings.Contains(findings(text.String()).Error(), "ungated-finisher") {
			b.Fatal("the proof did not run")
		}
	}
}

func FuzzAPodIsDecodedOrHasAFault(f *testing.F) {
	f.Add(sound)
	f.Add("job: &a {flags: [{when: 'sum(x) > 1.5', say: !!str a}], ? b : *a}\nclient: |\n  c\n")
	f.Fuzz(func(t *testing.T, text string) {
		if pod, found := check.Pod(pods.Files{pods.FileName: []byte(text)}); pod == nil && found.Err() == nil {
			t.Error("no pod and no fault")
		}
	})
}
