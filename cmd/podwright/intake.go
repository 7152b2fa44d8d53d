package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

type intakeOptions struct {
	from, starter string
	overwrite     bool
}

func (a *app) intakeCommand() *cobra.Command {
	var o intakeOptions
	var names []string
	for _, s := range intake.Starters() {
		names = append(names, s.Name)
	}
	cmd := a.yesFlag(&cobra.Command{
		Use: "intake", Short: "Cast a pod from an interview, or from a file of answers", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var files pods.Files
			var err error
			switch {
			case o.from != "":
				files, err = answersFrom(o.from)
			case a.interviewable():
				return a.interview(cmd.Context(), o)
			case o.starter != "":
				files, err = intake.StarterFiles(o.starter)
			default:
				err = a.noInterview()
			}
			if err != nil {
				return err
			}
			return a.intake(cmd.Context(), files, o.overwrite)
		},
	})
	cmd.Flags().StringVar(&o.from, "from", "", "a `FILE` of answers, in place of the interview")
	cmd.Flags().StringVar(&o.starter, "starter", "", "start from ready-made answers: "+strings.Join(names, ", "))
	cmd.Flags().BoolVar(&o.overwrite, "overwrite", false, "replace files that were edited by hand, keeping a copy of each")
	cmd.MarkFlagsMutuallyExclusive("from", "starter")
	return cmd
}

// answersFrom reads a file of answers and the staff list beside it, and reports
// their faults under the names that the user gave.
func answersFrom(path string) (pods.Files, error) {
	data, err := readAtMost(path, pods.MaxFileSize)
	if err != nil {
		return nil, err
	}
	files := pods.Files{intake.FileName: data}
	_, findings := intake.Parse(path, data, func(name string) ([]byte, error) {
		list, err := readAtMost(filepath.Join(filepath.Dir(path), name), pods.MaxFileSize)
		files[name] = pods.TrimPeople(list)
		return list, err
	})
	return files, findings.Err()
}

func parseAnswers(files pods.Files) (*intake.Answers, error) {
	answers, findings := intake.Parse(intake.FileName, files[intake.FileName], func(name string) ([]byte, error) {
		if data, ok := files[name]; ok {
			return data, nil
		}
		return nil, os.ErrNotExist
	})
	return answers, findings.Err()
}

// cast adds pod.yaml and the skills to the files of the answers.
func cast(files pods.Files) (*pods.Pod, pods.Findings, error) {
	answers, err := parseAnswers(files)
	if err != nil {
		return nil, nil, err
	}
	if files[podFile], err = intake.Cast(answers); err != nil {
		return nil, nil, err
	}
	files[intake.FileName] = intake.WithSchemaLine(files[intake.FileName])
	maps.Copy(files, intake.Skills(answers))
	p, findings := check.Pod(files)
	return p, findings, findings.Err()
}

func (a *app) intake(ctx context.Context, files pods.Files, overwrite bool) error {
	p, warnings, err := cast(files)
	if err != nil {
		return err
	}
	a.say("%s", intake.Explain(p).Text(width()))
	if len(warnings) > 0 {
		a.say("\n%s", warnings.Error())
	}
	plan, err := planWrite(a.dir, files)
	if err != nil {
		return err
	}
	if len(plan.replaced) > 0 {
		a.say("\n%s", plan.difference())
	}
	if err := a.allowOverwrite(ctx, plan, overwrite); err != nil {
		return err
	}
	if err := a.consent(ctx, "\nWrite this pod to "+a.dir+"?"); err != nil {
		return err
	}
	return a.writePod(plan)
}

func (a *app) allowOverwrite(ctx context.Context, plan writePlan, overwrite bool) error {
	if len(plan.edited) == 0 || overwrite {
		return nil
	}
	edited := strings.Join(plan.edited, " and ")
	if a.terminal {
		return a.confirm(ctx, "There are edits by hand in "+edited+". Replace them, keeping a copy?")
	}
	return withHint(errors.New("there are edits by hand in "+edited+"; nothing was changed"),
		"carry the edits into the answers, or add --overwrite, which keeps a copy")
}

func (a *app) writePod(plan writePlan) error {
	kept, err := plan.write()
	for _, name := range kept {
		a.say("Kept the edited file as %s.", name)
	}
	if err != nil {
		return err
	}
	a.say("\nWrote %s.\nNext: %s", a.path(podFile), a.afterIntake())
	return a.removeDraft()
}

// afterIntake is the command to run once the pod is written.
func (a *app) afterIntake() string {
	if exists(a.path("keys")) {
		return a.command("apply")
	}
	return a.command("submit FILE --as PERSON")
}
