package pgtest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) { Main(m) }

func run(url, sql string) error { return execute(url, sql, patience) }

func TestProjectsAreHostedAndApart(t *testing.T) {
	for _, db := range []*DB{Project(t), Project(t)} {
		must(t, run(db.AdminURL, "create schema mine; insert into storage.buckets values ('b', 'b')"))
		if run(db.AdminURL, "alter table storage.objects add x int") == nil {
			t.Error("postgres altered a table that Storage owns")
		}
	}
}

func TestPoolerKnowsLaterRoles(t *testing.T) {
	db := Project(t)
	must(t, run(db.Pooled(t, db.AdminURL), "create role later login password 'right'"))
	login := func(password string) error {
		return run(db.Pooled(t, strings.Replace(db.AdminURL, "postgres:"+db.cluster.password, "later:"+password, 1)), "select")
	}
	must(t, login("right"))
	if login("wrong") == nil {
		t.Error("a wrong password was let in")
	}
	must(t, run(db.AdminURL, "drop role later"))
}

func TestOwnRestarts(t *testing.T) {
	db := Own(t)
	must(t, run(db.AdminURL, "create table kept ()"))
	db.Stop()
	if run(db.AdminURL, "select") == nil {
		t.Error("a stopped server answered")
	}
	db.Start()
	must(t, run(db.AdminURL, "table kept"))
}

func TestKilledBinaryLeavesNothing(t *testing.T) {
	if os.Getenv("PGTEST_VICTIM") != "" {
		db := Project(t)
		_, _ = fmt.Println(db.cluster.dir, db.AdminURL, db.Pooled(t, db.AdminURL))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "PGTEST_VICTIM=1")
	_, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var dir, direct, pooled string
	_, err = fmt.Fscan(bufio.NewReader(out), &dir, &direct, &pooled)
	must(t, err)
	must(t, run(pooled, "select"))
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()

	// The servers are not our children, so there is no signal to wait on.
	deadline := time.Now().Add(patience)
	for now := range time.Tick(20 * time.Millisecond) {
		_, err := os.Stat(dir)
		if os.IsNotExist(err) && refused(direct) && refused(pooled) {
			return
		}
		if now.After(deadline) {
			t.Fatalf("a server or %s outlived the test binary", dir)
		}
	}
}

func refused(url string) bool {
	return strings.Contains(fmt.Sprint(run(url, "select")), "connection refused")
}
