// Package pgtest gives tests a real Postgres that refuses what a hosted
// Supabase project refuses, and a real PgBouncer in front of it. A test that
// cannot have them fails.
package pgtest

import (
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
)

// shared is the test binary's one server, which outlives every test.
var shared struct {
	sync.Mutex
	cluster *cluster
}

// Main runs the tests, stops the servers and exits. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	Stop()
	os.Exit(code)
}

// Stop ends the shared servers, for a TestMain that has its own runner.
func Stop() {
	shared.Lock()
	defer shared.Unlock()
	if shared.cluster != nil {
		shared.cluster.remove()
		shared.cluster = nil
	}
}

// A DB is a database as a new Supabase project has it.
type DB struct {
	Name     string
	AdminURL string // as postgres, who is no superuser
	SuperURL string // as supabase_admin, who is one

	t       testing.TB
	cluster *cluster
	own     bool
}

// Project returns a fresh database on the shared server, with fsync off.
// Roles belong to the server, so tests that create one each need their own name.
func Project(t testing.TB) *DB {
	t.Helper()
	return (&DB{Name: "postgres"}).Copy(t)
}

// Template is Project for a database that outlives its test, to be prepared
// once and then copied.
func Template(t testing.TB) *DB {
	t.Helper()
	return create(t, "postgres")
}

// Copy returns a fresh database with the contents of db, to which nobody may be connected.
func (db *DB) Copy(t testing.TB) *DB {
	t.Helper()
	made := create(t, db.Name)
	t.Cleanup(func() { must(t, made.cluster.exec("template1", "drop database "+made.Name+" with (force)")) })
	return made
}

func create(t testing.TB, template string) *DB {
	t.Helper()
	c, err := sharedCluster()
	must(t, err)
	name := "project_" + strings.ToLower(rand.Text()[:12])
	must(t, c.exec("template1", "create database "+name+" template "+template+" owner postgres"))
	return &DB{Name: name, AdminURL: c.url(admin, name), SuperURL: c.url(super, name), t: t, cluster: c}
}

// Own returns the database postgres on a server of its own, with fsync on.
func Own(t testing.TB) *DB {
	t.Helper()
	c, err := newCluster("on")
	must(t, err)
	t.Cleanup(c.remove)
	return &DB{Name: "postgres", AdminURL: c.url(admin, "postgres"), SuperURL: c.url(super, "postgres"), t: t, cluster: c, own: true}
}

// Server is Own for a program that is no test. remove ends the server and deletes its data.
func Server() (adminURL string, remove func(), err error) {
	c, err := newCluster("on")
	if err != nil {
		return "", nil, err
	}
	return c.url(admin, "postgres"), c.remove, nil
}

// Stop shuts down a server from Own, ending its sessions.
func (db *DB) Stop() {
	db.t.Helper()
	db.mustOwn()
	db.cluster.postgres.stop()
}

// Start brings a stopped server back on the same port, and waits for it.
func (db *DB) Start() {
	db.t.Helper()
	db.mustOwn()
	must(db.t, db.cluster.start())
}

// Pooled returns the same login through PgBouncer in transaction mode.
func (db *DB) Pooled(t testing.TB, rawURL string) string {
	t.Helper()
	u, err := url.Parse(rawURL)
	must(t, err)
	port, err := db.cluster.pooler()
	must(t, err)
	u.Host = loopback(port)
	return u.String()
}

func (db *DB) mustOwn() {
	db.t.Helper()
	if !db.own {
		db.t.Fatal("pgtest: other tests share this server; use pgtest.Own to stop and start one")
	}
}

func sharedCluster() (*cluster, error) {
	shared.Lock()
	defer shared.Unlock()
	var err error
	if shared.cluster == nil {
		shared.cluster, err = newCluster("off")
	}
	return shared.cluster, err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
}
