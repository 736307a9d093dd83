//go:build !purego

package encoding

import (
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/groupby-dev/groupby/internal/vector"
)

// maxVectorWidth is the widest value that lies within four bytes wherever it starts.
const maxVectorWidth = 25

// unpackGroups is unpack for a positive multiple of eight values, from the first.
func unpackGroups(dst []uint32, src []byte, width int) uint32 {
	if !cpu.X86.HasAVX2 || width > maxVectorWidth {
		return unpackPortable(dst, src, 0, width)
	}
	return unpackAVX2(dst, src[:len(dst)/8*width+16], width)
}

// Gather sets dst[i] to entries[codes[i]]. The caller has checked the codes.
func Gather(dst, entries []uint64, codes []uint32) {
	whole := 0
	if cpu.X86.HasAVX2 && len(codes) >= 8 {
		whole = len(codes) &^ 7
		gatherAVX2(dst[:whole], entries, codes)
	}
	vector.Gather(dst[whole:], entries, codes[whole:])
}

// spreadSources holds, for each byte of a bitmap, which of the next values
// each of its rows takes, or -1.
var spreadSources = sync.OnceValue(func() *[256][8]int8 {
	sources := new([256][8]int8)
	for present := range sources {
		var next int8
		for row := range 8 {
			sources[present][row] = -1
			if present>>row&1 != 0 {
				sources[present][row] = next
				next++
			}
		}
	}
	return sources
})

// SpreadCodes is Spread for a dst, not empty, and a src that each have SpreadSlack.
func SpreadCodes(dst, src []uint32, present []uint64, null uint32) {
	if !cpu.X86.HasAVX2 {
		Spread(dst, src, present, null)
		return
	}
	rows := (len(dst) + 7) &^ 7
	spreadAVX2(dst[:rows], src[:len(src)+SpreadSlack], vector.Cast[byte](present)[:rows/8], null, spreadSources())
}

//go:noescape
func unpackAVX2(dst []uint32, src []byte, width int) uint32

//go:noescape
func gatherAVX2(dst, entries []uint64, codes []uint32)

//go:noescape
func spreadAVX2(dst, src []uint32, present []byte, null uint32, sources *[256][8]int8)
