package main

import (
	"os"
	"runtime/debug"
)

// How much garbage may gather, as a percentage of what is in use. Go's own 100
// would double the daemon's catalogue, and the index of a store being verified.
const (
	daemonGarbage = 50
	verifyGarbage = 20
)

// allowGarbage leaves the choice to GOGC, if that is set.
func allowGarbage(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
