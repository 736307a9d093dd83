package exact

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// ASCIIZeros turns the result of Digits8 into text.
const ASCIIZeros = 0x3030303030303030

// Digits8 returns the eight decimal digits of v < 1e8, one to a byte, with the
// most significant in the lowest.
func Digits8(v uint64) uint64 {
	high := v * 109951163 >> 40
	fours := high | (v-high*10000)<<32
	high = fours * 10486 >> 20 & 0x0000007f0000007f
	twos := high | (fours-high*100)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-high*10)<<8
}

// FromDigits8 is the inverse of Digits8.
func FromDigits8(digits uint64) uint64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return digits * (10000<<32 + 1) >> 32
}

// NonDigits returns the high bit of each byte that is above 9, and perhaps of later ones.
func NonDigits(digits uint64) uint64 {
	return (digits + 0x7676767676767676 | digits) & 0x8080808080808080
}

// Millionths returns a float's size as so many, and whether that is how it prints.
// No two decimals of up to 15 digits share a float64, so one that reads back as
// the float is its print.
func Millionths(f float64) (uint64, bool) {
	size := math.Abs(f)
	n := int64(float64(size*1e6) + 0.5)
	return uint64(n), size < 1e9 && float64(n)/1e6 == size
}

// appendUint is strconv.AppendUint, eight digits at a time.
func appendUint(dst []byte, v uint64) []byte {
	if v >= 1e8 {
		return binary.LittleEndian.AppendUint64(appendUint(dst, v/1e8), Digits8(v%1e8)|ASCIIZeros)
	}
	digits := Digits8(v)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	dst = binary.LittleEndian.AppendUint64(dst, (digits|ASCIIZeros)>>(8*zeros&63))
	return dst[:len(dst)-zeros]
}

// AppendDecimal prints coef / 10^scale with no trailing zeros.
func AppendDecimal(dst []byte, coef int64, scale int) []byte {
	magnitude := uint64(coef)
	if coef < 0 {
		dst, magnitude = append(dst, '-'), -magnitude
	}
	switch {
	case scale == 0:
		return appendUint(dst, magnitude)
	case scale > 8:
		return placePoint(appendUint(dst, magnitude), len(dst), scale)
	}
	unit := uint64(Pow10[scale])
	return appendFraction(appendUint(dst, magnitude/unit), magnitude%unit*uint64(Pow10[8-scale]))
}

// appendFraction prints a point and eight decimals, less their trailing zeros.
func appendFraction(dst []byte, decimals uint64) []byte {
	if decimals == 0 {
		return dst
	}
	digits := Digits8(decimals)
	dst = binary.LittleEndian.AppendUint64(append(dst, '.'), digits|ASCIIZeros)
	return dst[:len(dst)-bits.LeadingZeros64(digits)/8]
}

// AppendBig prints coef / 10^scale with no trailing zeros.
func AppendBig(dst []byte, coef *big.Int, scale int) []byte {
	start := len(dst)
	if coef.Sign() < 0 {
		start++
	}
	return placePoint(coef.Append(dst, 10), start, scale)
}

// placePoint divides the digits dst[start:] by 10^scale.
func placePoint(dst []byte, start, scale int) []byte {
	if len(dst)-start == 1 && dst[start] == '0' {
		return dst
	}
	for scale > 0 && dst[len(dst)-1] == '0' {
		dst, scale = dst[:len(dst)-1], scale-1
	}
	if scale == 0 {
		return dst
	}
	digits := len(dst) - start
	if digits > scale {
		point := len(dst) - scale
		dst = append(dst, 0)
		copy(dst[point+1:], dst[point:])
		dst[point] = '.'
		return dst
	}
	lead := scale - digits + len("0.")
	dst = append(dst, make([]byte, lead)...)
	copy(dst[start+lead:], dst[start:start+digits])
	for i := range lead {
		dst[start+i] = '0'
	}
	dst[start+1] = '.'
	return dst
}

// Append prints n in the shortest form that reads back the same.
func (n Number) Append(dst []byte) []byte {
	switch {
	case n.IsFloat():
		return AppendFloat(dst, n.Float64(), 64)
	case n.Coef.IsInt64():
		return AppendDecimal(dst, int64(n.Coef.Lo), int(n.Scale))
	case n.Coef.Hi < 0:
		dst = append(dst, '-')
	}
	high, low := n.Coef.Abs().DivMod(1e16)
	top, middle := high.DivMod(1e8)
	start := len(dst)
	if top.Lo == 0 {
		dst = appendUint(dst, middle)
	} else {
		dst = binary.LittleEndian.AppendUint64(appendUint(dst, top.Lo), Digits8(middle)|ASCIIZeros)
	}
	dst = binary.LittleEndian.AppendUint64(dst, Digits8(low/1e8)|ASCIIZeros)
	dst = binary.LittleEndian.AppendUint64(dst, Digits8(low%1e8)|ASCIIZeros)
	return placePoint(dst, start, int(n.Scale))
}

// AppendFloat prints f in the shortest form that reads back as the same float
// of that size, with an exponent only below 1e-6 and from 1e21 up.
func AppendFloat(dst []byte, f float64, bitSize int) []byte {
	low, high := 1e-6, 1e21
	if bitSize == 32 {
		low, high = float64(float32(low)), float64(float32(high))
	}
	millionths, short := Millionths(f)
	switch size := math.Abs(f); {
	case short && (bitSize == 64 || f == 0):
		if f < 0 {
			dst = append(dst, '-')
		}
		return appendFraction(appendUint(dst, millionths/1e6), millionths%1e6*100)
	case size >= low && size < high:
		return strconv.AppendFloat(dst, f, 'f', -1, bitSize)
	case math.IsInf(f, 1):
		return append(dst, "Inf"...)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, bitSize)
	if n := len(dst); n > 4 && dst[n-4] == 'e' && dst[n-2] == '0' {
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}
