package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/slack"
	"github.com/podwright/podwright/connectors/teams"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/pods"
)

func (a *app) connectCommand() *cobra.Command {
	var signIn bool
	cmd := &cobra.Command{
		Use: "connect NAME", Short: "Wire one system, a webhook trigger or the model", Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.connect(cmd.Context(), strings.ToLower(args[0]), signIn)
		},
	}
	cmd.Flags().BoolVar(&signIn, "sign-in", false, "sign in to a Microsoft 365 or Gmail mailbox in a browser")
	return a.yesFlag(cmd)
}

func (a *app) connect(ctx context.Context, name string, signIn bool) error {
	_, p, err := a.checked()
	if err != nil {
		return err
	}
	system, isSystem := p.System(name)
	if signIn && system.Kind != pods.MailboxSystem {
		return fmt.Errorf("--sign-in is for a mailbox, and the pod has none named %q", name)
	}
	return a.reading(ctx, func(f *folder) error {
		w := &walkthrough{app: a, folder: f, name: name, trial: newTrial(f.settings)}
		switch {
		case name == modelName:
			return w.model(ctx)
		case isSystem:
			return w.system(ctx, p, system, signIn)
		case slices.Contains(hookNames(p), name):
			return w.hook(ctx)
		}
		return a.nothingToConnect(p, name)
	})
}

func hookNames(p *pods.Pod) (names []string) {
	for _, t := range p.Triggers {
		if t.Kind == pods.WebhookTrigger {
			names = append(names, t.Name)
		}
	}
	return names
}

func (a *app) nothingToConnect(p *pods.Pod, name string) error {
	for _, t := range p.Triggers {
		if t.Name == name && t.System != "" {
			return withHint(fmt.Errorf("%s works through the system %s", name, t.System), "%s", a.command("connect "+t.System))
		}
	}
	names := hookNames(p)
	for _, s := range p.Systems {
		if s.Kind != pods.NoConnector {
			names = append(names, s.Name)
		}
	}
	err := fmt.Errorf("the pod has no system or webhook trigger named %q", name)
	return withHint(err, "one of %s, or declare it in %s", strings.Join(append(names, modelName), ", "), podFile)
}

// A walkthrough takes one system or trigger from its questions to its saved settings.
type walkthrough struct {
	*app
	folder *folder
	name   string
	trial  *trial
	// agreed is set once a person has typed or signed in, which is consent to save.
	agreed bool
}

func (w *walkthrough) variable(suffix string) string { return connectors.Variable(w.name, suffix) }

func (w *walkthrough) asking() bool { return w.terminal && !w.yes }

func (w *walkthrough) system(ctx context.Context, p *pods.Pod, system pods.System, signIn bool) error {
	var needs []connectors.Need
	var err error
	switch system.Kind {
	case pods.MailboxSystem:
		needs, err = w.mailbox(ctx, signIn)
	case pods.SlackSystem:
		w.slackGuide(p)
		needs = slack.Needs(w.name)
		err = w.gather(ctx, needs)
	case pods.TeamsSystem:
		w.teamsGuide()
		needs = teams.Needs(w.name)
		err = w.gather(ctx, needs)
	case pods.WebhookSystem:
		w.say("%s gets each approved document as a signed POST.", w.name)
		needs = webhook.Needs(w.name)
		err = w.gather(ctx, needs)
	case pods.MCPSystem:
		needs, err = w.mcp(ctx)
	default:
		return fmt.Errorf("%s is of kind %s, which has nothing to wire", w.name, system.Kind)
	}
	if err != nil {
		return err
	}
	if err := w.try(ctx, func(ctx context.Context) []row { return w.trySystem(ctx, system) }); err != nil {
		return err
	}
	backlog, err := w.folder.Backlog(ctx)
	if err != nil {
		return err
	}
	waited := backlog[w.name]
	if waited > 0 {
		w.say("%s waited for %s. Any that was passed on by hand would be there twice.", count(waited, "document"), w.name)
	}
	if err := w.save(ctx, needs); err != nil || waited == 0 {
		return err
	}
	return w.release(ctx, waited)
}

