package intake_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func starter(t *testing.T, name string) (*intake.Answers, pods.Files) {
	t.Helper()
	a, err := intake.Starter(name)
	if err != nil {
		t.Fatal(err)
	}
	files, err := intake.StarterFiles(name)
	if err != nil {
		t.Fatal(err)
	}
	return a, files
}

func reader(files pods.Files) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) { return files[name], nil }
}

// castAndCheck casts answers and reads the result back as podwright check does.
func castAndCheck(t tester, a *intake.Answers, beside pods.Files) (*pods.Pod, pods.Findings) {
	t.Helper()
	data, err := intake.Cast(a)
	if err != nil {
		t.Fatalf("cast: %v", err)
	}
	files := intake.Skills(a)
	files[pods.FileName] = data
	if name := a.People.File; name != "" {
		files[name] = beside[name]
	}
	p, findings := check.Pod(files)
	if err := findings.Err(); err != nil {
		t.Fatalf("the cast pod fails check: %v\n%s", err, data)
	}
	return p, findings
}

func same(t tester, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Comparer(decimal.Decimal.Equal),
		cmpopts.IgnoreUnexported(pods.Pod{}, pods.Charter{}), cmpopts.IgnoreFields(pods.Pod{}, "Hash")); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func golden(t *testing.T, name string, got []byte) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("PODWRIGHT_UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	same(t, path, string(want), string(got))
}
