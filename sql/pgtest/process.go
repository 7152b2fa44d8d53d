package pgtest

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// keeper runs a server until a line or the end of its input arrives. The end
// arrives however the test binary dies, and then the folder goes too.
const keeper = `signal=$1 dir=$2; shift 2
exec 3<&0
"$@" </dev/null 3<&- &
server=$!
{ read -r _ <&3 || : >orphaned; kill -s "$signal" "$server"; } &
watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null
wait
if [ -e orphaned ]; then rm -rf "$dir"; fi`

// A process is a server under its keeper.
type process struct {
	leash io.Writer
	done  chan struct{}
}

// serve starts a server and waits until a query succeeds on its port.
func (c *cluster) serve(name, signal, port string, args ...string) (*process, error) {
	program, err := find(name)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(c.dir, name+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := c.command("/bin/sh", append([]string{"-c", keeper, "pgtest", signal, c.dir, program}, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	p := &process{done: make(chan struct{})}
	if p.leash, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait()
		close(p.done)
	}()
	if err := p.await(c.urlAt(port, super, "template1")); err != nil {
		p.stop()
		said, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s did not start: %w\n%s", name, err, bytes.TrimSpace(said))
	}
	return p, nil
}

func (p *process) await(url string) error {
	deadline := time.After(patience)
	for {
		err := execute(url, "select", 5*time.Second)
		if err == nil {
			return nil
		}
		select {
		case <-p.done:
			return err
		case <-deadline:
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (p *process) stop() {
	if p != nil {
		_, _ = io.WriteString(p.leash, "\n") // fails only if it has already ended
		<-p.done
	}
}

// command has its own process group, so that a signal to the tests' group
// does not kill a keeper before it has cleaned up.
func (c *cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = c.dir
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.user, Setpgid: true}
	return cmd
}

// unprivileged hands dir to nobody if we are root, as whom neither server runs.
func unprivileged(dir string) (*syscall.Credential, error) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil, nil
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}, os.Chown(dir, nobody, nobody)
}

func find(name string) (string, error) {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	slices.Reverse(debian) // newest first
	brew, _ := filepath.Glob("/opt/homebrew/opt/postgresql@*/bin/" + name)
	intelBrew, _ := filepath.Glob("/usr/local/opt/postgresql@*/bin/" + name)
	places := slices.Concat(debian, []string{name, "/usr/sbin/" + name}, brew, intelBrew)
	if dir := os.Getenv("PODWRIGHT_PG_BIN"); dir != "" {
		chosen := []string{filepath.Join(dir, name)}
		if name == "pgbouncer" {
			chosen = append(chosen, places...)
		}
		places = chosen
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("cannot find %s: run scripts/test, which installs it, or set PODWRIGHT_PG_BIN to its folder", name)
}

// onFreePort sets port and calls start, again if another process took the port first.
func onFreePort(port *string, start func() error) (err error) {
	for range 3 {
		var l net.Listener
		if l, err = net.Listen("tcp", loopback("0")); err != nil {
			return err
		}
		*port = strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
		_ = l.Close()
		if err = start(); err == nil {
			break
		}
	}
	return err
}

func loopback(port string) string { return "127.0.0.1:" + port }
