package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/connectors/mail"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/mesh"
)

type runOptions struct {
	untilIdle        bool
	listen, backfill string
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use: "run", Short: "Run the pod", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, _, err := a.checked(); err != nil {
				return err
			}
			return a.writing(cmd.Context(), func(f *folder) error { return a.run(cmd.Context(), f, o) })
		},
	}
	cmd.Flags().BoolVar(&o.untilIdle, "until-idle", false, "take in what has arrived, do all that is due, then exit")
	cmd.Flags().StringVar(&o.listen, "listen", "", "the `ADDR` to serve on; the default is "+defaultListen)
	cmd.Flags().StringVar(&o.backfill, "backfill", "", "first take in older mail, from this `DATE` on")
	return cmd
}

func (a *app) run(ctx context.Context, f *folder, o runOptions) error {
	release, err := f.backend.attend()
	if err != nil {
		return err
	}
	defer release()
	p, err := a.start(ctx, f)
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(a.err, nil))
	m := &mesh.Mesh{Desk: f.Desk, Notary: f.notary, Log: log, Wire: a.wirer(log)}
	defer m.Close()
	m.PublicURL = publicURL(f.settings)
	triggers := &hooks{app: a, mesh: m}
	links, unwired, err := a.links(p, f.settings)
	closed, hookErr := triggers.open(p)
	model, modelErr := a.openModel("", f.settings)
	if err := errors.Join(err, hookErr, modelErr); err != nil {
		return withHint(err, "%s", a.command("doctor"))
	}
	a.say("Running %s for %s on %s.", p.Job.Name, p.Client, f.backend.name)
	if m.Model = model; model != nil {
		a.say("  The agents use the model %s.", model.Name())
	} else {
		a.say("  No model is set: %s.", withoutModel)
	}
	for _, name := range append(unwired, closed...) {
		a.say("  %s is not wired: nothing is sent to it or taken from it.", name)
	}
	a.noteUnapplied(p)
	if err := a.backfill(ctx, m, p, links, o.backfill); err != nil {
		return err
	}
	if o.untilIdle {
		return m.UntilIdle(ctx)
	}
	l, err := listen(o.listen, f.settings)
	if err != nil {
		return err
	}
	a.say("Listening on http://%s", l.Addr())
	a.say("  To sign in to the console there: %s", a.command("login "+p.Owner().ID))
	routes := http.NewServeMux()
	routes.Handle("/hooks/{name}", triggers)
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return a.serveConsole(ctx, f, m, l, routes) })
	g.Go(func() error { return m.Run(ctx) })
	return g.Wait()
}

func (a *app) backfill(ctx context.Context, m *mesh.Mesh, p *pods.Pod, links []mesh.Link, date string) error {
	if date == "" {
		return nil
	}
	since, err := time.ParseInLocation(time.DateOnly, date, p.Location())
	if err != nil {
		return fmt.Errorf("--backfill %q is not a date such as 2026-01-05", date)
	}
	err = errors.New("--backfill needs a mailbox that is wired")
	for _, link := range links {
		if box, ok := link.Listener.(*mail.Mailbox); ok && !p.Rehearsal {
			var n int
			if n, err = box.Backfill(ctx, m.Inbox(link.Name, link.Channel), since); err != nil {
				return err
			}
			a.say("  %s: went through %s since %s.", link.Name, count(n, "mail"), date)
		}
	}
	return err
}
