package parquet

import (
	"encoding/binary"
	"fmt"
	"math/big"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// fromSmallDecimals converts decimals of a fixed width to Ints, and reports
// whether they all fit, as even those declared with 38 digits mostly do.
func (c *converter) fromSmallDecimals(plain []byte) bool {
	width := c.column.width
	if width > 16 || c.column.scale > maxIntsScale {
		return false
	}
	c.own.Make(vector.Decimal, vector.Ints, c.column.scale, len(plain)/width)
	ints := c.own.Ints
	if width <= 8 {
		for i := range ints {
			ints[i] = leadingInt(plain, i*width, width)
		}
		return true
	}
	var excess int64
	for i := range ints {
		ints[i] = leadingInt(plain, (i+1)*width-8, 8)
		excess |= leadingInt(plain, i*width, width-8) ^ ints[i]>>63
	}
	return excess == 0
}

// leadingInt returns the big-endian integer of 1 to 8 bytes at an offset.
func leadingInt(data []byte, offset, width int) int64 {
	return int64(binary.BigEndian.Uint64(data[offset:offset+8])) >> ((64 - 8*width) & 63)
}

// fromDecimals converts big-endian decimals of any length.
func (c *converter) fromDecimals(arrays *vector.Vector) error {
	scale := c.column.scale
	c.own.Make(vector.Decimal, vector.Numbers, 0, arrays.Len())
	numbers, small := c.own.Numbers, scale <= maxIntsScale
	for i := range numbers {
		digits := arrays.Bytes(i)
		if len(digits) > maxDecimalDigits/2 {
			return fmt.Errorf("a decimal has %d bytes, over the limit of %d", len(digits), maxDecimalDigits/2)
		}
		numbers[i] = parseDecimal(digits, scale)
		small = small && numbers[i].Scale == int64(scale) && numbers[i].Coef.IsInt64()
	}
	if small {
		c.own.Make(vector.Decimal, vector.Ints, scale, len(numbers))
		for i := range numbers {
			c.own.Ints[i] = int64(numbers[i].Coef.Lo)
		}
	}
	return nil
}

func parseDecimal(digits []byte, scale int) exact.Number {
	if len(digits) == 0 {
		return decimal(exact.Int128{}, scale)
	}
	coef := exact.Int128From(int64(int8(digits[0])))
	for _, digit := range digits[1:] {
		if coef.Hi>>55 != coef.Hi>>63 {
			return parseLongDecimal(digits, scale)
		}
		coef = exact.Int128{Hi: coef.Hi<<8 | int64(coef.Lo>>56), Lo: coef.Lo<<8 | uint64(digit)}
	}
	return decimal(coef, scale)
}

func parseLongDecimal(digits []byte, scale int) exact.Number {
	coef := new(big.Int).SetBytes(digits)
	if int8(digits[0]) < 0 {
		coef.Sub(coef, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return exact.FromBig(coef, scale)
}

// decimal returns coef / 10^scale, or the nearest float if it has too many digits.
func decimal(coef exact.Int128, scale int) exact.Number {
	if scale <= exact.MaxDigits && coef.FitsDigits() {
		return exact.Number{Coef: coef, Scale: int64(scale)}
	}
	return exact.FromBig(coef.Big(new(big.Int)), scale)
}
