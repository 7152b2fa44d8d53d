package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/agents"
	"github.com/podwright/podwright/pods/desk"
)

type applyOptions struct{ diff, dryRun bool }

// A proposal is what applying a version would do, and its form in JSON.
type proposal struct {
	Version  string           `json:"version"`
	Replaces string           `json:"replaces"`
	Changes  []string         `json:"changes"`
	Diff     string           `json:"diff,omitempty"`
	Backtest *agents.Backtest `json:"backtest"`
	Applied  bool             `json:"applied"`
}

func (a *app) applyCommand() *cobra.Command {
	var o applyOptions
	return a.applyFlags(&o, &cobra.Command{
		Use: "apply", Short: "Show what the edited files change, and make them the running version", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			files, p, err := a.checked()
			if err != nil {
				return err
			}
			return a.opening(o)(cmd.Context(), func(f *folder) error { return a.apply(cmd.Context(), f, files, p, o, nil) })
		},
	})
}

func (a *app) applyFlags(o *applyOptions, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&o.diff, "diff", false, "also show the changed lines")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show the changes and the backtest, and change nothing")
	return a.jsonFlag(a.yesFlag(cmd))
}

func (a *app) opening(o applyOptions) func(context.Context, func(*folder) error) error {
	if o.dryRun {
		return a.reading
	}
	return a.writing
}

// apply shows what the files change and, with consent, runs them. If they are
// not those in the folder, write puts them there.
func (a *app) apply(ctx context.Context, f *folder, files pods.Files, p *pods.Pod, o applyOptions, write func() error) error {
	plan, err := propose(ctx, f, files, p, o.diff)
	if err != nil {
		return err
	}
	text := plan.text()
	if plan.Replaces == p.Hash && write != nil {
		text = "That version is running already, so only the folder's files are restored."
	}
	if o.dryRun && !a.json {
		a.print("%s", text)
	} else if !o.dryRun {
		a.say("%s", text)
	}
	switch {
	case o.dryRun:
	case plan.Replaces == p.Hash && write == nil:
		err = f.ReviewAll(ctx)
	default:
		err = a.commit(ctx, f, files, p, plan.Replaces, write)
		plan.Applied = plan.Replaces != p.Hash
	}
	if err != nil || !a.json {
		return err
	}
	return a.printJSON(plan)
}

func (a *app) commit(ctx context.Context, f *folder, files pods.Files, p *pods.Pod, replaces string, write func() error) error {
	question := "Apply it?"
	if write != nil {
		question = "Write its files to " + a.dir + " and apply it?"
	}
	if err := a.consent(ctx, question); err != nil {
		return err
	}
	if running, err := f.Running(ctx); err == nil && running.Hash != replaces {
		return withHint(errors.New("another version was applied meanwhile; nothing was changed"), "%s", a.command("versions"))
	}
	if err := f.makeRoom(ctx, p); err != nil {
		return err
	}
	if write != nil {
		if err := write(); err != nil {
			return err
		}
	}
	if err := f.Apply(ctx, files, viaTerminal()); err != nil {
		return err
	}
	a.say("Version %.12s is running.", p.Hash)
	return nil
}

func propose(ctx context.Context, f *folder, files pods.Files, p *pods.Pod, lines bool) (proposal, error) {
	plan := proposal{Version: p.Hash, Changes: []string{}}
	running, err := f.Running(ctx)
	if errors.Is(err, desk.ErrNoVersion) {
		return plan, nil
	}
	if err != nil {
		return plan, err
	}
	if plan.Replaces = running.Hash; running.Hash == p.Hash {
		return plan, nil
	}
	plan.Changes = desk.Changes(running, p)
	if lines {
		old, err := f.VersionFiles(ctx, running.Hash)
		if err != nil {
			return plan, err
		}
		plan.Diff = difference(old, files)
	}
	plan.Backtest, err = backtest(ctx, f.Desk, running, p)
	return plan, err
}
