package sql

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Options are the settings of a connection that its URL does not hold.
type Options struct {
	RootCert string // path of Supabase's CA, trusted beside the system's roots
}

// Buckets names a pod's two Storage buckets.
func Buckets(pod string) (incoming, documents string) {
	return "pod-" + pod + "-incoming", "pod-" + pod + "-documents"
}

// Connect turns a database URL into a pool's configuration, without dialling.
// The result works through a transaction pooler and owes nothing to PG*
// variables or .pgpass. Away from loopback it verifies TLS in full, unless the
// URL's own sslmode says otherwise. No error holds any part of the password.
func Connect(rawURL string, o Options) (*pgxpool.Config, error) {
	u, err := parseDatabaseURL(rawURL)
	if err != nil {
		return nil, err
	}
	settings, err := connectSettings(u)
	if err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(keywordString(settings))
	if err != nil {
		return nil, refusedSettings(err)
	}
	conn := config.ConnConfig
	conn.Password, _ = u.User.Password()
	conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	// Poolers refuse most start-up parameters, and PGTZ or PGOPTIONS would arrive as such.
	conn.RuntimeParams = map[string]string{"application_name": settings["application_name"]}
	if options := settings["options"]; options != "" {
		conn.RuntimeParams["options"] = options
	}
	if strings.HasPrefix(conn.User, "cli_login_") {
		conn.AfterConnect = assumePostgres
	}
	if conn.TLSConfig != nil && settings["sslrootcert"] == "" {
		if conn.TLSConfig.RootCAs, err = trustedRoots(o.RootCert); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// assumePostgres is for Supabase's temporary logins, which may do nothing as themselves.
func assumePostgres(ctx context.Context, conn *pgconn.PgConn) error {
	return conn.Exec(ctx, "set session role postgres").Close()
}

// connectSettings gives a value to all that the environment could otherwise decide.
func connectSettings(u *url.URL) (map[string]string, error) {
	sslmode := "verify-full"
	if host := u.Hostname(); strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() {
		sslmode = "prefer"
	}
	settings := map[string]string{
		"host": u.Hostname(), "port": cmp.Or(u.Port(), "5432"), "user": u.User.Username(),
		"dbname": cmp.Or(strings.TrimPrefix(u.Path, "/"), "postgres"), "password": "", "passfile": "",
		"connect_timeout": "15", "application_name": "podwright", "options": "", "target_session_attrs": "any",
		"sslmode": sslmode, "sslrootcert": "", "sslcert": "", "sslkey": "", "sslpassword": "",
		"sslcertmode": "allow", "sslsni": "1", "sslnegotiation": "postgres", "channel_binding": "prefer",
		"require_auth": "", "min_protocol_version": "", "max_protocol_version": "",
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errors.New("the database URL is malformed after its ?: write settings as name=value, joined by &")
	}
	known := []string{"sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding", "connect_timeout", "application_name", "options", "pool_max_conns"}
	for name := range query {
		switch value := query.Get(name); {
		case name == "pgbouncer" || name == "supa": // in Supabase's URLs for Prisma and Vercel
		case !slices.Contains(known, name):
			return nil, fmt.Errorf("the database URL has an unknown setting after its ?: use only %s", strings.Join(known, ", "))
		case value != "":
			settings[name] = value
		}
	}
	return settings, nil
}

func keywordString(settings map[string]string) string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	var b strings.Builder
	for name, value := range settings {
		fmt.Fprintf(&b, "%s='%s' ", name, quote.Replace(value))
	}
	return b.String()
}

func refusedSettings(err error) error {
	if os.Getenv("PGSERVICE") != "" {
		return errors.New("the database URL cannot be read while PGSERVICE is set: unset it")
	}
	// pgx quotes the whole string first, which is ours and not what the user wrote.
	_, why, _ := strings.Cut(err.Error(), "`: ")
	return fmt.Errorf("the database URL has a wrong port or setting: %s", why)
}

// trustedRoots returns nil, which means the system's roots, if there is no file.
func trustedRoots(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read SUPABASE_CA_FILE: %w; %s", err, caRemedy)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("read the system's certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate: %s", path, caRemedy)
	}
	return roots, nil
}
