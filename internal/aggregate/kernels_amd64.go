//go:build !purego

package aggregate

import (
	"golang.org/x/sys/cpu"

	"github.com/groupby-dev/groupby/internal/vector"
)

// The compiler spends twice the instructions on these: it has no wide shift or
// signed wide product, and adds with carry only by way of registers.
var (
	addInts     = addIntsAsm
	addProducts = addProductsAsm
	addWindow   = addWindowPortable
	addSquares  = addSquaresPortable
	lower       = lowerAsm
	readPrints  = readPrintsPortable
)

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return
	}
	addWindow = func(words, tally []uint64, stride, window int, ids []uint32, values []float64) int {
		first, count := windowExponents(window)
		return addWindowBMI2(words, tally, ids, values, first, count, window*floatWindow-windowShift, stride)
	}
	addSquares = func(words []uint64, stride, window int, ids []uint32, values []float64) int {
		first, count := windowExponents(window)
		return addSquaresBMI2(words, ids, values, first, count, window*floatWindow-windowShift, stride)
	}
	readPrints = func(floats []uint64, views []vector.View) {
		n := len(views) &^ 3
		readPrintsAVX2(floats[:n], views[:n])
		readPrintsPortable(floats[n:], views[n:])
	}
}

// windowExponents returns the biased exponents of a window's normal floats.
func windowExponents(window int) (first, count int) {
	base := window*floatWindow - windowShift
	first = max(base, 1)
	return first, min(base+floatWindow, 0x7ff) - first
}

//go:noescape
func addIntsAsm(words []uint64, stride int, ids []uint32, values []int64)

//go:noescape
func addProductsAsm(words []uint64, stride int, ids []uint32, xs, ys []int64)

//go:noescape
func addWindowBMI2(words, tally []uint64, ids []uint32, values []float64, first, count, base, stride int) int

//go:noescape
func addSquaresBMI2(words []uint64, ids []uint32, values []float64, first, count, base, stride int) int

//go:noescape
func lowerAsm(words []uint64, stride int, ids []uint32, values []int64, flip, negativeFlip int64) (unsets int)

//go:noescape
func readPrintsAVX2(floats []uint64, views []vector.View)
