package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/agents"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

// backtest streams the cases past both versions, and saves nothing.
func backtest(ctx context.Context, d *desk.Desk, old, next *pods.Pod) (*agents.Backtest, error) {
	b := agents.NewBacktest()
	var shared *desk.Work // what every step has in common
	for row, err := range store.Cases.Find(ctx, d.Store, store.RowQuery{}) {
		if err != nil {
			return nil, err
		}
		c := &row.Value
		if !agents.Backtestable(c) {
			continue
		}
		if shared == nil {
			if shared, err = d.Load(ctx, c.ID); err != nil {
				return nil, err
			}
		}
		if c.Ended() {
			err = backtestPast(ctx, d, b, *shared.Step, c, old, next)
		} else {
			err = backtestOpen(ctx, d, b, c.ID, old, next)
		}
		if err != nil {
			return nil, fmt.Errorf("backtest case %s: %w", c.ID, err)
		}
	}
	b.Finish(old, next)
	return b, nil
}

func backtestPast(ctx context.Context, d *desk.Desk, b *agents.Backtest, was cases.Step, c *cases.Case, old, next *pods.Pod) (err error) {
	if was.Pod, err = d.Version(ctx, c.Version); err != nil {
		return err
	}
	was.Case, was.Current = c, old
	now := was
	now.Current = next
	b.AddPast(agents.Turn{Step: &was}, agents.Turn{Step: &now})
	return nil
}

func backtestOpen(ctx context.Context, d *desk.Desk, b *agents.Backtest, id string, old, next *pods.Pod) error {
	var turns []agents.Turn
	for _, p := range []*pods.Pod{old, next} {
		w, err := d.Load(ctx, id)
		if err != nil {
			return err
		}
		w.Current = p
		turns = append(turns, agents.Turn{Step: w.Step, Look: w.Look})
	}
	return b.AddOpen(ctx, turns[0], turns[1])
}

func (p proposal) text() string {
	switch p.Replaces {
	case "":
		return "This is the pod's first version."
	case p.Version:
		return fmt.Sprintf("Nothing to change: version %.12s is running.", p.Version)
	}
	return changeText(p.Replaces, p.Version, p.Changes, p.Diff) +
		tallyText(p.Backtest.Past, "issued case", map[agents.EffectKind]string{
			agents.Stopped: "would have been stopped", agents.LacksValue: "would have been asked for a value",
			agents.OtherApprovers: "would have needed other approvers", agents.FewerApprovals: "would have needed fewer approvals",
		}) +
		tallyText(p.Backtest.Open, "open case", map[agents.EffectKind]string{
			agents.Stopped: "will be stopped", agents.LacksValue: "will be asked for a value",
			agents.OtherApprovers: "will need other approvers", agents.Passes: "will go on with no further approval",
			agents.Moves: "will change hands", agents.Unblocked: "will no longer be stopped by a rule; one that is held needs a retry",
		}) +
		"\nOpen cases keep their fields, wires, flags and recipients. They take the new people, levels and limits."
}

func tallyText(t agents.Tally, noun string, words map[agents.EffectKind]string) string {
	text := "\nTried on " + count(t.Tested, noun)
	if len(t.Effects) == 0 {
		return text + ": none is affected.\n"
	}
	lines := []string{text + ":"}
	for _, e := range t.Effects {
		lines = append(lines, fmt.Sprintf("  %d %s", e.Count, words[e.Kind]))
		for _, example := range e.First {
			lines = append(lines, "    "+example.Case+"  "+example.How)
		}
		if more := e.Count - len(e.First); more > 0 {
			lines = append(lines, fmt.Sprintf("    and %d more", more))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
