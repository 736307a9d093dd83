package vector

import (
	"encoding/binary"
	"math/bits"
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
	for i := 0; i < len(views); i++ {
		if i += v.printInline(views, i); i == len(views) {
			break
		}
		offset := len(scratch.owned)
		scratch.owned = slices.Grow(v.AppendPrinted(scratch.owned, i), MaxInline)
		views[i] = PaddedView(scratch.owned, offset, len(scratch.owned)-offset)
	}
	scratch.Data = scratch.owned
	v.EachMissing(scratch.SetMissing)
	return scratch
}

// printInline prints numbers from a row on, while they are simple enough to
// be made in registers, and returns how many.
func (v *Vector) printInline(views []View, from int) (n int) {
	var ok bool
	switch views = views[from:]; {
	case v.Layout == Floats && v.Type == Float64:
		for ; n < len(views); n++ {
			f := v.Floats[from+n]
			millionths, short := exact.Millionths(f)
			if views[n], ok = inlineDecimal(f < 0, millionths/1e6, millionths%1e6*100); !ok || !short {
				break
			}
		}
	case v.Layout == Ints && v.Type.IsNumber() && v.Scale <= 8:
		unit, toEight := uint64(exact.Pow10[v.Scale]), uint64(exact.Pow10[8-v.Scale])
		for values := v.Ints[from:]; n < len(views); n++ {
			if unit == 1 && uint64(values[n]) < 1e8 {
				if n += printShort(views[n:], values[n:]); n == len(views) {
					break
				}
			}
			size := uint64(max(values[n], -values[n]))
			if views[n], ok = inlineDecimal(values[n] < 0, size/unit, size%unit*toEight); !ok {
				break
			}
		}
	}
	return n
}

// inlineDecimal returns the view of a number with eight decimals, and whether
// its text is short enough for that to be right.
func inlineDecimal(negative bool, whole, decimals uint64) (View, bool) {
	var first, second uint64
	var length int
	if whole < 1e8 {
		first, length = trimmedDigits(whole)
		if digits := exact.Digits8(decimals); decimals != 0 {
			count := 8 - bits.LeadingZeros64(digits)/8
			text := digits | exact.ASCIIZeros>>((64-8*count)&63)
			first, second = appendWord(first, 0, '.', length)
			first, second = appendWord(first, second, text, length+1)
			length += 1 + count
		}
	} else {
		if whole >= 1e12 || decimals != 0 {
			return View{}, false
		}
		first, length = trimmedDigits(whole / 1e8)
		first, second = appendWord(first, 0, exact.Digits8(whole%1e8)|exact.ASCIIZeros, length)
		length += 8
	}
	if negative {
		first, second, length = first<<8|'-', second<<8|first>>56, length+1
	}
	return InlineView(first, second, length), length <= MaxInline
}

// appendWord puts a word after the first length bytes, at least one, of two.
func appendWord(first, second, word uint64, length int) (uint64, uint64) {
	shift := uint(8 * length)
	return first | word<<shift, second | word>>(64-shift) | word<<(shift-64)
}

// trimmedDigits returns the text of a number below 1e8, and its length.
func trimmedDigits(n uint64) (text uint64, length int) {
	digits := exact.Digits8(n)
	zeros := bits.TrailingZeros64(digits|1<<56) &^ 7
	return (digits | exact.ASCIIZeros) >> (zeros & 63), 8 - zeros>>3
}

// printShortPortable prints whole numbers while they have up to eight digits, and returns how many.
func printShortPortable(views []View, values []int64) int {
	views = views[:len(values)]
	for i, value := range values {
		if uint64(value) >= 1e8 {
			return i
		}
		text, length := trimmedDigits(uint64(value))
		views[i] = InlineView(text, 0, length)
	}
	return len(values)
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
