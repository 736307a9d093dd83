package output

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	secondsPerDay = 24 * 60 * 60
	// floatDigits is how many digits always survive a float64.
	floatDigits = 15
)

// stored is one column of a row group as its declared type holds it.
type stored struct {
	column *declared
	// rows says which rows are missing, and holds the values of a text column.
	rows *vector.Vector
	// bits holds other values, each in its low bytes.
	bits []exact.Int128

	typed   vector.Vector
	rounder rounder
}

// set converts v, or names the first value that the column's type would change.
func (s *stored) set(v *vector.Vector, column *declared) (err error) {
	if column.Rounded {
		v = s.rounder.round(v, column.decimals)
	}
	if s.column = column; column.storage == asText {
		s.rows = v.Printed(&s.typed)
		return nil
	}
	if v.Layout == vector.Views {
		if v, err = s.parse(v); err != nil {
			return err
		}
	}
	s.rows, s.bits = v, vector.Sized(s.bits, v.Len())
	if s.setAsTheyAre(v) {
		return nil
	}
	for i := range s.bits {
		var ok bool
		if s.bits[i], ok = column.store(v.Number(i)); !ok {
			return s.cannotHold(v.AppendPrinted(nil, i))
		}
	}
	return nil
}

// parse turns printed forms back into values, and checks that no digit was lost.
func (s *stored) parse(printed *vector.Vector) (*vector.Vector, error) {
	printed.Type = s.column.Type
	v := convert.Typed(printed, &s.typed)
	mayLose := v.Layout != vector.Ints && v.Type.IsNumber() && (!s.column.Rounded || !v.Type.IsFloat())
	if !mayLose && !v.HasMissing() {
		return v, nil
	}
	var again []byte
	for i, view := range printed.Views {
		lost := v.IsMissing(i) && !printed.IsMissing(i)
		if !lost && mayLose && view.Len() > floatDigits {
			again = v.AppendPrinted(again[:0], i)
			lost = !sameNumber(again, printed.Bytes(i))
		}
		if lost {
			return nil, s.cannotHold(printed.Bytes(i))
		}
	}
	return v, nil
}

// setAsTheyAre is the usual case, in which the values need no arithmetic.
func (s *stored) setAsTheyAre(v *vector.Vector) bool {
	var words []int64
	switch column := s.column; {
	case v.Layout == vector.Floats && column.storage == asFloat64:
		words = vector.Cast[int64](v.Floats)
	case v.Layout == vector.Ints && v.Scale == column.scale && column.storage <= asDecimal:
		words = v.Ints
	default:
		return false
	}
	for i, word := range words {
		s.bits[i] = exact.Int128From(word)
	}
	return true
}

func (s *stored) cannotHold(printed []byte) error {
	return fmt.Errorf("column %s is written as %s, which cannot hold %s; without --sort none, its type is chosen to hold every row",
		usage.Quote(s.column.Name), s.column.typeName(), usage.Quote(string(printed)))
}

// store returns the bits of n in d's type, and whether they still mean n.
func (d *declared) store(n exact.Number) (exact.Int128, bool) {
	switch {
	case d.storage == asFloat64:
		f := n.Float64()
		return exact.Int128From(int64(math.Float64bits(f))), n.IsFloat() || survivesFloat(n, f)
	case d.storage == asFloat32:
		return exact.Int128From(int64(math.Float32bits(float32(n.Float64())))), true
	case n.IsFloat():
		return exact.Int128{}, n.Coef.Lo == 0 // as a missing row may be
	}
	coef, ok := rescale(n, d.scale)
	switch d.storage {
	case asDecimal:
		return coef, ok
	case asDate:
		days := int64(coef.Lo) / secondsPerDay
		return exact.Int128From(days), ok && exact.Int128From(int64(int32(days))*secondsPerDay) == coef
	}
	return coef, ok && coef.IsInt64()
}

// rescale is Number.Rescale that can also drop trailing zeros.
func rescale(n exact.Number, scale int) (exact.Int128, bool) {
	if int(n.Scale) <= scale {
		return n.Rescale(scale)
	}
	magnitude := n.Coef.Abs()
	for range int(n.Scale) - scale {
		var digit uint64
		if magnitude, digit = magnitude.DivMod(10); digit != 0 {
			return magnitude, false
		}
	}
	if n.Coef.Hi < 0 {
		return magnitude.Neg(), true
	}
	return magnitude, true
}

// survivesFloat reports whether the decimal n can be read back from its nearest float.
func survivesFloat(n exact.Number, nearest float64) bool {
	return n.Coef.Abs().Compare(exact.Int128From(exact.Pow10[floatDigits])) < 0 ||
		sameNumber(n.Append(nil), exact.AppendFloat(nil, nearest, 64))
}

// sameNumber reports whether two printed numbers have the same value.
func sameNumber(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, okA := new(big.Rat).SetString(string(a))
	y, okB := new(big.Rat).SetString(string(b))
	return okA && okB && x.Cmp(y) == 0
}

// appendFixed appends values as little-endian words of 4 or 8 bytes, or for booleans as bits.
func appendFixed(dst []byte, values []exact.Int128, column *declared) []byte {
	switch {
	case column.storage == asBool:
		for i, value := range values {
			if i%8 == 0 {
				dst = append(dst, 0)
			}
			dst[len(dst)-1] |= byte(value.Lo) << (i % 8)
		}
	case column.width() == 4:
		for _, value := range values {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(value.Lo))
		}
	default:
		for _, value := range values {
			dst = binary.LittleEndian.AppendUint64(dst, value.Lo)
		}
	}
	return dst
}

// appendText appends the text of a view, a short one as two words.
func appendText(dst []byte, view vector.View, data []byte) []byte {
	if view.Len() > vector.MaxInline {
		return append(dst, data[view.Offset():][:view.Len()]...)
	}
	end := len(dst) + view.Len()
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(dst, uint32(view.Head>>32)), view.Tail)[:end]
}

// countMissing returns how many of rows start to end are missing. start is a multiple of 8.
func countMissing(v *vector.Vector, start, end int) (missing int) {
	part := window(v, start, end)
	part.EachMissing(func(int) { missing++ })
	return missing
}
