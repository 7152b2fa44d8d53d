//go:build unix

package main

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	enter = "\r"
	down  = "\x1b[B"
	home  = "\x1b[H"
	end   = "\x1b[F"
	ctrlU = "\x15"
	ctrlC = "\x03"

	// patience only bounds a test that has already failed.
	patience = 30 * time.Second
)

// A terminal runs the real binary on a pseudo-terminal of 80 by 24.
type terminal struct {
	t       *testing.T
	cmd     *exec.Cmd
	pty     *os.File
	screen  *vt.Emulator
	output  chan []byte
	raw     []byte // all that the program has written
	presses int
}

func podwright(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "podwright", args...)
	cmd.Dir = dir
	cmd.Env = []string{"TERM=xterm-256color", "LANG=C.UTF-8", "TMPDIR=" + dir, "GORACE=atexit_sleep_ms=0"}
	return cmd
}

// succeed runs a command off the terminal, and returns its stdout.
func succeed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd, stderr := podwright(t, dir, args...), new(bytes.Buffer)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, stderr)
	}
	return strings.TrimSpace(string(out))
}

func onTerminal(t *testing.T, cmd *exec.Cmd, env ...string) *terminal {
	t.Helper()
	cmd.Env = append(cmd.Env, env...)
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, cmd: cmd, pty: f, screen: vt.NewEmulator(80, 24), output: make(chan []byte)}
	go func() { _, _ = io.Copy(f, term.screen) }() // the emulator's replies to queries
	go func() {
		defer close(term.output)
		for {
			chunk := make([]byte, 1<<15)
			n, err := f.Read(chunk)
			if err != nil {
				return
			}
			term.output <- chunk[:n]
		}
	}()
	t.Cleanup(func() {
		for range term.output { // the test's context has ended the program
			continue
		}
		_ = cmd.Wait()
		_ = f.Close()
		if replies, ok := term.screen.InputPipe().(io.Closer); ok {
			_ = replies.Close()
		}
	})
	return term
}

// draw puts the program's next output on the screen, and is false once it has ended.
func (term *terminal) draw(deadline <-chan time.Time, wanted string) bool {
	term.t.Helper()
	select {
	case chunk, ok := <-term.output:
		term.raw = append(term.raw, chunk...)
		_, _ = term.screen.Write(chunk)
		return ok
	case <-deadline:
		term.t.Fatalf("still waiting for %q on:\n%s", wanted, term.screen.String())
		return false
	}
}

// see waits until the screen shows the words, however they are wrapped.
func (term *terminal) see(words string) *terminal {
	term.t.Helper()
	deadline := time.After(patience)
	for !strings.Contains(strings.Join(strings.Fields(term.screen.String()), " "), words) {
		if !term.draw(deadline, words) {
			term.t.Fatalf("the program ended without %q on:\n%s", words, term.screen.String())
		}
	}
	return term
}

func (term *terminal) press(keys ...string) *terminal {
	term.t.Helper()
	term.presses += len(keys)
	if _, err := term.pty.WriteString(strings.Join(keys, "")); err != nil {
		term.t.Fatal(err)
	}
	return term
}

func (term *terminal) exits(status int) {
	term.t.Helper()
	for deadline := time.After(patience); term.draw(deadline, "the end"); {
		continue
	}
	_ = term.cmd.Wait()
	if got := term.cmd.ProcessState.ExitCode(); got != status {
		term.t.Fatalf("exit status %d, want %d, on:\n%s", got, status, term.screen.String())
	}
}

func TestDemoOnATerminal(t *testing.T) {
	t.Parallel()
	term := onTerminal(t, podwright(t, t.TempDir(), "demo"))
	term.see("Type approve or reject:").press("yes", enter)
	term.see("Only approve or reject decides").press("approve", enter)
	term.see("The document:").see("verifies").exits(0)
}

func TestDemoOffersTheConsole(t *testing.T) {
	t.Parallel()
	term := onTerminal(t, podwright(t, t.TempDir(), "demo"))
	term.see("Type approve or reject:")
	offer := regexp.MustCompile(`code \d{6}:\s+(http://\S+)`).FindSubmatch(term.raw)
	resp, err := http.Get(string(offer[1]))
	if err != nil || resp.StatusCode != http.StatusOK {
		t.Fatalf("the link gave %v, %v", resp, err)
	}
	defer resp.Body.Close()
	// A verdict from anywhere else ends the question.
	pod, id := regexp.MustCompile(`in (\S+-demo-\d+)`).FindSubmatch(term.raw)[1], regexp.MustCompile(`Case +(\w{16})`).FindSubmatch(term.raw)[1]
	succeed(t, string(pod), "decide", string(id), "reject", "--as", "manager")
	term.see("stays open until").press(enter).exits(0)
}

func TestApprovingOnATerminal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, dir, "intake", "--starter", "expenses", "--yes")
	id := succeed(t, dir, "submit", "--as", "joiner", "--set", "date=2026-01-05", "--set", "amount=120")
	succeed(t, dir, "run", "--until-idle")
	for _, try := range []struct {
		answer, state string
		status        int
	}{{"", "waiting", 1}, {"y", "done", 0}} {
		term := onTerminal(t, podwright(t, dir, "decide", id, "approve", "--as", "manager"))
		term.see("120.00").see("Approve exactly this?").press(try.answer, enter).exits(try.status)
		succeed(t, dir, "run", "--until-idle")
		if got := succeed(t, dir, "cases", "list", "--status", try.state); !strings.Contains(got, id[:8]) {
			t.Errorf("after %q the case is not %s", try.answer, try.state)
		}
	}
}
