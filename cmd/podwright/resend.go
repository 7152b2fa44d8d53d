package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/cases"
)

func (a *app) resendCommand() *cobra.Command {
	var to, waiting string
	cmd := a.yesFlag(&cobra.Command{
		Use:   "resend ID | --waiting SYSTEM",
		Short: "Try a case's failed deliveries again, or send what waited for a system",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case waiting != "" && len(args) > 0:
				return errors.New("give a case's id or --waiting, not both")
			case waiting != "":
				return a.resendWaiting(cmd.Context(), waiting)
			}
			if err := takes(1)(cmd, args); err != nil {
				return err
			}
			return a.resend(cmd.Context(), args[0], to)
		},
	})
	cmd.Flags().StringVar(&to, "to", "", "only this recipient's")
	cmd.Flags().StringVar(&waiting, "waiting", "", "the documents that waited for this `SYSTEM` to be wired")
	return cmd
}

func (a *app) resend(ctx context.Context, prefix, to string) error {
	return a.writing(ctx, func(f *folder) error {
		id, err := a.resolve(ctx, f, prefix)
		if err != nil {
			return err
		}
		v, err := f.Show(ctx, id)
		if err != nil {
			return err
		}
		stuck := slices.DeleteFunc(v.Case.Stuck(), func(d cases.Delivery) bool { return to != "" && d.To != to })
		for _, d := range stuck {
			if a.say("%s.", d.Trouble()); d.Status == cases.Unknown {
				if err := a.consent(ctx, "It may arrive twice. Send it again?"); err != nil {
					return err
				}
			}
		}
		n, err := f.Resend(ctx, id, func(d cases.Delivery) bool { return slices.Contains(stuck, d) })
		if err == nil && n == 0 {
			return withHint(errors.New("the case has no delivery that can be sent again"), "%s", a.command("cases show "+id))
		}
		return a.sayQueued(n, err)
	})
}

func (a *app) resendWaiting(ctx context.Context, system string) error {
	return a.writing(ctx, func(f *folder) error {
		backlog, err := f.Backlog(ctx)
		if err != nil {
			return err
		}
		if backlog[system] == 0 {
			return fmt.Errorf("no document waits for %q", system)
		}
		a.say("%s waited for %s. Any that was entered there by hand would be there twice.", count(backlog[system], "document"), system)
		if err := a.consent(ctx, "Send them?"); err != nil {
			return err
		}
		return a.sayQueued(f.SendBacklog(ctx, system))
	})
}

func (a *app) sayQueued(n int, err error) error {
	if err == nil {
		a.say("Queued %s. If the pod is not running: %s", count(n, "delivery"), a.command("run --until-idle"))
	}
	return err
}
