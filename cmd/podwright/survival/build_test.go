//go:build linux

package survival

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

const moduleRoot = "../../.."

// A patch replaces the one place in a source file that has this text.
type patch struct{ file, before, after string }

// build compiles the binary, with the race detector if the test has it.
func build(t *testing.T, patches []patch) (program string) {
	t.Helper()
	noteSources(t)
	program = filepath.Join(t.TempDir(), "podwright")
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "-overlay", overlay(t, patches)}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "..")...).CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return program
}

// noteSources lists the module's folders, so that go test does not answer from
// its cache once the product has changed.
func noteSources(t *testing.T) {
	must(t, filepath.WalkDir(moduleRoot, func(_ string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == ".git" && d.IsDir() {
			return fs.SkipDir
		}
		if errors.Is(err, fs.ErrNotExist) { // removed since it was listed
			return nil
		}
		return err
	}))
}

func overlay(t *testing.T, patches []patch) (path string) {
	t.Helper()
	replace := map[string]string{}
	for _, p := range patches {
		source, err := filepath.Abs(filepath.Join(moduleRoot, p.file))
		must(t, err)
		text, err := os.ReadFile(source)
		must(t, err)
		if n := strings.Count(string(text), p.before); n != 1 {
			t.Fatalf("%s has %q %d times, not once: bring the patch up to date", p.file, p.before, n)
		}
		replace[source] = write(t, t.TempDir(), "patched.go", []byte(strings.Replace(string(text), p.before, p.after, 1)))
	}
	list, err := json.Marshal(struct{ Replace map[string]string }{replace})
	must(t, err)
	return write(t, t.TempDir(), "overlay.json", list)
}

func write(t *testing.T, dir, name string, data []byte) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
