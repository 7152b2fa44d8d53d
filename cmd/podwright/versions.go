package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
	"github.com/podwright/podwright/pods/desk"
)

func (a *app) versionsCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return a.reading(cmd.Context(), func(f *folder) error { return a.listVersions(cmd.Context(), f) })
	}
	cmd := a.jsonFlag(&cobra.Command{Use: "versions", Short: "List, compare and restore the pod's versions", Args: cobra.NoArgs, RunE: list})
	var o applyOptions
	cmd.AddCommand(
		a.jsonFlag(&cobra.Command{Use: "list", Short: "List the versions, oldest first", Args: takes(0), RunE: list}),
		a.jsonFlag(&cobra.Command{
			Use: "diff A [B]", Short: "Compare a version with another, or with the running one", Args: cobra.RangeArgs(1, 2),
			RunE: func(cmd *cobra.Command, args []string) error {
				return a.reading(cmd.Context(), func(f *folder) error { return a.compareVersions(cmd.Context(), f, args) })
			},
		}),
		a.applyFlags(&o, &cobra.Command{
			Use: "restore VERSION", Short: "Write a version's files to the folder, and apply it", Args: takes(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return a.opening(o)(cmd.Context(), func(f *folder) error { return a.restoreVersion(cmd.Context(), f, args[0], o) })
			},
		}),
	)
	return cmd
}

type listedVersion struct {
	desk.Application
	Changes []string `json:"changes"`
}

func (a *app) listVersions(ctx context.Context, f *folder) error {
	all, err := f.Applications(ctx)
	if err != nil {
		return err
	}
	var list []listedVersion
	var last *pods.Pod
	for _, v := range all {
		p, err := f.Version(ctx, v.Version)
		if err != nil {
			return err
		}
		changes := []string{"The first version."}
		if last != nil {
			changes = desk.Changes(last, p)
		}
		list, last = append(list, listedVersion{v, changes}), p
	}
	if a.json {
		return a.printJSON(list)
	}
	for _, v := range list {
		state := map[bool]string{true: "  running"}[v.Running]
		a.print("%.12s  %s  by %s%s", v.Version, v.At.In(last.Location()).Format("2006-01-02 15:04 MST"), cmp.Or(v.By, "(unknown)"), state)
		if len(v.Changes) > 1 {
			a.print("  %s (and %d more)", v.Changes[0], len(v.Changes)-1)
		} else if len(v.Changes) == 1 {
			a.print("  %s", v.Changes[0])
		}
	}
	a.noteUnapplied(last)
	return nil
}

// version finds the version that an argument names.
func (a *app) version(ctx context.Context, f *folder, prefix string) (*pods.Pod, pods.Files, error) {
	hash, err := f.ResolveVersion(ctx, prefix)
	if err != nil {
		return nil, nil, withHint(err, "%s", a.command("versions"))
	}
	files, err := f.VersionFiles(ctx, hash)
	if err != nil {
		return nil, nil, err
	}
	p, err := f.Version(ctx, hash)
	return p, files, err
}

func (a *app) compareVersions(ctx context.Context, f *folder, names []string) error {
	running, err := f.Running(ctx)
	if err != nil {
		return err
	}
	from, before, err := a.version(ctx, f, names[0])
	if err != nil {
		return err
	}
	to, after, err := a.version(ctx, f, append(names, running.Hash)[1])
	if err != nil {
		return err
	}
	changes, lines := desk.Changes(from, to), difference(before, after)
	switch {
	case a.json:
		return a.printJSON(struct {
			From    string   `json:"from"`
			To      string   `json:"to"`
			Changes []string `json:"changes"`
			Diff    string   `json:"diff"`
		}{from.Hash, to.Hash, changes, lines})
	case from.Hash == to.Hash:
		a.print("Both are version %.12s.", to.Hash)
	default:
		a.print("%s", changeText(from.Hash, to.Hash, changes, lines))
	}
	return nil
}

func (a *app) restoreVersion(ctx context.Context, f *folder, prefix string, o applyOptions) error {
	_, files, err := a.version(ctx, f, prefix)
	if err != nil {
		return err
	}
	p, findings := check.Pod(files)
	if err := findings.Err(); err != nil {
		return err
	}
	running, err := f.Running(ctx)
	if err != nil {
		return err
	}
	stored, err := f.VersionFiles(ctx, running.Hash)
	if err != nil {
		return err
	}
	return a.apply(ctx, f, files, p, o, func() error { return a.writeVersion(files, stored) })
}

// writeVersion makes the folder hold the files and no other skill. What it
// replaces is either in the stored version or kept as a copy.
func (a *app) writeVersion(files, stored pods.Files) error {
	names := slices.Collect(maps.Keys(files))
	skills, err := os.ReadDir(a.path("skills"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range skills {
		name := "skills/" + entry.Name()
		if _, ok := pods.SkillName(name); ok && !entry.IsDir() && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	// Removals come first, since some disks take reader.md and Reader.md for one file.
	slices.Reverse(names)
	for _, name := range names {
		if err := a.writeVersionFile(name, files, stored); err != nil {
			return fmt.Errorf("restore %s: %w", name, err)
		}
	}
	return nil
}

func (a *app) writeVersionFile(name string, files, stored pods.Files) error {
	if !fs.ValidPath(name) {
		return errors.New("it lies outside the pod's folder")
	}
	old, err := readIfThere(a.path(name))
	if err != nil {
		return err
	}
	data, wanted := files[name]
	_, skill := pods.SkillName(name)
	staff := !skill && name != podFile
	if wanted && old != nil && (bytes.Equal(old, data) || staff && bytes.Equal(pods.TrimPeople(old), data)) {
		return nil
	}
	if old != nil && !bytes.Equal(old, stored[name]) {
		path, err := keepCopy(a.dir, name, old)
		if err != nil {
			return err
		}
		a.say("Kept the edited file as %s.", path)
	}
	if !wanted {
		return os.Remove(a.path(name))
	}
	return replaceFile(a.path(name), data, 0o644)
}
