package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/podwright/podwright/connectors/mcp/mcptest"
)

func TestMain(m *testing.M) {
	mcptest.Main()
	testscript.Main(m, map[string]func(){"podwright": main})
}

// Each script is a journey through the real commands, in a folder of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[testKey{}] = env.T()
			env.Setenv("LF", "\n")
			released, err := filepath.Abs("../../testdata/released")
			env.Setenv("RELEASED", released)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"keep": keep, "grab": grab, "exits": exits, "replace": replace, "private": private, "approves": approves,
			"holds": holds, "unpack": unpack, "project": startProject, "sql": runSQL,
		},
	})
}

// keep NAME PATH sets $NAME to a value in the JSON on stdout, such as cases.0.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[1], ".") {
		switch v := value.(type) {
		case map[string]any:
			value = v[step]
		case []any:
			i, err := strconv.Atoi(step)
			ts.Check(err)
			value = v[i]
		}
	}
	text, ok := value.(string)
	if !ok {
		ts.Fatalf("%s is %v, not a string", args[1], value)
	}
	ts.Setenv(args[0], text)
}

// grab NAME FILE PATTERN sets $NAME to the pattern's first group.
func grab(ts *testscript.TestScript, _ bool, args []string) {
	m := regexp.MustCompile(args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if m == nil {
		ts.Fatalf("%s has no %s", args[1], args[2])
	}
	ts.Setenv(args[0], m[1])
}

// exits STATUS COMMAND... runs a command that must end with this status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// replace FILE PATTERN TEXT edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before := ts.ReadFile(args[0])
	after := regexp.MustCompile(args[1]).ReplaceAllString(before, args[2])
	if after == before {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(after), 0o600))
}

// private FILE... checks that only their owner can read the files.
func private(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		info, err := os.Stat(ts.MkAbs(name))
		if ts.Check(err); info.Mode().Perm()&0o077 != 0 {
			ts.Fatalf("%s has mode %v", name, info.Mode())
		}
	}
}

// approves PERSON ID checks that the case waits on this person, approves it as
// them, and lets the pod carry on.
func approves(ts *testscript.TestScript, _ bool, args []string) {
	who, id := args[0], args[1]
	ts.Check(ts.Exec("podwright", "run", "--until-idle"))
	ts.Check(ts.Exec("podwright", "cases", "show", id, "--json"))
	keep(ts, false, []string{"ASKED", "waiting.on.0"})
	if asked := ts.Getenv("ASKED"); asked != who {
		ts.Fatalf("the case waits on %s, not %s", asked, who)
	}
	keep(ts, false, []string{"DIGEST", "digest"})
	ts.Check(ts.Exec("podwright", "decide", id, "approve", "--as", who, "--digest", ts.Getenv("DIGEST")))
	ts.Check(ts.Exec("podwright", "run", "--until-idle"))
}

// unpack FROM TO copies a folder.
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(args[0])))
}
