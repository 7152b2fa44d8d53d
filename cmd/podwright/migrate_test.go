package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/desk"
)

func TestMigrate(t *testing.T) {
	t.Parallel()
	p := newPilot(t)
	finished, waiting := p.submit("10"), p.submit("20")
	p.approve(finished)
	var overdue string
	p.onDev(time.Now().AddDate(0, -1, 0), func(d *desk.Desk) { overdue = p.seed(d, 30, false) })
	p.fails("not provisioned", "migrate", "--yes")
	p.provision()
	before, digest, shown := p.export(), p.show(waiting).Digest, p.ok("", "cases", "show", finished, "--json")

	p.fails(`(?s)To +Supabase.*pod_expenses.*3 cases \(2 open\).*add --yes`, "migrate")
	p.ok("root match", "migrate", "--yes")
	p.ok("Nothing to do", "migrate")
	p.fails("too late", "migrate", "--abandon")
	for _, args := range [][]string{{"run"}, {"submit", p.receipt("40"), "--as", "joiner"}} {
		p.on("dev").fails("retired.*moved to Supabase", args...)
	}
	if !reflect.DeepEqual(p.export(), before) {
		t.Error("the export differs")
	}

	p.ok("", "decide", waiting, "approve", "--as", "manager", "--digest", digest)
	p.ok("on Supabase", "run", "--until-idle")
	if v := p.show(waiting); v.Document == nil {
		t.Errorf("the approved case is %s", v.Status)
	}
	if v := p.show(overdue); !strings.Contains(v.Reason, "expired") {
		t.Errorf("the overdue case is %s: %s", v.Status, v.Reason)
	}
	if now := p.ok("", "cases", "show", finished, "--json"); now != shown {
		t.Errorf("the finished case went from %s to %s", shown, now)
	}
	p.ok(`\.pdf`, "cases", "fetch", finished, t.TempDir())
	p.wantDuplicatesCaught(finished, "10")
	p.ok("verifies", "ledger", "verify")
}

func (p pilot) wantDuplicatesCaught(of, amount string) {
	p.t.Helper()
	p.ok("came before", "submit", p.receipt(amount), "--as", "joiner")
	if v := p.show(p.submit(amount + ".00")); !strings.Contains(v.Reason, "duplicate of case "+of) {
		p.t.Errorf("the duplicate is %s: %s", v.Status, v.Reason)
	}
}

func TestMigrateFresh(t *testing.T) {
	t.Parallel()
	p := newPilot(t)
	finished := p.submit("10")
	p.approve(finished)
	p.submit("20")
	p.provision()
	old := p.export()["checkpoint"]
	p.edit("pod.yaml", "never_above: 10000", "never_above: 20000")

	p.ok(`(?s)leave behind:\s+2 cases.*never finish`, "migrate", "--fresh", "--yes")
	p.ok("Nothing to do", "migrate", "--fresh", "--yes")
	p.ok(`^\[\]\n$`, "cases", "list", "--json")
	p.ok("files differ from the running version", "run", "--until-idle")
	p.ok("1 entry in 0 cases", "ledger", "verify")
	if kept, _ := os.ReadFile(filepath.Join(p.dir, retiredKeys, "checkpoint")); old == "" || string(kept) != old {
		t.Errorf("kept the checkpoint %q, want %q", kept, old)
	}
	p.wantDuplicatesCaught(finished, "10")
}

func TestMigrateKilled(t *testing.T) {
	t.Parallel()
	p := newPilot(t)
	p.onDev(time.Now(), func(d *desk.Desk) { p.seedMany(d, 60) })
	p.provision()
	before := p.export()
	for _, line := range []string{"is frozen. Verifying", "files, by case", "  ledger"} {
		p.killCopyAt(line)
		p.fails("podwright migrate", "submit", p.receipt("0.5"), "--as", "joiner")
		p.on(onSupabase).fails("not finished|it is empty", "run", "--until-idle")
		p.ok(`"waiting"`, "cases", "list", "--json")
	}
	p.on(onSupabase).fails("not finished", "ledger", "verify")
	p.fails("leave out --fresh", "migrate", "--fresh", "--yes")
	if !reflect.DeepEqual(p.export(), before) {
		t.Error("the frozen store's export differs")
	}

	p.ok("takes writes again", "migrate", "--abandon")
	p.approve(p.submit("0.5"))
	before = p.export()
	p.startUntil("Compared", "migrate", "--yes")()
	p.ok("is now on|Nothing to do", "migrate", "--yes")
	if !reflect.DeepEqual(p.export(), before) {
		t.Error("the export differs")
	}
}

