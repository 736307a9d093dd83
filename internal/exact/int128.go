package exact

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Int128 is a two's complement integer.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Pow10 holds the powers of ten that fit an int64.
var Pow10 = [19]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// digitsLimit is 10^MaxDigits.
var digitsLimit = Int128{Lo: 0x098a224000000000, Hi: 0x4b3b4ca85a86c47a}

// Int128From widens v.
func Int128From(v int64) Int128 { return Int128{Lo: uint64(v), Hi: v >> 63} }

// IsInt64 reports whether x is int64(x.Lo).
func (x Int128) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// FitsDigits reports whether x has at most MaxDigits digits.
func (x Int128) FitsDigits() bool {
	x = x.Abs()
	return x.Hi >= 0 && x.Compare(digitsLimit) < 0
}

// Add returns x + y, wrapping.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi, _ := bits.Add64(uint64(x.Hi), uint64(y.Hi), carry)
	return Int128{Lo: lo, Hi: int64(hi)}
}

// Neg returns -x.
func (x Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, x.Lo, 0)
	return Int128{Lo: lo, Hi: -x.Hi - int64(borrow)}
}

// Abs returns |x|.
func (x Int128) Abs() Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Compare returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int128) Compare(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// Mul returns x * y, and whether that has at most MaxDigits digits.
func (x Int128) Mul(y Int128) (Int128, bool) {
	a, b := x.Abs(), y.Abs()
	if b.Hi != 0 {
		a, b = b, a
	}
	carry, lo := bits.Mul64(a.Lo, b.Lo)
	over, hi := bits.Mul64(uint64(a.Hi), b.Lo)
	hi, carry = bits.Add64(hi, carry, 0)
	product := Int128{Lo: lo, Hi: int64(hi)}
	ok := b.Hi == 0 && over|carry == 0 && product.Hi >= 0 && product.Compare(digitsLimit) < 0
	if x.Hi^y.Hi < 0 {
		product = product.Neg()
	}
	return product, ok
}

// MulPow10 returns x * 10^n, and whether that has at most MaxDigits digits.
func (x Int128) MulPow10(n int) (Int128, bool) {
	ok := true
	for n > 0 && ok {
		step := min(n, len(Pow10)-1)
		x, ok = x.Mul(Int128From(Pow10[step]))
		n -= step
	}
	return x, ok
}

// DivMod returns the quotient and remainder of a non-negative x by d.
func (x Int128) DivMod(d uint64) (Int128, uint64) {
	lo, rem := bits.Div64(uint64(x.Hi)%d, x.Lo, d)
	return Int128{Lo: lo, Hi: int64(uint64(x.Hi) / d)}, rem
}

// Big sets z to x and returns it.
func (x Int128) Big(z *big.Int) *big.Int {
	magnitude := x.Abs()
	z.SetBits(append(z.Bits()[:0], big.Word(magnitude.Lo), big.Word(magnitude.Hi)))
	if x.Hi < 0 {
		z.Neg(z)
	}
	return z
}

func int128FromBig(z *big.Int) Int128 {
	var words [2]big.Word
	copy(words[:], z.Bits())
	x := Int128{Lo: uint64(words[0]), Hi: int64(words[1])}
	if z.Sign() < 0 {
		return x.Neg()
	}
	return x
}