func (w *walkthrough) slackGuide(p *pods.Pod) {
	manifest, link := slack.Manifest(p.Job.Name)
	w.say("%s needs a Slack app of its own, which nothing else listens on. Its manifest:", w.name)
	w.print("%s", manifest)
	w.say("1. Create the app from it with this link:")
	w.print("%s", link)
	w.say("2. Under Basic Information, make an app-level token with connections:write.\n" +
		"3. Install the app to the workspace, which gives its bot token.")
}

func (w *walkthrough) teamsGuide() {
	w.say("%s gets a card when something waits for a person. The whole channel reads it, so it holds no values.\n"+
		"1. In the channel's menu, open Workflows and choose \"Send webhook alerts to a channel\".\n"+
		"2. Save the workflow, and copy its address.", w.name)
	if publicURL(w.folder.settings) == "" {
		w.say("Cards have a button to the case only once %s is set.", publicSetting)
	}
}

func (w *walkthrough) try(ctx context.Context, probe func(context.Context) []row) error {
	rows := within(ctx, w.name, probe)
	if err := ctx.Err(); err != nil {
		return errDeclined
	}
	if len(rows) == 1 && rows[0].State == notWired {
		return withHint(fmt.Errorf("%s has no settings to try", w.name), "run this on a terminal, or put them in the environment and add --yes")
	}
	w.say("%s", rowsText(rows))
	if tally(rows, failed) > 0 {
		return fault{fmt.Errorf("%s does not work with these settings; nothing was saved", w.name)}
	}
	return nil
}

// save keeps whatever was tried and is not in .env already.
func (w *walkthrough) save(ctx context.Context, needs []connectors.Need) error {
	values := w.trial.changes()
	for _, need := range needs {
		values[need.Name] = w.trial.Get(need.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if outside := os.Getenv(name); outside != "" && outside != values[name] {
			w.say("Unset %s: the environment has another value, which comes before the saved one.", name)
		}
	}
	maps.DeleteFunc(values, func(name, value string) bool { return w.folder.settings.saved[name] == value })
	if len(values) == 0 {
		w.say("%s is wired, and %s already has its settings.", w.name, w.path(envFile))
		return nil
	}
	if !w.agreed {
		if err := w.consent(ctx, "Save these settings?"); err != nil {
			return fmt.Errorf("nothing was saved: %w", err)
		}
	}
	if err := w.saveSettings(values); err != nil {
		return err
	}
	w.say("%s is wired, and its settings are saved in %s. Restart a running daemon to use them.", w.name, w.path(envFile))
	return nil
}

func (w *walkthrough) release(ctx context.Context, waited int) error {
	if err := w.consent(ctx, fmt.Sprintf("Send %s now?", count(waited, "document"))); err != nil {
		w.say("Nothing was sent. To send what waited: %s", w.command("resend --waiting "+w.name))
		return nil //nolint:nilerr // the system is wired either way
	}
	return w.writing(ctx, func(f *folder) error { return w.sayQueued(f.SendBacklog(ctx, w.name)) })
}

// hook wires a webhook trigger. A secret that callers already use is replaced only on a terminal.
func (w *walkthrough) hook(ctx context.Context) error {
	variable := w.variable("SECRET")
	w.say("%s takes requests at POST /hooks/%[1]s from callers that hold its secret, %s.", w.name, variable)
	w.agreed = w.terminal
	fresh := w.trial.Get(variable) == "" ||
		w.asking() && w.confirm(ctx, "It has one. Replace it, and shut out the callers that use it?") == nil
	if ctx.Err() != nil {
		return errDeclined
	}
	if fresh {
		w.trial.set(variable, webhook.NewSecret())
	}
	if _, err := webhook.OpenTrigger(w.name, w.trial); err != nil {
		return fault{err}
	}
	if err := w.save(ctx, webhook.TriggerNeeds(w.name)); err != nil {
		return err
	}
	if fresh {
		w.say("Here is the secret, which is not shown again:")
		w.print("%s", w.trial.Get(variable))
	}
	w.say("With the secret in $SECRET and the pod running:\n"+
		"  curl http://%s/hooks/%s \\\n"+
		"    -H \"Authorization: Bearer $SECRET\" -H 'Idempotency-Key: first-try' \\\n"+
		"    -F requester=PERSON -F file=@document.pdf", defaultListen, w.name)
	return nil
}
