//go:build unix

package mem

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
)

// Peak returns the most bytes that this process has had resident, or 0 if the system will not say.
func Peak() int64 {
	// Linux's getrusage also counts the program that started this one.
	status, _ := os.ReadFile("/proc/self/status")
	if _, line, found := strings.Cut(string(status), "VmHWM:"); found {
		var kibibytes int64
		if _, err := fmt.Sscan(line, &kibibytes); err == nil {
			return kibibytes << 10
		}
	}
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return peakOf(&usage)
}

// ChildPeak is Peak for a child that has ended. On Linux it is no less than what
// the parent had resident when it started the child, so the parent must be small.
func ChildPeak(child *os.ProcessState) int64 {
	if usage, ok := child.SysUsage().(*syscall.Rusage); ok {
		return peakOf(usage)
	}
	return 0
}

func peakOf(usage *syscall.Rusage) int64 {
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}
