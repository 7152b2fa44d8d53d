package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/connectors/mail"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
)

const maxWorkers = 1000

type runOptions struct {
	untilIdle           bool
	workers             int
	listen, backfill    string
	metrics             string
	logFormat, logLevel string
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use: "run", Short: "Run the pod", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.workers < 1 || o.workers > maxWorkers {
				return fmt.Errorf("--workers is %d: give a number from 1 to %d", o.workers, maxWorkers)
			}
			return a.logging(o.logFormat, o.logLevel, func(log *slog.Logger) error {
				if _, _, err := a.checked(); err != nil {
					return err
				}
				if !o.untilIdle {
					unmark, err := a.markDaemon(cmd.Context())
					if err != nil {
						return err
					}
					defer unmark()
					return a.daemon(cmd.Context(), func(ctx context.Context, f *folder) error { return a.run(ctx, f, o, log) })
				}
				return a.writing(cmd.Context(), func(f *folder) error { return a.run(cmd.Context(), f, o, log) })
			})
		},
	}
	cmd.Flags().BoolVar(&o.untilIdle, "until-idle", false, "take in what has arrived, do all that is due, then exit")
	cmd.Flags().IntVar(&o.workers, "workers", mesh.DefaultWorkers, "carry up to `N` cases at once")
	cmd.Flags().StringVar(&o.listen, "listen", "", "the `ADDR` to serve on; the default is "+defaultListen)
	cmd.Flags().StringVar(&o.backfill, "backfill", "", "first take in older mail, from this `DATE` on")
	cmd.Flags().StringVar(&o.metrics, "metrics", "", "serve Prometheus metrics at /metrics on this `ADDR`")
	cmd.Flags().StringVar(&o.logFormat, "log-format", "", "the log's `FORMAT`: text, the default, or json")
	cmd.Flags().StringVar(&o.logLevel, "log-level", "", "the least `LEVEL` to log: debug, info, warn or error; the default is info")
	cmd.MarkFlagsMutuallyExclusive("until-idle", "metrics")
	return cmd
}

func (a *app) run(ctx context.Context, f *folder, o runOptions, log *slog.Logger) error {
	release, err := f.backend.attend()
	if err != nil {
		return err
	}
	defer release()
	p, err := a.start(ctx, f)
	if err != nil {
		return err
	}
	m := &mesh.Mesh{Desk: f.Desk, Notary: f.notary, Log: log, Wire: a.wirer(log), Workers: o.workers, Drain: drainWithin, Halt: errBroken}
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
	return a.runAndServe(ctx, f, p, m, triggers, o)
}

// runAndServe serves and carries until ctx ends, and then lets what is under way finish.
func (a *app) runAndServe(ctx context.Context, f *folder, p *pods.Pod, m *mesh.Mesh, triggers http.Handler, o runOptions) error {
	l, err := listen(o.listen, f.settings)
	if err != nil {
		return err
	}
	paceCollector()
	catalog := desk.NewCatalog(f.Desk)
	g, running := errgroup.WithContext(ctx)
	if o.metrics != "" {
		scraped, err := net.Listen("tcp", o.metrics)
		if err != nil {
			return withHint(fmt.Errorf("--metrics: %w", err), "a free HOST:PORT, such as 127.0.0.1:9464")
		}
		metrics := measure(f, m, catalog)
		g.Go(func() error { return serve(running, scraped, metrics, m.Log) })
		a.say("Metrics are at http://%s/metrics", scraped.Addr())
	}
	a.say("Listening on http://%s", l.Addr())
	a.say("  To sign in to the console there: %s", a.command("login "+p.Owner().ID))
	routes := http.NewServeMux()
	routes.Handle("/hooks/{name}", triggers)
	g.Go(func() error { return a.serveConsole(running, f, m, catalog, l, routes) })
	g.Go(func() error { return m.Run(running) })
	if <-running.Done(); ctx.Err() != nil && !errors.Is(context.Cause(ctx), errBroken) {
		m.Log.Info("stopping once the work under way is done; a second signal stops at once", "within", drainWithin.String())
	}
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
