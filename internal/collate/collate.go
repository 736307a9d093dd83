// Package collate defines the order of results. It turns each row into a sort
// key, a string of bytes that compares as the row does, and sorts those by radix.
//
// Plain decimal numbers come first, by value and then by their bytes; then text,
// by its bytes. Floats and times go by value. Missing is last in either direction.
package collate

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Term is one column of an order.
type Term struct {
	Column     int
	Type       vector.Type // of the whole column
	Descending bool
	// ByValue lets numbers that are equal but spelled differently tie.
	ByValue bool
	// ByBytes puts printed forms in the order of sort(1) in the C locale, missing first.
	ByBytes bool
}

// No encoding of a value is the start of another, so terms can follow one
// another. Each starts with a tag. That of a number counts its whole digits,
// down from zeroTag if it is negative and up if not.
const (
	zeroTag       = 0x40
	manyDigitsTag = 0x7f
	textTag       = 0x80
	// digitsEnd is just below the digits, so that radix passes see a narrow range.
	digitsEnd = '0' - 1
	ones      = 0x0101010101010101
)

// appendKey encodes one value of a flat column; printed is scratch space.
func (t *Term) appendKey(dst []byte, v *vector.Vector, row int, printed *[]byte) []byte {
	switch missing := v.IsMissing(row); {
	case missing && t.ByBytes:
		return append(dst, 0)
	case missing:
		return append(dst, 0xff, 0xff)
	case t.ByBytes:
		*printed = v.AppendPrinted((*printed)[:0], row)
		return appendText(append(dst, textTag), *printed)
	}
	start := len(dst)
	switch {
	case v.Layout == vector.Views && t.Type <= vector.Decimal && isShortWord(v.Views[row]):
		dst = appendShort(dst, textTag, v.Views[row], ones, 0)
	case v.Layout == vector.Views && t.Type <= vector.Decimal && isShortWhole(v.Views[row]):
		dst = t.appendShortWhole(dst, v.Views[row])
	case v.Layout == vector.Views:
		dst = t.appendPrinted(dst, v.Bytes(row))
	case t.Type.IsFloat():
		dst = appendFloat(dst, v.Number(row).Float64())
	default:
		*printed = v.AppendPrinted((*printed)[:0], row)
		dst = t.appendPrinted(dst, *printed)
	}
	if t.Descending {
		invert(dst[start:])
	}
	return dst
}

func (t *Term) appendPrinted(dst, text []byte) []byte {
	switch {
	case t.Type.IsFloat():
		f, _ := strconv.ParseFloat(string(text), 64) // a number's own print
		dst = appendFloat(dst, f)
	case t.Type.IsTemporal():
		return appendTime(dst, text)
	default:
		var isNumber bool
		if dst, isNumber = appendDecimal(dst, text); !isNumber {
			return appendText(append(dst, textTag), text)
		}
	}
	if t.ByValue {
		return dst
	}
	return appendText(dst, text)
}

// isShortWord reports whether a view holds its text, and that cannot be a number.
func isShortWord(view vector.View) bool {
	return view.Len() <= vector.MaxInline && byte(view.Head>>32) > '9'
}

// isShortWhole reports whether a view holds its text, and that is digits, the first not 0.
func isShortWhole(view vector.View) bool {
	zeros := vector.ZerosView(view.Len())
	return uint(view.Len()-1) < vector.MaxInline && byte(view.Head>>32) != '0' &&
		exact.NonDigits(view.Head^zeros.Head)|exact.NonDigits(view.Tail^zeros.Tail) == 0
}

// appendShortWhole is appendPrinted, a word at a time, for the commonest numbers.
func (t *Term) appendShortWhole(dst []byte, view vector.View) []byte {
	dst = appendShort(dst, byte(zeroTag+view.Len()), view, 0, digitsEnd)
	if t.ByValue {
		return dst
	}
	return appendShort(dst[:len(dst)-1], digitsEnd, view, ones, 0)
}

// appendShort writes a short text between two bytes, with add added to each word.
func appendShort(dst []byte, before byte, view vector.View, add uint64, after byte) []byte {
	const room = 16
	at := len(dst)
	dst = slices.Grow(dst, room)
	out := (*[room]byte)(dst[at : at+room])
	out[0] = before
	binary.LittleEndian.PutUint32(out[1:], uint32(view.Head>>32+add))
	binary.LittleEndian.PutUint64(out[5:], view.Tail+add)
	out[(1+view.Head)%room] = after
	return dst[:at+view.Len()+2]
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// appendText adds one to each byte, which UTF-8 has room for, to free 0 for the end.
func appendText(dst, text []byte) []byte {
	for ; len(text) >= 8; text = text[8:] {
		dst = binary.LittleEndian.AppendUint64(dst, binary.LittleEndian.Uint64(text)+ones)
	}
	for _, c := range text {
		dst = append(dst, c+1)
	}
	return append(dst, 0)
}

func appendFloat(dst []byte, f float64) []byte {
	raw := math.Float64bits(f + 0)
	if f != f {
		raw = math.MaxInt64
	}
	return binary.BigEndian.AppendUint64(append(dst, zeroTag), raw^(uint64(int64(raw)>>63)|1<<63))
}

func countDigits(text []byte) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// appendDecimal encodes the value of text, if that is a plain decimal number.
func appendDecimal(dst, text []byte) ([]byte, bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	whole := text[:countDigits(text)]
	fraction := text[len(whole):]
	if len(whole) == 0 || len(fraction) > 0 && (fraction[0] != '.' || len(fraction) == 1 || countDigits(fraction[1:]) < len(fraction)-1) {
		return dst, false
	}
	for len(whole) > 0 && whole[0] == '0' {
		whole = whole[1:]
	}
	if len(fraction) > 0 {
		fraction = bytes.TrimRight(fraction[1:], "0")
	}
	start := len(dst)
	if len(whole) < manyDigitsTag-zeroTag {
		dst = append(dst, byte(zeroTag+len(whole)))
	} else {
		dst = binary.BigEndian.AppendUint32(append(dst, manyDigitsTag), uint32(len(whole)))
	}
	if dst = append(dst, whole...); len(fraction) > 0 {
		dst = append(dst, fraction...)
	}
	dst = append(dst, digitsEnd)
	if negative && len(whole)+len(fraction) > 0 {
		invert(dst[start:])
		dst[start] &^= textTag
	}
	return dst, true
}

// appendTime encodes ISO 8601, whose bytes are in order but for years that have
// a sign and for the Z, which must not come between a second and its fractions.
func appendTime(dst, text []byte) []byte {
	text, zoned := bytes.CutSuffix(text, []byte("Z"))
	switch {
	case bytes.HasPrefix(text, []byte("-")), bytes.HasPrefix(text, []byte("+")):
		end := 1 + countDigits(text[1:])
		dst, _ = appendDecimal(dst, bytes.TrimPrefix(text[:end], []byte("+")))
		text = text[end:]
	default:
		dst = append(dst, zeroTag)
	}
	if dst = appendText(dst, text); zoned {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// A Comparer compares single texts in the order of keys.
type Comparer struct{ a, b []byte }

// Compare returns -1, 0 or 1 as a comes before, with or after b.
func (c *Comparer) Compare(a, b []byte) int {
	if bytes.Equal(a, b) {
		return 0
	}
	var text Term
	c.a, c.b = text.appendPrinted(c.a[:0], a), text.appendPrinted(c.b[:0], b)
	return bytes.Compare(c.a, c.b)
}
