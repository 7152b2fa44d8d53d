package agents

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// breaches is what the rules that nobody can waive say of a case.
type breaches struct {
	blocks []string
	asks   []cases.Ask // values without which a rule cannot be tested
}

// unwaivable tests the rules that need nothing but the case.
func (t Turn) unwaivable() breaches {
	c := t.Case
	var b breaches
	failed := t.Compute()
	given := slices.DeleteFunc(slices.Clone(t.Pod.Job.Fields), func(f pods.Field) bool { return f.Compute != "" })
	if b.asks = t.gaps(given); len(b.asks) > 0 {
		return b
	}
	for _, f := range t.Pod.Computed() {
		for _, ref := range c.Refs(f) {
			if r, ok := failed[ref]; ok && cases.Required(t.Pod, f) {
				t.unknown(&b, t.Pod, c.OnItems(f.Name+" cannot be computed", ref.Item), r)
			}
		}
	}
	if len(b.asks)+len(b.blocks) > 0 {
		return b
	}
	t.testTotal(&b)
	facts := c.Facts(t.Current)
	facts.Total = c.Gross(t.Current)
	for _, rule := range t.Current.Job.Never {
		// Either reading of total can be the one that a rule guards against.
		r := t.Current.Test(rule.When, c.Facts(t.Current))
		if r.Truth == pods.False {
			r = t.Current.Test(rule.When, facts)
		}
		switch r.Truth {
		case pods.True:
			b.blocks = append(b.blocks, c.OnItems(rule.Say, r.Items...))
		case pods.Unknown:
			t.unknown(&b, t.Current, fmt.Sprintf("the rule %q cannot be tested", rule.Say), r)
		case pods.False:
		}
	}
	for _, to := range t.Pod.Job.SendTo {
		if name, ok := strings.CutPrefix(to.To, pods.FieldPrefix); ok && len(t.distinct(t.Pod, name)) > 1 {
			b.blocks = append(b.blocks, "its items differ in "+name+", and each would get the others' document")
		}
	}
	return b
}

func (t Turn) testTotal(b *breaches) {
	c, job := t.Case, t.Current.Job
	if c.Currency != job.Currency {
		b.blocks = append(b.blocks, fmt.Sprintf("it is in %s, and the pod's limits are now in %s", c.Currency, job.Currency))
		return
	}
	if total, err := decimal.NewFromString(c.Total(t.Pod)); err == nil && !total.IsPositive() {
		b.blocks = append(b.blocks, fmt.Sprintf("its total, %s, is not above zero", c.Total(t.Pod)))
	}
	if job.NeverAbove == nil {
		return
	}
	gross, err := decimal.NewFromString(c.Gross(t.Current))
	switch {
	case err != nil:
		f, _ := t.Current.Field(job.Total)
		t.unknown(b, t.Current, "never_above cannot be tested", pods.Result{Absent: c.Refs(f), Why: job.Total + " is not known"})
	case gross.GreaterThan(job.NeverAbove.Decimal):
		b.blocks = append(b.blocks, fmt.Sprintf("%s is above the limit of %s", c.Gross(t.Current), job.NeverAbove.Decimal))
	}
}

// unknown asks for the values that a control lacks, or blocks the case if no
// answer could help.
func (t Turn) unknown(b *breaches, p *pods.Pod, what string, r pods.Result) {
	c := t.Case
	asked := false
	for _, absent := range r.Absent {
		if absent.Item > 0 && len(r.Unsure) > 0 && !slices.Contains(r.Unsure, absent.Item) {
			continue
		}
		names := []string{absent.Field}
		if f, _ := p.Field(absent.Field); f.Compute != "" {
			names = p.Inputs(absent.Field)
		}
		for _, name := range names {
			f, err := t.Field(name)
			if err != nil {
				continue
			}
			for _, ref := range c.Refs(f) {
				if c.Get(ref).Text != "" || absent.Item > 0 && ref.Item > 0 && ref.Item != absent.Item {
					continue
				}
				asked = true
				if !slices.ContainsFunc(b.asks, func(a cases.Ask) bool { return a.Ref == ref }) {
					b.asks = append(b.asks, c.AskFor(f, ref))
				}
			}
		}
	}
	if !asked {
		b.blocks = append(b.blocks, what+": "+r.Why)
	}
}

// distinct lists the folded values that the items have for a field or the requester.
func (t Turn) distinct(p *pods.Pod, name string) []string {
	var values []string
	for item := 1; item <= len(t.Case.Items); item++ {
		values = append(values, t.Case.Folded(p, item, name))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// sourceKeys names the claim on each item's source, "" for one that was typed.
func (t Turn) sourceKeys() []string {
	keys := make([]string, len(t.Case.Items))
	for i, item := range t.Case.Items {
		// Another reading could divide the document otherwise, so all of it is claimed.
		if _, byModel := t.Case.Turns[documentKey(item.File)]; byModel {
			item.Row = 0
		}
		if item.File != "" {
			keys[i] = t.sourceKey(item.File, item.Row)
		}
	}
	return keys
}

func (t Turn) sourceKey(file string, row int) string {
	return cases.KeyedHash(t.ClaimKey, "source", file, strconv.Itoa(row))
}

// quotaKeys names the claims that count towards at_most.
func (t Turn) quotaKeys() []string {
	limit := t.Current.Job.AtMost
	if limit == nil {
		return nil
	}
	var keys []string
	for _, value := range t.distinct(t.Current, limit.Per) {
		keys = append(keys, cases.KeyedHash(t.ClaimKey, "at_most", limit.Per, value))
	}
	return keys
}

// testHistory tests the rules that rest on what was issued before.
func (t Turn) testHistory(b *breaches, k cases.Known) {
	c := t.Case
	issuedIn := map[string][]int{}
	var earlier []string
	for i, key := range t.sourceKeys() {
		for _, h := range k.Claims[key].Holders {
			if issuedIn[h.Case] == nil {
				earlier = append(earlier, h.Case)
			}
			issuedIn[h.Case] = append(issuedIn[h.Case], i+1)
		}
	}
	for _, id := range earlier {
		b.blocks = append(b.blocks, c.OnItems("it is a duplicate: the same file was already issued in case "+id, issuedIn[id]...))
	}
	limit := t.Current.Job.AtMost
	if limit == nil {
		return
	}
	if f, ok := t.Current.Field(limit.Per); ok && slices.Contains(t.distinct(t.Current, limit.Per), "") {
		t.unknown(b, t.Current, "at_most cannot be tested", pods.Result{Absent: c.Refs(f), Why: limit.Per + " is not known"})
		return
	}
	if slices.ContainsFunc(t.quotaKeys(), func(key string) bool { return t.recent(k.Claims[key]) >= limit.Count }) {
		b.blocks = append(b.blocks, fmt.Sprintf("at most %d may be issued for one %s within %s, and that many were",
			limit.Count, limit.Per, limit.Within))
	}
}

func (t Turn) recent(claim cases.Claim) int {
	n := 0
	for _, h := range claim.Holders {
		if t.Current.Job.AtMost.Within.After(h.At, t.Current.Location()).After(t.Now) {
			n++
		}
	}
	return n
}
