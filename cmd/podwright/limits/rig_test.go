//go:build linux

// Package limits tries each stated limit just under and far over, through every
// door, on the real binary with its memory capped. It takes minutes, so it runs
// only when asked:
//
//	PODWRIGHT_LIMITS=1 go test ./cmd/podwright/limits -v -timeout 1h
package limits

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	mb = 1 << 20
	// memoryCap is each process's RLIMIT_DATA. Past it, the Go runtime dies.
	memoryCap = 1024 * mb
	patience  = 4 * time.Minute
	secret    = "whsec_bGltaXRzLWxpbWl0cy1saW1pdHMtbGltaXRz"
)

func TestLimits(t *testing.T) {
	if os.Getenv("PODWRIGHT_LIMITS") == "" {
		t.Skip("PODWRIGHT_LIMITS is not set")
	}
	b := binary(filepath.Join(t.TempDir(), "podwright"))
	if out, err := exec.Command("go", "build", "-o", string(b), "..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Run("cap", b.theCapIsReal)
	t.Run("requests", b.requests)
	t.Run("yaml", b.yaml)
	t.Run("crowd", b.crowd)
	t.Run("rate", b.rate)
}

type binary string

func (b binary) theCapIsReal(t *testing.T) {
	p := b.pod(t)
	p.cap = 8 * mb
	if r := p.run("check"); r.err == nil {
		t.Error("the binary ran in 8 MB, so this system does not enforce the cap")
	}
}

// A pod is the expenses starter in a folder of its own.
type pod struct {
	*testing.T
	binary binary
	dir    string
	env    []string
	cap    int
}

func (b binary) pod(t *testing.T) *pod {
	p := &pod{T: t, binary: b, dir: t.TempDir(), cap: memoryCap, env: []string{"PODWRIGHT_API_SECRET=" + secret}}
	p.do("intake", "--starter", "expenses", "--yes")
	// Approvers get their requests by mail, and no digest comes between.
	text := strings.ReplaceAll(p.read("pod.yaml"), "reach: slack", "reach: outlook")
	text = regexp.MustCompile(`(?m)^.*kind: schedule.*\n`).ReplaceAllString(text, "")
	p.must(os.WriteFile(filepath.Join(p.dir, "pod.yaml"), []byte(text), 0o600))
	return p
}

func (p *pod) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pod) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	p.must(err)
	return string(data)
}

// A process is one capped run. Its cost is known once done is closed.
type process struct {
	cmd      *exec.Cmd
	out, log transcript
	done     chan struct{}
	err      error
	cost
}

type cost struct {
	cpu  time.Duration
	peak int // resident kilobytes
}

func (c cost) and(d cost) cost { return cost{c.cpu + d.cpu, max(c.peak, d.peak)} }

func (p *pod) report(since time.Time, c cost) {
	p.Helper()
	p.Logf("%.1f s, %.1f s of CPU, %d MB", time.Since(since).Seconds(), c.cpu.Seconds(), c.peak>>10)
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

func (p *pod) start(args ...string) *process {
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	cmd := exec.CommandContext(ctx, "prlimit", append([]string{fmt.Sprint("--data=", p.cap), string(p.binary), "-C", p.dir}, args...)...)
	r := &process{cmd: cmd, done: make(chan struct{})}
	cmd.Env, cmd.Stdout, cmd.Stderr = append(p.env, "HOME="+filepath.Dir(string(p.binary))), &r.out, &r.log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	p.must(cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	go func() {
		defer close(r.done)
		defer cancel()
		// The child's own rusage would count this process's memory, from before the exec.
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case r.err = <-ended:
				r.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				return
			case <-tick:
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
				if m := highWater.FindSubmatch(status); m != nil {
					r.peak, _ = strconv.Atoi(string(m[1]))
				}
			}
		}
	}()
	p.Cleanup(func() { <-r.done })
	return r
}

func (p *pod) run(args ...string) *process {
	r := p.start(args...)
	<-r.done
	return r
}

func (p *pod) do(args ...string) *process {
	p.Helper()
	r := p.run(args...)
	if r.err != nil {
		p.Fatalf("%.60s: %v\n%.1500s", strings.Join(args, " "), r.err, &r.log)
	}
	return r
}

// refusal is what a run said as it refused, or "" if it did not. A crash is no refusal.
func (p *pod) refusal(r *process) string {
	p.Helper()
	if r.err == nil {
		return ""
	}
	if exit, ok := errors.AsType[*exec.ExitError](r.err); !ok || exit.ExitCode() != 1 && exit.ExitCode() != 3 {
		p.Fatalf("%v\n%.1500s", r.err, &r.log)
	}
	return r.out.String() + r.log.String()
}

type listed struct {
	ID, Status, Reason, Digest string
	Items                      []json.RawMessage
	Waiting                    struct{ Kind string }
	Document                   *struct{}
}

func (p *pod) cases() (list []listed) {
	p.must(json.Unmarshal([]byte(p.do("cases", "list", "--json").out.String()), &list))
	return list
}

// A transcript can be read while a process writes it.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(b)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
