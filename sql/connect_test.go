package sql_test

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/sql/pgtest"
)

// These hosts are only ever parsed.
const (
	poolerHost = "@aws-0-eu-west-2.pooler.supabase.com:6543/postgres"
	poolerURL  = "postgresql://postgres.ref:hunter2" + poolerHost
	directURL  = "postgresql://postgres:hunter2@db.ref.supabase.co:5432/postgres"
)

func configured(t *testing.T, rawURL string, o sql.Options) *pgxpool.Config {
	t.Helper()
	config, err := sql.Connect(rawURL, o)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func wantDiagnosis(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v, want %q and no password", err, want)
	}
}

func TestConnectNamesMistakes(t *testing.T) {
	for rawURL, want := range map[string]string{
		"":                        "postgresql://",
		"https://ref.supabase.co": "postgresql://",
		"postgres://localhost/x":  "no user",
		"postgres://postgres.ref:[YOUR-PASSWORD]" + poolerHost:     "placeholder [YOUR-PASSWORD]",
		"postgres://postgres.ref:%5BYOUR-PASSWORD%5D" + poolerHost: "placeholder [YOUR-PASSWORD]",
		"postgres://postgres.ref:[hunter2]" + poolerHost:           "brackets",
		"postgres://postgres.ref:a@hunter2" + poolerHost:           "%40",
		"postgres://postgres.ref:12#hunter2" + poolerHost:          "%23",
		"postgres://postgres.ref:12/hunter2" + poolerHost:          "%2F",
		"postgres://postgres.ref:12?hunter2" + poolerHost:          "%3F",
		"postgres://postgres.ref:hunter%" + poolerHost:             "%25",
		"postgres://postgres.ref:hunter^" + poolerHost:             "percent-encode",
		"postgres://postgres:hunter2" + poolerHost:                 "ROLE.PROJECTREF",
		"postgres://postgres:hunter2@localhost:99999":              "invalid port",
		poolerURL + "?sslmode=yes":                                 "sslmode is invalid",
		poolerURL + "?host=elsewhere":                              "unknown setting",
	} {
		_, err := sql.Connect(rawURL, sql.Options{})
		wantDiagnosis(t, err, want)
	}
}

func TestConnectIgnoresTheEnvironment(t *testing.T) {
	for name, value := range map[string]string{
		"PGSSLMODE": "disable", "PGPORT": "1", "PGDATABASE": "other", "PGPASSWORD": "other", "PGTZ": "Asia/Tokyo",
		"PGOPTIONS": "-c role=anon", "PGSSLROOTCERT": "/missing", "PGSSLCERT": "/missing", "PGTARGETSESSIONATTRS": "standby",
	} {
		t.Setenv(name, value)
	}
	c := configured(t, " postgres://me@db.example\r\n", sql.Options{}).ConnConfig
	got := fmt.Sprintf("%d %s %q %v %v %v", c.Port, c.Database, c.Password, c.RuntimeParams, c.ConnectTimeout, c.ValidateConnect == nil)
	if want := `5432 postgres "" map[application_name:podwright] 15s true`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if c.TLSConfig == nil || c.TLSConfig.InsecureSkipVerify || c.TLSConfig.ServerName != "db.example" || len(c.Fallbacks) > 0 {
		t.Error("TLS is not verified in full by default")
	}
	if configured(t, poolerURL+"?sslmode=disable&pgbouncer=true", sql.Options{}).ConnConfig.TLSConfig != nil {
		t.Error("an explicit sslmode was ignored")
	}
}