// killCopyAt holds the journal's lock, so that a late signal still comes before
// the retirement.
func (p pilot) killCopyAt(text string) {
	lock := flock.New(filepath.Join(p.dir, "data", "journal.lock"))
	defer lock.Close()
	cmd := p.watch(func(_ *exec.Cmd, line string) bool {
		if strings.Contains(line, "Verifying") {
			p.must(lock.Lock())
		}
		return !strings.Contains(line, text)
	}, "migrate", "--yes")
	p.must(cmd.Process.Kill())
	if err := cmd.Wait(); cmd.ProcessState.Exited() {
		p.t.Fatalf("migrate ended with %v before it said %q", err, text)
	}
}

// The steps after the retirement are too quick to be hit by a signal.
func TestMigrateGoesOnAfterTheRetirement(t *testing.T) {
	t.Parallel()
	p := newPilot(t)
	p.submit("10")
	p.provision()
	a := &app{dir: p.dir, sealedOff: true}
	s, err := a.loadSettings()
	p.must(err)
	target, err := a.openSupabase(t.Context(), s)
	p.must(err)
	dev, err := a.openDev()
	p.must(err)
	p.must(archive.Copy{
		From: archive.Place{Store: dev, Files: dev.Files()}, To: archive.Place{Store: target.Store, Files: target.files},
		Keys: a.path("keys"), Fresh: true,
	}.Run(t.Context()))
	p.must(dev.Retire("Supabase"))
	p.must(dev.Close())
	p.must(target.Close())

	p.fails("(?s)retired.*podwright migrate", "run", "--until-idle")
	p.must(a.saveSettings(map[string]string{storeSetting: onSupabase}))
	p.fails("not finished", "run", "--until-idle")
	p.ok("is now on", "migrate")
	p.approve(p.submit("20"))
	p.ok("in 1 case", "ledger", "verify")
}

func TestMigrateRefuses(t *testing.T) {
	t.Parallel()
	p := newPilot(t)
	p.fails("dev store is empty", "migrate", "--yes")
	p.submit("10")
	p.provision()
	twin, earlier := p.clone(), p.clone()

	stop := p.startUntil("Running", "run")
	p.fails("pod is running", "migrate", "--yes")
	stop()

	p.submit("20")
	p.must(os.RemoveAll(filepath.Join(earlier.dir, "keys")))
	p.must(os.CopyFS(filepath.Join(earlier.dir, "keys"), os.DirFS(filepath.Join(p.dir, "keys"))))
	earlier.fails("(?s)takes writes again.*fails verification", "migrate", "--yes")

	p.ok("is now on", "migrate", "--yes")
	twin.submit("30")
	twin.fails("another history.*grown apart", "migrate", "--yes")
	twin.submit("40")

	stranger := p.clone()
	p.must(os.RemoveAll(filepath.Join(stranger.dir, "keys")))
	p.must(os.RemoveAll(filepath.Join(stranger.dir, "data")))
	stranger.on("dev").submit("10")
	stranger.fails("another history: it has ledger", "migrate", "--fresh", "--yes")
}

// BenchmarkMigrate runs the command on 10,000 cases, each with its request
// file, of which every second is finished and has a document.
func BenchmarkMigrate(b *testing.B) {
	for range b.N {
		b.StopTimer()
		p := newPilot(b)
		p.onDev(time.Now(), func(d *desk.Desk) { p.seedMany(d, 10_000) })
		p.ok("", "run", "--until-idle")
		p.provision()
		b.StartTimer()
		var peak float64
		cmd := p.watch(func(cmd *exec.Cmd, line string) bool {
			b.Log(b.Elapsed().Round(time.Second), line)
			peak = max(peak, peakMB(cmd.Process.Pid))
			return true
		}, "migrate", "--yes")
		p.must(cmd.Wait())
		b.StopTimer()
		b.ReportMetric(peak, "peak-MB")
	}
}

// peakMB is a process's highest resident size so far, where /proc has it.
func peakMB(pid int) (kB float64) {
	status, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "status"))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kB)
	return kB / 1024
}
