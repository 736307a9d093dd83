package aggregate

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

func productState(x, y int, within []int) state {
	return state{kind: "product", args: []int{x, y}, within: within, make: func() accumulator { return new(multiplier) }}
}

// multiplier adds the products of two columns exactly; mostly they are the same
// column. It leaves infinities to the summer that always stands beside it.
type multiplier struct{ lanes }

func (m *multiplier) update(ids []uint32, args []*vector.Vector) {
	x, y := args[0], args[1]
	if x.Layout == vector.Ints && y.Layout == vector.Ints {
		words := m.lane(unit{tens: int16(x.Scale + y.Scale), width: 3}).words
		xs, ys := x.Ints[:len(ids)], y.Ints[:len(ids)]
		for i, id := range ids {
			add192(words, id, multiply(xs[i], ys[i]))
		}
		return
	}
	for row := 0; row < len(ids); row++ {
		l := m.addProduct(ids[row], x.Number(row), y.Number(row))
		if l != nil && x == y && x.Layout == vector.Floats {
			_, window, _ := splitFloat(x.Floats[row])
			row += addSquares(l.words, window, ids[row+1:], x.Floats[row+1:])
		}
	}
}

// addProduct returns the lane that it added to, if any.
func (m *multiplier) addProduct(id uint32, x, y exact.Number) *lane {
	if !x.IsFinite() || !y.IsFinite() {
		return nil
	}
	a, unitA := fixedPoint(x)
	b, unitB := fixedPoint(y)
	if a == (exact.Int128{}) || b == (exact.Int128{}) {
		return nil
	}
	product := multiplyWide(a.Abs(), b.Abs())
	if a.Hi^b.Hi < 0 {
		negateWords(product[:])
	}
	l := m.lane(unit{tens: unitA.tens + unitB.tens, twos: unitA.twos + unitB.twos, width: maxWidth})
	addWords(l.of(id), product[:])
	return l
}

func multiplyWide(a, b exact.Int128) (product [4]uint64) {
	product[1], product[0] = bits.Mul64(a.Lo, b.Lo)
	product[3], product[2] = bits.Mul64(uint64(a.Hi), uint64(b.Hi))
	for _, cross := range [2][2]uint64{{a.Lo, uint64(b.Hi)}, {uint64(a.Hi), b.Lo}} {
		hi, lo := bits.Mul64(cross[0], cross[1])
		var carry uint64
		product[1], carry = bits.Add64(product[1], lo, 0)
		product[2], carry = bits.Add64(product[2], hi, carry)
		product[3] += carry
	}
	return product
}

// addSquares adds the squares of floats until one lies outside the window, and
// returns how many.
func addSquares(words []uint64, window int, ids []uint32, values []float64) int {
	values = values[:len(ids)]
	for i, id := range ids {
		f := values[i]
		mantissa, own, shift := splitFloat(f)
		if own != window && f != 0 || f-f != 0 {
			return i
		}
		// The square of the mantissa, shifted twice as far, spans three words.
		square := multiply(mantissa, mantissa)
		lo, hi, up := square.Lo, uint64(square.Hi), 2*shift&63
		first := int(id)*maxWidth + int(shift>>5&1)
		sum := (*[4]uint64)(words[first:])
		low, middle, high := lo<<up, hi<<up|lo>>1>>(^up&63), hi>>1>>(^up&63)
		var carry uint64
		sum[0], carry = bits.Add64(sum[0], low, 0)
		sum[1], carry = bits.Add64(sum[1], middle, carry)
		sum[2], carry = bits.Add64(sum[2], high, carry)
		if sum[3], carry = bits.Add64(sum[3], 0, carry); carry != 0 && shift < 32 {
			words[first+4]++
		}
	}
	return len(ids)
}
