//go:build !unix

package mem

import (
	"os"
	"runtime"
)

// Peak returns how many bytes the runtime has taken from the system, which never falls.
func Peak() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys)
}

// ChildPeak returns 0: the system keeps no peak for a child that has ended.
func ChildPeak(*os.ProcessState) int64 { return 0 }
