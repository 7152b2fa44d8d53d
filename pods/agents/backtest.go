package agents

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A Backtest tries a new version on cases, one at a time, and keeps only what
// it would do otherwise than the running one.
type Backtest struct {
	Past Tally `json:"past"` // the cases that were issued
	Open Tally `json:"open"`

	issues []issue // kept only under an at_most, which needs them in order of time
}

// A Tally is what a new version does to one group of cases.
type Tally struct {
	Tested  int      `json:"tested"`
	Effects []Effect `json:"effects"` // a case counts under one at most
}

// An Effect is one way in which cases are affected.
type Effect struct {
	Kind  EffectKind `json:"kind"`
	Count int        `json:"count"`
	First []Example  `json:"first"`
}

// An Example is one affected case, and how.
type Example struct {
	Case string `json:"case"`
	How  string `json:"how"`
}

// EffectKind names an Effect.
type EffectKind string

// The effects. The last three are only for open cases.
const (
	Stopped        EffectKind = "stopped"
	LacksValue     EffectKind = "lacks_value"
	OtherApprovers EffectKind = "other_approvers"
	FewerApprovals EffectKind = "fewer_approvals"
	Passes         EffectKind = "passes"
	Moves          EffectKind = "moves"
	Unblocked      EffectKind = "unblocked"
)

const maxExamples = 5

type verdict struct {
	kind EffectKind
	how  string
}

type issue struct {
	cases.Holder
	old, next []string // its quota keys under each version
	otherwise verdict
}

// NewBacktest returns a backtest that has seen no case.
func NewBacktest() *Backtest {
	return &Backtest{Past: Tally{Effects: []Effect{}}, Open: Tally{Effects: []Effect{}}}
}

// Backtestable leaves out rehearsals, reversals and what they undid, what ended unissued, and a
// case with no items, which is erased or not yet read.
func Backtestable(c *cases.Case) bool {
	return !c.Rehearsal && c.Reverses == nil && c.ReversedBy == "" && len(c.Items) > 0 && (!c.Ended() || c.Issue != nil && c.Status == cases.Done)
}

func (t *Tally) add(id string, v verdict) {
	if t.Tested++; v.kind == "" {
		return
	}
	at := slices.IndexFunc(t.Effects, func(e Effect) bool { return e.Kind == v.kind })
	if at < 0 {
		at, t.Effects = len(t.Effects), append(t.Effects, Effect{Kind: v.kind})
	}
	e := &t.Effects[at]
	if e.Count++; len(e.First) < maxExamples {
		e.First = append(e.First, Example{id, v.how})
	}
}

// AddPast tests an issued case, given as a turn under each version.
func (b *Backtest) AddPast(old, next Turn) {
	c := next.Case
	v := cmp.Or(newBreach(old.unwaivable(), next.unwaivable()), pastApproval(old, next))
	if next.Current.Job.AtMost == nil {
		b.Past.add(c.ID, v)
		return
	}
	if per := next.Current.Job.AtMost.Per; slices.Contains(next.distinct(next.Current, per), "") {
		if was := old.Current.Job.AtMost; v.kind != Stopped && (was == nil || was.Per != per) {
			v = verdict{LacksValue, "at_most cannot be tested: " + per + " is not known"}
		}
		b.Past.add(c.ID, v)
		return
	}
	b.issues = append(b.issues, issue{cases.Holder{Case: c.ID, At: c.Issue.At}, old.quotaKeys(), next.quotaKeys(), v})
}

// Finish replays at_most over the issued cases. One that is stopped uses up no quota.
func (b *Backtest) Finish(old, next *pods.Pod) {
	slices.SortStableFunc(b.issues, func(x, y issue) int { return x.At.Compare(y.At) })
	before, after := quota{}, quota{}
	for _, i := range b.issues {
		had := before.take(old, i.Holder, i.old)
		if i.otherwise.kind != Stopped && !after.take(next, i.Holder, i.next) && had {
			i.otherwise = verdict{Stopped, "at_most was already reached for its " + next.Job.AtMost.Per}
		}
		b.Past.add(i.Case, i.otherwise)
	}
	b.issues = nil
}

