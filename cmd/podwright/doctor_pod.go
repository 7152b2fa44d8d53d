package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store/devjson"
	"github.com/podwright/podwright/store/supabase"
)

// unmadeStore speaks for a dev store that opening would create.
func (a *app) unmadeStore(s settings) (row, bool) {
	_, err := os.Stat(a.path("data/" + devjson.JournalName))
	if kind := s.get(storeSetting); kind != "" && kind != "dev" || !errors.Is(err, fs.ErrNotExist) {
		return row{}, false
	}
	if _, err := os.Stat(a.path("keys/" + ledger.CheckpointFile)); err == nil {
		return row{"store", failed, "the dev store is gone, and keys/ shows that it had a ledger", "restore data/ from a backup"}, true
	}
	return row{"store", noted, "the dev store, which is for development and pilots; the first run makes it", ""}, true
}

func (a *app) examineStore(ctx context.Context, f *folder) []row {
	_, err := f.Running(ctx)
	switch {
	case f.backend.retired:
		return []row{{"store", failed, "this dev store is retired", a.command("migrate")}}
	case errors.Is(err, desk.ErrNoVersion):
		err = nil
	}
	rows := []row{outcome("store", f.backend.name, err, a.command("ledger verify"))}
	if files, ok := f.backend.files.(*supabase.Files); ok {
		rows = append(rows, outcome("storage", "saved, read and deleted a test file", files.RoundTrip(ctx),
			"check "+projectSetting+" and "+keySetting))
	}
	return rows
}

func (a *app) examineLedger(ctx context.Context, f *folder) []row {
	err := f.notary.CheckKey(ctx)
	if errors.Is(err, archive.ErrNoKey) {
		state := failed
		if f.settings.get(storeSetting) == onSupabase { // another host may be the one that seals
			state = notWired
		}
		return []row{{"ledger", state, "there is no signing key here, so nothing is sealed from here", "restore keys/ from its backup"}}
	}
	if _, unstarted := f.Running(ctx); err == nil && errors.Is(unstarted, desk.ErrNoVersion) {
		return []row{{"ledger", noted, "the first run makes it, and its key", ""}}
	}
	return []row{outcome("ledger", "the key and the checkpoint match the store", err, a.command("ledger verify"))}
}

// examineVersion also returns the pod in force: the running version, or else the files.
func (a *app) examineVersion(ctx context.Context, f *folder) (*pods.Pod, []row) {
	var running *pods.Pod
	if f != nil {
		ctx, cancel := context.WithTimeout(ctx, examPatience)
		defer cancel()
		running, _ = f.Running(ctx) // the store's row reports an error
	}
	_, p, err := a.checked()
	switch {
	case err != nil:
		return running, []row{outcome(podFile, "", err, a.command("check"))}
	case running == nil:
		return p, []row{{podFile, works, "passes check", ""}}
	case running.Hash != p.Hash:
		return running, []row{{podFile, noted, "the files differ from the running version, which is the one tried here", a.command("apply")}}
	}
	return running, []row{{podFile, works, fmt.Sprintf("the files are the running version, %.12s", p.Hash), ""}}
}

func (a *app) examineEnvFile(context.Context) []row {
	info, err := os.Stat(a.path(envFile))
	if errors.Is(err, fs.ErrNotExist) || runtime.GOOS == "windows" {
		return nil
	}
	if err == nil && info.Mode().Perm()&0o077 != 0 {
		err = fmt.Errorf("its mode is %03o, which lets others at its secrets", info.Mode().Perm())
	}
	return []row{outcome(envFile, "only its owner can read it", err, "chmod 600 "+quoted(a.path(envFile)))}
}

func (a *app) examineDeliveries(ctx context.Context, f *folder) (rows []row) {
	troubles, err := f.Troubles(ctx)
	backlog, backlogErr := f.Backlog(ctx)
	if err := errors.Join(err, backlogErr); err != nil || len(troubles)+len(backlog) == 0 {
		return []row{outcome("deliveries", "none is stuck", err, a.command("ledger verify"))}
	}
	for _, system := range slices.Sorted(maps.Keys(backlog)) {
		rows = append(rows, row{"deliveries", noted, count(backlog[system], "document") + " waited on " + system, "once it is wired: " + a.command("resend --waiting "+system)})
	}
	for _, trouble := range troubles {
		state := failed
		if trouble.Status == cases.Unavailable { // its system is not wired, which is no failure
			state = noted
		}
		rows = append(rows, row{"deliveries", state, trouble.Text, "mend the cause, then: " + a.command("resend CASE")})
	}
	return rows
}
