package disk_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/podwright/podwright/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFileIsReplacedUnderItsReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	if _, err := disk.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	must(t, errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.WriteFile(path+".new", []byte("new"), 0o600)))
	held, err := disk.Open(path, os.O_RDWR)
	must(t, err)
	defer held.Close()
	must(t, disk.Replace(path+".new", path))
	before, err := io.ReadAll(held)
	must(t, err)
	after, err := disk.ReadFile(path)
	if string(before) != "old" || string(after) != "new" {
		t.Errorf("the reader has %q, and the path %q, %v", before, after, err)
	}
}

func TestWhatIsPrivateStaysItsOwners(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data", "files")
	file := filepath.Join(dir, "key")
	must(t, disk.MkdirAll(dir+string(filepath.Separator)))
	must(t, errors.Join(os.WriteFile(file, nil, 0o644), disk.Private(file)))
	_, err := disk.ReadFile(file)
	must(t, err)
	for path, want := range map[string]fs.FileMode{filepath.Dir(dir): 0o700, dir: 0o700, file: 0o600} {
		info, err := os.Stat(path)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
}
