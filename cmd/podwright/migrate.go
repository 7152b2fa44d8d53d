package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/check"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

// retiredKeys holds the checkpoint of a ledger that --fresh left behind.
var retiredKeys = filepath.Join("data", "keys")

func (a *app) migrateCommand() *cobra.Command {
	var fresh, abandon bool
	cmd := a.yesFlag(&cobra.Command{
		Use: "migrate", Short: "Move the pod from its dev store to Supabase", Args: takes(0),
		Long: "Move the pod from its dev store to Supabase, after `provision supabase`.\n\n" +
			"Stop the pod first. If the move is cut short, run this again.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.seizingDev(func(dev *devjson.Store) error {
				if abandon {
					return a.abandon(dev)
				}
				return a.migrate(cmd.Context(), dev, fresh)
			})
		},
	})
	cmd.Flags().BoolVar(&fresh, "fresh", false, "leave the cases behind and start a new ledger; keep claims, traits and cursors")
	cmd.Flags().BoolVar(&abandon, "abandon", false, "give up a move that was cut short, and go on with the dev store")
	cmd.MarkFlagsMutuallyExclusive("fresh", "abandon")
	return cmd
}

// seizingDev opens the dev store, with daemons and other migrations kept away.
func (a *app) seizingDev(do func(*devjson.Store) error) error {
	if err := a.needPod(); err != nil {
		return err
	}
	dev, err := a.openDev()
	if err != nil {
		return err
	}
	release, err := dev.Seize()
	if err == nil {
		defer release()
		err = do(dev)
	}
	return errors.Join(err, dev.Close())
}

func (a *app) abandon(dev *devjson.Store) error {
	switch state, err := dev.State(); {
	case err != nil:
		return err
	case state.Retired():
		return withHint(fmt.Errorf("it is too late to give up: the pod has moved to %s", state.MovedTo), "%s", a.command("migrate"))
	case !state.Frozen:
		a.say("Nothing to do: no move is under way.")
		return nil
	}
	if err := dev.Thaw(); err != nil {
		return err
	}
	a.say("The dev store takes writes again. What was copied stays closed, and a later migrate goes on from it.")
	return nil
}

// A migration is one run of the command. Retiring the dev store is its point of
// no return: the target is closed before it, and the dev store ever after.
type migration struct {
	*app
	dev      *devjson.Store
	desk     *desk.Desk // on dev
	target   backend
	home     string // the target's name
	copy     archive.Copy
	switched bool // .env names the target
}

func (a *app) migrate(ctx context.Context, dev *devjson.Store, fresh bool) (err error) {
	s, err := a.loadSettings()
	if err != nil {
		return err
	}
	m := &migration{app: a, dev: dev, desk: desk.New(dev, dev.Files(), time.Now), switched: s.saved[storeSetting] == onSupabase}
	switch id, err := store.Identities.Get(ctx, dev, store.IdentityKey); {
	case err != nil:
		return err
	case id.Rev == 0 && m.switched:
		a.say("Nothing to do: the pod is on Supabase.")
		return nil
	case id.Rev == 0:
		return withHint(errors.New("the dev store is empty, so there is nothing to move"), "switch the pod over with: %s", a.command("provision supabase"))
	}
	if m.target, err = a.openSupabase(ctx, s); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.target.Close()) }()
	m.home = m.target.name + " of " + s.get(projectSetting)
	m.copy = archive.Copy{
		From: archive.Place{Store: dev, Files: dev.Files()}, To: archive.Place{Store: m.target.Store, Files: m.target.files},
		Keys: a.path("keys"), Fresh: fresh, Progress: a.copyProgress(),
	}
	state, err := dev.State()
	if err != nil {
		return err
	}
	if !state.Retired() {
		if err := m.leave(ctx); err != nil {
			return err
		}
		state.MovedTo = m.home
	}
	return m.arrive(ctx, state.MovedTo)
}

// leave fills the target and retires the dev store. If it cannot, the pod goes
// on as it was.
func (m *migration) leave(ctx context.Context) error {
	if err := m.copy.Check(ctx); err != nil {
		return fmt.Errorf("move to %s: %w", m.home, err)
	}
	if err := m.showPlan(ctx); err != nil {
		return err
	}
	if err := m.consent(ctx, "Move the pod to "+m.home+"?"); err != nil {
		return err
	}
	if err := m.dev.Freeze(); err != nil {
		return err
	}
	m.say("The dev store is frozen. Verifying its ledger, then copying.")
	if err := m.fill(ctx); err != nil {
		if thawErr := m.dev.Thaw(); thawErr != nil {
			return errors.Join(err, thawErr)
		}
		m.say("The pod stays on its dev store, which takes writes again. A later migrate goes on from what was copied.")
		return err
	}
	if m.copy.Fresh {
		m.say("Compared: the counts and the rows match.")
	} else {
		m.say("Compared: the counts, the rows, the files' hashes and the tree's root match.")
	}
	return m.dev.Retire(m.home)
}

func (m *migration) fill(ctx context.Context) error {
	p, err := m.desk.Running(ctx)
	if errors.Is(err, desk.ErrNoVersion) {
		return m.copy.Run(ctx)
	}
	if err != nil {
		return err
	}
	if m.copy.Fresh { // which starts the version anew, when it is too late to refuse it
		files, err := m.desk.VersionFiles(ctx, p.Hash)
		if err != nil {
			return err
		}
		if _, findings := check.Pod(files); findings.Err() != nil {
			return findings.Err()
		}
	}
	if err := m.target.prepare(ctx, p); err != nil {
		return err
	}
	return m.copy.Run(ctx)
}

// arrive takes the steps that follow the retirement, each safe to repeat.
func (m *migration) arrive(ctx context.Context, movedTo string) error {
	arrival, err := m.copy.Arrived(ctx)
	if err != nil {
		return fmt.Errorf("the pod has moved to %s, and the settings name %s: %w", movedTo, m.home, err)
	}
	if arrival.Value.Open && m.switched {
		m.say("Nothing to do: the pod is on %s.", m.home)
		return nil
	}
	if arrival.Value.Fresh {
		if err := m.startAnew(ctx); err != nil {
			return err
		}
	}
	if err := m.saveSettings(map[string]string{storeSetting: onSupabase}); err != nil {
		return err
	}
	if err := m.copy.Open(ctx, m.path(retiredKeys)); err != nil {
		return withHint(err, "%s", m.command("migrate"))
	}
	m.say("The pod is now on %s.\nThe retired dev store stays in %s.", m.home, m.path("data"))
	if arrival.Value.Fresh {
		m.say("The old ledger's checkpoint is in %s.", m.path(retiredKeys))
	}
	m.say("Next: %s", m.command("run"))
	return nil
}

// startAnew begins the new ledger with the version that was running. Left to
// `run`, it would begin with the files on disk, which nobody may have applied.
func (m *migration) startAnew(ctx context.Context) error {
	p, err := m.desk.Running(ctx)
	if errors.Is(err, desk.ErrNoVersion) {
		return nil
	}
	if err != nil {
		return err
	}
	files, err := m.desk.VersionFiles(ctx, p.Hash)
	if err != nil {
		return err
	}
	return desk.New(m.target.Store, m.target.files, time.Now).Start(ctx, files, viaTerminal())
}
