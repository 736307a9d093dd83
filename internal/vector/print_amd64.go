//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// printShortAVX2 is printShortPortable for four values at a time.
//
//go:noescape
func printShortAVX2(views []View, values []int64) int

func printShort(views []View, values []int64) (done int) {
	if cpu.X86.HasAVX2 {
		done = printShortAVX2(views[:len(values)], values)
	}
	return done + printShortPortable(views[done:], values[done:])
}
