package aggregate

import (
	"math"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// The loops that every row passes through. Each has a twin in assembly, which
// trusts its caller that the slices are as long as ids and the ids in range.
// Group id has its words from id*stride on.

func addIntsPortable(words []uint64, stride int, ids []uint32, values []int64) {
	for i, id := range ids {
		sum := words[int(id)*stride:][:2]
		total := int128Of(sum).Add(exact.Int128From(values[i]))
		sum[0], sum[1] = total.Lo, uint64(total.Hi)
	}
}

func add192(words []uint64, term exact.Int128) {
	sum := (*[3]uint64)(words)
	var carry uint64
	sum[0], carry = bits.Add64(sum[0], term.Lo, 0)
	sum[1], carry = bits.Add64(sum[1], uint64(term.Hi), carry)
	sum[2], _ = bits.Add64(sum[2], uint64(term.Hi>>63), carry)
}

func addProductsPortable(words []uint64, stride int, ids []uint32, xs, ys []int64) {
	for i, id := range ids {
		add192(words[int(id)*stride:], multiply(xs[i], ys[i]))
	}
}

// inWindow returns a float in its window's unit, unless it lies in another, is
// subnormal or is not finite. Zero lies in all.
func inWindow(f float64, window int) (exact.Int128, bool) {
	mantissa, own, shift := splitFloat(f)
	return shifted(mantissa, shift), f == 0 || own == window && math.Abs(f) >= 0x1p-1022 && f-f == 0
}

// addWindowPortable adds and tallies floats while they are inWindow, and returns how many.
func addWindowPortable(words, tally []uint64, stride, window int, ids []uint32, values []float64) int {
	for i, id := range ids {
		term, ok := inWindow(values[i], window)
		if !ok {
			return i
		}
		add192(words[int(id)*stride:], term)
		tally[int(id)*stride]++
	}
	return len(ids)
}

// addSquaresPortable adds the squares of floats while they are inWindow, and returns how many.
func addSquaresPortable(words []uint64, stride, window int, ids []uint32, values []float64) int {
	for i, id := range ids {
		term, ok := inWindow(math.Abs(values[i]), window)
		if !ok {
			return i
		}
		addSquare((*[maxWidth]uint64)(words[int(id)*stride:]), term)
	}
	return len(ids)
}

// lowerPortable keeps each group's least value, after flipping the bits of flip
// and, in a negative value, those of negativeFlip. It returns how many were unset.
func lowerPortable(words []uint64, stride int, ids []uint32, values []int64, flip, negativeFlip int64) (unsets int) {
	for i, id := range ids {
		value := values[i] ^ values[i]>>63&negativeFlip ^ flip
		least := &words[int(id)*stride]
		*least = uint64(min(int64(*least), value))
		if value == unset {
			unsets++
		}
	}
	return unsets
}

// notPrint is no float's bits that readPrints gives.
const notPrint = math.MaxUint64

func readPrintsPortable(floats []uint64, views []vector.View) {
	for i, view := range views {
		floats[i] = shortPrint(view)
	}
}

// shortPrint returns the bits of the float64 that prints as a text of up to
// eight bytes, or notPrint.
func shortPrint(view vector.View) uint64 {
	word, _ := view.Words()
	n, sign := view.Len(), uint64(0)
	if n > 8 {
		return notPrint
	}
	if byte(word) == '-' {
		word, n, sign = word>>8, n-1, 1<<63
	}
	if n == 0 || byte(word) == '0' && n > 1 && byte(word>>8) != '.' {
		return notPrint
	}
	// Aligned to the top of the word, the digits have zeros before them.
	digits := (word ^ exact.ASCIIZeros) << (64 - 8*n)
	others := exact.NonDigits(digits)
	decimals := bits.LeadingZeros64(others) / 8 & 7
	if point := others >> 7; point != 0 {
		if point&(point-1) != 0 || digits&(point*0xff) != point*('.'^'0') || decimals == 0 || decimals == n-1 || digits>>56 == 0 {
			return notPrint
		}
		digits = digits&^(point<<8-1) | digits&(point-1)<<8
	}
	coef := int64(exact.FromDigits8(digits))
	if coef == 0 && sign != 0 {
		return notPrint
	}
	return sign | math.Float64bits(float64(coef)/float64(exact.Pow10[decimals]))
}
