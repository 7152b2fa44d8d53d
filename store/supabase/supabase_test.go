package supabase_test

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/provision/provisiontest"
	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/storetest"
	"github.com/podwright/podwright/store/supabase"
	"github.com/podwright/podwright/store/supabase/storagetest"
)

func TestMain(m *testing.M) {
	if url := os.Getenv(victimURL); url != "" {
		victim(url, os.Getenv(victimPod))
		return
	}
	pgtest.Main(m)
}

// A pod is provisioned, and reached as its daemon's role.
type pod struct {
	testing.TB
	db        *pgtest.DB
	name, url string
}

func newPod(t testing.TB, db *pgtest.DB) pod {
	name := "t" + strings.ToLower(rand.Text()[:10])
	return pod{t, db, name, provisiontest.Pod(t, db, name)}
}

func (p pod) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p pod) config() supabase.Config {
	return supabase.Config{URL: p.url, Pod: p.name, Log: slog.New(slog.NewTextHandler(p.Output(), nil))}
}

func (p pod) open() *supabase.Store {
	p.Helper()
	s, err := supabase.Open(p.Context(), p.config())
	p.must(err)
	p.Cleanup(func() { p.must(s.Close()) })
	return s
}

// super runs a statement as the superuser, and scans its one row if asked to.
func (p pod) super(statement string, into ...any) {
	p.Helper()
	conn, err := pgx.Connect(p.Context(), p.db.SuperURL)
	p.must(err)
	defer func() { p.must(conn.Close(context.Background())) }()
	statement = strings.NewReplacer("@schema", sql.Schema(p.name), "@role", sql.DaemonRole(p.name)).Replace(statement)
	if len(into) > 0 {
		err = conn.QueryRow(p.Context(), statement).Scan(into...)
	} else {
		_, err = conn.Exec(p.Context(), statement)
	}
	p.must(err)
}

func caseRow(key string, rev int64, due time.Time) store.Change {
	return store.Change{Rows: []store.Row{{Table: store.Cases.Name, Key: key, Rev: rev, Due: due, Data: []byte("{}")}}}
}

type backend struct {
	pod
	storage *storagetest.Server
}

func (b backend) Open(*testing.T) store.Store { return b.open() }

func (b backend) Files(*testing.T) store.Files {
	files, err := supabase.NewFiles(b.storage.URL, b.storage.ServiceKey, b.name)
	b.must(err)
	return files
}

func TestConformance(t *testing.T) {
	for _, way := range []string{"direct", "pooled"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			db := pgtest.Project(t)
			storage := storagetest.New(t, db)
			storetest.Run(t, func(t *testing.T) storetest.Backend {
				p := newPod(t, db)
				if way == "pooled" {
					p.url = db.Pooled(t, p.url)
				}
				return backend{p, storage}
			})
		})
	}
}

func TestOpenRefusesAnotherSchema(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	for _, c := range []struct{ damage, cause, remedy string }{
		{"INSERT INTO @schema.migrations VALUES (99, 'later')", "newer", "upgrade podwright"},
		{"DELETE FROM @schema.migrations WHERE number > 1", "older", "podwright provision supabase"},
		{"REVOKE USAGE ON SCHEMA @schema FROM @role", "may not read", "podwright provision supabase"},
		{"ALTER SCHEMA @schema RENAME TO elsewhere", "no tables", "podwright provision supabase"},
	} {
		p.super(c.damage)
		_, err := supabase.Open(t.Context(), p.config())
		if err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("after %s: got %v, want %q and %q", c.damage, err, c.cause, c.remedy)
		}
	}
}

func TestOpenWithAWrongPassword(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	u, err := url.Parse(p.url)
	p.must(err)
	u.User = url.UserPassword(u.User.Username(), "not-the-one")
	for _, way := range []string{u.String(), p.db.Pooled(t, u.String())} {
		p.url = way
		_, err := supabase.Open(t.Context(), p.config())
		if err == nil || errors.Is(err, store.ErrUnavailable) || !strings.Contains(err.Error(), "refused the password") || strings.Contains(err.Error(), "not-the-one") {
			t.Errorf("got %v, want a refusal without the password", err)
		}
	}
}

func TestTraitsAreReadable(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	p.must(p.open().Commit(t.Context(), store.Change{Rows: []store.Row{
		{Table: store.Traits.Name, Key: "supplier.account/a/b", Data: []byte(`{"value":"GB01"}`)},
		{Table: store.Traits.Name, Key: "z/odd", Data: []byte(`{"key":"\u0000","value":"\uD800"}`)},
	}}))
	var got string
	p.super("SELECT string_agg(concat_ws(' ', domain, subject, value), ', ' ORDER BY key) FROM @schema.entities", &got)
	if want := "supplier.account a/b GB01, z odd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARemovedEntryIsMissed(t *testing.T) {
	t.Parallel()
	p := newPod(t, pgtest.Project(t))
	s := p.open()
	p.must(s.Commit(t.Context(), store.Change{Entries: p.entries(&ledger.Chain{Case: "a"}, 1)}))
	p.super("ALTER TABLE @schema.ledger DISABLE TRIGGER ALL; DELETE FROM @schema.ledger")
	var err error
	for _, err = range s.Entries(t.Context(), store.EntryQuery{Unsealed: true}) {
	}
	if err == nil || !strings.Contains(err.Error(), "removed") {
		t.Errorf("got %v, want word of the removed entry", err)
	}
}

func (p pod) entries(c *ledger.Chain, n int) (records []ledger.Record) {
	for range n {
		r, err := c.Append(ledger.Event{At: time.Now(), Kind: "noted", Actor: "operator", Details: strings.Repeat("detail ", 30)})
		p.must(err)
		records = append(records, r)
	}
	return records
}
