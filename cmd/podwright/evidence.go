package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/archive"
)

// dateRange is the --from and --to of a command. Both days are included.
type dateRange struct{ from, to string }

func (r *dateRange) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.from, "from", "", "the period's first `DATE`, as 2026-01-31, in the pod's time zone")
	cmd.Flags().StringVar(&r.to, "to", "", "its last `DATE`")
}

func (r dateRange) period(ctx context.Context, f *folder) (archive.Period, error) {
	first, err1 := time.Parse(time.DateOnly, r.from)
	last, err2 := time.Parse(time.DateOnly, r.to)
	switch {
	case err1 != nil:
		return archive.Period{}, fmt.Errorf("--from needs a date such as 2026-01-31, not %q", r.from)
	case err2 != nil:
		return archive.Period{}, fmt.Errorf("--to needs a date such as 2026-01-31, not %q", r.to)
	case last.Before(first):
		return archive.Period{}, fmt.Errorf("--to %s is before --from %s: swap them", r.to, r.from)
	}
	p, err := f.Running(ctx)
	if err != nil {
		return archive.Period{}, err
	}
	return archive.Period{Start: dayBegins(first, p.Location()), End: dayBegins(last.AddDate(0, 0, 1), p.Location())}, nil
}

func dayBegins(day time.Time, zone *time.Location) time.Time {
	t := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if t.Day() != day.Day() { // the clocks skipped midnight
		_, t = t.ZoneBounds()
	}
	return t
}

func (a *app) evidenceCommand() *cobra.Command {
	var id, checkpointFile string
	var dates dateRange
	cmd := a.jsonFlag(&cobra.Command{
		Use: "evidence DIR (--case ID | --from DATE --to DATE)", Short: "Write a pack that an auditor can check offline",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 2 && id == "" {
				id, args = args[0], args[1:]
			}
			if len(args) != 1 || (id == "") == (dates == dateRange{}) {
				return withHint(errors.New("evidence takes a folder, and either one case or a period"), "%s", cmd.UseLine())
			}
			scope := archive.Scope{From: dates.from, To: dates.to}
			if cmd.Flags().Changed("checkpoint") {
				if scope.Checkpoint, err = readAtMost(checkpointFile, 1<<20); err != nil {
					return err
				}
			}
			ctx := cmd.Context()
			return a.reading(ctx, func(f *folder) error {
				if scope.Cases, err = a.casesFor(ctx, f, id, dates); err != nil {
					return err
				}
				packed, err := f.notary.Evidence(ctx, f.Files, args[0], scope)
				if err != nil {
					return err
				}
				return a.sayPacked(packed, args[0])
			})
		},
	})
	cmd.Flags().StringVar(&id, "case", "", "one case's `ID`")
	cmd.Flags().StringVar(&checkpointFile, "checkpoint", "", "an older checkpoint `FILE` that the pack is to be checked against")
	dates.flags(cmd)
	return cmd
}

func (a *app) casesFor(ctx context.Context, f *folder, prefix string, dates dateRange) ([]string, error) {
	if prefix != "" {
		id, err := a.resolve(ctx, f, prefix)
		return []string{id}, err
	}
	period, err := dates.period(ctx, f)
	if err != nil {
		return nil, err
	}
	ids, err := archive.CasesIn(ctx, f.Store, period)
	if err == nil && len(ids) == 0 {
		err = withHint(fmt.Errorf("no case was opened or ended from %s to %s", dates.from, dates.to), "%s", a.command("cases list"))
	}
	return ids, err
}

func (a *app) sayPacked(p archive.Packed, dir string) error {
	a.say("Wrote %s of %s to %s. Start with summary.txt.", count(int(p.Entries), "entry"), count(len(p.Cases), "case"), dir)
	if p.Withheld > 0 {
		a.say("Withheld, for naming another case: the details of %s.", count(p.Withheld, "entry"))
	}
	if len(p.Mentioned) > 0 {
		a.say("The pack still names case %s, in what was requested, approved or issued. That cannot be withheld: read it before you pass it on.", strings.Join(p.Mentioned, ", "))
	}
	if p.Unsealed > 0 {
		a.say("Left out: %s not yet sealed.", count(p.Unsealed, "entry"))
	}
	if a.json {
		return a.printJSON(p)
	}
	return nil
}