func TestConnectThroughAPooler(t *testing.T) {
	db := pgtest.Project(t)
	pool, err := pgxpool.NewWithConfig(t.Context(), configured(t, db.Pooled(t, db.AdminURL), sql.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	var queries errgroup.Group
	for i := range 100 {
		queries.Go(func() error {
			_, err := pool.Exec(t.Context(), "select $1::int, $2::jsonb", i, []byte("{}"))
			return err
		})
	}
	if err := queries.Wait(); err != nil {
		t.Error(err)
	}
	wrong, _ := url.Parse(db.AdminURL)
	wrong.User = url.UserPassword("postgres", "hunter2")
	for _, rawURL := range []string{wrong.String(), db.Pooled(t, wrong.String())} {
		wantDiagnosis(t, dialAndExplain(t, rawURL, sql.Options{}), "refused the password")
	}
	wantDiagnosis(t, dialAndExplain(t, strings.Replace(db.AdminURL, "disable", "require", 1), sql.Options{}), "does not offer TLS")
}

func dialAndExplain(t *testing.T, rawURL string, o sql.Options) error {
	t.Helper()
	_, err := pgx.ConnectConfig(t.Context(), configured(t, rawURL, o).ConnConfig)
	return sql.Explain(err, rawURL)
}

func TestConnectTrustsTheGivenCA(t *testing.T) {
	web := httptest.NewTLSServer(nil) // for its certificate
	defer web.Close()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			_, _ = io.CopyN(io.Discard, conn, 8)
			_, _ = conn.Write([]byte("S"))
			secure := tls.Server(conn, &tls.Config{Certificates: web.TLS.Certificates})
			backend := pgproto3.NewBackend(secure, secure)
			_, _ = backend.ReceiveStartupMessage()
			backend.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "XX000", Message: "Tenant or user not found"})
			_ = backend.Flush()
			_ = conn.Close()
		}
	}()
	ca := filepath.Join(t.TempDir(), "ca.crt")
	rawURL := "postgres://me:hunter2@" + l.Addr().String() + "?sslmode=verify-full"
	_, err = sql.Connect(rawURL, sql.Options{RootCert: ca})
	wantDiagnosis(t, err, "read SUPABASE_CA_FILE")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	wantDiagnosis(t, dialAndExplain(t, rawURL, sql.Options{}), "set SUPABASE_CA_FILE")
	wantDiagnosis(t, dialAndExplain(t, rawURL, sql.Options{RootCert: ca}), "does not know this project")
}

func TestExplainNamesCauses(t *testing.T) {
	fatal := func(code, message string) error {
		return &pgconn.PgError{Severity: "FATAL", Code: code, Message: message}
	}
	for _, c := range []struct {
		err       error
		url, want string
	}{
		{&net.OpError{Op: "dial", Err: syscall.ENETUNREACH}, directURL, "IPv6 only"},
		{&net.DNSError{IsNotFound: true}, directURL, "paused"},
		{&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}, poolerURL, "pooler does not answer"},
		{fatal("XX000", "(ENOTFOUND) tenant/user postgres.ref not found"), poolerURL, "ROLE.PROJECTREF"},
		{fatal("53300", "remaining connection slots are reserved"), directURL, "too many connections"},
		{fatal("XX000", "MaxClientsInSessionMode: max clients reached"), poolerURL, "too many connections"},
		{fatal("XX000", "Circuit breaker open: Too many authentication errors"), poolerURL, "two minutes"},
		{&net.DNSError{Name: "hunter2@host"}, "postgres://me:a@hunter2@host", "%40"},
	} {
		got := sql.Explain(c.err, c.url)
		wantDiagnosis(t, got, c.want)
		if !errors.Is(got, c.err) || sql.Explain(got, c.url).Error() != got.Error() {
			t.Errorf("%v lost its chain, or was explained twice", got)
		}
	}
	if sql.Explain(nil, poolerURL) != nil || sql.Explain(context.Canceled, poolerURL).Error() != context.Canceled.Error() {
		t.Error("explained what needs no explanation")
	}
}

func TestExplainHidesThePassword(t *testing.T) {
	const password = "p@ss wörd/+."
	rawURL := "postgres://" + url.UserPassword("me", password).String() + "@localhost"
	for _, form := range []string{
		password, url.QueryEscape(password), url.PathEscape(password), strings.ToLower(url.QueryEscape(password)),
		base64.StdEncoding.EncodeToString([]byte(password)), fmt.Sprintf("%x", password),
	} {
		if got := sql.Explain(errors.New("<"+form+">"), rawURL).Error(); got != "<[password]>" {
			t.Errorf("got %s", got)
		}
	}
	if got := sql.Explain(errors.New("<a\xffb>"), "postgres://me:a%FFb@localhost").Error(); got != "<[password]>" {
		t.Errorf("a password that is not UTF-8: got %q", got)
	}
}
