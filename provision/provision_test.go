package provision_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/provision"
	"github.com/podwright/podwright/provision/provisiontest"
	"github.com/podwright/podwright/sql/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestFirstRun(t *testing.T) {
	for _, route := range []string{"direct", "pooled"} {
		t.Run(route, func(t *testing.T) {
			s := newSite(t, pgtest.Project(t), pods.Field{Name: "amount", Type: pods.Money})
			if route == "pooled" {
				s.admin = s.db.Pooled(t, s.admin)
			}
			planned := s.inspect()
			s.want("SELECT count(*) FROM pg_roles WHERE rolname LIKE '@%'", "0")
			if applied := s.apply(); applied.SQL() != planned.SQL() || len(applied.Repair) > 0 {
				t.Errorf("planned:\n%s\napplied:\n%s", planned, applied)
			}
			s.contains(planned.String(), fmt.Sprintf("\n%d to create, 0 to repair.", len(planned.Create)))
			if failed := s.failures(); failed != "" {
				t.Error(failed)
			}
			s.want("SELECT count(*) FROM (SELECT FROM @.ledger UNION ALL SELECT FROM @.leaves UNION ALL SELECT FROM @.erasures UNION ALL SELECT FROM storage.objects) r", "0")
			first := s.saved
			if again := s.apply(); !strings.HasSuffix(again.String(), "\n\nNothing to change.") || len(again.Notes) > 0 || s.saved != first {
				t.Errorf("second run:\n%s", again)
			}
		})
	}
}

func TestPrintedSQLLeavesOnlyThePassword(t *testing.T) {
	s := newSite(t, pgtest.Project(t), pods.Field{Name: "order", Type: pods.Date})
	script := s.inspect().SQL()
	if strings.Contains(script, "SCRAM") || strings.Contains(script, "PASSWORD") {
		t.Errorf("the SQL sets a password:\n%s", script)
	}
	s.must(s.with(s.admin, func(ctx context.Context, conn *pgx.Conn) error { _, err := conn.Exec(ctx, script); return err }))
	if rest := s.apply(); len(rest.Create)+len(rest.Repair) != 1 {
		t.Errorf("left to do:\n%s", rest)
	}
}

func TestPassword(t *testing.T) {
	for _, route := range []string{"direct", "pooled"} {
		s := newSite(t, pgtest.Project(t))
		if route == "pooled" {
			s.admin = s.db.Pooled(t, s.admin)
		}
		s.apply()
		wrong, err := url.Parse(s.saved)
		s.must(err)
		wrong.User = url.UserPassword(wrong.User.Username(), "wrong")
		for _, saved := range []string{"", wrong.String(), s.admin, "not a URL"} {
			s.saved = saved
			s.contains(s.apply().String(), "~ a new password for @_daemon")
			s.must(s.exec(s.saved, "SELECT FROM @.ledger"))
		}
		s.saved = wrong.String()
		s.contains(s.failures(), "@_daemon logs in: ")
	}
}

func TestWrongPasswordIsTriedOnce(t *testing.T) {
	s := provisioned(t)
	right, err := url.Parse(s.saved)
	s.must(err)
	password, _ := right.User.Password()
	s.must(s.exec(s.admin, "ALTER ROLE @_daemon PASSWORD 'other'"))
	p := s.open()
	defer p.Close()
	// A second try would log in, and so plan nothing.
	for range 2 {
		plan, err := p.Inspect(t.Context())
		s.must(err)
		s.contains(plan.String(), "the saved URL does not log in")
		s.must(s.exec(s.admin, "ALTER ROLE @_daemon PASSWORD '"+password+"'"))
	}
}

