package aggregate

import (
	"math"
	"math/big"

	"github.com/groupby-dev/groupby/internal/vector"
)

// corr is Pearson's correlation over the rows that have both values. It is
// missing where either does not vary.
var corr = Function{
	Name: "corr", Forms: []vector.Form{vector.AsNumber, vector.AsNumber}, field: floatField,
	states: func(c Call) []state {
		x, y, both := c.Args[0], c.Args[1], c.Args
		return []state{
			missingState(x, y), sumState(x, both), sumState(y, both),
			productState(x, x, both), productState(y, y, both), productState(x, y, both),
		}
	},
	finalize: func(f *finisher, out *vector.Vector) error {
		x, y := &f.states[1].(*summer).lanes, &f.states[2].(*summer).lanes
		products := func(i int) *lanes { return &f.states[i].(*multiplier).lanes }
		var spreads, square scaled
		return f.floats(out, func(id uint32) (float64, bool) {
			n := f.present(id)
			_, infiniteX := x.infinity(id)
			if _, infiniteY := y.infinity(id); infiniteX || infiniteY {
				return math.NaN(), n > 1
			}
			spreads.mul(f.spread(&f.left, n, x, x, products(3), id), f.spread(&f.right, n, y, y, products(4), id))
			if spreads.coef.Sign() <= 0 {
				return 0, false
			}
			covariance := f.spread(&f.left, n, x, y, products(5), id)
			return float64(covariance.coef.Sign()) * f.rootOfRatio(square.mul(covariance, covariance), &spreads), true
		})
	},
}

// rootOfRatio returns the float64 nearest to the square root of x / y, which is
// at most 1. It may change both.
func (a *arithmetic) rootOfRatio(x, y *scaled) float64 {
	a.align(x, y)
	precision := 64 + max(y.coef.BitLen()-x.coef.BitLen(), 0)/2
	var quotient, rest, root big.Int
	quotient.QuoRem(x.coef.Lsh(&x.coef, uint(2*precision)), &y.coef, &rest)
	root.Sqrt(&quotient)
	// An odd last bit keeps a root that was cut short from looking like a tie.
	if rest.Sign() != 0 || a.scratch.Mul(&root, &root).Cmp(&quotient) != 0 {
		root.SetBit(&root, 0, 1)
	}
	return a.Nearest(&root, big.NewInt(1), -precision)
}
