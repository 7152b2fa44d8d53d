package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/cases"
)

func (p pilot) keepCheckpoint() string {
	data, err := os.ReadFile(filepath.Join(p.dir, "keys", "checkpoint"))
	p.must(err)
	path := filepath.Join(p.t.TempDir(), "checkpoint")
	p.must(os.WriteFile(path, data, 0o600))
	return path
}

func (p pilot) wantSuspected(id string) {
	p.t.Helper()
	if v := p.show(id); v.Status != cases.Held || !strings.Contains(v.Reason, "perhaps already issued") {
		p.t.Fatalf("case %s is %s: %s", id, v.Status, v.Reason)
	}
}

func (p pilot) submitDated(date string) string {
	path := filepath.Join(p.t.TempDir(), "receipt.csv")
	p.must(os.WriteFile(path, []byte("date,amount\n"+date+",7\n"), 0o600))
	out := strings.Fields(p.ok("", "submit", path, "--as", "joiner"))
	p.ok("", "run", "--until-idle")
	for _, word := range out {
		if len(word) == 16 {
			return word
		}
	}
	p.t.Fatalf("no case in %q", out)
	return ""
}

func TestRestore(t *testing.T) {
	for _, kind := range []string{"dev", onSupabase} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p, backup := newPilot(t), filepath.Join(t.TempDir(), "backup")
			done, open := p.submit("10"), p.submit("20")
			p.approve(done)
			if kind == onSupabase {
				p.provision()
				p.ok("", "migrate", "--yes")
			}
			p.fails("no break to record", "ledger", "break", "--reason", "none", "--yes")
			stop := p.startUntil("Listening", "run", "--listen", "127.0.0.1:0")
			p.ok("(?s)verified.*2 cases.*not hold the signing key", "backup", backup)
			p.fails("pod is running", "restore", backup, "--yes")
			stop()
			early := p.keepCheckpoint()
			p.approve(open)
			p.approve(p.submit("30"))
			late := p.keepCheckpoint()

			if kind == onSupabase {
				p.fails("(?s)not empty.*--for-restore", "restore", backup, "--yes")
				fresh := p
				fresh.env = newProject(t).env()
				fresh.ok("restore DIR", "provision", "supabase", "--for-restore", "--yes")
			}
			p.fails("(?s)undoes any later erasure.*--yes", "restore", backup)
			p.ok("ledger break", "restore", backup, "--yes")
			p.fails("(?s)rolled back.*ledger break", "run", "--until-idle")
			p.fails("ledger break", "submit", p.receipt("30"), "--as", "joiner")
			var waited bool
			daemon := p.watch(func(_ *exec.Cmd, line string) bool {
				if strings.HasPrefix(line, "Waiting") {
					waited = true
					p.ok("Epoch 2 has begun, with 1 case held", "ledger", "break", "--reason", "the disk failed", "--yes")
				}
				return !strings.Contains(line, "Listening")
			}, "run", "--listen", "127.0.0.1:0")
			p.must(daemon.Process.Kill())
			if _ = daemon.Wait(); !waited || daemon.ProcessState.Exited() {
				t.Fatal("the daemon did not wait and then go on")
			}

			p.wantSuspected(open)
			p.wantSuspected(p.submit("30"))
			p.wantSuspected(p.submitDated(time.Now().AddDate(0, 0, 2).Format(time.DateOnly)))
			owner := p.show(open).Waiting.On[0]
			p.fails("release it", "decide", open, "retry", "--as", owner)
			p.ok("", "decide", open, "release", "--as", owner)
			p.ok("", "run", "--until-idle")
			p.approve(open)
			p.ok("Released by.*perhaps already issued", "cases", "show", open)
			p.ok(`\.pdf`, "cases", "fetch", done, t.TempDir())

			export := t.TempDir()
			p.ok("", "ledger", "export", export)
			for _, from := range []string{"--from=", "--from=" + export} {
				p.ok("(?s)verifies.*BREAK.*the disk failed", "ledger", "verify", from, "--checkpoint", early)
				p.fails("reaches past the break", "ledger", "verify", from, "--checkpoint", late)
			}
			p.fails("reaches past the break", "ledger", "verify", "--checkpoint", "keys/checkpoint.1")
		})
	}
}

func TestLostKey(t *testing.T) {
	t.Parallel()
	p, backup := newPilot(t), t.TempDir()
	open := p.submit("10")
	p.ok("", "backup", backup)
	early := p.keepCheckpoint()
	p.must(os.Remove(filepath.Join(p.dir, "keys", "key")))
	p.fails("(?s)key is missing.*ledger break", "run", "--until-idle")
	p.ok("Back up keys/key", "ledger", "break", "--reason", "lost", "--yes")
	p.wantSuspected(open)
	p.approve(p.submit("20"))
	export := t.TempDir()
	p.ok("", "ledger", "export", export)
	p.ok("(?s)verifies.*earlier key.*BREAK", "ledger", "verify", "--from", export, "--checkpoint", early)

	// Back to before that break, and so to the old key.
	p.ok("", "restore", backup, "--yes")
	kept := p.keepCheckpoint()
	p.ok("Epoch 3", "ledger", "break", "--reason", "restored", "--yes")
	// As a crash leaves it, between the commit and the copy.
	p.must(os.Rename(kept, filepath.Join(p.dir, "keys", "checkpoint")))
	p.wantSuspected(p.submit("20"))
	p.ok("(?s)verifies.*epoch 3", "ledger", "verify", "--checkpoint", early)
}

func TestRestoreRefusesDamage(t *testing.T) {
	t.Parallel()
	p, other := newPilot(t), newPilot(t)
	p.submit("10")
	other.submit("10")
	for pattern, damage := range map[string]func([]byte) []byte{
		"data/files/incoming/*": func(b []byte) []byte { return append(b, 'x') },
		"data/journal.j*":       func(b []byte) []byte { return b[:len(b)-5] },
		"keys/checkpoint":       func(b []byte) []byte { return b[1:] },
	} {
		backup := t.TempDir()
		p.ok("", "backup", backup)
		other.fails("this pod's is", "restore", backup, "--yes")
		names, _ := filepath.Glob(filepath.Join(backup, pattern))
		data, err := os.ReadFile(names[0])
		p.must(err)
		p.must(os.WriteFile(names[0], damage(data), 0o600))
		p.fails("is damaged", "restore", backup, "--yes")
	}
	p.ok("", "run", "--until-idle")
}
