//go:build !amd64 || purego

package encoding

import "github.com/groupby-dev/groupby/internal/vector"

func unpackGroups(dst []uint32, src []byte, width int) uint32 {
	return unpackPortable(dst, src, 0, width)
}

// Gather sets dst[i] to entries[codes[i]].
func Gather(dst, entries []uint64, codes []uint32) { vector.Gather(dst, entries, codes) }

// SpreadCodes is Spread.
func SpreadCodes(dst, src []uint32, present []uint64, null uint32) { Spread(dst, src, present, null) }
