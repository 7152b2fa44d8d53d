package console

import (
	"bytes"
	"html"
	"log/slog"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
)

const (
	siteAddr    = "127.0.0.1:8123"
	cafeReceipt = "Corner Cafe\nDate: 2026-01-02\nTotal: 640.00\n"
)

// A site is a console on a real pod.
type site struct {
	*testing.T
	*server
	mesh     *mesh.Mesh
	files    pods.Files
	sessions map[string]string
}

// newSite casts a starter. Each pair of edits replaces text in its pod.yaml.
func newSite(t *testing.T, starter string, edits ...string) *site {
	t.Helper()
	s, dir := &site{T: t, sessions: map[string]string{}}, t.TempDir()
	st, err := devjson.Open(filepath.Join(dir, "data"))
	s.must(err)
	t.Cleanup(func() { _ = st.Close() })
	var ticks atomic.Int64
	d := desk.New(st, st.Files(), func() time.Time { return time.Date(2026, 1, 5, 9, 30, 0, int(ticks.Add(1000)), time.UTC) })
	s.mesh = &mesh.Mesh{Desk: d, Notary: archive.NewNotary(st, filepath.Join(dir, "keys")), Log: slog.New(slog.DiscardHandler)}
	s.server = newServer(Options{Desk: d, Catalog: desk.NewCatalog(d), Addr: siteAddr, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})

	answers, err := intake.Starter(starter)
	s.must(err)
	s.files, err = intake.StarterFiles(starter)
	s.must(err)
	delete(s.files, intake.FileName)
	s.files["pod.yaml"], err = intake.Cast(answers)
	s.must(err)
	maps.Copy(s.files, intake.Skills(answers))
	_, err = s.mesh.Notary.Found(t.Context())
	s.must(err)
	s.apply(edits...)
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) apply(edits ...string) {
	s.Helper()
	s.files = maps.Clone(s.files)
	for pair := range slices.Chunk(edits, 2) {
		if !bytes.Contains(s.files["pod.yaml"], []byte(pair[0])) {
			s.Fatalf("pod.yaml has no %q", pair[0])
		}
		s.files["pod.yaml"] = bytes.Replace(s.files["pod.yaml"], []byte(pair[0]), []byte(pair[1]), 1)
	}
	s.must(s.Desk.Apply(s.Context(), s.files, cases.Via{Channel: cases.Terminal}))
}

func (s *site) invite(who string) desk.Invitation {
	i, err := s.Desk.Invite(s.Context(), who, cases.Via{Channel: cases.Terminal})
	s.must(err)
	return i
}

// send makes a request as a person, or with "" as nobody, and then runs the pod.
func (s *site) send(who string, r *http.Request) answered {
	s.Helper()
	if who != "" {
		if s.sessions[who] == "" {
			i := s.invite(who)
			session, err := s.Desk.SignIn(s.Context(), i.Link, i.Code)
			s.must(err)
			s.sessions[who] = session
		}
		r.Header.Set("Cookie", s.cookieName()+"="+s.sessions[who])
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	s.must(s.mesh.UntilIdle(s.Context()))
	return answered{s.T, w}
}

func formRequest(method, path string, pairs ...string) *http.Request {
	form := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		form.Add(pair[0], pair[1])
	}
	r := httptest.NewRequest(method, "http://"+siteAddr+path, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

func (s *site) get(who, path string) answered { return s.send(who, formRequest("GET", path)) }

func (s *site) post(who, path string, pairs ...string) answered {
	return s.send(who, formRequest("POST", path, pairs...))
}

// do opens a case's page, and sends one of its forms.
func (s *site) do(who, id, act string, pairs ...string) answered {
	s.Helper()
	page := s.get(who, "/cases/"+id).is(200, `action="/cases/`+id+"/"+act+`"`)
	return s.post(who, "/cases/"+id+"/"+act, append(pairs, "seen", page.field("seen"))...)
}

// fill sends the claim form. A name that starts with @ is a file's.
func (s *site) fill(who string, pairs ...string) answered {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for pair := range slices.Chunk(pairs, 2) {
		if name, isFile := strings.CutPrefix(pair[0], "@"); isFile {
			part, err := w.CreateFormFile("files", name)
			s.must(err)
			_, err = part.Write([]byte(pair[1]))
			s.must(err)
		} else {
			s.must(w.WriteField(name, pair[1]))
		}
	}
	s.must(w.Close())
	r := httptest.NewRequest("POST", "http://"+siteAddr+"/forms/claim", &body)
	r.Header.Set("Content-Type", w.FormDataContentType())
	return s.send(who, r)
}

func (s *site) openCase(who, name, content string) string {
	s.Helper()
	receipt, err := s.Desk.Submit(s.Context(), desk.Request{
		As: who, Via: cases.Via{Channel: cases.Mail}, Uploads: []read.Upload{{Name: name, Data: []byte(content)}},
	})
	s.must(err)
	s.must(s.mesh.UntilIdle(s.Context()))
	return receipt.Cases[0]
}

func (s *site) stands(id, state string) desk.View {
	s.Helper()
	v, err := s.Desk.Show(s.Context(), id)
	if s.must(err); !strings.Contains(v.Case.State(), state) {
		s.Fatalf("the case is %q, want %q", v.Case.State(), state)
	}
	return v
}

// revisions changes whenever a case, a pass or a notice does.
func (s *site) revisions() (sum int64) {
	for _, table := range []store.TableName{store.Cases.Name, store.Passes.Name, store.Notices.Name} {
		for row, err := range s.Desk.Store.Rows(s.Context(), store.RowQuery{Table: table}) {
			s.must(err)
			sum += row.Rev
		}
	}
	return sum
}

type answered struct {
	t *testing.T
	*httptest.ResponseRecorder
}

func (a answered) is(status int, texts ...string) answered {
	a.t.Helper()
	if a.Code != status {
		a.t.Fatalf("status %d, want %d:\n%s", a.Code, status, a.Body)
	}
	for _, text := range texts {
		if !strings.Contains(a.Body.String(), text) {
			a.t.Fatalf("the page lacks %q:\n%s", text, a.Body)
		}
	}
	return a
}

func (a answered) lacks(texts ...string) {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.Body.String(), text) {
			a.t.Fatalf("the page has %q:\n%s", text, a.Body)
		}
	}
}

func (a answered) field(name string) string {
	a.t.Helper()
	found := regexp.MustCompile(`name="` + regexp.QuoteMeta(name) + `" value="([^"]*)"`).FindStringSubmatch(a.Body.String())
	if found == nil {
		a.t.Fatalf("the page has no field %s:\n%s", name, a.Body)
	}
	return html.UnescapeString(found[1])
}

func (a answered) to() string {
	a.t.Helper()
	return a.is(http.StatusSeeOther).Header().Get("Location")
}

func (a answered) caseID() string {
	a.t.Helper()
	id, _, _ := strings.Cut(strings.TrimPrefix(a.to(), "/cases/"), "?done=submit")
	return id
}
