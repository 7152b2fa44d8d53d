//go:build unix

package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// diagnose requires doctor's exit status, and the worst state of some of its rows.
func diagnose(t *testing.T, status int, dir string, env []string, want map[string]string) {
	t.Helper()
	out, _ := expect(t, status, dir, env, "doctor", "--json")
	var report struct{ Checks []row }
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, r := range report.Checks {
		if _, wanted := want[r.What]; wanted && got[r.What] != failed {
			got[r.What] = r.State
		}
		if (r.State == failed || r.State == notWired) && r.Remedy == "" {
			t.Errorf("no remedy for %+v", r)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\n%s", diff, out)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder counts as empty
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestDoctorChangesNothingInThePod(t *testing.T) {
	t.Parallel()
	dir := booksPod(t)
	for _, store := range []string{noted, works} {
		before := contents(t, dir)
		diagnose(t, 0, dir, nil, map[string]string{"store": store, "outlook": notWired, "api": notWired, "person joiner": notWired})
		if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
			t.Error(diff)
		}
		succeed(t, dir, "run", "--until-idle")
	}
	mentions(t, succeed(t, dir, "doctor"), "development and pilots", "Try: podwright connect slack")
}

func TestDoctorFindsFaultsInTheFolder(t *testing.T) {
	t.Parallel()
	dir := booksPod(t)
	succeed(t, dir, "run", "--until-idle")
	editPod(t, dir, "above: 500", "above: 400")
	diagnose(t, 0, dir, nil, map[string]string{podFile: noted, envFile: works, "ledger": works})
	diagnose(t, exitFault, dir, []string{storeSetting + "=supabase"}, map[string]string{"store": failed, "slack": notWired})
	if err := os.Chmod(filepath.Join(dir, envFile), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(filepath.Join(dir, "keys")); err != nil {
		t.Fatal(err)
	}
	diagnose(t, exitFault, dir, nil, map[string]string{envFile: failed, "ledger": failed})
}

func TestDoctorTriesConnectionsAndPeople(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "dev")
	diagnose(t, 0, o.dir, o.env, map[string]string{
		"outlook": works, "slack": works, "books": works, "api": notWired, "person manager": works, "person finance": works,
	})
	o.relay.Refuse("finance@example.test")
	diagnose(t, exitFault, o.dir, append(o.env, "PODWRIGHT_SLACK_BOT_TOKEN=xoxb-wrong"), map[string]string{
		"outlook": works, "slack": failed, "person manager": noted, "person finance": failed, "person joiner": works,
	})
	if n := len(o.relay.All()) + len(o.slack.Posted()) + len(o.books.posts); n > 0 {
		t.Errorf("doctor sent %d messages", n)
	}
}

func TestDoctorTellsOurSlackListenerFromAnother(t *testing.T) {
	t.Parallel()
	o := newOffice(t, onSupabase)
	o.start(t)
	diagnose(t, 0, o.dir, o.env, map[string]string{"slack": works, "store": works, "storage": works, "ledger": works})
	diagnose(t, exitFault, booksPod(t), o.slack.Env("slack"), map[string]string{"slack": failed})
}
