package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
)

const (
	maxReason    = 1000
	troubleEvery = time.Second
	breakUsage   = "ledger break --reason TEXT"
)

var errBroken = errors.New("the pod does no work until a break is recorded in its ledger")

func (f *folder) trouble(ctx context.Context) (*ledger.Break, error) {
	return f.notary.Trouble(ctx, f.settings.get(storeSetting) != onSupabase, f.Now())
}

// sound returns a fault that wraps errBroken if the pod needs a break.
func (a *app) sound(ctx context.Context, f *folder) error {
	b, err := f.trouble(ctx)
	if b == nil {
		return err
	}
	hint := a.command(breakUsage)
	if b.NewKey && !b.Restored {
		hint = fmt.Sprintf("put back %s if you have a copy, or else: %s", a.path("keys/key"), hint)
	}
	return withHint(fault{fmt.Errorf("%w: %s", errBroken, strings.Join(b.Found, "; "))}, "%s", hint)
}

func (a *app) breakCommand() *cobra.Command {
	var reason string
	cmd := a.yesFlag(&cobra.Command{
		Use: "break --reason TEXT", Short: "Record a restore or a lost key, so that the pod can go on", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if reason = strings.TrimSpace(reason); reason == "" || len(reason) > maxReason {
				return fmt.Errorf("give a --reason of at most %d bytes; it is never erased, so name nobody", maxReason)
			}
			return a.reading(cmd.Context(), func(f *folder) error { return a.recordBreak(cmd.Context(), f, reason) })
		},
	})
	cmd.Flags().StringVar(&reason, "reason", "", "what happened; it is never erased, so name nobody")
	return cmd
}

func (a *app) recordBreak(ctx context.Context, f *folder, reason string) error {
	b, err := f.trouble(ctx)
	if err != nil {
		return err
	}
	if b == nil {
		return errors.New("there is no break to record: the store extends the checkpoint, and nothing shows that the key is lost")
	}
	if err := f.notary.Intact(ctx); err != nil {
		return err
	}
	a.print("Found:\n  %s", strings.Join(b.Found, "\n  "))
	a.print("The break stays in the ledger for good. Every open case will be held as perhaps already issued.")
	if b.Restored {
		a.print("So will requests that cannot be shown to be new, and unsent documents will wait for the owner.")
	}
	if err := a.consent(ctx, "Record the break?"); err != nil {
		return err
	}
	// The holds come first: once the break is there, a waiting daemon goes to work.
	held, err := f.HoldForBreak(ctx, cases.Break{Epoch: b.Epoch, At: f.Now()}, b.Restored)
	if err != nil {
		return err
	}
	b.Reason, b.User = reason, viaTerminal().User
	if err := f.notary.Break(ctx, *b, f.Now()); err != nil {
		return err
	}
	a.say("Recorded. Epoch %d has begun, with %s held.", b.Epoch, count(held, "case"))
	a.say("The old checkpoint is kept as %s.%d.", a.path("keys/checkpoint"), b.Epoch-1)
	if b.NewKey {
		a.say("Back up %s, which signs from now on, and give %s to whoever checks the ledger.", a.path("keys/key"), a.path("keys/key.pub"))
	}
	a.say("Next: %s", a.command("cases list --status held"))
	return nil
}

// daemon runs work for as long as the ledger is sound, and waits while it needs a break.
func (a *app) daemon(ctx context.Context, work func(context.Context, *folder) error) error {
	release, err := a.lockRunning((*flock.Flock).TryRLock, "the pod is being restored: wait until that has finished")
	if err != nil {
		return err
	}
	defer release()
	for {
		err := a.writing(ctx, func(f *folder) error { return a.whileSound(ctx, f, work) })
		if !errors.Is(err, errBroken) && !errors.Is(err, archive.ErrDiverged) {
			return err
		}
		if waitErr := a.reading(ctx, func(f *folder) error { return a.awaitBreak(ctx, f, err) }); waitErr != nil || ctx.Err() != nil {
			return waitErr
		}
	}
}

func (a *app) whileSound(ctx context.Context, f *folder, work func(context.Context, *folder) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		for tick(ctx) {
			if err := a.sound(ctx, f); errors.Is(err, errBroken) {
				stop(err)
			}
		}
	}()
	err := work(ctx, f)
	stop(nil)
	<-watched
	if cause := context.Cause(ctx); errors.Is(cause, errBroken) {
		return cause
	}
	return err
}

// awaitBreak returns why the work stopped, if a break is not what the pod needs.
func (a *app) awaitBreak(ctx context.Context, f *folder, stopped error) error {
	err := a.sound(ctx, f)
	if err == nil && errors.Is(stopped, errBroken) {
		return nil
	}
	if !errors.Is(err, errBroken) {
		return stopped
	}
	h, _ := errors.AsType[hinted](err)
	a.say("Waiting: %v\nTry: %s", err, h.hint)
	for tick(ctx) {
		if err := a.sound(ctx, f); err == nil || errors.Is(err, archive.ErrDiverged) {
			return err
		}
	}
	return nil
}

func tick(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(troubleEvery):
		return true
	}
}

// lockRunning keeps this folder's daemons and a restore apart, even where the store cannot be opened.
func (a *app) lockRunning(try func(*flock.Flock) (bool, error), taken string) (release func(), err error) {
	if err := disk.MkdirAll(a.path("keys")); err != nil {
		return nil, err
	}
	lock := flock.New(a.path("keys/running"))
	ok, err := try(lock)
	if err == nil && !ok {
		err = errors.New(taken)
	}
	return func() { _ = lock.Close() }, err
}
