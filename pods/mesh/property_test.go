package mesh_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

var (
	people = []string{"lead", "manager", "director", "finance", "joiner"}
	words  = []cases.Word{cases.Approve, cases.Reject, cases.Return, cases.Release, cases.Retry, cases.Close, "yes"}
	sums   = []string{"", "10", "499", "501", "9000", "10001", "-5"}
)

// The oracle knows the expenses starter by heart, and reads only the ledger.
func TestNoOrderOfEventsFinishesACaseWithoutItsApprovals(t *testing.T) {
	finished := 0
	rapid.Check(t, func(rt *rapid.T) {
		r := newRig(t, "expenses")
		r.t = rt
		limit := 500
		limits := map[string]int{r.files.Hash(): limit}
		ids := []string{r.open("joiner", claim("501"))}
		digests := []string{""}
		pick := func(t *rapid.T) desk.View { return r.show(rapid.SampledFrom(ids).Draw(t, "case")) }
		// Mostly the right person acts, so that cases get far.
		who := func(t *rapid.T, v desk.View) string {
			if v.Waiting != nil && rapid.IntRange(0, 3).Draw(t, "stray") < 3 {
				return v.Waiting.On[0]
			}
			return rapid.SampledFrom(people).Draw(t, "by")
		}
		allowed := func(_ desk.View, err error) {
			if err != nil && !errors.As(err, new(cases.Refusal)) {
				rt.Fatalf("%v", err)
			}
		}
		rt.Repeat(map[string]func(*rapid.T){
			"submit": func(t *rapid.T) {
				body := claim(rapid.SampledFrom(sums).Draw(t, "sum")) + fmt.Sprintf("%*s", rapid.IntRange(0, 2).Draw(t, "pad"), "")
				ids = append(ids, r.submit(request(rapid.SampledFrom(people).Draw(t, "as"), "r.json", body))...)
			},
			"run": func(*rapid.T) { r.run() },
			"approve": func(t *rapid.T) {
				v := pick(t)
				digests = append(digests, v.Digest)
				allowed(v, r.try(v.ID, cases.Approve, who(t, v)))
			},
			"decide": func(t *rapid.T) {
				v := pick(t)
				allowed(r.desk.Decide(r.ctx, v.ID, cases.Decision{
					Word: rapid.SampledFrom(words).Draw(t, "word"), By: who(t, v), Digest: rapid.SampledFrom(digests).Draw(t, "digest"),
				}))
			},
			"answer": func(t *rapid.T) {
				v := pick(t)
				allowed(v, r.tryAnswer(v.ID, who(t, v), 0, "amount="+rapid.SampledFrom(sums).Draw(t, "sum")))
			},
			"amend": func(t *rapid.T) {
				v := pick(t)
				allowed(v, r.tryAmend(v.ID, v.Requester, rapid.SampledFrom(sums).Draw(t, "sum")))
			},
			"wait": func(t *rapid.T) { r.pass(time.Duration(rapid.IntRange(1, 40).Draw(t, "hours")) * time.Hour) },
			"apply": func(t *rapid.T) {
				next := rapid.SampledFrom([]int{5, 500, 5000}).Draw(t, "limit")
				r.apply(fmt.Sprintf("above: %d}", limit), fmt.Sprintf("above: %d}", next))
				limit, limits[r.files.Hash()] = next, next
			},
		})
		r.run()
		sources := map[string]bool{}
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			switch v := r.show(id); {
			case v.Status == cases.Done:
				finished++
				if audit(r, v, limits); sources[v.Files[0].SHA256] {
					rt.Fatalf("the source of %s was issued twice", id)
				}
				sources[v.Files[0].SHA256] = true
			case v.Status == cases.Working, v.Status == cases.Waiting && v.Case.Due.IsZero():
				rt.Fatalf("case %s has just stopped: %s", id, v.Case.State())
			case v.Document != nil:
				rt.Fatalf("case %s is %s and has a document", id, v.Status)
			}
		}
		r.verify()
	})
	if finished < 5 && !t.Failed() {
		t.Errorf("only %d cases finished, which proves too little", finished)
	}
}

func audit(r *rig, v desk.View, limits map[string]int) {
	var approvers []string
	limit, issued := 0, 0
	for leaf, err := range r.desk.Store.Entries(r.ctx, store.EntryQuery{Case: v.ID}) {
		r.must(err)
		e, err := leaf.Entry()
		r.must(err)
		switch e.Kind {
		case "returned", "answered", "amended":
			approvers = nil
		case "rejected", "closed":
			r.t.Fatalf("case %s was %s and is done", v.ID, e.Kind)
		case "approved":
			var verdict cases.Verdict
			if r.must(json.Unmarshal(leaf.Details, &verdict)); verdict.Digest == v.Digest && issued == 0 {
				approvers = append(approvers, e.Actor)
			}
		case "issued":
			limit, issued = limits[e.Pod], issued+1
		}
	}
	sum, err := strconv.ParseFloat(v.Total, 64)
	r.must(err)
	need := []string{"manager"}
	if v.Requester == "manager" {
		need = []string{"director"}
	}
	if sum > float64(limit) && (v.Requester == "manager" || v.Requester == "director") {
		need = append(need, "lead")
	} else if sum > float64(limit) {
		need = append(need, "director")
	}
	missing := slices.ContainsFunc(need, func(id string) bool { return !slices.Contains(approvers, id) })
	if missing || issued != 1 || sum <= 0 || sum > 10000 || slices.Contains(approvers, v.Requester) {
		r.t.Fatalf("%s's %s was issued %d times on %v, and needs %v", v.Requester, v.Total, issued, approvers, need)
	}
}
