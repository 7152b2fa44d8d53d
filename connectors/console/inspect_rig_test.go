package console

import (
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

// An inspected is the expenses starter, with its owner signed in.
type inspected struct {
	testing.TB
	now     time.Time
	desk    *desk.Desk
	mesh    *mesh.Mesh
	server  *server
	session string
}

// inspect runs the pod on st, or on a dev store if that is nil.
func inspect(tb testing.TB, st store.Store) *inspected {
	tb.Helper()
	p := &inspected{TB: tb, now: time.Date(2026, 7, 6, 23, 30, 0, 0, time.UTC)} // the 7th in London
	dir := tb.TempDir()
	dev, err := devjson.Open(filepath.Join(dir, "data"))
	p.must(err)
	tb.Cleanup(func() { p.must(dev.Close()) })
	if st == nil {
		st = dev
	}
	p.desk = desk.New(st, dev.Files(), func() time.Time { return p.now })
	notary := archive.NewNotary(st, filepath.Join(dir, "keys"))
	p.mesh = &mesh.Mesh{Desk: p.desk, Notary: notary, Log: slog.New(slog.DiscardHandler)}
	answers, err := intake.Starter("expenses")
	p.must(err)
	files := intake.Skills(answers)
	cast, err := intake.Cast(answers)
	p.must(err)
	all := map[string][]byte{"pod.yaml": cast}
	maps.Copy(all, files)
	_, err = notary.Found(tb.Context())
	p.must(err)
	p.must(p.desk.Apply(tb.Context(), all, cases.Via{Channel: cases.Terminal}))
	invitation, err := p.desk.Invite(tb.Context(), "lead", cases.Via{Channel: cases.Terminal})
	p.must(err)
	p.session, err = p.desk.SignIn(tb.Context(), invitation.Link, invitation.Code)
	p.must(err)
	p.server = newServer(Options{Desk: p.desk, Catalog: desk.NewCatalog(p.desk), Addr: "127.0.0.1:8080", Log: slog.New(slog.NewTextHandler(tb.Output(), nil))})
	return p
}

func (p *inspected) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *inspected) claim(body string, rehearsal bool) string {
	p.Helper()
	receipt, err := p.desk.Submit(p.Context(), desk.Request{
		As: "joiner", Via: cases.Via{Channel: cases.Terminal}, Rehearsal: rehearsal, Uploads: []read.Upload{{Name: "claim.json", Data: []byte(body)}},
	})
	p.must(err)
	p.must(p.mesh.UntilIdle(p.Context()))
	return receipt.Cases[0]
}

func (p *inspected) approve(id string) {
	p.Helper()
	v, err := p.desk.Show(p.Context(), id)
	p.must(err)
	_, err = p.desk.Decide(p.Context(), id, cases.Decision{Word: cases.Approve, By: "manager", Via: cases.Via{Channel: cases.Terminal}, Digest: v.Digest})
	p.must(err)
	p.must(p.mesh.UntilIdle(p.Context()))
}

func (p *inspected) get(path string, status int) string {
	p.Helper()
	r := httptest.NewRequestWithContext(p.Context(), http.MethodGet, "http://127.0.0.1:8080"+path, nil)
	r.AddCookie(&http.Cookie{Name: p.server.cookieName(), Value: p.session})
	w := httptest.NewRecorder()
	p.server.ServeHTTP(w, r)
	if w.Code != status {
		p.Fatalf("%s gave %d, want %d:\n%s", path, w.Code, status, w.Body)
	}
	return w.Body.String()
}
