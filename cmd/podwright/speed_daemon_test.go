//go:build unix

package main

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkWaitingCases runs the daemon on Supabase, with more and more cases
// that wait. Each operation is a new claim, from its post until it waits too.
func BenchmarkWaitingCases(b *testing.B) {
	p := newPilot(b)
	binary := p.built()
	p.moveToSupabase()
	var m *mould
	stored, posted := 0, 0
	for _, waiting := range []int{10_000, 100_000} {
		p.open(func(f *folder) {
			if m == nil {
				m = p.newMould(f, false)
			}
			p.fill(f, m, stored, waiting)
			stored = waiting
		})
		b.Run(strconv.Itoa(waiting), func(b *testing.B) { benchDaemon(b, binary, p.dir, &posted) })
	}
}

func benchDaemon(b *testing.B, binary, dir string, posted *int) {
	const idle = 10 * time.Second
	start := time.Now()
	d := startMeasured(b, binary, dir)
	d.await("Metrics are at ")
	metrics := d.last
	d.await("Listening on ")
	hook := d.last + "/hooks/api"
	d.scrape(metrics)
	loaded := time.Since(start)

	var took []time.Duration
	for b.Loop() {
		*posted++
		start := time.Now()
		d.call(http.MethodPost, hook, fmt.Sprintf(`{"requester": "joiner", "date": "2026-01-06", "amount": "%.2f"}`, 1+float64(*posted)/100))
		d.await("case is waiting")
		took = append(took, time.Since(start))
	}
	before := d.cpu()
	time.Sleep(idle)
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(100*(d.cpu()-before).Seconds()/idle.Seconds(), "idle-cpu-%")
	b.ReportMetric(loaded.Seconds(), "load-s")
	b.ReportMetric(peakMB(d.pid), "peak-MB")
}

// A measured daemon is read through its log and through /proc.
type measured struct {
	pilot
	pid    int
	secret string
	log    *bufio.Scanner
	last   string // what followed the awaited text on its line
}

func startMeasured(b *testing.B, binary, dir string) *measured {
	d := &measured{pilot: pilot{t: b}, secret: "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, 24))}
	cmd := exec.Command(binary, "-C", dir, "run", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0")
	cmd.Env = []string{"PODWRIGHT_API_SECRET=" + d.secret}
	stderr, err := cmd.StderrPipe()
	d.must(err)
	d.must(cmd.Start())
	b.Cleanup(func() {
		d.must(cmd.Process.Signal(syscall.SIGTERM))
		_, _ = io.Copy(io.Discard, stderr)
		d.must(cmd.Wait())
	})
	d.pid, d.log = cmd.Process.Pid, bufio.NewScanner(stderr)
	return d
}

func (d *measured) await(text string) {
	for found := false; !found; {
		if !d.log.Scan() {
			d.t.Fatalf("the daemon ended, and never said %q", text)
		}
		_, d.last, found = strings.Cut(d.log.Text(), text)
	}
}

func (d *measured) call(method, url, body string) string {
	req, err := http.NewRequestWithContext(d.t.Context(), method, url, strings.NewReader(body))
	d.must(err)
	req.Header.Set("Authorization", "Bearer "+d.secret)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	d.must(err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if d.must(err); resp.StatusCode >= http.StatusMultipleChoices {
		d.t.Fatalf("%s: %s: %s", url, resp.Status, answer)
	}
	return string(answer)
}

// scrape returns once the metrics count the cases, which takes the whole catalogue.
func (d *measured) scrape(url string) {
	for tick := time.Tick(100 * time.Millisecond); !strings.Contains(d.call(http.MethodGet, url, ""), `status="waiting"`); {
		<-tick
	}
}

// cpu is the time that the daemon has used, which /proc counts in hundredths of a second.
func (d *measured) cpu() time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", d.pid))
	d.must(err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	d.must(err)
	return (user + system) * 10 * time.Millisecond
}
