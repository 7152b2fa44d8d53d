package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/render"
)

// app is one run of the program.
type app struct {
	in       io.Reader
	out, err io.Writer
	terminal bool // a person is there to be asked
	typed    chan string

	dir  string
	json bool
	yes  bool
	// sealedOff ignores the environment's settings, which belong to some real pod.
	sealedOff bool
}

const (
	exitError = 1
	exitFault = 3
)

// A fault is what a check found, as against something that stopped it running.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// hinted carries the next thing to try along with an error.
type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

func withHint(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "podwright",
		Short: "Cast and run a pod of agents and human approvers",
		Long: "Podwright carries one business job from request to signed-off document.\n" +
			"Agents produce, people decide, systems record, and silence advances nothing.\n\n" +
			"New here? Run: podwright demo",
		Version: thisBuild().String(), SilenceErrors: true, SilenceUsage: true,
	}
	root.Flags().Bool("version", false, "print the version") // else cobra would take -v too
	root.SetVersionTemplate("podwright {{.Version}}\n")
	root.PersistentFlags().StringVarP(&a.dir, "dir", "C", ".", "the pod's folder")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return withHint(err, "%s --help", cmd.CommandPath()) })
	root.AddCommand(
		a.demoCommand(), a.intakeCommand(), a.checkCommand(), a.explainCommand(), a.runCommand(), a.applyCommand(),
		a.versionsCommand(), a.schemaCommand(),
		a.submitCommand(), a.casesCommand(), a.answerCommand(), a.amendCommand(), a.withdrawCommand(),
		a.connectCommand(), a.doctorCommand(), a.tryCommand(), a.evalCommand(),
		a.decideCommand(), a.ledgerCommand(), a.evidenceCommand(), a.provisionCommand(), a.resendCommand(), a.loginCommand(), a.statusCommand(),
		a.reverseCommand(), a.awayCommand(), a.pauseCommand(true), a.pauseCommand(false), a.migrateCommand(),
		a.backupCommand(), a.restoreCommand(), a.eraseCommand(), a.versionCommand(),
	)
	a.complete(root)
	return root
}

// group is a command that only holds others. A word that names none is an error.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

// takes requires exactly n arguments, and shows the usage otherwise.
func takes(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return withHint(fmt.Errorf("%s takes %s, not %d", cmd.Name(), count(n, "argument"), len(args)), "%s", cmd.UseLine())
		}
		return nil
	}
}

// execute is the one place that turns errors into words and exit codes.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(args)
	root.SetOut(a.out)
	root.SetErr(a.err)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	var findings pods.Findings
	if errors.As(err, &findings) {
		a.say("%s", findings.Error())
		a.say("podwright: %s; nothing was changed", count(len(findings.Faults()), "fault"))
		return exitFault
	}
	a.say("podwright: %v", err)
	if h := (hinted{}); errors.As(err, &h) {
		a.say("Try: %s", h.hint)
	}
	if errors.As(err, &fault{}) || errors.Is(err, archive.ErrDiverged) {
		return exitFault
	}
	return exitError
}

// say writes to stderr, and print to stdout. Neither lets a control character
// in someone's text reach the terminal.
func (a *app) say(format string, args ...any)   { writeLines(a.err, format, args...) }
func (a *app) print(format string, args ...any) { writeLines(a.out, format, args...) }

func writeLines(w io.Writer, format string, args ...any) {
	for line := range strings.SplitSeq(strings.TrimSuffix(fmt.Sprintf(format, args...), "\n"), "\n") {
		fmt.Fprintln(w, render.Line(line))
	}
}

func (a *app) jsonFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

func (a *app) yesFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "go ahead without asking")
	return cmd
}

func (a *app) printJSON(v any) error {
	enc := json.NewEncoder(a.out)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ry"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
