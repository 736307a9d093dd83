//go:build !purego

package csv

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/groupby-dev/groupby/internal/vector"
)

// bitPlaces lists the places of the set bits of each byte, for scanAVX2.
var bitPlaces [256][8]uint8

// supported returns the kernels that this processor can run, best first.
func supported() []kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasPCLMULQDQ || !cpu.X86.HasPOPCNT {
		return []kernels{portable}
	}
	for b := range bitPlaces {
		for i, rest := 0, uint8(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			bitPlaces[b][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	avx2 := kernels{"avx2", scanAVX2, viewsAMD64, regularRowsAMD64, simpleTextAVX2}
	if !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512VBMI2 {
		return []kernels{avx2, portable}
	}
	avx512 := avx2
	avx512.name, avx512.scan = "avx512", scanAVX512
	return []kernels{avx512, avx2, portable}
}

//go:noescape
func scanAVX2(chunk []byte, offset uint32, separator byte, starts []uint32) (fields, rows, saw int)

//go:noescape
func scanAVX512(chunk []byte, offset uint32, separator byte, starts []uint32) (fields, rows, saw int)

//go:noescape
func viewsAMD64(out []vector.View, data []byte, starts []uint32, width int, unquote bool, odd []uint32) int

//go:noescape
func regularRowsAMD64(rowStarts []uint32, data []byte, starts []uint32, width int, class *[256]uint8) int

//go:noescape
func simpleTextAVX2(text []byte) bool
