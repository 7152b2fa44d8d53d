//go:build linux

package survival

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// A disk is a folder of the test's own: a small tmpfs, where mounting is allowed.
type disk struct {
	dir     string
	mounted bool
}

func newDisk(t *testing.T) *disk {
	// Not t.TempDir, which Postgres's user cannot enter.
	dir, err := os.MkdirTemp("", "survival-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	size := fmt.Sprintf("size=%dk,mode=711", 32<<10+200**caseCount)
	d := &disk{dir: dir, mounted: syscall.Mount("tmpfs", dir, "tmpfs", 0, size) == nil}
	if !d.mounted {
		return d
	}
	// The shell unmounts it once this process lets go of the pipe, however it ends.
	keeper := exec.Command("sh", "-c", `read _; umount -l "$0" && rmdir "$0"`, dir)
	keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := keeper.StdinPipe()
	must(t, err)
	must(t, keeper.Start())
	t.Cleanup(func() { must(t, errors.Join(leash.Close(), keeper.Wait())) })
	return d
}

// lendToPostgres makes a folder for the user that pgtest runs the server as.
func (d *disk) lendToPostgres(t *testing.T) string {
	const nobody = 65534
	dir := filepath.Join(d.dir, "tables")
	must(t, os.Mkdir(dir, 0o700))
	if os.Geteuid() == 0 {
		must(t, os.Chown(dir, nobody, nobody))
	}
	return dir
}

// fill takes all the space that is left.
func (d *disk) fill(t *testing.T) (free func()) {
	ballast, err := os.Create(filepath.Join(d.dir, "ballast"))
	must(t, err)
	for block := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(block)
	}
	if must(t, ballast.Close()); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	return func() { must(t, os.Remove(ballast.Name())) }
}

// limitFiles stands in for a full disk: the dev daemon's next commit is cut short.
func (w *world) limitFiles(n *node) (lift func()) {
	journal, err := os.Stat(filepath.Join(n.dir, "data", "journal.jsonl"))
	must(w.t, err)
	var pid int
	w.update(func() { pid = n.process.Pid })
	var was unix.Rlimit
	must(w.t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &was))
	must(w.t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(journal.Size()) + 100, Max: was.Max}, nil))
	return func() { must(w.t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &was, nil)) }
}
