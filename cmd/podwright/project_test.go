package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/podwright/podwright/provision/apitest"
	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store/supabase/storagetest"
)

// A project stands for a Supabase project: a real Postgres of its own, since a
// pod's roles take its job's name, and the Storage stand-in.
type project struct {
	db      *pgtest.DB
	storage *storagetest.Server
}

func newProject(t testing.TB) project {
	t.Helper()
	db := pgtest.Own(t)
	return project{db, storagetest.New(t, db)}
}

// env is what provision needs.
func (p project) env() []string {
	return []string{"SUPABASE_DB_URL=" + p.db.AdminURL, "SUPABASE_URL=" + p.storage.URL, "SUPABASE_SERVICE_KEY=" + p.storage.ServiceKey}
}

type testKey struct{}

// project starts one for a script, and sets its variables. $SUPER is for sql.
// With "api", the variables are those of the Management API's stand-in.
func startProject(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(testKey{}).(testing.TB)
	p := newProject(t)
	env := append(p.env(), "SUPER="+p.db.SuperURL, "ANON_KEY="+p.storage.AnonKey)
	if len(args) > 0 {
		api := apitest.New(t, p.db, p.storage.ServiceKey)
		env = []string{"SUPABASE_API_URL=" + api.URL, "SUPABASE_ACCESS_TOKEN=" + api.Token, "SUPABASE_URL=" + p.storage.URL}
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
}

// sql URL STATEMENT prints the rows, with a bar between the columns. @FILE
// stands for that file's statements.
func runSQL(ts *testscript.TestScript, fails bool, args []string) {
	conn, err := pgconn.Connect(context.Background(), args[0])
	ts.Check(err)
	defer func() { _ = conn.Close(context.Background()) }()
	statement := args[1]
	if file, ok := strings.CutPrefix(statement, "@"); ok {
		statement = ts.ReadFile(file)
	}
	results, err := conn.Exec(context.Background(), statement).ReadAll()
	if (err != nil) != fails {
		ts.Fatalf("%s: error %v", args[1], err)
	}
	for _, result := range results {
		for _, row := range result.Rows {
			fmt.Fprintf(ts.Stdout(), "%s\n", bytes.Join(row, []byte("|")))
		}
	}
}
