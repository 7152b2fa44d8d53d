//go:build linux

package survival

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
)

// A node is a pod's folder with its settings, and the daemon that runs there.
type node struct {
	name, dir string
	env       []string
	proxies   []*proxy

	// Under the world's lock.
	process *os.Process    // nil if none runs
	url     string         // empty until it listens
	last    syscall.Signal // that it was sent, or 0
	log     []string
}

func (n *node) working() bool { return n.process != nil && (n.last == 0 || n.last == syscall.SIGCONT) }

func (w *world) command(ctx context.Context, n *node, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.program, args...)
	cmd.Dir, cmd.Env = n.dir, n.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

var crashed = regexp.MustCompile(`DATA RACE|^panic: |^fatal error: |internal error`)

// try runs one of the operator's commands.
func (w *world) try(args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	var said bytes.Buffer
	cmd := w.command(ctx, w.operator, args...)
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("podwright %s: %w: %s", strings.Join(args, " "), err, said.Bytes())
		w.update(func() {
			if w.operator.log = append(w.operator.log, err.Error()); crashed.Match(said.Bytes()) {
				w.mishap(staysUp, "%v", err)
			}
		})
	}
	return out, err
}

func (w *world) do(args ...string) []byte {
	w.t.Helper()
	out, err := w.try(args...)
	must(w.t, err)
	return out
}

// start runs the daemons, and waits until they listen.
func (w *world) start(nodes ...*node) {
	for _, n := range nodes {
		cmd := w.command(context.Background(), n, "run", "--listen", "127.0.0.1:0")
		log, err := cmd.StderrPipe()
		must(w.t, err)
		must(w.t, cmd.Start())
		w.update(func() { n.process, n.url, n.last = cmd.Process, "", 0 })
		go w.watch(n, cmd, log)
	}
	for _, n := range nodes {
		w.await(n.name+" to listen", func() bool { return n.url != "" })
	}
}

const refusedWrites = "writes that the full disk refused"

var diskFull = regexp.MustCompile(`(?i)no space left|file too large`)

func (w *world) watch(n *node, cmd *exec.Cmd, log io.Reader) {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := lines.Text()
		w.update(func() {
			n.log = append(n.log, line)
			switch url, listening := strings.CutPrefix(line, "Listening on "); {
			case listening:
				n.url = url
			case diskFull.MatchString(line):
				w.counts[refusedWrites]++
			case crashed.MatchString(line):
				w.mishap(staysUp, "%s said: %s", n.name, line)
			}
		})
	}
	err := cmd.Wait()
	w.update(func() {
		if n.process, n.url = nil, ""; n.last != syscall.SIGKILL && (n.last != syscall.SIGTERM || err != nil) {
			w.mishap(staysUp, "%s ended unasked, or badly: %v", n.name, err)
		}
	})
}

func (w *world) signal(n *node, sig syscall.Signal) {
	w.update(func() {
		n.last = sig
		if n.process != nil {
			_ = n.process.Signal(sig) // watch reports one that has ended
		}
	})
}

func (w *world) kill(n *node) {
	w.signal(n, syscall.SIGKILL)
	if !w.within(patience, func() bool { return n.process == nil }) {
		w.t.Errorf("%s outlived SIGKILL", n.name)
	}
}

// stop ends the daemons with SIGTERM.
func (w *world) stop() {
	for _, n := range w.daemons {
		w.signal(n, syscall.SIGTERM)
	}
	for _, n := range w.daemons {
		w.await(n.name+" to stop", func() bool { return n.process == nil })
	}
}

// explainFailure prints how to run it again, and the end of each log.
func (w *world) explainFailure() {
	if !w.t.Failed() || w.operator == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, n := range append(w.daemons, w.operator) {
		w.t.Logf("%s ended with:\n%s", n.name, strings.Join(n.log[max(0, len(n.log)-60):], "\n"))
	}
	w.t.Logf("to run it again: -cases %d -seed %d", *caseCount, *seed)
}
