package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func TestEvidenceAndBooks(t *testing.T) {
	p := newPilot(t)
	id := p.submit("12.50")
	p.approve(id)
	twin := p.submit("12.5")
	pack := t.TempDir()
	p.ok("1 case", "evidence", pack, "--case", id)
	p.ok("(?s)verifies.*no later entry", "ledger", "verify", "--from", pack)
	mentions(t, content(t, pack, "summary.txt"), "approved by manager, at level 1", "by (a named approver)", "Total: 12.50")

	add := func(data []byte) []byte { return append(data, '#') }
	gone := func([]byte) []byte { return nil }
	for _, harm := range []struct {
		glob, fault string
		edit        func([]byte) []byte
	}{
		{"cases/*/documents/*", "does not have the hash", add},
		{"cases/*/sources/*", "is missing", gone},
		{"summary.txt", "not what the entries", add},
		{"versions/*/pod.yaml", "not the version", add},
		{"payloads.jsonl", "details are missing", func(data []byte) []byte { return data[bytes.IndexByte(data, '\n')+1:] }},
		{"entries.jsonl", "proof does not give", func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("manager"), []byte("another")) }},
		{"*.jsonl", "no entry names it", func(data []byte) []byte {
			before, _, _ := strings.Cut(content(t, pack, "entries.jsonl"), `"kind":"published"`)
			return bytes.Join(bytes.SplitAfter(data, []byte("\n"))[:strings.Count(before, "\n")], nil)
		}},
	} {
		dir := t.TempDir()
		p.must(os.CopyFS(dir, os.DirFS(pack)))
		paths, err := filepath.Glob(filepath.Join(dir, harm.glob))
		p.must(err)
		for _, path := range paths {
			data := harm.edit([]byte(content(t, "", path)))
			if p.must(os.Remove(path)); data != nil {
				p.must(os.WriteFile(path, data, 0o600))
			}
		}
		out, _ := expect(t, exitFault, p.dir, nil, "ledger", "verify", "--from", dir)
		mentions(t, out, harm.fault)
	}

	held := t.TempDir()
	p.ok("Withheld", "evidence", twin, held)
	p.ok("details are withheld", "ledger", "verify", "--from", held)
	if strings.Contains(content(t, held, "summary.txt"), id) {
		t.Error("the duplicate's pack names the first case")
	}
	p.ok("2 cases", "evidence", t.TempDir(), "--from", "2000-01-01", "--to", "2999-01-01")
	p.fails("no case was opened", "evidence", t.TempDir(), "--from", "2000-01-01", "--to", "2000-01-01")
	p.ok(`^case,item,issued,.*\n`+id+`,1,.*,manager,.*12\.50.*\n$`, "cases", "export", "--from", "2000-01-01", "--to", "2999-01-01")

	erased := t.TempDir()
	p.ok("", "erase", "--case", id, "--yes")
	p.ok("1 case", "evidence", id, erased)
	p.ok("verifies", "ledger", "verify", "--from", erased)
	mentions(t, content(t, erased, "summary.txt"), "approved by manager (details erased)")
	p.ok("erasure: 1 case", "cases", "export", "--from", "2000-01-01", "--to", "2999-01-01")
}

func TestDigestCarriesTheCheckpoint(t *testing.T) {
	p, relay := newPilot(t), mailtest.SMTP(t)
	editPod(t, p.dir, "reach: slack", "reach: outlook") // the owner
	p.onDev(time.Now(), func(d *desk.Desk) { p.must(d.Inbox("morning", "schedule").Fire(t.Context(), time.Now())) })
	p.env = []string{"PODWRIGHT_OUTLOOK_ADDRESS=pod@example.test", "PODWRIGHT_OUTLOOK_PASSWORD=unused", "PODWRIGHT_OUTLOOK_SMTP_URL=" + relay.URL}
	p.ok("", "run", "--until-idle")
	mail := relay.Next(t, func(m mailtest.Mail) bool { return len(m.Files) == 1 })
	lines := regexp.MustCompile(`(?s)podwright/.*— podwright \S+`).FindString(mail.Text)
	for _, saved := range []string{string(mail.Files[0].Data), lines} {
		dir := t.TempDir()
		put(t, dir, "checkpoint.txt", saved)
		p.ok("verifies", "ledger", "verify", "--checkpoint", filepath.Join(dir, "checkpoint.txt"))
	}
}

func TestDailyCheckpoint(t *testing.T) {
	p := newPilot(t)
	start := time.Now()
	after := func(hours time.Duration, want int) {
		t.Helper()
		p.onDev(start.Add(hours*time.Hour), func(d *desk.Desk) {
			pod, err := d.Running(t.Context())
			p.must(err)
			quiet := *pod
			quiet.Triggers = nil
			_, err = d.DailyCheckpoint(t.Context(), &quiet)
			p.must(err)
			got := 0
			for row, err := range store.Notices.Find(t.Context(), d.Store, store.RowQuery{Prefix: "notice/"}) {
				p.must(err)
				got++
				if row.Value.Checkpoint == "" {
					continue // settled
				}
				r, err := archive.NewNotary(d.Store, filepath.Join(p.dir, "keys")).Verify(t.Context(), []byte(row.Value.Checkpoint))
				if p.must(err); !r.OK() {
					t.Errorf("the checkpoint does not verify: %v", r.Faults)
				}
			}
			if got != want {
				t.Errorf("after %d hours: %d letters, want %d", hours, got, want)
			}
		})
	}
	after(23, 0)
	after(25, 1)
	after(50, 1) // the ledger has not grown
	p.submit("3.00")
	after(48, 1)
	after(50, 2)
}
