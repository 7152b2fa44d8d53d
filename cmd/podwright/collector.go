package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// How much garbage may gather, as a percentage of what is in use. Go's own 100
// would double the daemon's catalogue, and the index of a store being verified.
const (
	daemonGarbage = 50
	verifyGarbage = 20
	// smallHeap is how far any heap may grow. One of a few megabytes would
	// otherwise be collected for each PDF.
	smallHeap = 40 << 20
)

// garbage is the whole process's allowance, as the collector is.
var garbage atomic.Int64

// allowGarbage leaves the choice to GOGC, if that is set.
func allowGarbage(percent int64) {
	if os.Getenv("GOGC") == "" && garbage.Swap(percent) == 0 {
		pace(&garbage)
	}
}

// pace sets the collector's target, now and after each collection.
func pace(percent *atomic.Int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(int(percent.Load()), int(100*smallHeap/max(live[0].Value.Uint64(), smallHeap/8))-100))
	runtime.AddCleanup(new(*byte), pace, percent)
}
