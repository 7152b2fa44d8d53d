package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/store/devjson"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup DIR", Short: "Copy the pod's rows, ledger and files to a new folder", Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.reading(cmd.Context(), func(f *folder) error { return a.backup(cmd.Context(), f, args[0]) })
		},
	}
}

func (a *app) backup(ctx context.Context, f *folder, dir string) error {
	if _, err := f.Running(ctx); err != nil {
		return fmt.Errorf("back up the pod: %w", err)
	}
	if names, err := os.ReadDir(dir); len(names) > 0 {
		return fmt.Errorf("back up to %s: it is not empty; name a new or empty folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := errors.Join(disk.MkdirAll(dir), disk.Private(dir)); err != nil {
		return err
	}
	err := a.copyOut(ctx, f, dir)
	if err == nil {
		err = readBackup(ctx, dir, func(b archive.Backup, _ archive.Place) error {
			a.say("Backed up and verified in %s: %s and %s, with their files.", dir, count(b.Cases, "case"), count(int(b.Entries), "ledger entry"))
			a.say("It holds personal data. It does not hold the signing key or %s: keep those, and the pod's own files, elsewhere.", envFile)
			return nil
		})
	}
	if err == nil {
		return nil
	}
	if errors.Is(err, archive.ErrBusy) {
		err = withHint(archive.ErrBusy, "stop the pod, or hold its work with: %s", a.command("pause"))
	}
	return errors.Join(err, os.RemoveAll(filepath.Join(dir, "data")), os.RemoveAll(filepath.Join(dir, "keys")))
}

func (a *app) copyOut(ctx context.Context, f *folder, dir string) error {
	dev, err := devjson.Open(filepath.Join(dir, "data"))
	if err != nil {
		return err
	}
	c := archive.Copy{
		From: archive.Place{Store: f.backend.Store, Files: f.backend.files}, To: archive.Place{Store: dev, Files: dev.Files()}, Keys: a.path("keys"),
	}
	return errors.Join(c.Backup(ctx, filepath.Join(dir, "keys"), time.Now), dev.Close())
}

// readBackup opens a backup, and hands it over only if it is whole.
func readBackup(ctx context.Context, dir string, do func(archive.Backup, archive.Place) error) error {
	if _, err := os.Stat(filepath.Join(dir, "data", devjson.JournalName)); err != nil {
		return fmt.Errorf("%s is not a folder that `podwright backup` wrote: %w", dir, err)
	}
	damaged := func(err error) error {
		return fault{fmt.Errorf("the backup in %s is damaged, so use another: %w", dir, err)}
	}
	dev, err := devjson.Open(filepath.Join(dir, "data"))
	if damage := new(devjson.DamageError); errors.As(err, &damage) {
		return damaged(err)
	}
	if err != nil {
		return fmt.Errorf("open the backup, whose folder must be writable: %w", err)
	}
	defer dev.Close()
	place := archive.Place{Store: dev, Files: dev.Files()}
	b, err := archive.OpenBackup(ctx, place, filepath.Join(dir, "keys"))
	if err != nil && ctx.Err() == nil {
		return damaged(err)
	}
	if err != nil {
		return err
	}
	return do(b, place)
}
