package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

func (a *app) reverseCommand() *cobra.Command {
	return a.replyCommand("reverse ID --as PERSON --note TEXT", "Undo a finished case, through the same approval levels", false,
		func(d *desk.Desk, ctx context.Context, id string, answer desk.Answer) (desk.View, error) {
			v, err := d.Reverse(ctx, id, answer)
			if err == nil && !a.json {
				a.print("%s", v.ID)
			}
			return v, err
		})
}

func (a *app) pauseCommand(paused bool) *cobra.Command {
	var note string
	use, short, said := "resume", "Carry on after a pause", "The pod carries on."
	if paused {
		use, short = "pause", "Halt every outward act and model call; requests are still stored"
		said = "The pod is paused. What was already on its way may still arrive."
	}
	cmd := &cobra.Command{
		Use: use, Short: short, Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			return a.writing(ctx, func(f *folder) error {
				if _, err := a.start(ctx, f); err != nil {
					return err
				}
				was, err := f.Paused(ctx)
				if err == nil && was != paused {
					err = f.Pause(ctx, paused, viaTerminal(), note)
				}
				if err == nil {
					a.say("%s", said)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&note, "note", "", "the reason, for the ledger")
	return cmd
}

type awayOptions struct {
	standIn, from, until string
	back                 bool
}

func (a *app) awayCommand() *cobra.Command {
	var o awayOptions
	cmd := a.jsonFlag(&cobra.Command{
		Use: "away [PERSON --stand-in PERSON --until DATE]", Short: "Name a stand-in for given dates, or list those named", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if len(args) == 0 && o != (awayOptions{}) {
				return withHint(errors.New("say who is away"), "%s", cmd.UseLine())
			}
			return a.writing(ctx, func(f *folder) error {
				p, err := a.start(ctx, f)
				if err == nil && len(args) > 0 {
					err = nameStandIn(ctx, f, p, args[0], o)
				}
				if err != nil {
					return err
				}
				return a.listAbsences(ctx, f, p)
			})
		},
	})
	cmd.Flags().StringVar(&o.standIn, "stand-in", "", "the `PERSON` who has their authority meanwhile")
	cmd.Flags().StringVar(&o.from, "from", "", "the first `DATE`; the default is now")
	cmd.Flags().StringVar(&o.until, "until", "", "the last `DATE`")
	cmd.Flags().BoolVar(&o.back, "back", false, "end their absences now")
	cmd.MarkFlagsMutuallyExclusive("back", "stand-in")
	cmd.MarkFlagsRequiredTogether("stand-in", "until")
	return cmd
}

func nameStandIn(ctx context.Context, f *folder, p *pods.Pod, person string, o awayOptions) error {
	if o.standIn == "" && !o.back {
		return errors.New("give --stand-in and --until, or --back")
	}
	absence := cases.Absence{Person: person, StandIn: o.standIn}
	for _, date := range []struct {
		text string
		days int
		into *time.Time
	}{{o.from, 0, &absence.From}, {o.until, 1, &absence.Until}} {
		if date.text == "" || o.back {
			continue
		}
		day, err := time.ParseInLocation(time.DateOnly, date.text, p.Location())
		if err != nil {
			return fmt.Errorf("%q is not a date such as 2026-01-05", date.text)
		}
		*date.into = day.AddDate(0, 0, date.days).UTC()
	}
	_, err := f.Away(ctx, absence, viaTerminal())
	return err
}

func (a *app) listAbsences(ctx context.Context, f *folder, p *pods.Pod) error {
	away, err := f.Absences(ctx)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(away)
	case len(away) == 0:
		a.say("Nobody is away.")
	}
	for _, absence := range away {
		day := func(t time.Time) string { return t.In(p.Location()).Format(time.DateOnly) }
		a.print("%s stands in for %s from %s until %s.", absence.StandIn, absence.Person, day(absence.From), day(absence.Until.Add(-time.Second)))
	}
	return nil
}
