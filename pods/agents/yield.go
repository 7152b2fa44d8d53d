package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// yields lists what a specialist finds or a drafter writes.
func (t Turn) yields() []pods.Field {
	switch m := t.Member(); m.Role {
	case pods.Drafter:
		return slices.DeleteFunc(slices.Clone(t.Pod.Job.Fields), func(f pods.Field) bool { return f.Draft == "" })
	case pods.Specialist:
		return m.Yields
	default:
		return nil
	}
}

// eachYield visits the places of the member's yields that no person has filled.
func (t Turn) eachYield(visit func(pods.Field, pods.Ref)) {
	for _, f := range t.yields() {
		for _, ref := range t.Case.Refs(f) {
			if t.Case.Get(ref).Source.Kind != cases.FromPerson {
				visit(f, ref)
			}
		}
	}
}

func (t Turn) openYields() (open bool) {
	t.eachYield(func(pods.Field, pods.Ref) { open = true })
	return open
}

// dropYields takes away what the member found before, and its flags.
func (t Turn) dropYields() {
	if t.Member().Role == pods.Reader {
		return
	}
	t.eachYield(func(_ pods.Field, ref pods.Ref) { t.Case.Put(ref, cases.Value{}) })
	t.SetFlags()
	delete(t.Case.Turns, t.Case.At)
}

func (t Turn) yieldTask() task {
	c := t.Case
	parts := []string{t.view(c, nil).String(), c.Requester.String()}
	for _, f := range c.Files {
		parts = append(parts, f.SHA256)
	}
	mine := t.yields()
	for _, use := range t.Member().Tools {
		own := false // an argument that is the member's own yield would never settle
		for _, name := range use.Given {
			if name == pods.Total {
				name = t.Pod.Job.Total
			}
			own = own || slices.ContainsFunc(mine, func(f pods.Field) bool { return f.Name == name || slices.Contains(t.Pod.Inputs(name), f.Name) })
		}
		if sets, _ := t.givens(use); !own {
			parts = append(parts, jsonText(sets))
		}
	}
	return task{key: c.At, input: cases.KeyedHash(t.ClaimKey, parts...)}
}

// yield is a specialist's or a drafter's turn.
func (t Turn) yield(ctx context.Context, m pods.Member, th *Thought) error {
	k := t.newKit(ctx, m)
	if why := k.cannotLook(); m.Role == pods.Specialist && len(why) > 0 {
		th.Called = k.log
		th.stage("context", "the model was not asked: %s", strings.Join(why, "; "))
		th.apply = func(t Turn) { t.SetFlags(couldNotCheck(m, why)) }
		return nil
	}
	brief, err := t.brief(ctx, k.evidence)
	if err != nil {
		return err
	}
	th.stage("context", "the case (fields: %d, tools: %d)", len(t.visible()), len(k.tools))
	f := form{charter: &t.Pod.Charter, fields: t.yields(), items: len(t.Case.Items)}
	talk := t.newTalk(m, th, k, f, connectors.Exchange{Text: brief})
	if m.Role == pods.Drafter {
		talk.object = func(a answer) []string {
			_, findings := t.ground(a, k.evidence)
			return findings
		}
	}
	a, err := talk.run(ctx)
	if err != nil {
		return err
	}
	values, findings := t.ground(a, k.evidence)
	flags := k.emptyFlags(m)
	switch why := k.didNotLook(m.Role == pods.Specialist); {
	case m.Role == pods.Drafter && len(why) > 0:
		flags = append(flags, "The draft was written without all its lookups: "+strings.Join(why, "; "))
	case len(why) > 0:
		values, findings = nil, []string{"its findings were not taken: " + strings.Join(why, "; ")}
		flags = append(flags, couldNotCheck(m, why))
	case m.Role == pods.Specialist && len(findings) > 0:
		flags = append(flags, couldNotCheck(m, findings))
	case m.Role == pods.Specialist:
		flags = append(flags, t.unanswered(m, values)...)
	}
	if m.Role == pods.Drafter {
		flags = append(flags, t.draftFlags(values, k.evidence)...)
	}
	th.Called, th.Findings = k.log, append(th.Findings, findings...)
	th.stage("verify", "findings against what the case and the tools gave: %d", len(findings))
	th.apply = func(t Turn) {
		t.eachYield(func(_ pods.Field, ref pods.Ref) { t.Case.Put(ref, values[ref]) })
		t.SetFlags(flags...)
	}
	return nil
}

