package parquet

import (
	"encoding/binary"
	"math"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	secondsPerDay = 24 * 60 * 60
	julianEpoch   = 2440588 // the Julian day of 1970-01-01
	maxIntsScale  = len(exact.Pow10) - 1
)

// converter gives stored values the meaning that their column's type has.
// Its input has encoding.Slack, and its result is good until the next call.
type converter struct {
	column *column
	own    vector.Vector
	lent   vector.Vector // over the input's memory, so never to be resized
	views  []vector.View
}

// fromFixed converts plain values of the column's width.
func (c *converter) fromFixed(plain []byte) (*vector.Vector, error) {
	switch col := c.column; {
	case col.physical == meta.Double:
		c.lent = vector.Vector{Type: col.Type, Layout: vector.Floats, Floats: vector.Cast[float64](plain)}
		return &c.lent, nil
	case col.physical == meta.Float:
		c.own.Make(col.Type, vector.Floats, 0, len(plain)/4)
		widen(c.own.Floats, vector.Cast[float32](plain))
	case col.Logical == meta.Float16:
		c.fromHalves(vector.Cast[uint16](plain))
	case col.physical == meta.Int96:
		c.fromInt96(plain)
	case col.Logical == meta.UUID:
		c.fromUUIDs(plain)
	case col.physical == meta.FixedByteArray:
		return c.fromFixedArrays(plain)
	default:
		return c.fromIntegers(c.integers(plain))
	}
	return &c.own, nil
}

func widen[Wide, Narrow int64 | float64 | int32 | uint32 | float32](dst []Wide, src []Narrow) {
	dst = dst[:len(src)]
	for i, value := range src {
		dst[i] = Wide(value)
	}
}

// integers returns values of 32 or 64 bits as int64.
func (c *converter) integers(plain []byte) []int64 {
	if c.column.width == 8 {
		return vector.Cast[int64](plain)
	}
	c.own.Make(c.column.Type, vector.Ints, 0, len(plain)/4)
	ints := c.own.Ints
	switch c.column.Logical {
	case meta.Unsigned:
		widen(ints, vector.Cast[uint32](plain))
	case meta.Date:
		for i, days := range vector.Cast[int32](plain)[:len(ints)] {
			ints[i] = int64(days) * secondsPerDay
		}
	default:
		widen(ints, vector.Cast[int32](plain))
	}
	return ints
}

// fromIntegers lends ints as they are, if the Ints layout can hold them.
func (c *converter) fromIntegers(ints []int64) (*vector.Vector, error) {
	col := c.column
	if col.Logical == meta.Time && largestUnsigned(ints) > uint64(secondsPerDay*exact.Pow10[col.scale]) {
		return nil, damaged("a time of day is outside 00:00 to 24:00")
	}
	unsigned := col.Logical == meta.Unsigned && col.width == 8
	if col.scale <= maxIntsScale && (!unsigned || largestUnsigned(ints) <= math.MaxInt64) {
		c.lent = vector.Vector{Type: col.Type, Layout: vector.Ints, Scale: col.scale, Ints: ints}
		return &c.lent, nil
	}
	c.own.Make(col.Type, vector.Numbers, 0, len(ints))
	for i, value := range ints {
		coef := exact.Int128From(value)
		if unsigned {
			coef.Hi = 0
		}
		c.own.Numbers[i] = decimal(coef, col.scale)
	}
	return &c.own, nil
}

func largestUnsigned(ints []int64) (largest uint64) {
	for _, value := range ints {
		largest = max(largest, uint64(value))
	}
	return largest
}

func (c *converter) fromHalves(halves []uint16) {
	c.own.Make(c.column.Type, vector.Floats, 0, len(halves))
	for i, half := range halves {
		// In a float64's bits, the same exponent and fraction are 2^1008 times less.
		bits := uint64(half&0x8000)<<48 | uint64(half&0x7fff)<<42
		if half&0x7c00 == 0x7c00 { // an infinity or NaN
			bits |= 0x7ff << 52
		}
		c.own.Floats[i] = math.Float64frombits(bits) * 0x1p1008
	}
}

// fromInt96 converts pairs of nanoseconds and a Julian day. As nanoseconds in
// 64 bits, they reach only from 1677 to 2262.
func (c *converter) fromInt96(plain []byte) {
	c.own.Make(c.column.Type, vector.Ints, c.column.scale, len(plain)/12)
	fit := true
	for i := range c.own.Ints {
		micros, nanos := splitInt96(plain[12*i:])
		c.own.Ints[i] = micros*1000 + nanos
		fit = fit && micros > math.MinInt64/1000 && micros < math.MaxInt64/1000
	}
	if fit {
		return
	}
	c.own.Make(c.column.Type, vector.Numbers, 0, len(plain)/12)
	for i := range c.own.Numbers {
		micros, nanos := splitInt96(plain[12*i:])
		coef, _ := exact.Int128From(micros).MulPow10(3)
		c.own.Numbers[i] = decimal(coef.Add(exact.Int128From(nanos)), c.column.scale)
	}
}

// splitInt96 lets the microseconds wrap, which undoes the overflow with which
// Spark writes its latest dates.
func splitInt96(value []byte) (micros, nanos int64) {
	nanos = int64(binary.LittleEndian.Uint64(value))
	days := int64(int32(binary.LittleEndian.Uint32(value[8:]))) - julianEpoch
	return days*secondsPerDay*1e6 + nanos/1000, nanos % 1000
}

func (c *converter) fromFixedArrays(plain []byte) (*vector.Vector, error) {
	width := c.column.width
	if c.column.Logical == meta.Decimal && c.fromSmallDecimals(plain) {
		return &c.own, nil
	}
	c.views = vector.Sized(c.views, len(plain)/width)
	for i := range c.views {
		c.views[i] = vector.PaddedView(plain, i*width, width)
	}
	return c.fromArrays(c.views, plain)
}

// fromArrays converts byte arrays, all of which lie in data.
func (c *converter) fromArrays(views []vector.View, data []byte) (*vector.Vector, error) {
	c.lent = vector.Vector{Type: vector.Text, Layout: vector.Views, Views: views, Data: data}
	switch c.column.Logical {
	case meta.Decimal:
		return &c.own, c.fromDecimals(&c.lent)
	case meta.String:
		return &c.lent, checkUTF8(&c.lent)
	}
	return c.fromBinary(&c.lent), nil
}
