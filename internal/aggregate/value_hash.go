package aggregate

import (
	"bytes"
	"math"
	"math/bits"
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
	hashes := h.hashes
	switch {
	case v.Layout == vector.Views:
		for i := range v.Views {
			hashes[i] = h.hashText(&v.Views[i], v.Data)
		}
	case v.Layout == vector.Floats && v.Type == vector.Float64:
		for i, f := range v.Floats {
			if hashes[i] = hashFloat(f); !isOrdinary(f) {
				hashes[i] = h.hashPrinted(v, i)
			}
		}
	case v.Layout == vector.Ints && v.Type.IsNumber():
		unit := float64(exact.Pow10[v.Scale])
		for i, coef := range v.Ints {
			f := float64(coef) / unit
			if hashes[i] = hashFloat(f); !isOrdinary(f) || coef >= maxByValue || coef <= -maxByValue {
				hashes[i] = h.hashPrinted(v, i)
			}
		}
	default:
		for i := range hashes {
			hashes[i] = h.hashPrinted(v, i)
		}
	}
	v.EachMissing(func(row int) { hashes[row] = 0 })
	return hashes
}

func isOrdinary(f float64) bool {
	return math.Abs(f) < maxByValue && (math.Abs(f) >= minByValue || f == 0)
}

// hashFloat adds zero to make -0 into 0. No text has its second word.
func hashFloat(f float64) uint64 { return max(key.Mix(math.Float64bits(f+0), math.MaxUint64), 1) }

func (h *ValueHasher) hashPrinted(v *vector.Vector, row int) uint64 {
	h.printed = v.AppendPrinted(h.printed[:0], row)
	view := vector.ViewOf(h.printed, 0, len(h.printed))
	return h.hashText(&view, h.printed)
}

func (h *ValueHasher) hashText(view *vector.View, data []byte) uint64 {
	var f float64
	var ok bool
	switch first := byte(view.Head >> 32); {
	case first-'0' > 9 && first != '-':
	case view.Len() <= 8:
		word, _ := view.Words()
		f, ok = shortPrint(word, view.Len())
	default:
		f, ok = h.longPrint(view.Bytes(data))
	}
	if ok {
		return hashFloat(f)
	}
	return max(key.HashView(*view, data), 1)
}

// shortPrint returns the number that prints as the first n bytes of word, if one does.
func shortPrint(word uint64, n int) (float64, bool) {
	sign := 1.0
	if byte(word) == '-' {
		word, n, sign = word>>8, n-1, -1
	}
	// Aligned to the top of the word, the digits have zeros before them.
	unused := uint(64-8*n) & 63
	digits := (word ^ exact.ASCIIZeros) << unused
	others := (digits + 0x7676767676767676 | digits) & 0x8080808080808080
	decimals := bits.LeadingZeros64(others) / 8 & 7
	leadingZero := byte(word) == '0' && n > 1 && byte(word>>8) != '.'
	if others != 0 {
		point := others >> 7
		if others&(others-1) != 0 || digits&(point*0xff) != point*('.'^'0') || decimals == 0 || decimals == n-1 || digits>>56 == 0 {
			return 0, false
		}
		digits = digits&^(point<<8-1) | digits&(point-1)<<8
	}
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	coef := int64(digits * (10000<<32 + 1) >> 32)
	return sign * float64(coef) / float64(exact.Pow10[decimals]), n > 0 && !leadingZero && (coef != 0 || sign > 0)
}

// longPrint is shortPrint for text of any length.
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
