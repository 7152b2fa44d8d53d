package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
)

func (a *app) runCommand() *cobra.Command {
	var untilIdle bool
	cmd := &cobra.Command{
		Use: "run", Short: "Run the pod", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd.Context(), untilIdle) },
	}
	cmd.Flags().BoolVar(&untilIdle, "until-idle", false, "do all that is due, then exit")
	return cmd
}

func (a *app) run(ctx context.Context, untilIdle bool) error {
	if _, _, err := a.checked(); err != nil {
		return err
	}
	return a.writing(ctx, func(f *folder) error {
		release, err := f.backend.attend()
		if err != nil {
			return err
		}
		defer release()
		p, err := a.start(ctx, f)
		if err != nil {
			return err
		}
		a.say("Running %s for %s on %s.", p.Job.Name, p.Client, f.backend.name)
		for _, system := range p.Systems {
			if system.Kind != "none" {
				a.say("  %s is not wired: nothing is sent to it or taken from it.", system.Name)
			}
		}
		a.noteUnapplied(p)
		m := &mesh.Mesh{Desk: f.Desk, Notary: f.notary, Log: slog.New(slog.NewTextHandler(a.err, nil))}
		if untilIdle {
			return m.UntilIdle(ctx)
		}
		return m.Run(ctx)
	})
}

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
