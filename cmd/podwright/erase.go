package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

// An erasing is what erase was asked for.
type erasing struct {
	id, person, either string
	dryRun             bool
}

func (a *app) eraseCommand() *cobra.Command {
	var ids, people []string
	var dryRun bool
	cmd := a.jsonFlag(a.yesFlag(&cobra.Command{
		Use:   "erase --case ID | --person ID_OR_ADDRESS",
		Short: "Remove a case's words and files for good, or those of all a person's cases",
		RunE: func(cmd *cobra.Command, args []string) error {
			one := func(list []string) string { return strings.TrimSpace(strings.Join(list, "")) }
			e := erasing{one(ids), one(people), one(args), dryRun}
			if len(ids)+len(people)+len(args) != 1 || e.id+e.person+e.either == "" {
				return withHint(errors.New("name one case or one person"), "%s", cmd.UseLine())
			}
			open := a.writing
			if dryRun {
				open = a.reading
			}
			return open(cmd.Context(), func(f *folder) error { return a.erase(cmd.Context(), f, e) })
		},
	}))
	cmd.Flags().StringArrayVar(&ids, "case", nil, "the case's `ID`")
	cmd.Flags().StringArrayVar(&people, "person", nil, "every case that the person with this `ID_OR_ADDRESS` requested")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would go, and change nothing")
	return cmd
}

func (a *app) erase(ctx context.Context, f *folder, e erasing) error {
	er, err := a.eraser(ctx, f, e)
	if err != nil {
		return err
	}
	plan, err := er.Plan(ctx)
	if err != nil {
		return err
	}
	goes := !e.dryRun && !plan.Empty()
	if !a.json {
		showErasure(a.print, er, plan, a.outOfReach(f, er, plan))
	} else if goes && !a.yes {
		showErasure(a.say, er, plan, a.outOfReach(f, er, plan))
	}
	if goes {
		if err := a.consent(ctx, "This cannot be undone. Erase?"); err != nil {
			return err
		}
		if plan, err = er.Run(ctx, plan); err != nil {
			return withHint(err, "the same command again, which finishes the erasure")
		}
		a.say("Erased %s and %s.", count(len(plan.Cases), "case"), count(len(plan.Files), "file"))
	} else {
		a.say("Nothing was changed.")
	}
	if !a.json {
		return nil
	}
	return a.printJSON(struct {
		*archive.Erasure
		Erased     bool     `json:"erased"`
		OutOfReach []string `json:"out_of_reach"`
	}{plan, goes, a.outOfReach(f, er, plan)})
}

func (a *app) eraser(ctx context.Context, f *folder, e erasing) (er archive.Eraser, err error) {
	er = archive.Eraser{Place: archive.Place{Store: f.Store, Files: f.Files}, Person: e.person, Now: f.Now}
	if er.Versions, err = everyVersion(ctx, f); err != nil || e.person != "" {
		return er, err
	}
	isPerson := e.either != "" && (strings.Contains(e.either, "@") ||
		slices.ContainsFunc(er.Versions, func(p *pods.Pod) bool { _, ok := p.Person(e.either); return ok }))
	er.Case, err = a.resolve(ctx, f, cmp.Or(e.id, e.either))
	switch {
	case isPerson && err == nil:
		return er, fmt.Errorf("%q is a person, and the start of case %s: say which with --person or --case", e.either, er.Case)
	case isPerson:
		er.Case, er.Person = "", e.either
		return er, nil
	case e.either != "" && errors.Is(err, desk.ErrNoCase):
		return er, withHint(fmt.Errorf("%q is no case and no person", e.either), "%s", a.command("cases list"))
	}
	return er, err
}

// everyVersion returns the running version, then all from the newest.
func everyVersion(ctx context.Context, f *folder) ([]*pods.Pod, error) {
	running, err := f.Running(ctx)
	if err != nil {
		return nil, err
	}
	var all []*pods.Pod
	applied := map[*pods.Pod]time.Time{}
	for row, err := range store.Versions.Find(ctx, f.Store, store.RowQuery{}) {
		if err != nil {
			return nil, err
		}
		p, err := f.Version(ctx, row.Key)
		if err != nil {
			return nil, err
		}
		all, applied[p] = append(all, p), row.Value.Applied
	}
	slices.SortFunc(all, func(p, q *pods.Pod) int { return applied[q].Compare(applied[p]) })
	return slices.Insert(all, 0, running), nil
}

func showErasure(line func(string, ...any), er archive.Eraser, plan *archive.Erasure, stays []string) {
	if len(plan.Addresses) > 0 {
		line("Looked for %s under: %s", er.Person, strings.Join(plan.Addresses, ", "))
	}
	switch {
	case !plan.Empty():
		line("What goes:")
		for _, c := range plan.Cases {
			text := fmt.Sprintf("  case %s (%s) %q", c.ID, c.Status, c.Subject)
			if c.Open {
				text += "; it is open, and will be closed"
			}
			if c.Unsent > 0 {
				text += "; " + count(c.Unsent, "queued message") + " will not be sent"
			}
			line("%s", text)
		}
		line("  the details of %s, %s, %s, %s, %s and %s", count(plan.Payloads, "ledger entry"), count(plan.Records, "record"),
			count(plan.Traits, "trait"), count(plan.Notices, "pending notice"), count(plan.Passes, "sign-in"), count(len(plan.Files), "file"))
	case er.Case != "":
		line("Case %s is already erased.", er.Case)
	default:
		line("No case names %s as its requester: there was none, or all are erased.", er.Person)
	}
	line("\nWhat erase cannot reach:\n  - %s", strings.Join(stays, "\n  - "))
}

func (a *app) outOfReach(f *folder, er archive.Eraser, plan *archive.Erasure) (lines []string) {
	add := func(text string, ids []string) {
		if len(ids) > 0 {
			lines = append(lines, text+": "+strings.Join(ids, ", "))
		}
	}
	add("Files that other cases cite, until those are erased too", plan.Sharing)
	add("Words copied into other cases, as in a hold or a flag. These name an erased case and may quote it", plan.Quoting)
	add("Cases that someone else requested under the same id", plan.Namesakes)
	if er.Case == "" {
		lines = append(lines, "Their verdicts, notes and answers on other people's cases stay, with their name and address")
		add("They gave a verdict on, or asked for the reversal in", plan.Decided)
	}
	if _, err := os.Stat(filepath.Join(a.path("data"), devjson.JournalName)); f.settings.get(storeSetting) == onSupabase {
		if err == nil {
			lines = append(lines, "The retired dev store in "+a.path("data")+" keeps all that it held before the move: delete that folder")
		}
		lines = append(lines, "Postgres's own write-ahead log and dead rows, until it recycles them")
	}
	return append(lines,
		"The ids of cases and people, and each ledger entry's time and kind. Claims stay as keyed hashes, so nothing is issued twice",
		"Pod versions and the pod's own ledger entries, which list its people, and the files in its folder",
		"Backups, a store that restore set aside, exports, evidence packs, fetched files and logs. Restoring a backup undoes the erasure",
		"Mail and messages already sent or received, and whatever other systems and models were given")
}
