package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/intake/tui"
	"github.com/podwright/podwright/pods"
)

// draftFile holds an unfinished interview, in the pod's folder.
const draftFile = ".intake-draft"

// interviewable is true where a screen can be drawn for someone who wants to be asked.
func (a *app) interviewable() bool { return a.terminal && !a.yes && os.Getenv("TERM") != "dumb" }

func (a *app) noInterview() error {
	why := "the interview needs a terminal"
	switch {
	case a.yes:
		why = "--yes asks nothing, so it needs ready answers"
	case a.terminal:
		why = "the interview cannot draw on this terminal (TERM=dumb)"
	}
	return withHint(errors.New(why), "%s, or --from FILE", a.command("intake --starter expenses --yes"))
}

func (a *app) interview(ctx context.Context, o intakeOptions) error {
	var reviewed []string // the edits by hand that the review has shown
	opts := tui.Options{
		In: a.in, Out: a.err, NoColor: os.Getenv("NO_COLOR") != "",
		ReadFile: a.readStaffList, Save: a.saveDraft,
		Plan: func(files pods.Files) (tui.Plan, error) {
			plan, err := a.planCast(files)
			reviewed = plan.edited
			return tui.Plan{Difference: plan.difference(), Edited: plan.edited, Next: a.afterIntake()}, err
		},
	}
	if err := a.startingPoint(o.starter, &opts); err != nil {
		return err
	}
	result, err := tui.Run(ctx, opts)
	if err != nil {
		return a.stopped(err)
	}
	// The folder may have changed while the review was open.
	plan, err := a.planCast(result.Files)
	if err == nil {
		err = a.allowOverwrite(ctx, plan, o.overwrite || result.Overwrite && slices.Equal(plan.edited, reviewed))
	}
	if err != nil {
		return a.stopped(err)
	}
	return a.writePod(plan)
}

func (a *app) planCast(answers pods.Files) (writePlan, error) {
	if _, _, err := cast(answers); err != nil {
		return writePlan{}, err
	}
	return planWrite(a.dir, answers)
}

// startingPoint is the starter, or else the pod's saved answers. The interview
// offers a draft before either.
func (a *app) startingPoint(starter string, opts *tui.Options) (err error) {
	if opts.Resume, err = a.loadDraft(); err != nil {
		return err
	}
	switch saved := a.path(intake.FileName); {
	case starter != "":
		opts.StartFiles, err = intake.StarterFiles(starter)
	case exists(saved):
		opts.StartFiles, err = answersFrom(saved)
	default:
		return nil
	}
	if err == nil {
		opts.Start, err = parseAnswers(opts.StartFiles)
	}
	return err
}

// stopped says how to go on with an interview that wrote no pod.
func (a *app) stopped(err error) error {
	if errors.Is(err, tui.ErrInterrupted) || errors.Is(err, context.Canceled) {
		err = errors.New("stopped with no pod written")
	}
	if !exists(a.path(draftFile)) {
		return err
	}
	return withHint(fmt.Errorf("%w; your answers are saved", err), "%s, to resume", a.command("intake"))
}

// readStaffList looks in the pod's folder, then where the command was typed.
func (a *app) readStaffList(name string) ([]byte, error) {
	if !filepath.IsAbs(name) && exists(a.path(name)) {
		name = a.path(name)
	}
	list, err := readAtMost(name, pods.MaxFileSize)
	return pods.TrimPeople(list), err
}

func (a *app) saveDraft(d tui.Draft) error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return replaceFile(a.path(draftFile), data, 0o600)
}

func (a *app) loadDraft() (*tui.Draft, error) {
	data, err := readIfThere(a.path(draftFile))
	if data == nil || err != nil {
		return nil, err
	}
	d := new(tui.Draft)
	if err := json.Unmarshal(data, d); err != nil {
		return nil, withHint(fmt.Errorf("the unfinished interview in %s is damaged: %w", a.path(draftFile), err), "delete that file to start afresh")
	}
	return d, nil
}

func (a *app) removeDraft() error {
	if err := os.Remove(a.path(draftFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
