package mcp

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const grace = 2 * time.Second

// A child is a server that we started. It is written to and read from.
type child struct {
	io.WriteCloser
	out    io.ReadCloser
	cmd    *exec.Cmd
	stderr tail
	exited chan struct{}
	lost   *atomic.Bool
	kill   func()
}

func start(args, env []string, dir string, lost *atomic.Bool) (*child, error) {
	c := &child{cmd: exec.Command(args[0], args[1:]...), exited: make(chan struct{}), lost: lost}
	// A pipe of our own, as Wait would close exec's with the last answer unread.
	out, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	c.out, c.cmd.Stdout, c.cmd.Stderr = out, theirs, &c.stderr
	c.cmd.Env, c.cmd.Dir, c.cmd.WaitDelay = env, dir, grace
	if c.WriteCloser, err = c.cmd.StdinPipe(); err == nil {
		started := make(chan error)
		go c.run(started)
		err = <-started
	}
	if err != nil {
		_ = out.Close()
		return nil, err
	}
	return c, nil
}

func (c *child) run(started chan<- error) {
	runtime.LockOSThread() // Linux ties the child's life to this thread's
	defer runtime.UnlockOSThread()
	defer close(c.exited)
	c.cmd.SysProcAttr = attributes()
	err := c.cmd.Start()
	if err == nil {
		c.kill = tie(c.cmd.Process)
	}
	if started <- err; err == nil {
		_ = c.cmd.Wait()
		c.kill() // whatever it started and left behind
	}
}

// Read notes a loss before any caller hears of it, so the next call starts afresh.
func (c *child) Read(p []byte) (int, error) {
	n, err := c.out.Read(p)
	if err != nil {
		c.lost.Store(true)
	}
	return n, err
}

// Close ends the child's input, and kills it if that does not end it.
func (c *child) Close() error {
	_ = c.WriteCloser.Close()
	select {
	case <-c.exited:
	case <-time.After(grace):
		c.kill()
		<-c.exited
	}
	_ = c.out.Close()
	return nil
}

func (c *child) lastWords() string {
	c.stderr.mu.Lock()
	defer c.stderr.mu.Unlock()
	if said := strings.TrimSpace(c.stderr.data); said != "" {
		return "; it said: " + said
	}
	return ""
}

// tail keeps the last lines written to it. It drops whole lines, since half of
// a secret would not be recognised.
type tail struct {
	mu   sync.Mutex
	data string
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.data += string(p); len(t.data) > 1024; {
		_, t.data, _ = strings.Cut(t.data, "\n")
	}
	return len(p), nil
}
