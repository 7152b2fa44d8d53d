package main

import (
	"context"
	"net"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/connectors/console"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
)

// serveConsole serves the console, and whatever else is in routes, until ctx ends.
func (a *app) serveConsole(ctx context.Context, f *folder, m *mesh.Mesh, catalog *desk.Catalog, l net.Listener, routes *http.ServeMux) error {
	if err := replaceFile(a.path(addressFile), []byte("http://"+l.Addr().String()), 0o600); err != nil {
		return err
	}
	routes.Handle("/", console.New(console.Options{
		Desk: f.Desk, Catalog: catalog, PublicURL: m.PublicURL, Addr: l.Addr().String(), Log: m.Log, Store: f.backend.kind,
		Health: func(ctx context.Context) []console.Part { return health(ctx, f, m) },
	}))
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return serve(ctx, l, routes, m.Log) })
	g.Go(func() error {
		catalog.Follow(ctx)
		return nil
	})
	return g.Wait()
}

// health names each system's state, and nothing of its address.
func health(ctx context.Context, f *folder, m *mesh.Mesh) []console.Part {
	p, err := f.Running(ctx)
	if err != nil {
		return nil
	}
	var parts []console.Part
	for _, system := range p.Systems {
		part := console.Part{Name: system.Name, Kind: string(system.Kind), State: "wired"}
		listening, _ := f.Listening(ctx, system.Name) // unknown shows as only wired
		switch wired, down := m.Down(system.Name); {
		case system.Kind == pods.NoConnector:
			continue
		case !wired:
			part.State = "not wired"
		case down:
			part.State = "failed"
		case listening:
			part.State = "works"
		}
		parts = append(parts, part)
	}
	return parts
}
