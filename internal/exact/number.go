// Package exact holds numbers that lose nothing: decimals of up to 38 digits,
// and float64 values taken at face value. Results that cannot be exact, such
// as quotients, are rounded once, to the nearest float64.
//
// Every operation has a path in machine words for the usual sizes and falls
// back to math/big for the rest.
package exact

import (
	"cmp"
	"math"
	"math/big"
)

// MaxDigits bounds both the digits and the scale of a decimal.
const MaxDigits = 38

// FloatScale is the Scale of a Number that is a float64.
const FloatScale = -1

// Number is the decimal Coef / 10^Scale or, with FloatScale, the float64 whose
// bits are Coef.Lo. The zero Number is 0.
type Number struct {
	Coef  Int128
	Scale int64
}

// Decimal returns coef / 10^scale.
func Decimal(coef int64, scale int) Number {
	return Number{Coef: Int128From(coef), Scale: int64(scale)}
}

// Float returns f as a Number.
func Float(f float64) Number {
	return Number{Coef: Int128{Lo: math.Float64bits(f)}, Scale: FloatScale}
}

// FitBig returns coef / 10^scale, for a scale of 0 or more, and whether that
// has at most MaxDigits digits.
func FitBig(coef *big.Int, scale int) (Number, bool) {
	for scale > MaxDigits || coef.CmpAbs(BigPow10(MaxDigits)) >= 0 {
		quotient, digit := new(big.Int).QuoRem(coef, BigPow10(1), new(big.Int))
		if scale == 0 || digit.Sign() != 0 {
			return Number{}, false
		}
		coef, scale = quotient, scale-1
	}
	return Number{Coef: int128FromBig(coef), Scale: int64(scale)}, true
}

// FromBig is FitBig, or the nearest float64 where that fails.
func FromBig(coef *big.Int, scale int) Number {
	if n, ok := FitBig(coef, scale); ok {
		return n
	}
	return Float(new(Divider).Nearest(coef, BigPow10(scale), 0))
}

// IsValid reports whether n, read from outside, is within the limits of a Number.
func (n Number) IsValid() bool {
	return n.IsFloat() || n.Scale >= 0 && n.Scale <= MaxDigits && n.Coef.FitsDigits()
}

// IsFloat reports whether n is a float64 rather than a decimal.
func (n Number) IsFloat() bool { return n.Scale == FloatScale }

// IsFinite reports whether n is neither an infinity nor NaN.
func (n Number) IsFinite() bool { return !n.IsFloat() || n.Coef.Lo>>52&0x7ff != 0x7ff }

// Float64 returns the float64 nearest to n.
func (n Number) Float64() float64 {
	if n.IsFloat() {
		return math.Float64frombits(n.Coef.Lo)
	}
	if f, ok := n.Coef.OverPow10(1, int(n.Scale)); ok {
		return f
	}
	return new(Divider).Nearest(n.Coef.Big(new(big.Int)), BigPow10(int(n.Scale)), 0)
}

// Rat returns a finite n as a fraction.
func (n Number) Rat() *big.Rat {
	if n.IsFloat() {
		return new(big.Rat).SetFloat64(n.Float64())
	}
	return new(big.Rat).SetFrac(n.Coef.Big(new(big.Int)), BigPow10(int(n.Scale)))
}

// Rescale returns the coefficient of the decimal n at a scale no smaller than
// its own, and whether that has at most MaxDigits digits.
func (n Number) Rescale(scale int) (Int128, bool) {
	return n.Coef.MulPow10(scale - int(n.Scale))
}

// Compare orders numbers by their exact value, with NaN last.
func Compare(a, b Number) int {
	switch {
	case a.IsFloat() || b.IsFloat():
		x, y := a.Float64(), b.Float64()
		if x != x || y != y {
			return -cmp.Compare(x, y)
		}
		if x != y || a.Scale == b.Scale {
			return cmp.Compare(x, y)
		}
	case a.Scale == b.Scale:
		return a.Coef.Compare(b.Coef)
	default:
		if x, y, ok := align(a, b); ok {
			return x.Compare(y)
		}
	}
	return a.Rat().Cmp(b.Rat())
}

// align returns the coefficients of two decimals at the larger of their scales.
func align(a, b Number) (x, y Int128, ok bool) {
	scale := int(max(a.Scale, b.Scale))
	x, okA := a.Rescale(scale)
	y, okB := b.Rescale(scale)
	return x, y, okA && okB
}

// Neg returns -n.
func (n Number) Neg() Number {
	if n.IsFloat() {
		return Float(-n.Float64())
	}
	return Number{Coef: n.Coef.Neg(), Scale: n.Scale}
}

// Add returns a + b: exact for decimals whose sum has at most MaxDigits
// digits, else a float64.
func Add(a, b Number) Number {
	if a.IsFloat() || b.IsFloat() {
		return Float(a.Float64() + b.Float64())
	}
	scale := max(a.Scale, b.Scale)
	// Two 38-digit coefficients can wrap 128 bits, but only onto one of 39 digits.
	if x, y, ok := align(a, b); ok && x.Add(y).FitsDigits() {
		return Number{Coef: x.Add(y), Scale: scale}
	}
	x, y := a.Coef.Big(new(big.Int)), b.Coef.Big(new(big.Int))
	x.Mul(x, BigPow10(int(scale-a.Scale)))
	y.Mul(y, BigPow10(int(scale-b.Scale)))
	return FromBig(x.Add(x, y), int(scale))
}

// Mul returns a * b: exact for decimals whose product has at most MaxDigits
// digits, else a float64.
func Mul(a, b Number) Number {
	if a.IsFloat() || b.IsFloat() {
		return Float(a.Float64() * b.Float64())
	}
	scale := a.Scale + b.Scale
	if product, ok := a.Coef.Mul(b.Coef); ok && scale <= MaxDigits {
		return Number{Coef: product, Scale: scale}
	}
	x := a.Coef.Big(new(big.Int))
	return FromBig(x.Mul(x, b.Coef.Big(new(big.Int))), int(scale))
}

// Div returns the float64 nearest to a / b, for a b that is not zero.
func Div(a, b Number) float64 {
	if !a.IsFinite() || !b.IsFinite() || a.IsFloat() && b.IsFloat() {
		return a.Float64() / b.Float64()
	}
	if !a.IsFloat() && !b.IsFloat() {
		if x, y, ok := align(a, b); ok && y.IsInt64() {
			if y.Hi < 0 {
				x, y = x.Neg(), y.Neg()
			}
			return x.Over(y.Lo)
		}
	}
	x := a.Rat()
	f, _ := x.Quo(x, b.Rat()).Float64()
	return f
}
