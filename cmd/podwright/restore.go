package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store/devjson"
)

func (a *app) restoreCommand() *cobra.Command {
	return a.yesFlag(&cobra.Command{
		Use: "restore DIR", Short: "Put a backup into the pod's store", Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.restore(cmd.Context(), args[0]) },
	})
}

func (a *app) restore(ctx context.Context, dir string) error {
	if err := a.needPod(); err != nil {
		return err
	}
	s, err := a.loadSettings()
	if err != nil {
		return err
	}
	release, err := a.lockRunning((*flock.Flock).TryLock, "the pod is running, or another restore is: stop it first")
	if err != nil {
		return err
	}
	defer release()
	err = readBackup(ctx, dir, func(b archive.Backup, from archive.Place) error {
		if err := b.Fits(a.path("keys")); err != nil {
			return err
		}
		if kind := s.get(storeSetting); kind == "" || kind == "dev" {
			return a.restoreDev(ctx, b)
		}
		return a.restoreSupabase(ctx, s, b, from)
	})
	if err == nil {
		a.say("Restored. The pod does no work until the break is recorded.\nNext: %s", a.command(breakUsage))
	}
	return err
}

func (a *app) agreeToRestore(ctx context.Context, b archive.Backup) error {
	a.print("The backup is of %s, and verifies: %s, %s.", b.Taken.Format(time.RFC3339), count(b.Cases, "case"), count(int(b.Entries), "ledger entry"))
	a.print("What the pod did after that will not be in its store.")
	a.print("Warning: this undoes any later erasure, so erase those cases and people again. Later versions, leavers and pauses are undone too.")
	return a.consent(ctx, "Restore it?")
}

func (a *app) restoreSupabase(ctx context.Context, s settings, b archive.Backup, from archive.Place) error {
	anew := a.command("provision supabase --for-restore")
	target, err := a.openBackend(ctx, s)
	if err != nil {
		return withHint(err, "if the project is gone, give a new one's settings to: %s", anew)
	}
	defer target.Close()
	to := archive.Place{Store: target.Store, Files: target.files}
	if err := b.Into(to).Check(ctx); errors.Is(err, archive.ErrOtherHistory) {
		return withHint(errors.New("the pod's schema is not empty, and its ledger is insert-only"), "give a new project's settings to: %s", anew)
	} else if err != nil {
		return err
	}
	if err := a.agreeToRestore(ctx, b); err != nil {
		return err
	}
	p, err := desk.New(from.Store, from.Files, time.Now).Running(ctx)
	if err != nil {
		return err
	}
	if err := target.prepare(ctx, p); err != nil {
		return err
	}
	return b.Restore(ctx, to, a.path("keys"))
}

// restoreDev fills a store beside the pod's, and only then swaps the two.
func (a *app) restoreDev(ctx context.Context, b archive.Backup) error {
	old, err := a.openDev()
	if err == nil {
		err = errors.Join(old.Writable(), old.Close())
	}
	if damage := new(devjson.DamageError); err != nil && !errors.As(err, &damage) {
		return err
	}
	if err := a.agreeToRestore(ctx, b); err != nil {
		return err
	}
	staged := a.path("data/restoring")
	if err := os.RemoveAll(staged); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staged) }()
	dev, err := devjson.Open(staged)
	if err != nil {
		return err
	}
	if err := errors.Join(b.Restore(ctx, archive.Place{Store: dev, Files: dev.Files()}, a.path("keys")), dev.Close()); err != nil {
		return err
	}
	aside, err := os.MkdirTemp(a.path("data"), "replaced-"+time.Now().Format(time.DateOnly)+"-")
	if err != nil {
		return err
	}
	// The journal leaves first and comes last, so that it is never there without its files.
	if err := moveAll(a.path("data"), aside, devjson.JournalName, "files"); err != nil {
		return err
	}
	a.say("The store that was here is in %s. Erasure does not reach it, so delete it once you have no use for it.", aside)
	if err := moveAll(staged, a.path("data"), "files", devjson.JournalName); err != nil {
		return fmt.Errorf("put the restored store in place, which another restore will finish: %w", err)
	}
	return nil
}

func moveAll(from, to string, names ...string) error {
	for _, name := range names {
		if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
