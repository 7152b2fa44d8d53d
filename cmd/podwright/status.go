package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

// daemonLock is shared by the daemons that run in a folder.
const daemonLock = addressFile + ".lock"

// What can be known of a daemon.
const (
	daemonRunning = "running"
	daemonStopped = "stopped"
	daemonUnknown = "unknown"
)

func everyStatus() []cases.Status {
	return []cases.Status{cases.Working, cases.Waiting, cases.Held, cases.Done, cases.Rejected, cases.Closed}
}

// A glance is what the store says of a pod's work.
type glance struct {
	Paused bool                 `json:"paused"`
	Away   []cases.Absence      `json:"away"`
	Cases  map[cases.Status]int `json:"cases"`
	Oldest *oldestWait          `json:"oldest_wait,omitempty"`
	Held   []string             `json:"held"`
	Stuck  []string             `json:"stuck"`
	Ledger struct {
		Size     int64  `json:"checkpoint_size"`
		Root     string `json:"checkpoint_root,omitempty"`
		Unsealed int    `json:"unsealed"`
	} `json:"ledger"`
}

type oldestWait struct {
	Case  string    `json:"case"`
	On    []string  `json:"on"`
	Since time.Time `json:"since"`
}

type podStatus struct {
	Client    string `json:"client"`
	Job       string `json:"job"`
	Store     string `json:"store"`
	Version   string `json:"version,omitempty"`
	Unapplied bool   `json:"unapplied"`
	Daemon    string `json:"daemon"`
	Trouble   string `json:"trouble,omitempty"` // why the ledger lets no work be done
	glance
}

func (a *app) statusCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "status", Short: "Show how the pod is doing, at a glance", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.reading(cmd.Context(), func(f *folder) error { return a.status(cmd.Context(), f) })
		},
	})
}

func (a *app) status(ctx context.Context, f *folder) error {
	s := podStatus{Store: f.backend.kind}
	p, err := f.Running(ctx)
	if err == nil {
		files, err := a.files()
		s.Version, s.Unapplied = p.Hash, err != nil || files.Hash() != p.Hash
	} else if errors.Is(err, desk.ErrNoVersion) {
		_, p, err = a.checked()
	}
	if err != nil {
		return err
	}
	s.Client, s.Job = p.Client, p.Job.Name
	if s.glance, err = f.glance(ctx, desk.NewCatalog(f.Desk)); err != nil {
		return err
	}
	if s.Daemon, err = a.daemonState(ctx, f); err != nil {
		return err
	}
	if err := a.sound(ctx, f); err != nil {
		s.Trouble = err.Error()
	}
	if a.json {
		return a.printJSON(s)
	}
	a.showStatus(s, p)
	return nil
}

func (f *folder) glance(ctx context.Context, catalog *desk.Catalog) (glance, error) {
	g := glance{Cases: map[cases.Status]int{}}
	current, err := store.Currents.Get(ctx, f.Store, store.CurrentKey)
	if err != nil {
		return g, err
	}
	if g.Away, err = f.Absences(ctx); err != nil {
		return g, err
	}
	tally, err := catalog.Tally(ctx)
	if err != nil {
		return g, err
	}
	g.Paused, g.Held, g.Stuck = current.Value.Paused, tally.Held, tally.Stuck
	for _, status := range everyStatus() {
		g.Cases[status] = tally.ByStatus[status]
	}
	if o := tally.Oldest; o.ID != "" {
		g.Oldest = &oldestWait{o.ID, o.On, o.Since}
	}
	for _, err := range f.Store.Entries(ctx, store.EntryQuery{Unsealed: true}) {
		if err != nil {
			return g, err
		}
		g.Ledger.Unsealed++
	}
	tree, err := store.Trees.Get(ctx, f.Store, store.TreeKey)
	if err != nil || tree.Rev == 0 {
		return g, err
	}
	checkpoint, err := ledger.ParseCheckpoint([]byte(tree.Value.Checkpoint))
	g.Ledger.Size, g.Ledger.Root = checkpoint.Size, checkpoint.Root.String()
	return g, err
}

// markDaemon lets status see this process, until release or the process's end.
func (a *app) markDaemon(ctx context.Context) (release func(), err error) {
	if err := disk.MkdirAll(filepath.Dir(a.path(daemonLock))); err != nil {
		return nil, err
	}
	lock := flock.New(a.path(daemonLock))
	_, err = lock.TryRLockContext(ctx, 10*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

// daemonState sees a daemon in this folder by its lock, and one elsewhere only
// if it holds a lease.
func (a *app) daemonState(ctx context.Context, f *folder) (string, error) {
	if _, err := os.Stat(a.path(daemonLock)); !errors.Is(err, fs.ErrNotExist) {
		lock := flock.New(a.path(daemonLock))
		outlast, cancel := context.WithTimeout(ctx, 200*time.Millisecond) // another status holds it for a moment
		defer cancel()
		if _, err := lock.TryLockContext(outlast, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
			return daemonRunning, nil
		} else if err = errors.Join(err, lock.Close()); err != nil {
			return "", err
		}
	}
	if f.settings.get(storeSetting) != onSupabase {
		return daemonStopped, nil
	}
	for lease, err := range store.Leases.Find(ctx, f.Store, store.RowQuery{Prefix: "lease/"}) {
		if err != nil || f.Held(lease.Value) {
			return daemonRunning, err
		}
	}
	return daemonUnknown, nil
}

func (a *app) showStatus(s podStatus, p *pods.Pod) {
	line := func(label, format string, args ...any) { a.print("%-12s %s", label, fmt.Sprintf(format, args...)) }
	at := func(t time.Time) string { return t.In(p.Location()).Format("2006-01-02 15:04") }
	line("Pod", "%s for %s (%s)", s.Job, s.Client, s.Store)
	switch {
	case s.Version == "":
		line("Version", "none yet; the first run or submit stores it")
	case s.Unapplied:
		line("Version", "%.12s; the files have edits that are not applied: %s", s.Version, a.command("apply"))
	default:
		line("Version", "%.12s", s.Version)
	}
	if s.Daemon == daemonUnknown {
		line("Daemon", "none in this folder; whether one runs elsewhere is not known")
	} else {
		line("Daemon", "%s", s.Daemon)
	}
	if s.Trouble != "" {
		line("Trouble", "%s", s.Trouble)
	}
	if s.Paused {
		line("Paused", "nothing goes out until: %s", a.command("resume"))
	}
	for _, away := range s.Away {
		line("Away", "%s from %s until %s; %s stands in", away.Person, at(away.From), at(away.Until), away.StandIn)
	}
	var counts []string
	for _, status := range everyStatus() {
		counts = append(counts, fmt.Sprintf("%d %s", s.Cases[status], status))
	}
	line("Cases", "%s", strings.Join(counts, ", "))
	if o := s.Oldest; o != nil {
		line("Oldest wait", "%s, on %s since %s", o.Case, strings.Join(o.On, " or "), at(o.Since))
	}
	if len(s.Held) > 0 {
		line("Held", "%s", firstIDs(s.Held))
	}
	if len(s.Stuck) > 0 {
		line("Undelivered", "%s; to see why: %s", firstIDs(s.Stuck), a.command("doctor"))
	}
	if s.Ledger.Root != "" {
		line("Checkpoint", "%s, root %.12s; %d unsealed", count(int(s.Ledger.Size), "entry"), s.Ledger.Root, s.Ledger.Unsealed)
	}
}

func firstIDs(ids []string) string {
	const shown = 3
	if len(ids) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:shown], ", "), len(ids)-shown)
	}
	return strings.Join(ids, ", ")
}
