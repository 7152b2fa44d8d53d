package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/check"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/provision"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/supabase"
)

//go:embed intake.yaml
var answers []byte

// A podSide is a pod provisioned as in production, triggers and row security included.
type podSide struct {
	name, url, keys string
	files           pods.Files
}

func installPodwright(ctx context.Context, adminURL string) (*podSide, error) {
	a, findings := intake.Parse("intake.yaml", answers, nil)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	cast, err := intake.Cast(a)
	if err != nil {
		return nil, err
	}
	s := &podSide{files: intake.Skills(a)}
	s.files[pods.FileName] = cast
	pod, findings := check.Pod(s.files)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	project, err := provision.Open(ctx, provision.Target{AdminURL: adminURL, Pod: pod})
	if err != nil {
		return nil, err
	}
	defer project.Close()
	if _, err := project.Apply(ctx, func(url string) error { s.url = url; return nil }); err != nil {
		return nil, err
	}
	s.name = pod.Job.Name
	s.keys, err = os.MkdirTemp("", "podbench-")
	return s, err
}

func (s *podSide) remove() { _ = os.RemoveAll(s.keys) }

func (s *podSide) open(ctx context.Context, route func(string) string, atOnce int) (engine, error) {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	st, err := supabase.Open(ctx, supabase.Config{URL: route(s.url), Pod: s.name, MaxConns: connections, Log: log})
	if err != nil {
		return nil, err
	}
	e := &podEngine{store: &watched{Store: st}, notary: archive.NewNotary(st, s.keys), ended: make(chan error, 1)}
	e.desk = desk.New(e.store, noFiles{}, time.Now)
	if _, err = e.notary.Found(ctx); err == nil {
		err = e.desk.Start(ctx, s.files, cases.Via{Channel: cases.Terminal})
	}
	if err != nil {
		return nil, errors.Join(err, st.Close())
	}
	m := &mesh.Mesh{Desk: e.desk, Notary: e.notary, Log: log, Workers: atOnce, Print: noDocument}
	ctx, e.stop = context.WithCancel(ctx)
	go func() { e.ended <- m.Run(ctx) }()
	return e, nil
}

// finished also verifies the ledger, all of which must be sealed.
func (s *podSide) finished(ctx context.Context) (n int, err error) {
	st, err := supabase.Open(ctx, supabase.Config{URL: s.url, Pod: s.name})
	if err != nil {
		return 0, err
	}
	defer st.Close()
	for _, err := range st.Rows(ctx, store.RowQuery{Table: store.Cases.Name, Tag: string(cases.Done)}) {
		if err != nil {
			return 0, err
		}
		n++
	}
	r, err := archive.NewNotary(st, s.keys).Verify(ctx, nil)
	if err == nil && (!r.Passed || r.Unsealed > 0 || r.Cases != n) {
		err = fmt.Errorf("the ledger has %d chains for %d finished cases, %d unsealed entries, and the faults %v", r.Cases, n, r.Unsealed, r.Faults)
	}
	return n, err
}

type podEngine struct {
	store  *watched
	desk   *desk.Desk
	notary *archive.Notary
	stop   func()
	ended  chan error
}

func (e *podEngine) run(ctx context.Context, key string, waiting func()) error {
	via := cases.Via{Channel: cases.Terminal}
	receipt, err := e.desk.Submit(ctx, desk.Request{Key: key, As: "clerk", Via: via, Set: []desk.Typed{{Ref: pods.Ref{Field: "reference"}, Text: key}}})
	if err != nil {
		return err
	}
	id := receipt.Cases[0]
	row, err := e.store.await(ctx, id, cases.Waiting)
	if err != nil {
		return err
	}
	waiting()
	c, err := store.Cases.Decode(row)
	if err != nil {
		return err
	}
	if _, err := e.desk.Decide(ctx, id, cases.Decision{Word: cases.Approve, By: "manager", Via: via, Digest: c.Value.Wait.Digest}); err != nil {
		return err
	}
	_, err = e.store.await(ctx, id, cases.Done)
	return err
}

func (e *podEngine) settle(ctx context.Context) error { return e.notary.Seal(ctx) }

func (e *podEngine) close() error {
	e.stop()
	return errors.Join(<-e.ended, e.store.Close())
}
