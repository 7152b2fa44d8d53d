package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/check"
	"github.com/podwright/podwright/pods/desk"
)

const podFile = "pod.yaml"

// A folder is an open pod: its settings, its store and its keys.
type folder struct {
	*desk.Desk
	backend  backend
	notary   *archive.Notary
	settings settings
}

func (a *app) path(name string) string { return filepath.Join(a.dir, name) }

func (a *app) needPod() error {
	_, err := os.Stat(a.path(podFile))
	if errors.Is(err, fs.ErrNotExist) {
		return withHint(fmt.Errorf("there is no %s in %s", podFile, a.dir), "name the pod's folder with -C, or cast one with: %s", a.command("intake"))
	}
	return err
}

// files reads the pod as it is on disk, which may not be the running version.
func (a *app) files() (pods.Files, error) {
	if err := a.needPod(); err != nil {
		return nil, err
	}
	return pods.ReadFiles(os.DirFS(a.dir))
}

// checked is files for a pod that passes check.
func (a *app) checked() (pods.Files, *pods.Pod, error) {
	files, err := a.files()
	if err != nil {
		return nil, nil, err
	}
	p, findings := check.Pod(files)
	return files, p, findings.Err()
}

// reading opens the pod for a command that only looks.
func (a *app) reading(ctx context.Context, do func(*folder) error) error {
	if err := a.needPod(); err != nil {
		return err
	}
	s, err := a.loadSettings()
	if err != nil {
		return err
	}
	b, err := a.openBackend(ctx, s)
	if err != nil {
		return err
	}
	if err := archive.Usable(ctx, b.Store); err != nil {
		return errors.Join(err, b.Close())
	}
	f := &folder{Desk: desk.New(b.Store, b.files, time.Now), backend: b, notary: archive.NewNotary(b.Store, a.path("keys")), settings: s}
	return errors.Join(do(f), b.Close())
}

// writing opens the pod for a command that records something. Nothing is built
// on a ledger that has lost entries, and what was recorded is sealed on the way out.
func (a *app) writing(ctx context.Context, do func(*folder) error) error {
	return a.reading(ctx, func(f *folder) error {
		if f.backend.retired {
			return withHint(errors.New("a retired store takes nothing more"), "see that %s is supabase, or finish the move: %s", storeSetting, a.command("migrate"))
		}
		if err := a.sound(ctx, f); err != nil {
			return err
		}
		err := do(f)
		sealing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		switch sealErr := f.notary.Seal(sealing); {
		case sealErr == nil || err != nil:
		case errors.Is(sealErr, archive.ErrNoKey):
			a.say("Recorded, and not sealed: %v", sealErr)
		default:
			return fmt.Errorf("it is recorded, but the ledger could not be sealed: %w", sealErr)
		}
		return err
	})
}

// start returns the running version, storing the files as the first if there is none.
func (a *app) start(ctx context.Context, f *folder) (*pods.Pod, error) {
	p, err := f.Running(ctx)
	if !errors.Is(err, desk.ErrNoVersion) {
		return p, err
	}
	files, p, err := a.checked()
	if err != nil {
		return nil, err
	}
	if err := f.makeRoom(ctx, p); err != nil {
		return nil, err
	}
	if err := f.Start(ctx, files, viaTerminal()); err != nil {
		return nil, err
	}
	return f.Running(ctx)
}

// makeRoom readies the ledger and the store for a version.
func (f *folder) makeRoom(ctx context.Context, p *pods.Pod) error {
	if _, err := f.notary.Found(ctx); err != nil {
		return err
	}
	return f.backend.prepare(ctx, p)
}

// noteUnapplied says so if the files are not the running version.
func (a *app) noteUnapplied(running *pods.Pod) {
	if files, err := a.files(); err != nil || files.Hash() != running.Hash {
		a.say("The pod's files differ from the running version, which stays in force. To use them: %s", a.command("apply"))
	}
}

// resolve finds the case that an argument names.
func (a *app) resolve(ctx context.Context, f *folder, prefix string) (string, error) {
	id, err := f.Resolve(ctx, prefix)
	if errors.Is(err, desk.ErrNoCase) {
		return "", withHint(err, "%s", a.command("cases list"))
	}
	return id, err
}
