package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/desk"
)

func (a *app) applyCommand() *cobra.Command {
	return a.yesFlag(&cobra.Command{
		Use: "apply", Short: "Make the edited files the running version", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.apply(cmd.Context()) },
	})
}

func (a *app) apply(ctx context.Context) error {
	files, p, err := a.checked()
	if err != nil {
		return err
	}
	return a.writing(ctx, func(f *folder) error {
		running, err := f.Running(ctx)
		switch {
		case errors.Is(err, desk.ErrNoVersion):
			a.say("This is the pod's first version.")
		case err != nil:
			return err
		case running.Hash == p.Hash:
			a.say("Nothing to change: version %.12s is running.", p.Hash)
			return f.ReviewAll(ctx)
		default:
			old, err := f.VersionFiles(ctx, running.Hash)
			if err != nil {
				return err
			}
			a.say("%s", difference(old, files))
			a.say("Open cases keep their fields, wires, flags and recipients. They take the new people, levels and limits.")
		}
		if err := a.consent(ctx, "Apply it?"); err != nil {
			return err
		}
		if err := f.makeRoom(ctx, p); err != nil {
			return err
		}
		if err := f.Apply(ctx, files, viaTerminal()); err != nil {
			return err
		}
		a.say("Version %.12s is running.", p.Hash)
		return nil
	})
}
