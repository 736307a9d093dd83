package main

import (
	"os"
	"runtime/debug"
)

// The heap is nearly all large slices without pointers, which cost the collector
// next to nothing to mark. So it may run often, and keep garbage to a fifth.
const garbagePercent = 20

// ballast is never touched and so takes no memory. It counts as live, which
// spares a small job from collecting at all.
var ballast []byte

// tuneCollector holds the heap to a limit, unless the user has tuned it.
func tuneCollector(limit int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1) // or making the ballast would start a collection
	ballast = make([]byte, 24<<20)
	debug.SetGCPercent(garbagePercent)
	debug.SetMemoryLimit(int64(limit + len(ballast)))
}
