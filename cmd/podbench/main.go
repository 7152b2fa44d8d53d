// Podbench runs one workload through Podwright and through DBOS Transact, on one
// Postgres that it starts itself, and compares their speed. It is a module of its
// own so that the product does not depend on DBOS.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"text/tabwriter"
	"time"
)

func main() {
	quick := flag.Bool("quick", false, "measure for less time, and end within a minute")
	asJSON := flag.Bool("json", false, "print JSON")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(1)
	}
	p := plan{each: 15 * time.Second, singles: 21, many: 32, crowd: 256}
	if *quick {
		p.each, p.singles = 2*time.Second, 5
	}
	// Both heaps are tiny, and are given the room that the daemon gives its own.
	debug.SetGCPercent(400)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	r, err := compare(ctx, p, os.Stderr)
	stop()
	if err == nil {
		err = r.print(os.Stdout, *asJSON)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "podbench:", err)
		os.Exit(1)
	}
}

// A report has each ratio as Podwright's cases a second over DBOS's.
type report struct {
	NearRatio   float64 `json:"near_ratio"`
	FarRatio    float64 `json:"far_ratio"`
	Far256Ratio float64 `json:"far_256_ratio"`
	FarWaitMS   float64 `json:"far_wait_ms"`

	Podwright figures `json:"podwright"`
	DBOS      figures `json:"dbos"`

	Postgres    string  `json:"postgres"`
	Cores       int     `json:"cores"`
	RoundTripMS float64 `json:"far_round_trip_ms"`
}

type figures struct {
	Near      float64 `json:"near_cases_per_s"`
	Far       float64 `json:"far_cases_per_s"`
	Far256    float64 `json:"far_256_cases_per_s"`
	FarWaitMS float64 `json:"far_wait_ms"`
	Cases     int     `json:"cases"` // run, and then found finished in the database
}

func (r report) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(r)
	}
	fmt.Fprintf(w, "Postgres %s with fsync on, %d cores, %d connections each. Far is a round trip of %.1f ms.\n\n", r.Postgres, r.Cores, connections, r.RoundTripMS)
	t := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(t, "\tPodwright\tDBOS\tRatio")
	fmt.Fprintf(t, "Near, 32 at once\t%.0f/s\t%.0f/s\t%.1f\n", r.Podwright.Near, r.DBOS.Near, r.NearRatio)
	fmt.Fprintf(t, "Far, 32 at once\t%.0f/s\t%.1f/s\t%.1f\n", r.Podwright.Far, r.DBOS.Far, r.FarRatio)
	fmt.Fprintf(t, "Far, 256 at once\t%.0f/s\t%.1f/s\t%.1f\n", r.Podwright.Far256, r.DBOS.Far256, r.Far256Ratio)
	fmt.Fprintf(t, "Far, start to waiting\t%.0f ms\t%.0f ms\n", r.Podwright.FarWaitMS, r.DBOS.FarWaitMS)
	return t.Flush()
}
