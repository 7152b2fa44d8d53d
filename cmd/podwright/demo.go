package main

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
)

//go:embed sample/claim.eml
var demoRequest []byte

const demoStarter = "expenses"

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Take one case to its document in a temporary pod; you are the approver", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.castDemo(cmd.Flags().Changed("dir")); err != nil {
				return err
			}
			a.sealedOff = true
			return a.writing(cmd.Context(), func(f *folder) error { return a.demo(cmd.Context(), f) })
		},
	}
}

func (a *app) castDemo(dirGiven bool) error {
	files, err := intake.StarterFiles(demoStarter)
	if err != nil {
		return err
	}
	if _, _, err := cast(files); err != nil {
		return err
	}
	files[podFile] = append(files[podFile], "\n# Every case of this pod is a rehearsal, and reaches nobody.\nrehearsal: true\n"...)
	if !dirGiven {
		if a.dir, err = os.MkdirTemp("", "podwright-demo-"); err != nil {
			return err
		}
	} else if entries, _ := os.ReadDir(a.dir); len(entries) > 0 {
		return withHint(errors.New("demo needs an empty folder, and "+a.dir+" is not"), "leave out -C, and it makes a temporary one")
	}
	_, err = writePlan{dir: a.dir, files: files}.write()
	return err
}

func (a *app) demo(ctx context.Context, f *folder) error {
	p, err := a.start(ctx, f)
	if err != nil {
		return err
	}
	a.say("Cast a pod for %s in %s. It is a rehearsal, so nothing leaves this machine.", p.Client, a.dir)
	receipt, err := f.Submit(ctx, desk.Request{Uploads: []read.Upload{{Name: "claim.eml", Data: demoRequest}}, Via: viaTerminal()})
	if err != nil {
		return err
	}
	a.say("A request has come in. The agents have read and checked it:\n\n")
	m := &mesh.Mesh{Desk: f.Desk, Notary: f.notary, Log: slog.New(slog.DiscardHandler)}
	for shown := false; ; shown = true {
		if err := m.UntilIdle(ctx); err != nil {
			return err
		}
		v, err := f.Show(ctx, receipt.Cases[0])
		if err != nil {
			return err
		}
		if !shown {
			showCase(a.out, v)
		}
		switch {
		case v.Case.Ended():
			return a.endDemo(ctx, f, v)
		case !a.terminal || v.Waiting.Kind != cases.ApprovalWait:
			a.leaveDemo(v)
			return nil
		}
		word, err := a.askVerdict(ctx, v)
		if errors.Is(err, errDeclined) {
			a.leaveDemo(v)
			return nil
		}
		if _, err := f.Decide(ctx, v.ID, cases.Decision{Word: word, By: v.Waiting.On[0], Via: viaTerminal(), Digest: v.Digest}); err != nil {
			return err
		}
	}
}

func (a *app) askVerdict(ctx context.Context, v desk.View) (cases.Word, error) {
	person, _ := v.Pod.Person(v.Waiting.On[0])
	for question := "\nYou are the " + person.Name + ". Type approve or reject:"; ; question = "Only approve or reject decides. Type one:" {
		answer, err := a.ask(ctx, question)
		if word := cases.Word(strings.ToLower(answer)); err != nil || word == cases.Approve || word == cases.Reject {
			return word, err
		}
	}
}

func (a *app) leaveDemo(v desk.View) {
	a.say("\nSilence advances nothing, so the case waits for you.")
	a.sayNext(v)
	for _, words := range []string{"run --until-idle", "cases fetch " + v.ID + " " + quoted(a.path("out")), "ledger verify"} {
		a.say("Then: %s", a.command(words))
	}
}

func (a *app) endDemo(ctx context.Context, f *folder, v desk.View) error {
	if v.Document == nil {
		a.say("\nThe case is %s, so no document exists.", v.Status)
	} else {
		paths, err := fetchCase(ctx, f, v, a.path("out"))
		if err != nil {
			return err
		}
		a.print("\nThe document: %s", paths[0])
	}
	if err := f.notary.Seal(ctx); err != nil {
		return err
	}
	report, err := f.notary.Verify(ctx, nil)
	if err != nil {
		return err
	}
	if err := a.printReport(report); err != nil {
		return err
	}
	a.dir = "my-pod"
	a.say("\nNext, cast a pod of your own: %s", a.command("intake --starter "+demoStarter))
	return nil
}
