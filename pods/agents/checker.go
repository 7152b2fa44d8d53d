package agents

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// inspect is the test that the checker runs so that nobody is asked in vain,
// and that the finisher runs again because it trusts nobody.
func (t Turn) inspect(ctx context.Context) (breaches, cases.Known, error) {
	if t.Case.Reverses != nil { // the limits are on issuing, and none stands in the way of undoing
		return breaches{}, cases.Known{}, nil
	}
	b := t.unwaivable()
	lookup := cases.Lookup{Same: t.SameKeys()}
	for _, s := range t.sightings() {
		lookup.Traits = append(lookup.Traits, s.row)
	}
	if !t.Case.Rehearsal {
		lookup.Claims = slices.DeleteFunc(slices.Concat(t.sourceKeys(), t.quotaKeys(), t.supportingKeys()), func(key string) bool { return key == "" })
	}
	k, err := t.Look(ctx, lookup)
	if err == nil && !t.Case.Rehearsal {
		t.testHistory(&b, k)
	}
	return b, k, err
}

// stop holds the case if anything stands against it, and reports whether it did.
func (t Turn) stop(b breaches, k cases.Known) bool {
	if len(b.blocks) > 0 {
		t.Hold("blocked: " + strings.Join(b.blocks, "; "))
		return true
	}
	if len(b.asks) > 0 {
		return false
	}
	for _, concern := range []cases.Concern{t.Replayed(), t.duplicates(k), t.changedTraits(k)} {
		if t.Case.Open(concern) {
			t.HoldFor(concern)
			return true
		}
	}
	return false
}

func (t Turn) check(ctx context.Context) error {
	c := t.Case
	b, k, err := t.inspect(ctx)
	if err != nil {
		return err
	}
	if c.Reverses == nil {
		t.Queue(k)
		t.Address()
		t.SetFlags(slices.Concat(t.ruleFlags(), t.sameFlags(), t.traitFlags(k), t.enteredFlags(), t.reusedFlags(k))...)
	}
	c.Asks = b.asks
	t.Record("checked", c.At, checked{c.Flags, b.blocks, b.asks})
	if !t.stop(b, k) {
		t.handOn(len(b.asks) == 0)
	}
	return nil
}

type checked struct {
	Flags   []cases.Flag `json:"flags"`
	Blocked []string     `json:"blocked,omitempty"`
	Asks    []cases.Ask  `json:"asks,omitempty"`
}

func (t Turn) ruleFlags() []string {
	c := t.Case
	facts := c.Facts(t.Pod)
	var flags []string
	for _, rule := range t.Pod.Job.Flags {
		r := t.Pod.Test(rule.When, facts)
		if r.Truth == pods.True {
			flags = append(flags, c.OnItems(rule.Say, r.Items...))
		}
		switch {
		case r.Truth == pods.Unknown:
			flags = append(flags, c.OnItems(fmt.Sprintf("%s: could not check, as %s", rule.Say, r.Why), r.Unsure...))
		case len(r.Unsure) > 0:
			flags = append(flags, c.OnItems(rule.Say+": could not check", r.Unsure...))
		}
	}
	return flags
}

// enteredFlags shows where a person's value stands in place of the request's own.
func (t Turn) enteredFlags() []string {
	c := t.Case
	var flags []string
	for _, f := range t.Pod.Job.Fields {
		for _, ref := range c.Refs(f) {
			v := c.Get(ref)
			if v.Source.Kind != cases.FromPerson || v.Original == "" {
				continue
			}
			did := fmt.Sprintf("entered %s as %s", f.Name, v.Text)
			if v.Text == "" {
				did = "left out " + f.Name
			}
			flags = append(flags, c.OnItems(fmt.Sprintf("%s %s, where the request says %s", v.Source.By, did, v.Original), ref.Item))
		}
	}
	return flags
}

// supportingKeys names the claim that each file would have made, had it supplied an item.
func (t Turn) supportingKeys() []string {
	keys := make([]string, len(t.Case.Files))
	for i, f := range t.Case.Files {
		if f.Supporting {
			keys[i] = t.sourceKey(f.SHA256, 0)
		}
	}
	return keys
}

func (t Turn) reusedFlags(k cases.Known) []string {
	var flags []string
	for i, key := range t.supportingKeys() {
		for _, h := range k.Claims[key].Holders {
			flags = append(flags, fmt.Sprintf("The supporting file %s was already issued in case %s", t.Case.Files[i].Name, h.Case))
		}
	}
	return flags
}

func (t Turn) sameFlags() []string {
	c := t.Case
	same := strings.Join(t.Current.Job.SameWhen, " and ")
	claims, unknown := t.Same()
	var flags []string
	for _, items := range slices.SortedFunc(maps.Values(claims), slices.Compare) {
		if len(items) > 1 && slices.ContainsFunc(t.Current.Job.SameWhen, t.perItem) {
			flags = append(flags, c.OnItems("Possible duplicates within this request: the same "+same, items...))
		}
	}
	if len(unknown) > 0 {
		flags = append(flags, c.OnItems("Duplicates: could not check, as that needs "+same, unknown...))
	}
	return flags
}

func (t Turn) perItem(name string) bool {
	f, ok := t.Current.Field(name)
	return ok && !f.PerCase()
}

// duplicates is the concern that earlier cases agree with this one on same_when.
func (t Turn) duplicates(k cases.Known) cases.Concern {
	c := t.Case
	claims, _ := t.Same()
	var concern cases.Concern
	var rivals []string
	var items []int
	for _, key := range t.SameKeys() {
		for _, h := range c.Ahead(k, key) {
			if waiver := "same/" + h.Case + "/" + key; !slices.Contains(c.Waived, waiver) {
				concern.Keys = append(concern.Keys, waiver)
				rivals, items = append(rivals, h.Case), append(items, claims[key]...)
			}
		}
	}
	slices.Sort(rivals)
	slices.Sort(items)
	concern.Text = c.OnItems(fmt.Sprintf("possible duplicate of case %s: the same %s",
		strings.Join(slices.Compact(rivals), ", "), strings.Join(t.Current.Job.SameWhen, " and ")), slices.Compact(items)...)
	return concern
}
