package expr

import (
	"math"
	"math/big"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// mapNumbers is the slow path of every kernel on numbers.
func mapNumbers(out *vector.Vector, t vector.Type, rows int, result func(row int) (exact.Number, bool)) {
	if t.IsFloat() {
		out.Make(vector.Float64, vector.Floats, 0, rows)
	} else {
		out.Make(t, vector.Numbers, 0, rows)
	}
	for i := range rows {
		switch n, ok := result(i); {
		case !ok:
			out.SetMissing(i)
		case t.IsFloat():
			out.Floats[i] = n.Float64()
		case n.IsFloat():
			out.Type, out.Numbers[i] = vector.Decimal, n
		default:
			out.Numbers[i] = n
		}
	}
	if !t.IsFloat() {
		convert.Narrow(out, 0)
	}
}

func sign(n exact.Number) int {
	if n.IsFloat() {
		return orderOf(n.Float64(), 0)
	}
	return n.Coef.Compare(exact.Int128{})
}

// A calculator works on one pair of numbers at a time, and keeps its scratch space.
type calculator struct {
	divider    exact.Divider
	coef, a, b big.Int
}

// calculate returns false where the result is missing.
func (c *calculator) calculate(operator byte, x, y exact.Number) (exact.Number, bool) {
	switch {
	case operator == '+':
		return exact.Add(x, y), true
	case operator == '-':
		return exact.Add(x, y.Neg()), true
	case operator == '*':
		return exact.Mul(x, y), true
	case sign(y) == 0 || operator == binOperator && sign(y) < 0:
		return exact.Number{}, false
	case operator == binOperator && (x.IsFloat() || y.IsFloat()):
		return exact.Float(binFloat(x.Float64(), y)), true
	case x.IsFloat() || y.IsFloat():
		return exact.Float(divideFloats(operator, x.Float64(), y.Float64())), true
	case operator == '/':
		return exact.Float(c.quotient(x, y)), true
	}
	return c.remainder(operator, x, y), true
}

// align sets a and b to x and y at the larger of their scales, and returns that.
func (c *calculator) align(x, y exact.Number) (scale int) {
	scale = int(max(x.Scale, y.Scale))
	c.a.Mul(x.Coef.Big(&c.coef), exact.BigPow10(scale-int(x.Scale)))
	c.b.Mul(y.Coef.Big(&c.coef), exact.BigPow10(scale-int(y.Scale)))
	return scale
}

// quotient is exact.Div without the cost of its fractions, which 17-digit numbers would often pay.
func (c *calculator) quotient(x, y exact.Number) float64 {
	scale := int(max(x.Scale, y.Scale))
	if _, fits := x.Rescale(scale); fits {
		if divisor, fits := y.Rescale(scale); fits && divisor.IsInt64() {
			return exact.Div(x, y)
		}
	}
	if c.align(x, y); c.b.Sign() < 0 {
		c.a.Neg(&c.a)
		c.b.Neg(&c.b)
	}
	return c.divider.Nearest(&c.a, &c.b, 0)
}

// remainder returns x % y, or the start of the bin of width y that holds x.
func (c *calculator) remainder(operator byte, x, y exact.Number) exact.Number {
	extra := x.Scale - y.Scale
	if operator == binOperator && x.Coef.IsInt64() && y.Coef.IsInt64() && uint64(extra) < uint64(len(exact.Pow10)) {
		count := floorDiv(floorDiv(int64(x.Coef.Lo), exact.Pow10[extra]), int64(y.Coef.Lo))
		return exact.Mul(exact.Decimal(count, 0), y)
	}
	scale := c.align(x, y)
	if operator == '%' {
		return exact.FromBig(c.coef.Rem(&c.a, &c.b), scale)
	}
	return exact.FromBig(c.a.Sub(&c.a, c.coef.Mod(&c.a, &c.b)), scale)
}

// binFloat returns the last multiple of width that, as a float, is not above x.
// So 0.3 starts a bin of width 0.1, although 0.3 / 0.1 is just under 3.
func binFloat(x float64, width exact.Number) float64 {
	count := math.Floor(x / width.Float64())
	if !(math.Abs(count) < 1<<50) {
		return x
	}
	edge := func(n float64) float64 { return exact.Mul(exact.Decimal(int64(n), 0), width).Float64() }
	if next := edge(count + 1); next <= x {
		return next
	}
	if start := edge(count); start <= x {
		return start
	}
	return edge(count - 1)
}
