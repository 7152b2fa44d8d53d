package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
)

func (a *app) booksCommand() *cobra.Command {
	var dates dateRange
	cmd := a.jsonFlag(&cobra.Command{
		Use: "export --from DATE --to DATE", Short: "Print a period's issued items as CSV", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.reading(cmd.Context(), func(f *folder) error { return a.exportBooks(cmd.Context(), f, dates) })
		},
	})
	dates.flags(cmd)
	return cmd
}

func (a *app) exportBooks(ctx context.Context, f *folder, dates dateRange) error {
	period, err := dates.period(ctx, f)
	if err != nil {
		return err
	}
	running, err := f.Running(ctx)
	if err != nil {
		return err
	}
	issued, erased, err := issuedIn(ctx, f, period)
	if err != nil {
		return err
	}
	records, all := []cases.Record{}, slices.Clone(running.AllFields())
	for _, v := range issued {
		records, all = append(records, v.Case.Records(v.Pod)...), append(all, v.Pod.AllFields()...)
	}
	if erased > 0 {
		a.say("Left out, because of erasure: %s issued in this period.", count(erased, "case"))
	}
	if a.json {
		return a.printJSON(records)
	}
	var fields []string
	for _, field := range all {
		if !slices.Contains(fields, field.Name) {
			fields = append(fields, field.Name)
		}
	}
	return render.Books(a.out, records, fields, running.Location())
}

// issuedIn lists the real cases that were issued in a period, in that order,
// and counts those that have since been erased.
func issuedIn(ctx context.Context, f *folder, period archive.Period) (issued []desk.View, erased int, err error) {
	views, err := f.List(ctx, "")
	for _, v := range views {
		switch c := v.Case; {
		case c.Rehearsal:
		case c.Erased && c.Status == cases.Done:
			at, err := archive.EndOf(ctx, f.Store, c.ID)
			if err != nil {
				return nil, 0, err
			}
			if period.Has(at) {
				erased++
			}
		case c.Issue != nil && period.Has(c.Issue.At):
			issued = append(issued, v)
		}
	}
	slices.SortStableFunc(issued, func(a, b desk.View) int { return a.Case.Issue.At.Compare(b.Case.Issue.At) })
	return issued, erased, err
}
