package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap is nearly all large slices without pointers, which cost the collector
// little to mark. So garbage is held to a small part of a large heap, while a
// small heap may gather enough of it to make the pauses rare.
const (
	leastPercent, mostPercent = 15, 400
	toleratedGarbage          = 8 << 20
)

// tuneCollector holds the heap to a limit, unless the user has tuned it.
func tuneCollector(limit int) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(limit))
		pace(0)
	}
}

// pace sets the collector's percentage, now and after each collection.
func pace(current int) {
	percent := mostPercent
	if current != 0 {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		percent = min(max(int(100*toleratedGarbage/(live[0].Value.Uint64()+1)), leastPercent), mostPercent)
	}
	if percent != current {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new(*byte), pace, percent)
}
