package supabase_test

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
)

func TestRestart(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Own(t))
	s := p.open()
	s.SetLease(shortLease)
	keys := p.watch(s)
	p.must(s.Commit(t.Context(), caseRow("before", 0, time.Now())))
	receive(t, keys)

	p.db.Stop()
	u, err := url.Parse(p.url)
	p.must(err)
	password, _ := u.User.Password()
	err = s.Commit(t.Context(), caseRow("during", 0, time.Now()))
	if !errors.Is(err, store.ErrUnavailable) || strings.Contains(err.Error(), password) {
		t.Errorf("a commit in an outage: got %v, want ErrUnavailable without the password", err)
	}
	read := make(chan error, 1)
	go func() {
		_, err := s.Get(t.Context(), store.Cases.Name, "before")
		read <- err
	}()
	p.db.Start()
	p.must(receive(t, read))

	p.must(s.Commit(t.Context(), caseRow("after", 0, time.Now())))
	if key := receive(t, keys); key != "after" {
		t.Errorf("%q was carried, want after", key)
	}
}

func TestACommitThatIsCutOffIsNotRepeated(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	// A sequence counts the attempts, since no rollback undoes it.
	p.super(`CREATE SEQUENCE @schema.attempts;
		CREATE FUNCTION @schema.cut() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
			PERFORM nextval('@schema.attempts'), pg_terminate_backend(pg_backend_pid()), pg_sleep(5);
			RETURN NEW;
		END $$;
		CREATE CONSTRAINT TRIGGER cut AFTER INSERT ON @schema.cases INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION @schema.cut()`)
	err := p.open().Commit(t.Context(), caseRow("a", 0, time.Time{}))
	var attempts int
	p.super("SELECT last_value FROM @schema.attempts WHERE is_called", &attempts)
	if !errors.Is(err, store.ErrUnavailable) || !strings.Contains(err.Error(), "may or may not") || attempts != 1 {
		t.Errorf("got %v after %d attempts, want an unknown outcome after one", err, attempts)
	}
}

func TestARefusedPasswordIsNeverTriedAgain(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	var verifier string
	p.super("SELECT rolpassword FROM pg_authid WHERE rolname = '@role'", &verifier)
	p.super("ALTER ROLE @role PASSWORD 'another'")
	p.super("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '@role'")
	done := make(chan error, 1)
	go func() { done <- s.Wake(t.Context(), 1, func(context.Context, string) {}) }()
	stopped := receive(t, done)

	// With the password back, a further login would succeed.
	p.super("ALTER ROLE @role PASSWORD '" + verifier + "'")
	_, read := s.Get(t.Context(), store.Cases.Name, "a")
	for _, err := range []error{stopped, read} {
		if err == nil || !strings.Contains(err.Error(), "refused the password") {
			t.Errorf("got %v, want the refusal", err)
		}
	}
}
