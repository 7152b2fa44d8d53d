package main

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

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
	if err := m.UntilIdle(ctx); err != nil {
		return err
	}
	v, err := f.Show(ctx, receipt.Cases[0])
	if err != nil {
		return err
	}
	if showCase(a.out, v); !a.terminal {
		a.leaveDemo(v)
		return nil
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	invitation, err := f.Invite(ctx, v.Waiting.On[0], viaTerminal())
	if err != nil {
		return errors.Join(err, l.Close())
	}
	a.say("\nTo decide in a browser, open this and type the code %s:\n%s", invitation.Code, invitation.URL("http://"+l.Addr().String(), "/cases/"+v.ID))
	g, ctx := errgroup.WithContext(ctx)
	ctx, stop := context.WithCancel(ctx)
	g.Go(func() error { return a.serveConsole(ctx, f, m, desk.NewCatalog(f.Desk), l, http.NewServeMux()) })
	g.Go(func() error {
		defer stop()
		return a.decideDemo(ctx, f, m, v)
	})
	return g.Wait()
}

// decideDemo takes the verdict from the terminal or the console, whichever comes first.
func (a *app) decideDemo(ctx context.Context, f *folder, m *mesh.Mesh, v desk.View) error {
	asking, decided := context.WithCancel(ctx)
	defer decided()
	go func() {
		for tick := time.Tick(200 * time.Millisecond); asking.Err() == nil; <-tick {
			if now, err := f.Show(asking, v.ID); err == nil && now.State != v.State {
				decided()
			}
		}
	}()
	word, err := a.askVerdict(asking, v)
	inConsole := err != nil && asking.Err() != nil && ctx.Err() == nil
	switch {
	case err == nil:
		_, err = f.Decide(ctx, v.ID, cases.Decision{Word: word, By: v.Waiting.On[0], Via: viaTerminal(), Digest: v.Digest})
	case inConsole:
		err = nil
	default:
		a.leaveDemo(v)
		return nil
	}
	if err = errors.Join(err, m.UntilIdle(ctx)); err != nil {
		return err
	}
	now, err := f.Show(ctx, v.ID)
	if err != nil {
		return err
	}
	if !now.Case.Ended() {
		a.leaveDemo(now)
	} else if err := a.endDemo(ctx, f, now); err != nil {
		return err
	}
	if inConsole {
		_, _ = a.ask(ctx, "\nThe console stays open until you press Enter.") // any way of ending will do
	}
	return nil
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
	a.say("\nNext, cast a pod of your own: %s", (&app{dir: "my-pod"}).command("intake"))
	return nil
}
