package desk

import (
	"context"
	"errors"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// ErrPaused means that the pod does nothing outward until it is resumed.
var ErrPaused = errors.New("the pod is paused")

// Paused reports whether the pod is paused.
func (d *Desk) Paused(ctx context.Context) (bool, error) {
	current, err := store.Currents.Get(ctx, d.Store, store.CurrentKey)
	return current.Value.Paused, err
}

// Pause halts or resumes the daemons' work. Requests and verdicts are still stored.
func (d *Desk) Pause(ctx context.Context, paused bool, via cases.Via, note string) error {
	kind := map[bool]string{true: "paused", false: "resumed"}[paused]
	details := struct {
		Via  cases.Via `json:"via"`
		Note string    `json:"note,omitempty"`
	}{via, render.Clip(note, MaxNote)}
	return d.RecordOnPod(ctx, kind, details, func(current *store.Current) error {
		current.Paused = paused
		return nil
	})
}