func TestDaemonKeepsTheProjectRef(t *testing.T) {
	s := newSite(t, pgtest.Project(t))
	s.must(s.exec(s.db.SuperURL, `CREATE ROLE "{pod}.abcref" LOGIN SUPERUSER PASSWORD 'secret'`))
	u, err := url.Parse(s.admin)
	s.must(err)
	u.User = url.UserPassword(s.fill("{pod}.abcref"), "secret")
	s.admin = u.String()
	p := s.open()
	defer p.Close()
	plan, err := p.Apply(t.Context(), s.save)
	s.must(err)
	s.contains(s.saved, "://@_daemon.abcref:")
	s.contains(plan.Target, ".abcref at "+u.Host)
	if strings.Contains(s.saved+plan.String()+plan.SQL(), "secret") {
		t.Error("the administrator's password got out")
	}
}

func TestInterruptedRun(t *testing.T) {
	s := newSite(t, pgtest.Project(t))
	p := s.open()
	defer p.Close()
	full := errors.New("disk full")
	if _, err := p.Apply(t.Context(), func(string) error { return full }); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	s.want("SELECT count(*) FROM pg_roles WHERE rolname LIKE '@%'", "0")
	for range 2 { // a first run, then a reset, each cut between its save and its commit
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := p.Apply(ctx, func(url string) error { cancel(); return s.save(url) }); err == nil {
			t.Fatal("a cancelled run committed")
		}
		s.apply()
		s.must(s.exec(s.saved, "SELECT FROM @.ledger"))
	}
}

func TestRunsAtOnce(t *testing.T) {
	s := newSite(t, pgtest.Project(t))
	var mu sync.Mutex
	var saves []string
	save := func(url string) error { mu.Lock(); defer mu.Unlock(); saves = append(saves, url); return s.save(url) }
	reload := func() (string, error) { mu.Lock(); defer mu.Unlock(); return s.saved, nil }
	var runs errgroup.Group
	for range 3 {
		p, err := provision.Open(t.Context(), provision.Target{AdminURL: s.admin, Pod: s.pod, Reload: reload})
		s.must(err)
		defer p.Close()
		runs.Go(func() error { _, err := p.Apply(t.Context(), save); return err })
	}
	s.must(runs.Wait())
	if plan := s.inspect(); len(saves) != 1 || !plan.Empty() {
		t.Errorf("%d saves, and then:\n%s", len(saves), plan)
	}
}

func TestPodsCannotReadEachOther(t *testing.T) {
	s := provisioned(t)
	other := provisiontest.Pod(t, s.db, s.pod.Job.Name+"_other")
	for _, query := range []string{"SELECT FROM @.ledger", "SELECT FROM @.cases", "SELECT @.add_record_column('a', 'text')", "SELECT FROM storage.objects"} {
		s.refused("42501", other, query)
	}
	if plan := s.inspect(); !plan.Empty() {
		t.Errorf("the second pod changed the first:\n%s", plan)
	}
}

func TestAdvisorReportsNothing(t *testing.T) {
	advisor := os.Getenv("PODWRIGHT_ADVISOR")
	if advisor == "" {
		t.Skip("PODWRIGHT_ADVISOR does not name Supabase's command")
	}
	s := provisioned(t, pods.Field{Name: "amount", Type: pods.Money})
	advise := func() (string, error) {
		cmd := exec.CommandContext(t.Context(), advisor, "db", "advisors", "--remote="+s.admin, "--type", "security", "--level", "info", "--fail-on", "info")
		cmd.Dir = t.TempDir()
		cmd.Env = append(os.Environ(), "HOME="+cmd.Dir, "PGSSLMODE=disable", "DO_NOT_TRACK=1", "SUPABASE_TELEMETRY_DISABLED=1", "SUPABASE_NO_UPDATE_NOTIFIER=1")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := advise(); err != nil || !strings.Contains(out, "No issues found") {
		t.Fatalf("%v\n%s", err, out)
	}
	s.must(s.exec(s.admin, "ALTER FUNCTION @.refuse_change RESET search_path"))
	if out, err := advise(); err == nil || !strings.Contains(out, "refuse_change") {
		t.Errorf("the advisor does not look at the pod's schema: %v\n%s", err, out)
	}
}
