package aggregate

import (
	"bytes"
	"math"
	"strconv"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A ValueHasher hashes values so that those that print the same hash the same.
// Printing a float is slow, so a number of an ordinary size hashes as its
// float64, and so does text that is just what that float64 prints as.
type ValueHasher struct {
	hashes  []uint64
	printed []byte
	check   []byte
}

// The sizes at which a number hashes by value. Within them a float prints with
// no exponent, and every decimal of up to 15 digits is the print of one.
const (
	minByValue = 1e-6
	maxByValue = 1e15
)

// Hash returns a hash for each row of a flat vector: 0 if it is missing, and
// otherwise not. They last until the next call.
func (h *ValueHasher) Hash(v *vector.Vector) []uint64 {
	h.hashes = vector.Sized(h.hashes[:0], v.Len())
	hashes, complete := h.hashes, false
	switch {
	case v.Layout == vector.Views:
		complete = hashShortTexts(hashes, v.Views)
	case v.Layout == vector.Floats && v.Type == vector.Float64:
		complete = hashFloats(hashes, vector.Cast[uint64](v.Floats))
	case v.Layout == vector.Ints && v.Type.IsNumber():
		floats, unit := vector.Cast[float64](hashes), float64(exact.Pow10[v.Scale])
		for i, coef := range v.Ints[:len(floats)] {
			if floats[i] = float64(coef) / unit; coef >= maxByValue || coef <= -maxByValue {
				floats[i] = maxByValue
			}
		}
		complete = hashFloats(hashes, hashes)
	default:
		clear(hashes)
	}
	for i := 0; i < len(hashes) && !complete; i++ {
		switch {
		case hashes[i] != 0:
		case v.Layout == vector.Views:
			hashes[i] = h.hashText(v.Views[i], v.Bytes(i), v.Data)
		default:
			h.printed = v.AppendPrinted(h.printed[:0], i)
			hashes[i] = h.hashText(vector.ViewOf(h.printed, 0, len(h.printed)), h.printed, h.printed)
		}
	}
	v.EachMissing(func(row int) { hashes[row] = 0 })
	return hashes
}

func isOrdinary(f float64) bool {
	return math.Abs(f) < maxByValue && (math.Abs(f) >= minByValue || f == 0)
}

// numberTail makes a float's bits into a view that no text has.
const numberTail = math.MaxUint64

// valueHash is never 0. The bit that it sets is too high to change a sketch's
// rank, and too low to choose its register.
func valueHash(hash uint64) uint64 { return hash | 1<<48 }

// hashFloats leaves 0 for the floats that are not ordinary, and reports whether
// there were none.
func hashFloats(hashes, floats []uint64) (complete bool) {
	low, high := math.Float64bits(minByValue)<<1, math.Float64bits(maxByValue)<<1
	hashes, complete = hashes[:len(floats)], true
	for i, raw := range floats {
		if raw<<1 == 0 {
			raw = 0
		}
		hashes[i] = valueHash(key.Mix(raw, numberTail))
		if raw<<1-low >= high-low && raw != 0 {
			hashes[i], complete = 0, false
		}
	}
	return complete
}

// hashShortTexts leaves 0 for long text, and for what may be a number of over
// eight bytes, and reports whether there was none.
func hashShortTexts(hashes []uint64, views []vector.View) (complete bool) {
	readPrints(hashes, views)
	hashes, complete = hashes[:len(views)], true
	for i, view := range views {
		head, tail := hashes[i], uint64(numberTail)
		if head == notPrint {
			head, tail = view.Head, view.Tail
		}
		hashes[i] = valueHash(key.Mix(head, tail))
		if view.Len() > 8 && (view.Len() > vector.MaxInline || mayBeNumber(view)) {
			hashes[i], complete = 0, false
		}
	}
	return complete
}

func mayBeNumber(view vector.View) bool { return byte(view.Head>>32)-'-' <= '9'-'-' }

// hashText hashes the text of a view into data.
func (h *ValueHasher) hashText(view vector.View, text, data []byte) uint64 {
	number := uint64(notPrint)
	switch {
	case !mayBeNumber(view):
	case len(text) <= 8:
		number = shortPrint(view)
	default:
		if f, ok := h.longPrint(text); ok {
			number = math.Float64bits(f)
		}
	}
	if number != notPrint {
		return valueHash(key.Mix(number, numberTail))
	}
	return valueHash(key.HashView(view, data))
}

// longPrint returns the ordinary number that prints as text of over eight bytes, if one does.
func (h *ValueHasher) longPrint(text []byte) (float64, bool) {
	const longest = len("-0.0000012345678901234567")
	if len(text) > longest {
		return 0, false
	}
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	var coef int64
	decimals := 0
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			coef = min(10*coef+int64(c-'0'), maxByValue)
		case c == '.' && decimals == 0 && i > 0 && digits[len(digits)-1] > '0':
			decimals = len(digits) - 1 - i
		default:
			return 0, false
		}
	}
	if digits[0] == '0' && digits[1] != '.' || coef == maxByValue && decimals == 0 {
		return 0, false
	}
	if coef < maxByValue && decimals < len(exact.Pow10) {
		if negative {
			coef = -coef
		}
		f := float64(coef) / float64(exact.Pow10[decimals])
		return f, isOrdinary(f)
	}
	f, err := strconv.ParseFloat(string(text), 64)
	h.check = exact.AppendFloat(h.check[:0], f, 64)
	return f, err == nil && isOrdinary(f) && bytes.Equal(h.check, text)
}
