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
	if result, ok := smallVariance(sums.only(id), squares.only(id), id, n, divisor); ok {
		return result
	}
	if _, ok := sums.infinity(id); ok {
		return math.NaN()
	}
	a.spread(&a.left, n, sums, sums, squares, id)
	return a.ratio(&a.left, a.right.mul(a.x.setInt(n), a.y.setInt(divisor)))
}

// smallVariance is variance in machine words, where they suffice.
func smallVariance(sums, squares *lane, id uint32, n, divisor int64) (float64, bool) {
	if sums == nil || squares == nil || sums.unit != (unit{tens: sums.tens, width: 2}) || squares.unit != (unit{tens: 2 * sums.tens, width: 3}) {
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
