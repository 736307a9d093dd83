package expr

import (
	"math"
	"math/big"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// binOperator stands for bin(x, width) among + - * / and %.
const binOperator = 'b'

// arithmetic is exact on decimals, apart from division. Where either operand
// is a float, both are taken as floats.
type arithmetic struct {
	operator byte
	operands
	out vector.Vector
}

func (k *arithmetic) apply(b *batch) *vector.Vector {
	x, y := b.args[0], b.args[1]
	t := vector.Common(x.Type, y.Type)
	switch {
	case t.IsFloat() && k.operator != binOperator:
		k.onFloats(x, y)
	case t.IsFloat() || !k.onInts(x, y, t):
		if k.operator == '/' {
			t = vector.Float64
		}
		mapNumbers(&k.out, t, b.rows, func(i int) (exact.Number, bool) { return calculate(k.operator, x.Number(i), y.Number(i)) })
	}
	return b.inheritMissing(&k.out)
}

// onInts reports whether the work could be done in 64 bits.
func (k *arithmetic) onInts(a, b *vector.Vector, t vector.Type) bool {
	if k.operator == '*' {
		return k.multiply(a, b, t)
	}
	if k.operator == '/' {
		return k.divide(a, b)
	}
	x, y, scale, ok := k.aligned(a, b, safeBits)
	if !ok {
		return false
	}
	k.out.Make(t, vector.Ints, scale, len(x))
	out, y := k.out.Ints[:len(x)], y[:len(x)]
	switch k.operator {
	case '+':
		for i := range x {
			out[i] = x[i] + y[i]
		}
	case '-':
		for i := range x {
			out[i] = x[i] - y[i]
		}
	default:
		k.remainders(x, y)
	}
	return true
}

func (k *arithmetic) remainders(x, y []int64) {
	for i := range x {
		switch {
		case y[i] == 0 || y[i] < 0 && k.operator == binOperator:
			k.out.SetMissing(i)
		case k.operator == binOperator:
			rest := x[i] % y[i]
			k.out.Ints[i] = x[i] - rest - rest>>63&y[i]
		default:
			k.out.Ints[i] = x[i] % y[i]
		}
	}
}

func (k *arithmetic) multiply(a, b *vector.Vector, t vector.Type) bool {
	if a.Layout != vector.Ints || b.Layout != vector.Ints || a.Scale+b.Scale >= len(exact.Pow10) {
		return false
	}
	k.out.Make(t, vector.Ints, a.Scale+b.Scale, len(a.Ints))
	out, y := k.out.Ints[:len(a.Ints)], b.Ints[:len(a.Ints)]
	var sizes [2]int64
	for i, x := range a.Ints {
		out[i] = x * y[i]
		sizes[0], sizes[1] = sizes[0]|(x^x>>63), sizes[1]|(y[i]^y[i]>>63)
	}
	return widest(sizes[:1])+widest(sizes[1:]) <= safeBits
}

func (k *arithmetic) divide(a, b *vector.Vector) bool {
	x, y, _, ok := k.aligned(a, b, floatBits)
	if !ok {
		return false
	}
	k.out.Make(vector.Float64, vector.Floats, 0, len(x))
	for i := range x {
		if k.out.Floats[i] = float64(x[i]) / float64(y[i]); y[i] == 0 {
			k.out.SetMissing(i)
		}
	}
	return true
}

func (k *arithmetic) onFloats(a, b *vector.Vector) {
	x, y := k.asFloats(a, b)
	k.out.Make(vector.Float64, vector.Floats, 0, len(x))
	out, y := k.out.Floats[:len(x)], y[:len(x)]
	switch k.operator {
	case '+':
		for i := range x {
			out[i] = x[i] + y[i]
		}
	case '-':
		for i := range x {
			out[i] = x[i] - y[i]
		}
	case '*':
		for i := range x {
			out[i] = x[i] * y[i]
		}
	default:
		for i := range x {
			if out[i] = divideFloats(k.operator, x[i], y[i]); y[i] == 0 {
				k.out.SetMissing(i)
			}
		}
	}
}

func divideFloats(operator byte, x, y float64) float64 {
	if operator == '%' {
		return math.Mod(x, y)
	}
	return x / y
}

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

func sign(n exact.Number) int { return compareNumbers(n, exact.Number{}) }

// calculate returns false where the result is missing.
func calculate(operator byte, x, y exact.Number) (exact.Number, bool) {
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
		return exact.Float(exact.Div(x, y)), true
	}
	return remainder(operator, x, y), true
}

// remainder returns x % y, or the start of the bin of width y that holds x.
func remainder(operator byte, x, y exact.Number) exact.Number {
	scale := int(max(x.Scale, y.Scale))
	var a, b, rest big.Int
	a.Mul(x.Coef.Big(&a), exact.BigPow10(scale-int(x.Scale)))
	b.Mul(y.Coef.Big(&b), exact.BigPow10(scale-int(y.Scale)))
	if operator == '%' {
		return exact.FromBig(rest.Rem(&a, &b), scale)
	}
	return exact.FromBig(a.Sub(&a, rest.Mod(&a, &b)), scale)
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
