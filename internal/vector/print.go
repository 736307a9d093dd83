package vector

import (
	"encoding/binary"
	"slices"
	"strconv"
	"time"

	"github.com/groupby-dev/groupby/internal/exact"
)

// AppendPrinted prints row i of a flat vector, which is not missing. This form
// is what users see, and what makes two keys the same.
func (v *Vector) AppendPrinted(dst []byte, i int) []byte {
	switch {
	case v.Layout == Views:
		return append(dst, v.Bytes(i)...)
	case v.Type == Bool:
		return strconv.AppendBool(dst, v.Number(i).Coef.Lo != 0)
	case v.Type.IsTemporal():
		return appendTime(dst, v.Type, v.Number(i))
	case v.Layout == Ints:
		return exact.AppendDecimal(dst, v.Ints[i], v.Scale)
	case v.Type == Float32:
		return exact.AppendFloat(dst, v.Number(i).Float64(), 32)
	}
	return v.Number(i).Append(dst)
}

// Printed returns a flat v in the Views layout: itself, or its printed forms in scratch.
func (v *Vector) Printed(scratch *Vector) *Vector {
	if v.Layout == Views {
		return v
	}
	scratch.Make(v.Type, Views, 0, v.Len())
	views := scratch.Views
	v.printInline(views)
	scratch.long = LongRows(scratch.long, views)
	for _, i := range scratch.long {
		offset := len(scratch.owned)
		scratch.owned = slices.Grow(v.AppendPrinted(scratch.owned, int(i)), MaxInline)
		views[i] = PaddedView(scratch.owned, offset, len(scratch.owned)-offset)
	}
	scratch.Data = scratch.owned
	v.EachMissing(scratch.SetMissing)
	return scratch
}

// SplitSeconds returns a time as whole seconds, rounded down, and nanoseconds.
// Times have at most nine decimals; only a forged state has any other number.
func SplitSeconds(n exact.Number) (seconds, nanos int64) {
	if n.Scale <= 0 || n.Scale > 9 {
		return int64(n.Coef.Lo), 0
	}
	whole, fraction := n.Coef.Abs().DivMod(uint64(exact.Pow10[n.Scale]))
	seconds, nanos = int64(whole.Lo), int64(fraction)*exact.Pow10[9-n.Scale]
	switch {
	case n.Coef.Hi >= 0:
		return seconds, nanos
	case nanos == 0:
		return -seconds, 0
	}
	return -seconds - 1, 1e9 - nanos
}

// appendTime prints ISO 8601; time.AppendFormat takes three times as long.
func appendTime(dst []byte, t Type, n exact.Number) []byte {
	seconds, nanos := SplitSeconds(n)
	moment := time.Unix(seconds, 0).UTC()
	if t != Time {
		year, month, day := moment.Date()
		dst = appendYear(dst, year)
		dst = appendPair(append(appendPair(append(dst, '-'), int(month)), '-'), day)
		if t == Date {
			return dst
		}
		dst = append(dst, 'T')
	}
	hour, minute, second := moment.Clock()
	if t == Time && seconds == 24*60*60 {
		hour = 24
	}
	dst = appendPair(append(appendPair(append(appendPair(dst, hour), ':'), minute), ':'), second)
	if nanos != 0 {
		// The fraction's leading "0" takes the place of the seconds' last digit.
		last := len(dst) - 1
		digit := dst[last]
		dst = exact.AppendDecimal(dst[:last], nanos, 9)
		dst[last] = digit
	}
	if t == Instant {
		dst = append(dst, 'Z')
	}
	return dst
}

func appendYear(dst []byte, year int) []byte {
	switch {
	case year < 0:
		dst, year = append(dst, '-'), -year
	case year > 9999:
		dst = append(dst, '+')
	}
	if year > 9999 {
		return strconv.AppendInt(dst, int64(year), 10)
	}
	return binary.LittleEndian.AppendUint32(dst, uint32((exact.Digits8(uint64(year))|exact.ASCIIZeros)>>32))
}

func appendPair(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }
