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
		l := m.lane(unit{tens: int16(x.Scale + y.Scale), width: 3})
		addProducts(l.at(l.offset), l.stride(), ids, x.Ints[:len(ids)], y.Ints[:len(ids)])
		return
	}
	if x == y && x.Layout == vector.Numbers {
		m.addDecimalSquares(ids, x.Numbers)
		return
	}
	for row := 0; row < len(ids); row++ {
		l := m.addProduct(ids[row], x.Number(row), y.Number(row))
		if l != nil && x == y && x.Layout == vector.Floats {
			_, window, _ := splitFloat(x.Floats[row])
			row += addSquares(l.at(l.offset), l.stride(), window, ids[row+1:], x.Floats[row+1:len(ids)])
		}
	}
}

func (m *multiplier) addDecimalSquares(ids []uint32, numbers []exact.Number) {
	tens := commonScale(numbers)
	l := m.lane(unit{tens: int16(2 * tens), width: maxWidth})
	for i, id := range ids {
		if term, ok := atScale(&numbers[i], tens); ok {
			addSquare((*[maxWidth]uint64)(l.of(id)), term.Abs())
		} else {
			m.addProduct(id, numbers[i], numbers[i])
		}
	}
}

// addSquare adds the square of a term that is not negative.
func addSquare(sum *[maxWidth]uint64, term exact.Int128) {
	w1, w0 := bits.Mul64(term.Lo, term.Lo)
	crossHi, crossLo := bits.Mul64(term.Lo, uint64(term.Hi)<<1)
	w3, w2 := bits.Mul64(uint64(term.Hi), uint64(term.Hi))
	w1, carry := bits.Add64(w1, crossLo, 0)
	w2, carry = bits.Add64(w2, crossHi, carry)
	w3 += carry
	sum[0], carry = bits.Add64(sum[0], w0, 0)
	sum[1], carry = bits.Add64(sum[1], w1, carry)
	sum[2], carry = bits.Add64(sum[2], w2, carry)
	sum[3], carry = bits.Add64(sum[3], w3, carry)
	sum[4] += carry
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
