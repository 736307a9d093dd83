package expr

import (
	"math"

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
	calculator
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
		mapNumbers(&k.out, t, b.rows, func(i int) (exact.Number, bool) { return k.calculate(k.operator, x.Number(i), y.Number(i)) })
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
