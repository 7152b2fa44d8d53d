package pgtest

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

//go:embed hosted-roles.sql
var hostedRoles string

const (
	admin    = "postgres"
	super    = "supabase_admin"
	patience = time.Minute
)

// A cluster is one Postgres and, once asked for, its PgBouncer.
type cluster struct {
	dir      string
	user     *syscall.Credential // nil unless the tests run as root
	password string
	fsync    string
	port     string
	postgres *process

	mu          sync.Mutex
	bouncer     *process
	bouncerPort string
}

func newCluster(fsync string) (*cluster, error) {
	dir, err := os.MkdirTemp("", "pgtest-")
	if err != nil {
		return nil, err
	}
	c := &cluster{dir: dir, password: rand.Text(), fsync: fsync}
	if err := c.create(); err != nil {
		c.remove()
		return nil, err
	}
	return c, nil
}

func (c *cluster) create() (err error) {
	if c.user, err = unprivileged(c.dir); err != nil {
		return err
	}
	if err := c.initdb(); err != nil {
		return err
	}
	if err := onFreePort(&c.port, c.start); err != nil {
		return err
	}
	return c.exec("postgres", hostedRoles+"; alter role postgres password '"+c.password+"'")
}

func (c *cluster) initdb() error {
	initdb, err := find("initdb")
	if err != nil {
		return err
	}
	if err := c.write("password", c.password); err != nil {
		return err
	}
	// A linguistic collation, as on Supabase, exposes queries that assume byte order.
	out, err := c.command(initdb, "-D", "data", "-U", super, "--pwfile=password", "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US", "--no-sync").CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
	return nil
}

func (c *cluster) start() (err error) {
	c.postgres.stop()
	c.postgres, err = c.serve("postgres", "INT", c.port, "-D", "data", "-p", c.port, "-h", "127.0.0.1", "-k", "",
		"-c", "fsync="+c.fsync, "-c", "max_connections=200", "-c", "shared_buffers=64MB", "-c", "timezone=UTC")
	return err
}

const bouncerConfig = `[databases]
* = host=127.0.0.1 port=%s auth_user=supabase_admin
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 15
max_client_conn = 500
server_round_robin = 1
server_login_retry = 1
`

// pooler starts PgBouncer if need be and returns its port.
func (c *cluster) pooler() (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bouncer != nil {
		return c.bouncerPort, nil
	}
	if err := c.write("users", fmt.Sprintf("%q %q\n", super, c.password)); err != nil {
		return "", err
	}
	err := onFreePort(&c.bouncerPort, func() (err error) {
		if err := c.write("pgbouncer.ini", fmt.Sprintf(bouncerConfig, c.port, c.bouncerPort)); err != nil {
			return err
		}
		c.bouncer, err = c.serve("pgbouncer", "KILL", c.bouncerPort, "pgbouncer.ini")
		return err
	})
	return c.bouncerPort, err
}

func (c *cluster) remove() {
	c.bouncer.stop()
	c.postgres.stop()
	_ = os.RemoveAll(c.dir)
}

// write makes a file that the servers' user can read. The folder is private.
func (c *cluster) write(name, text string) error {
	path := filepath.Join(c.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil || c.user == nil {
		return err
	}
	return os.Chown(path, int(c.user.Uid), int(c.user.Gid))
}

func (c *cluster) url(user, database string) string { return c.urlAt(c.port, user, database) }

func (c *cluster) urlAt(port, user, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", user, c.password, loopback(port), database)
}

func (c *cluster) exec(database, sql string) error {
	return execute(c.url(super, database), sql, patience)
}

func execute(url, sql string, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	return conn.Exec(ctx, sql).Close()
}
