package aggregate

import (
	"math/big"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

var half = exact.Decimal(5, 1)

// quantile is the value at a fraction of the way through a sorted group,
// interpolated between its neighbours.
func quantile(name string, fraction exact.Number) *Function {
	field := func(args []Observed) vector.Field {
		field := arithmeticField(args)
		if field.Type != vector.Float64 {
			field.Type, field.Scale = vector.Decimal, min(field.Scale+int(fraction.Scale), exact.MaxDigits)
		}
		return field
	}
	return &Function{
		Name: name, Forms: oneNumber, field: field,
		states: func(c Call) []state {
			return []state{{kind: "values", args: c.Args, within: c.Args, make: func() accumulator { return new(bag) }}}
		},
		finalize: func(f *finisher, out *vector.Vector) error {
			b := f.states[0].(*bag)
			out.Make(field(f.args).Type, vector.Numbers, 0, len(f.ids))
			for i, id := range f.ids {
				n := b.count(id)
				if n == 0 {
					out.SetMissing(i)
					continue
				}
				rank, beyond := locate(fraction, n)
				low, high, err := b.neighbours(id, rank, beyond.Coef.Lo != 0)
				if err != nil {
					return err
				}
				out.Numbers[i] = interpolate(low, high, beyond)
			}
			return nil
		},
	}
}

// locate returns the rank, from 0, at a fraction of the way through n values,
// and how far beyond that rank the point lies.
func locate(fraction exact.Number, n int64) (rank int64, beyond exact.Number) {
	whole, rest := multiply(int64(fraction.Coef.Lo), n-1).DivMod(uint64(exact.Pow10[fraction.Scale]))
	return int64(whole.Lo), exact.Decimal(int64(rest), int(fraction.Scale))
}

// interpolate is exact between decimals, and otherwise rounds once.
func interpolate(low, high, weight exact.Number) exact.Number {
	switch {
	case low == high:
		return low
	case !low.IsFinite() || !high.IsFinite():
		return exact.Add(low, high)
	case !low.IsFloat() && !high.IsFloat():
		if between := exact.Add(low, exact.Mul(exact.Add(high, low.Neg()), weight)); !between.IsFloat() {
			return between
		}
	case low.IsFloat() && high.IsFloat() && exact.Compare(weight, half) == 0:
		if middle := (low.Float64() + high.Float64()) / 2; isOrdinary(middle) && middle != 0 {
			return exact.Float(middle)
		}
	}
	between := new(big.Rat).Sub(high.Rat(), low.Rat())
	between.Add(low.Rat(), between.Mul(between, weight.Rat()))
	if low.IsFloat() || high.IsFloat() {
		f, _ := between.Float64()
		return exact.Float(f)
	}
	scale := int(max(low.Scale, high.Scale) + weight.Scale)
	return exact.FromBig(between.Mul(between, new(big.Rat).SetInt(exact.BigPow10(scale))).Num(), scale)
}
