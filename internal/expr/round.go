package expr

import (
	"math"
	"math/big"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// absolute is abs(x).
type absolute struct{ out vector.Vector }

func (k *absolute) apply(b *batch) *vector.Vector {
	switch in := b.args[0]; {
	case in.Layout == vector.Ints && widest(in.Ints) <= safeBits:
		k.out.Make(in.Type, vector.Ints, in.Scale, b.rows)
		for i, value := range in.Ints {
			k.out.Ints[i] = max(value, -value)
		}
	case in.Layout == vector.Floats:
		k.out.Make(in.Type, vector.Floats, 0, b.rows)
		for i, value := range in.Floats {
			k.out.Floats[i] = math.Abs(value)
		}
	default:
		mapNumbers(&k.out, in.Type, b.rows, func(i int) (exact.Number, bool) {
			if n := in.Number(i); sign(n) < 0 {
				return n.Neg(), true
			}
			return in.Number(i), true
		})
	}
	return b.inheritMissing(&k.out)
}

// rounding is round(x, decimals), with halves going away from zero.
type rounding struct {
	decimals int
	out      vector.Vector
}

func (k *rounding) apply(b *batch) *vector.Vector {
	switch in := b.args[0]; {
	case in.Layout == vector.Ints && in.Scale <= k.decimals:
		return in
	case in.Layout == vector.Ints && in.Scale-k.decimals < len(exact.Pow10) && widest(in.Ints) <= safeBits:
		k.out.Make(in.Type, vector.Ints, max(k.decimals, 0), b.rows)
		unit, zeros := exact.Pow10[in.Scale-k.decimals], exact.Pow10[max(-k.decimals, 0)]
		for i, value := range in.Ints {
			k.out.Ints[i] = (value + unit/2*(value>>63|1)) / unit * zeros
		}
	case in.Layout == vector.Floats:
		k.out.Make(vector.Float64, vector.Floats, 0, b.rows)
		for i, value := range in.Floats {
			k.out.Floats[i] = roundFloat(value, k.decimals)
		}
	default:
		mapNumbers(&k.out, in.Type, b.rows, func(i int) (exact.Number, bool) { return roundNumber(in.Number(i), k.decimals), true })
	}
	return b.inheritMissing(&k.out)
}

func roundNumber(n exact.Number, decimals int) exact.Number {
	dropped := int(n.Scale) - decimals
	switch {
	case n.IsFloat():
		return exact.Float(roundFloat(n.Float64(), decimals))
	case dropped <= 0:
		return n
	case decimals < 0 || dropped >= len(exact.Pow10):
		return roundFraction(n.Rat(), decimals)
	}
	unit := exact.Pow10[dropped]
	coef, _ := n.Coef.Abs().Add(exact.Int128From(unit / 2)).DivMod(uint64(unit))
	if n.Coef.Hi < 0 {
		coef = coef.Neg()
	}
	return exact.Number{Coef: coef, Scale: int64(decimals)}
}

// roundFloat rounds the exact value of x, and returns the float nearest to that.
func roundFloat(x float64, decimals int) float64 {
	if decimals >= 0 && decimals < len(exact.Pow10) {
		unit := float64(exact.Pow10[decimals])
		if scaled := float64(x * unit); math.Abs(scaled) < 1<<51 {
			whole := math.Round(scaled)
			// The product may have reached a half only by being rounded itself.
			if math.Abs(whole-scaled) == 0.5 && math.FMA(x, unit, -scaled)*scaled < 0 {
				whole = math.Trunc(scaled)
			}
			return whole / unit
		}
	}
	if n := exact.Float(x); n.IsFinite() {
		return roundFraction(n.Rat(), decimals).Float64()
	}
	return x
}

func roundFraction(x *big.Rat, decimals int) exact.Number {
	scale, zeros := max(decimals, 0), exact.BigPow10(max(-decimals, 0))
	var count, unit, rest big.Int
	count.QuoRem(count.Mul(x.Num(), exact.BigPow10(scale)), unit.Mul(x.Denom(), zeros), &rest)
	if rest.Lsh(&rest, 1).CmpAbs(&unit) >= 0 {
		count.Add(&count, big.NewInt(int64(x.Sign())))
	}
	return exact.FromBig(count.Mul(&count, zeros), scale)
}
