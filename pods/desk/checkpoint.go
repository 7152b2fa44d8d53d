package desk

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// tellWithCheckpoint is TellOwner with the latest checkpoint, as a file and,
// for a channel that carries no files, as the lead's last lines.
func (d *Desk) tellWithCheckpoint(ctx context.Context, key string, letter cases.Letter) error {
	tree, err := store.Trees.Get(ctx, d.Store, store.TreeKey)
	if err != nil {
		return err
	}
	signed := tree.Value.Checkpoint
	if signed != "" {
		letter.Lead = strings.TrimSpace(letter.Lead + "\n\nKeep this message. It holds the ledger's signed checkpoint, which shows up any later " +
			"rewriting. To use it, save checkpoint.txt, or the five lines below, and run: podwright ledger verify --checkpoint checkpoint.txt\n\n" + signed)
	}
	return d.tellOwner(ctx, key, store.Notice{Letter: letter, Checkpoint: signed})
}

const (
	// checkpointMark holds when the last daily checkpoint was queued, and its root.
	checkpointMark  = "checkpoint/daily"
	checkpointEvery = 24 * time.Hour
)

// DailyCheckpoint queues the checkpoint for the owner of a pod with no digest,
// if a day has passed and the ledger has grown. It returns when to ask again.
func (d *Desk) DailyCheckpoint(ctx context.Context, p *pods.Pod) (next time.Time, err error) {
	now := d.Now()
	next = now.Add(time.Minute)
	if slices.ContainsFunc(p.Triggers, func(t pods.Trigger) bool { return t.Does == "digest" }) {
		return next, nil
	}
	mark, err := store.Cursors.Get(ctx, d.Store, checkpointMark)
	if err != nil {
		return next, err
	}
	when, root, _ := strings.Cut(mark.Value, " ")
	if when == "" {
		if when, err = d.firstApplied(ctx); err != nil {
			return next, err
		}
	}
	last, err := time.Parse(time.RFC3339, when)
	if err != nil || now.Sub(last) < checkpointEvery {
		return next, err
	}
	tree, err := store.Trees.Get(ctx, d.Store, store.TreeKey)
	latest := tree.Value.Frontier.Root().String()
	if err != nil || tree.Value.Frontier.Size == 0 || latest == root {
		return next, err
	}
	// The key comes from the old mark, so two daemons, or one that restarts here, queue one letter.
	if err := d.tellWithCheckpoint(ctx, "checkpoint/"+when, cases.Letter{Subject: "The ledger's checkpoint, to keep"}); err != nil {
		return next, err
	}
	return next, Change(ctx, d, store.Cursors, checkpointMark, func(row *store.Stored[string]) bool {
		row.Value = fmt.Sprintf("%s %s", now.UTC().Format(time.RFC3339Nano), latest)
		return row.Rev == mark.Rev
	})
}

func (d *Desk) firstApplied(ctx context.Context) (string, error) {
	for l, err := range d.Store.Entries(ctx, store.EntryQuery{Case: ledger.PodCase, Limit: 1}) {
		if err != nil {
			return "", err
		}
		e, err := l.Entry()
		return e.At, err
	}
	return "", ErrNoVersion
}
