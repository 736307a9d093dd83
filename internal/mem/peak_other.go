//go:build !unix

package mem

import "runtime"

// Peak returns how many bytes the runtime has taken from the system, which never falls.
func Peak() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys)
}
