//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os/exec"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
)

var benchEntries = flag.Int("entries", 2_000_000, "the size of the ledger in BenchmarkVerify")

// BenchmarkVerify runs `ledger verify` on the finished claims of the expense pod.
func BenchmarkVerify(b *testing.B) {
	binary := newPilot(b).built()
	b.Run("dev", func(b *testing.B) {
		p := newPilot(b)
		p.fillLedger()
		b.Run("store", func(b *testing.B) { benchVerify(b, binary, "-C", p.dir) })
		export := b.TempDir()
		p.ok("Wrote", "ledger", "export", export)
		b.Run("export", func(b *testing.B) { benchVerify(b, binary, "--from", export) })
	})
	b.Run("supabase", func(b *testing.B) {
		p := newPilot(b)
		p.moveToSupabase()
		p.fillLedger()
		b.Run("store", func(b *testing.B) { benchVerify(b, binary, "-C", p.dir) })
	})
}

func (p pilot) fillLedger() {
	p.open(func(f *folder) {
		m := p.newMould(f, true)
		p.fill(f, m, 0, *benchEntries/len(m.entries))
	})
}

func benchVerify(b *testing.B, binary string, args ...string) {
	var report ledger.Report
	var peak float64
	var cpu time.Duration
	for b.Loop() {
		var out bytes.Buffer
		cmd := exec.CommandContext(b.Context(), binary, append([]string{"ledger", "verify", "--json"}, args...)...)
		cmd.Env, cmd.Stdout, cmd.Stderr = []string{}, &out, &out
		used, err := runWatchingMemory(cmd)
		if err != nil || json.Unmarshal(out.Bytes(), &report) != nil || report.Entries < int64(*benchEntries) {
			b.Fatalf("%v: %.2000s", err, &out)
		}
		peak, cpu = max(peak, used), cpu+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	}
	b.ReportMetric(float64(report.Entries)*float64(b.N)/b.Elapsed().Seconds(), "entries/s")
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s")
	b.ReportMetric(peak, "peak-MB")
}

// runWatchingMemory asks /proc, because a child's own usage starts at its parent's peak.
func runWatchingMemory(cmd *exec.Cmd) (peak float64, _ error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case err := <-ended:
			return peak, err
		case <-tick:
			peak = max(peak, peakMB(cmd.Process.Pid))
		}
	}
}
