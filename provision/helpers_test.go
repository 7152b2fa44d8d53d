package provision_test

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/provision"
	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/sql/pgtest"
)

// A site is one pod in a test's database. In its SQL, @ is the pod's schema and
// {pod} its name.
type site struct {
	t     testing.TB
	db    *pgtest.DB
	admin string
	pod   *pods.Pod
	saved string
}

func newSite(t testing.TB, db *pgtest.DB, fields ...pods.Field) *site {
	job := pods.Job{Name: "t" + strings.ToLower(rand.Text()[:8]), Fields: fields}
	return &site{t: t, db: db, admin: db.AdminURL, pod: &pods.Pod{Charter: pods.Charter{Backend: pods.NoBackend, Job: job}}}
}

func provisioned(t *testing.T, fields ...pods.Field) *site {
	s := newSite(t, pgtest.Project(t), fields...)
	s.apply()
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) open() *provision.Project {
	s.t.Helper()
	p, err := provision.Open(s.t.Context(), provision.Target{AdminURL: s.admin, Pod: s.pod, DaemonURL: s.saved})
	s.must(err)
	return p
}

func (s *site) save(url string) error { s.saved = url; return nil }

func (s *site) inspect() provision.Plan {
	s.t.Helper()
	p := s.open()
	defer p.Close()
	plan, err := p.Inspect(s.t.Context())
	s.must(err)
	return plan
}

// apply also checks that a second run would change nothing.
func (s *site) apply() provision.Plan {
	s.t.Helper()
	p := s.open()
	defer p.Close()
	plan, err := p.Apply(s.t.Context(), s.save)
	s.must(err)
	again, err := p.Inspect(s.t.Context())
	s.must(err)
	if !again.Empty() {
		s.t.Fatalf("a second run would do:\n%s", again)
	}
	return plan
}

// failures lists the self-test's trials that are not OK.
func (s *site) failures() string {
	s.t.Helper()
	p := s.open()
	defer p.Close()
	trials, err := p.SelfTest(s.t.Context(), s.saved)
	s.must(err)
	var failed string
	for _, trial := range trials {
		if !trial.OK {
			failed += trial.What + ": " + trial.Detail + "\n"
		}
	}
	return failed
}

func (s *site) fill(text string) string {
	return strings.NewReplacer("@", sql.Schema(s.pod.Job.Name), "{pod}", s.pod.Job.Name).Replace(text)
}

func (s *site) with(url string, f func(context.Context, *pgx.Conn) error) error {
	s.t.Helper()
	config, err := sql.Connect(url, sql.Options{})
	s.must(err)
	conn, err := pgx.ConnectConfig(s.t.Context(), config.ConnConfig)
	s.must(err)
	return errors.Join(f(s.t.Context(), conn), conn.Close(s.t.Context()))
}

func (s *site) exec(url, query string, args ...any) error {
	s.t.Helper()
	return s.with(url, func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, s.fill(query), args...)
		return err
	})
}

// want checks the one value that a query gives the administrator.
func (s *site) want(query, want string) {
	s.t.Helper()
	var got string
	s.must(s.with(s.admin, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, s.fill("SELECT coalesce(("+query+")::text, 'null')")).Scan(&got)
	}))
	if got != want {
		s.t.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

func (s *site) refused(state, url, query string, args ...any) {
	s.t.Helper()
	err := s.exec(url, query, args...)
	if pg, ok := errors.AsType[*pgconn.PgError](err); !ok || pg.Code != state {
		s.t.Errorf("%s: got %v, want SQLSTATE %s", query, err, state)
	}
}

func (s *site) contains(got, want string) {
	s.t.Helper()
	if want = s.fill(want); !strings.Contains(got, want) {
		s.t.Errorf("want %q in:\n%s", want, got)
	}
}
