package aggregate

import (
	"math"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// What a variance takes from n before dividing by it.
const (
	population = 0
	sample     = 1
)

func variance(name string, correction int64, root bool) *Function {
	return &Function{
		Name: name, Forms: oneNumber, field: floatField,
		states: func(c Call) []state { return append(sumStates(c), productState(c.Args[0], c.Args[0], nil)) },
		finalize: func(f *finisher, out *vector.Vector) error {
			sums, squares := &f.states[1].(*summer).lanes, &f.states[2].(*multiplier).lanes
			return f.floats(out, func(id uint32) (float64, bool) {
				n := f.present(id)
				if n <= correction {
					return 0, false
				}
				result := f.variance(sums, squares, id, n, n-correction)
				if root {
					result = math.Sqrt(result)
				}
				return result, true
			})
		},
	}
}

// variance returns (n*sum(x^2) - sum(x)^2) / (n*divisor), rounded once.
func (a *arithmetic) variance(sums, squares *lanes, id uint32, n, divisor int64) float64 {
	if sum, square := sums.only(id), squares.only(id); sum != nil && square != nil {
		if result, ok := smallVariance(sum, square, id, n, divisor); ok {
			return result
		}
		if result, ok := floatVariance(sum, square, id, n, divisor); ok {
			return result
		}
	}
	if _, ok := sums.infinity(id); ok {
		return math.NaN()
	}
	a.spread(&a.left, n, sums, sums, squares, id)
	return a.ratio(&a.left, a.right.mul(a.x.setInt(n), a.y.setInt(divisor)))
}

// smallVariance is variance in machine words, where they suffice.
func smallVariance(sums, squares *lane, id uint32, n, divisor int64) (float64, bool) {
	if sums.unit != (unit{tens: sums.tens, width: 2}) || squares.unit != (unit{tens: 2 * sums.tens, width: 3}) {
		return 0, false
	}
	sum, square := int128Of(sums.of(id)), squares.of(id)
	scaledSquares, fits := int128Of(square).Mul(exact.Int128From(n))
	over, denominator := bits.Mul64(uint64(n), uint64(divisor))
	if !fits || !sum.IsInt64() || square[2]|square[1]>>63|over != 0 {
		return 0, false
	}
	return scaledSquares.Add(multiply(int64(sum.Lo), int64(sum.Lo)).Neg()).OverPow10(denominator, int(squares.tens))
}

// floatVariance is variance in machine words, for floats of one window.
func floatVariance(sums, squares *lane, id uint32, n, divisor int64) (float64, bool) {
	if sums.unit != (unit{twos: sums.twos, width: 3}) || squares.unit != (unit{twos: 2 * sums.twos, width: maxWidth}) {
		return 0, false
	}
	words, square := sums.of(id), squares.of(id)
	sum := int128Of(words)
	over, denominator := bits.Mul64(uint64(n), uint64(divisor))
	if int64(words[2]) != sum.Hi>>63 || sum.Abs().Hi < 0 || square[4]|over != 0 {
		return 0, false
	}
	var spread [maxWidth]uint64
	addSquare(&spread, sum.Abs())
	negateWords(spread[:])
	var high, carry uint64
	for i, word := range square {
		hi, lo := bits.Mul64(word, uint64(n))
		lo, overflow := bits.Add64(lo, high, 0)
		high = hi + overflow
		spread[i], carry = bits.Add64(spread[i], lo, carry)
	}
	// Three words hold enough, if a last bit stands for those that are dropped.
	low := 2
	for low > 0 && spread[low+2] == 0 && spread[low+1]>>63 == 0 {
		low--
	}
	if !isZero(spread[:low]) {
		spread[low] |= 1
	}
	return exact.Nearest(spread[low], spread[low+1], int64(spread[low+2]), denominator, int(squares.twos)+64*low), true
}