// draftFlags points the approver to the numbers that the floor cannot answer for.
func (t Turn) draftFlags(values map[pods.Ref]cases.Value, e *evidence) (flags []string) {
	t.eachYield(func(f pods.Field, ref pods.Ref) {
		flag := func(numbers []string, why string) {
			if len(numbers) > 0 {
				text := fmt.Sprintf("Check the draft: the %s states %s, which %s", spoken(f), clip(strings.Join(numbers, " and "), 200), why)
				flags = append(flags, t.Case.OnItems(text, ref.Item))
			}
		}
		ungiven, claimed := e.weak(values[ref].Text)
		flag(ungiven, "neither the case nor a tool gave")
		flag(claimed, "only the sender's own words gave")
	})
	return flags
}

func couldNotCheck(m pods.Member, why []string) string {
	return fmt.Sprintf("Could not check: %s (%s) has no finding, because %s", m.Name, m.Job, clip(strings.Join(why, "; "), 1000))
}

func (t Turn) unanswered(m pods.Member, values map[pods.Ref]cases.Value) []string {
	var why []string
	t.eachYield(func(f pods.Field, ref pods.Ref) {
		if values[ref].Text == "" && !f.Optional {
			why = append(why, t.Case.OnItems("the model gave no "+spoken(f), ref.Item))
		}
	})
	if len(why) == 0 {
		return nil
	}
	return []string{couldNotCheck(m, why)}
}

// ground makes a doubt of each value that states what nothing has given.
func (t Turn) ground(a answer, e *evidence) (values map[pods.Ref]cases.Value, findings []string) {
	values = map[pods.Ref]cases.Value{}
	t.eachYield(func(f pods.Field, ref pods.Ref) {
		v := cases.Value{Text: a.rows[max(ref.Item, 1)-1][f.Name], Source: cases.Source{Kind: cases.FromAgent, By: t.Case.At}}
		if v.Text == "" {
			return
		}
		if missing := e.lacks(f, v.Text); len(missing) > 0 {
			v.Text, v.Doubt = "", fmt.Sprintf("the model's %s stated %s, which neither the case nor a tool gave",
				spoken(f), clip(strings.Join(missing, " and "), 200))
			findings = append(findings, t.Case.OnItems(v.Doubt, ref.Item))
		}
		values[ref] = v
	})
	return values, findings
}

// conclude settles the work of a member that thinks, with a model or without,
// and returns what is still to be asked.
func (t Turn) conclude(m pods.Member) []cases.Ask {
	c := t.Case
	if m.Role == pods.Reader {
		t.SetFlags(t.modelFlags()...)
		t.Compute()
		return t.gaps(t.readFields())
	}
	if turn, ran := c.Turns[m.Name]; ran && turn.Input != t.yieldTask().input {
		t.dropYields()
	}
	t.Compute()
	return t.gaps(t.yields())
}

// consult hands on a specialist's findings. Only a question gate keeps its asks.
func (t Turn) consult(m pods.Member) {
	c := t.Case
	asks := t.conclude(m)
	_, ran := c.Turns[m.Name]
	switch {
	case ran || len(m.Yields) > 0 && !t.openYields():
		t.Record("read", c.At, reading{c.Fields, c.Items, asks})
		t.handOn(len(asks) == 0)
	case t.Model == nil:
		t.skip(m, "no model is set")
	case len(m.Yields) == 0:
		t.skip(m, "pod.yaml gives it no yields")
	default:
		t.skip(m, "the owner let the case go on without it")
	}
	if t.Member().Role == pods.Question {
		c.Asks = asks
	}
}
