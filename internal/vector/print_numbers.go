package vector

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
)

// unprinted is a view of no short text.
var unprinted = View{Head: MaxInline + 1}

// printInline prints the numbers that are simple and short enough to be made in
// registers. It gives the other rows views that are too long.
func (v *Vector) printInline(views []View) {
	switch {
	case v.Layout == Floats && v.Type == Float64:
		for i, f := range v.Floats[:len(views)] {
			millionths, short := exact.Millionths(f)
			if !short {
				millionths = maxHalves
			}
			views[i] = halves(millionths, f < 0)
		}
		printHalves(views, 6)
	case v.Layout == Ints && v.Type.IsNumber() && v.Scale < halvesDigits:
		done := 0
		if v.Scale == 0 {
			done = printShort(views, v.Ints)
		}
		for i, n := range v.Ints[done:len(views)] {
			views[done+i] = halves(min(uint64(max(n, -n)), maxHalves), n < 0)
		}
		printHalves(views[done:], v.Scale)
	default:
		for i := range views {
			views[i] = unprinted
		}
	}
}

// maxHalves is too long for a view at any scale, so it can stand for all that are.
const halvesDigits, maxHalves = 16, 1e16 - 1

// halves holds the first and the last eight digits of a number, and its sign.
func halves(size uint64, negative bool) View {
	view := View{Head: size / 1e8, Tail: size % 1e8}
	if negative {
		view.Head |= 1 << 32
	}
	return view
}

// printHalvesPortable turns halves into their texts, or into unprinted.
func printHalvesPortable(views []View, scale int) {
	var text [2 * halvesDigits]byte
	for i, view := range views {
		views[i] = unprinted
		coef := int64(uint32(view.Head))*1e8 + int64(view.Tail)
		if coef == maxHalves {
			continue
		}
		if view.Head>>32 != 0 {
			coef = -coef
		}
		if length := len(exact.AppendDecimal(text[:0], coef, scale)); length <= MaxInline {
			views[i] = PaddedView(text[:], 0, length)
		}
	}
}

// printShortPortable prints whole numbers while they have up to eight digits, and returns how many.
func printShortPortable(views []View, values []int64) int {
	views = views[:len(values)]
	for i, value := range values {
		if uint64(value) >= 1e8 {
			return i
		}
		digits := exact.Digits8(uint64(value))
		zeros := bits.TrailingZeros64(digits|1<<56) &^ 7
		views[i] = InlineView((digits|exact.ASCIIZeros)>>(zeros&63), 0, 8-zeros>>3)
	}
	return len(values)
}
