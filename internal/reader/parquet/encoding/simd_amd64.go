//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

// maxVectorWidth is the widest value that lies within four bytes wherever it starts.
const maxVectorWidth = 25

// unpackGroups is unpack for a positive multiple of eight values, from the first.
func unpackGroups(dst []uint32, src []byte, width int) uint32 {
	if !cpu.X86.HasAVX2 || width > maxVectorWidth {
		return unpackPortable(dst, src, 0, width)
	}
	return unpackAVX2(dst, src[:len(dst)/8*width+16], width)
}

//go:noescape
func unpackAVX2(dst []uint32, src []byte, width int) uint32
