package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store/devjson"
)

// A pilot is a pod on its dev store, driven through the real commands.
type pilot struct {
	t   testing.TB
	dir string
	env []string
}

func newPilot(t testing.TB) pilot {
	p := pilot{t: t, dir: t.TempDir()}
	p.ok("", "intake", "--starter", "expenses", "--yes")
	return p
}

func (p pilot) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p pilot) on(kind string) pilot {
	p.env = []string{storeSetting + "=" + kind}
	return p
}

func (p pilot) clone() pilot {
	twin := pilot{t: p.t, dir: p.t.TempDir()}
	p.must(os.CopyFS(twin.dir, os.DirFS(p.dir)))
	return twin
}

func (p pilot) provision() {
	p.env = newProject(p.t).env()
	p.ok("migrate", "provision", "supabase", "--yes")
}

// command passes on none of the environment, which may name a real project.
func (p pilot) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "podwright", args...)
	cmd.Dir, cmd.Env = p.dir, append([]string{"GORACE=atexit_sleep_ms=0"}, p.env...)
	return cmd
}

// ok runs a command whose output must match the pattern.
func (p pilot) ok(pattern string, args ...string) string {
	p.t.Helper()
	out, err := p.command(args...).CombinedOutput()
	if err != nil || !regexp.MustCompile(pattern).Match(out) {
		p.t.Fatalf("%v: want success with %q, got %v:\n%s", args, pattern, err, out)
	}
	return string(out)
}

func (p pilot) fails(pattern string, args ...string) {
	p.t.Helper()
	if out, err := p.command(args...).CombinedOutput(); err == nil || !regexp.MustCompile(pattern).Match(out) {
		p.t.Fatalf("%v: want a failure with %q, got %v:\n%s", args, pattern, err, out)
	}
}

// watch starts a command, and shows each line of its stderr while more are wanted.
func (p pilot) watch(more func(*exec.Cmd, string) bool, args ...string) *exec.Cmd {
	cmd := p.command(args...)
	stderr, err := cmd.StderrPipe()
	p.must(err)
	p.must(cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if !more(cmd, lines.Text()) {
			break
		}
	}
	return cmd
}

// startUntil returns once the command has said the text. Stop kills it.
func (p pilot) startUntil(text string, args ...string) (stop func()) {
	p.t.Helper()
	var said string
	cmd := p.watch(func(_ *exec.Cmd, line string) bool {
		said += line + "\n"
		return !strings.Contains(line, text)
	}, args...)
	if !strings.Contains(said, text) {
		p.t.Fatalf("%v ended with %v and never said %q:\n%s", args, cmd.Wait(), text, said)
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

func (p pilot) edit(name, old, text string) {
	path := filepath.Join(p.dir, name)
	data, err := os.ReadFile(path)
	p.must(err)
	p.must(os.WriteFile(path, []byte(strings.Replace(string(data), old, text, 1)), 0o600))
}

func receiptFor(amount any) []byte { return fmt.Appendf(nil, "date,amount\n2026-01-05,%v\n", amount) }

func (p pilot) receipt(amount string) string {
	path := filepath.Join(p.t.TempDir(), "receipt.csv")
	p.must(os.WriteFile(path, receiptFor(amount), 0o600))
	return path
}

// submit takes a request as far as it goes by itself.
func (p pilot) submit(amount string) string {
	p.t.Helper()
	out := p.ok("Stored as 1 case", "submit", p.receipt(amount), "--as", "joiner")
	p.ok("", "run", "--until-idle")
	return regexp.MustCompile(`(?m)^[0-9a-f]{16}$`).FindString(out)
}

func (p pilot) show(id string) (v desk.View) {
	out, err := p.command("cases", "show", id, "--json").Output()
	p.must(err)
	p.must(json.Unmarshal(out, &v))
	return v
}

func (p pilot) approve(id string) {
	p.t.Helper()
	p.ok("", "decide", id, "approve", "--as", "manager", "--digest", p.show(id).Digest)
	p.ok("done", "run", "--until-idle")
}

func (p pilot) export() map[string]string {
	dir, files := p.t.TempDir(), map[string]string{}
	p.ok("Wrote", "ledger", "export", dir)
	names, err := os.ReadDir(dir)
	p.must(err)
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name.Name()))
		p.must(err)
		files[name.Name()] = string(data)
	}
	return files
}

// onDev works on the dev store directly, with the clock stopped at now.
func (p pilot) onDev(now time.Time, do func(*desk.Desk)) {
	p.ok("", "run", "--until-idle")
	dev, err := devjson.Open(filepath.Join(p.dir, "data"))
	p.must(err)
	do(desk.New(dev, dev.Files(), func() time.Time { return now }))
	p.must(dev.Close())
}

func (p pilot) seedMany(d *desk.Desk, n int) {
	const workers = 20
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for i := w; i < n; i += workers {
				p.seed(d, 1+float64(i)/100, i%2 == 0)
			}
		})
	}
	wg.Wait()
}

// seed brings a case to its approval gate, or to its end.
func (p pilot) seed(d *desk.Desk, amount float64, finish bool) string {
	ctx, m := p.t.Context(), &mesh.Mesh{Desk: d, Log: slog.New(slog.DiscardHandler)}
	upload := read.Upload{Name: "receipt.csv", Data: receiptFor(fmt.Sprintf("%.2f", amount))}
	receipt, err := d.Submit(ctx, desk.Request{Uploads: []read.Upload{upload}, As: "joiner", Via: viaTerminal()})
	p.must(err)
	id := receipt.Cases[0]
	p.must(m.Carry(ctx, id))
	if finish {
		w, err := d.Load(ctx, id)
		p.must(err)
		_, err = d.Decide(ctx, id, cases.Decision{Word: "approve", By: "manager", Via: viaTerminal(), Digest: w.Case.Digest()})
		p.must(err)
		p.must(m.Carry(ctx, id))
	}
	return id
}
