package exact

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// maxExactInt bounds the integers that a float64 holds exactly; the hardware
// rounds a quotient of two of them correctly.
const maxExactInt = 1 << 53

// Over returns the float64 nearest to x / d, for a d that is not zero.
func (x Int128) Over(d uint64) float64 {
	if x.IsInt64() && x.Lo+maxExactInt <= 2*maxExactInt && d <= maxExactInt {
		return float64(int64(x.Lo)) / float64(int64(d))
	}
	return Nearest(x.Lo, uint64(x.Hi), x.Hi>>63, d, 0)
}

// OverPow10 returns the float64 nearest to x / (d * 10^scale), and whether
// that divisor was small enough to work it out.
func (x Int128) OverPow10(d uint64, scale int) (float64, bool) {
	if scale >= len(Pow10) {
		return 0, false
	}
	over, divisor := bits.Mul64(d, uint64(Pow10[scale]))
	if over != 0 {
		return 0, false
	}
	return x.Over(divisor), true
}

// Nearest returns the float64 nearest to x / d * 2^exp, where x is a two's
// complement integer of three words.
func Nearest(lo, mid uint64, top int64, d uint64, exp int) float64 {
	hi, negative := uint64(top), top < 0
	if negative {
		var borrow uint64
		lo, borrow = bits.Sub64(0, lo, 0)
		mid, borrow = bits.Sub64(0, mid, borrow)
		hi = -hi - borrow
	}
	if lo|mid|hi == 0 {
		return 0
	}
	for hi == 0 {
		hi, mid, lo = mid, lo, 0
		exp -= 64
	}
	up := uint(bits.LeadingZeros64(hi)) & 63
	hi, mid, lo = hi<<up|mid>>1>>(^up&63), mid<<up|lo>>1>>(^up&63), lo<<up
	if d == 1 {
		return round(hi, mid|lo != 0, negative, exp+128-int(up))
	}
	down := uint(bits.LeadingZeros64(d)) & 63
	// Halving the dividend keeps the quotient of two normalized numbers in one word.
	quotient, rest := bits.Div64(hi>>1, hi<<63|mid>>1, d<<down)
	return round(quotient, rest|mid&1|lo != 0, negative, exp+65-int(up)+int(down))
}

// round returns the float64 nearest to ±m * 2^exp, where m has over 60 bits
// and inexact says that something follows its last one.
func round(m uint64, inexact, negative bool, exp int) float64 {
	const minExp = -1074
	var f float64
	if exp > minExp+64 && exp < 1023-64 {
		// An odd last bit stands for all that is cut off; the conversion then rounds rightly.
		half := m>>1 | m&1
		if inexact {
			half |= 1
		}
		f = float64(int64(half)) * math.Float64frombits(uint64(exp+1+1023)<<52)
	} else if drop := max(bits.Len64(m)-53, minExp-exp); drop <= 64 {
		kept, dropped := m>>drop, m<<(64-drop)
		if dropped > 1<<63 || dropped == 1<<63 && (inexact || kept&1 == 1) {
			kept++
		}
		// Adding the mantissa lets its leading bit, or a carry, raise the exponent.
		biased := uint64(min(exp+drop-minExp, 0x7ff))
		f = math.Float64frombits(min(biased<<52+kept, 0x7ff<<52))
	}
	if negative {
		return -f
	}
	return f
}

// A Divider rounds quotients of any size. It keeps its scratch space, so that
// one for each of millions of groups allocates nothing.
type Divider struct{ num, den, quotient, rest big.Int }

// Nearest returns the float64 nearest to num / den * 2^exp, for a positive den.
func (d *Divider) Nearest(num, den *big.Int, exp int) float64 {
	if num.Sign() == 0 {
		return 0
	}
	shift := 62 + den.BitLen() - num.BitLen()
	d.num.Lsh(num, uint(max(shift, 0)))
	d.den.Lsh(den, uint(max(-shift, 0)))
	d.quotient.QuoRem(d.num.Abs(&d.num), &d.den, &d.rest)
	return round(d.quotient.Uint64(), d.rest.Sign() != 0, num.Sign() < 0, exp-shift)
}

var bigPowers = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for n := range 2 * MaxDigits {
		powers = append(powers, new(big.Int).Mul(powers[n], big.NewInt(10)))
	}
	return powers
})

// BigPow10 returns 10^n, which the caller must not change.
func BigPow10(n int) *big.Int {
	if powers := bigPowers(); n < len(powers) {
		return powers[n]
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}