type quota map[string]cases.Claim

func (q quota) take(p *pods.Pod, h cases.Holder, keys []string) bool {
	t := Turn{Step: &cases.Step{Current: p, Now: h.At}}
	for _, key := range keys {
		holders := q[key].Holders
		// Only the latest can fill the quota.
		if count := p.Job.AtMost.Count; t.recent(cases.Claim{Holders: holders[max(0, len(holders)-count):]}) >= count {
			return false
		}
	}
	for _, key := range keys {
		q[key] = cases.Claim{Holders: append(q[key].Holders, h)}
	}
	return true
}

// AddOpen tests an open case. Each turn needs its own copy, which is not to be saved.
func (b *Backtest) AddOpen(ctx context.Context, old, next Turn) error {
	was, _, err := old.inspect(ctx)
	if err != nil {
		return err
	}
	now, _, err := next.inspect(ctx)
	if err != nil {
		return err
	}
	var freed verdict
	if len(was.blocks) > 0 && len(now.blocks) == 0 {
		freed = verdict{Unblocked, "it was stopped because " + strings.Join(was.blocks, "; ")}
	}
	later := otherRoute(old, next)
	b.Open.add(next.Case.ID, cmp.Or(newBreach(was, now), freed, reviewed(old, next), later))
	return nil
}

func newBreach(was, now breaches) verdict {
	for _, block := range now.blocks {
		if !slices.Contains(was.blocks, block) {
			return verdict{Stopped, block}
		}
	}
	for _, ask := range now.asks {
		if !slices.Contains(was.asks, ask) {
			return verdict{LacksValue, "a rule needs " + ask.Field}
		}
	}
	return verdict{}
}

func pastApproval(old, next Turn) verdict {
	was, now := old.Standing(), next.Standing()
	switch {
	case now.Met() && len(now.Signatures) < len(was.Signatures):
		return verdict{FewerApprovals, otherRoute(old, next).how}
	case now.Met():
		return verdict{}
	case was.Met():
		return verdict{OtherApprovers, cmp.Or(now.Short, "it lacks the approval of "+strings.Join(now.On, " or "))}
	}
	return otherRoute(old, next) // it was approved under a still earlier version
}

// reviewed does to both copies what apply does to a waiting case.
func reviewed(old, next Turn) verdict {
	waited := next.Case.Wait != nil
	lost := len(next.Standing().Signatures) < len(old.Standing().Signatures) && !next.Standing().Met()
	for _, t := range []Turn{old, next} {
		t.Heard = time.Unix(0, 0) // nothing expires
		t.Review()
	}
	was, now := old.Case, next.Case
	switch {
	case !waited || was.Wait == nil:
		return verdict{}
	case now.Wait == nil:
		return verdict{Passes, "it has all the approvals that it then needs"}
	case now.Status == cases.Held && was.Status != cases.Held:
		return verdict{Stopped, now.Reason}
	case lost:
		return verdict{Moves, "an approval stops counting, and it waits on " + strings.Join(now.Wait.On, " or ")}
	case !slices.Equal(was.Wait.On, now.Wait.On):
		return verdict{Moves, "from " + strings.Join(was.Wait.On, " or ") + " to " + strings.Join(now.Wait.On, " or ")}
	}
	return verdict{}
}

func otherRoute(old, next Turn) verdict {
	if was, now := old.route(), next.route(); was != now {
		return verdict{OtherApprovers, now + " (now: " + was + ")"}
	}
	return verdict{}
}

// route says who would be asked from the start, if the first of each said yes.
func (t Turn) route() string {
	c := *t.Case
	c.Verdicts = nil
	var steps []string
	for {
		switch st := c.Standing(t.Current); {
		case st.Short != "" || st.Level > 0 && len(st.On) == 0:
			return strings.Join(append(steps, "nobody who may approve"), ", then ")
		case st.Level == 0:
			return strings.Join(steps, ", then ")
		default:
			steps = append(steps, strings.Join(st.On, " or "))
			c.Verdicts = append(c.Verdicts, cases.Verdict{By: st.On[0], Word: cases.Approve, Digest: c.Digest()})
		}
	}
}
