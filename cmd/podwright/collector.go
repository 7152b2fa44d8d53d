package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// garbagePercent is how much may gather beside what is in use. Go's own 100
	// would double the daemon's catalogue.
	garbagePercent = 50
	// smallHeap is how far any heap may grow. One of a few megabytes would
	// otherwise be collected for each PDF.
	smallHeap = 40 << 20
)

// paceCollector suits the process to a daemon, unless GOGC is set.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		pace(garbagePercent)
	}
})

// pace sets the collector's target, now and after each collection.
func pace(percent int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(percent, int(100*smallHeap/max(live[0].Value.Uint64(), smallHeap/8))-100))
	runtime.AddCleanup(new(*byte), pace, percent)
}
