package output

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/groupby-dev/groupby/internal/vector"
)

// rounder prints numbers with a fixed number of decimals.
type rounder struct {
	rounded vector.Vector
	text    []byte
}

// round returns the printed form of v's numbers, rounded half away from zero.
// It rounds the digits that would have been shown, so an average of exactly
// 2.675 goes up, although the float64 nearest to it lies just below.
func (r *rounder) round(v *vector.Vector, decimals int) *vector.Vector {
	r.rounded.Make(v.Type, vector.Views, 0, v.Len())
	for i := range r.rounded.Views {
		if v.IsMissing(i) {
			r.rounded.SetMissing(i)
			continue
		}
		r.text = roundPrinted(v.AppendPrinted(r.text[:0], i), decimals)
		r.rounded.Views[i] = r.rounded.Keep(r.text)
	}
	return &r.rounded
}

// isFinite tells a number's printed form from Inf and NaN.
func isFinite(printed []byte) bool { return len(printed) > 0 && printed[len(printed)-1]-'0' <= 9 }

// roundPrinted rewrites a printed number in place.
func roundPrinted(text []byte, decimals int) []byte {
	if !isFinite(text) {
		return text
	}
	if bytes.IndexByte(text, 'e') >= 0 {
		f, _ := strconv.ParseFloat(string(text), 64) // it was printed from a float
		text = strconv.AppendFloat(text[:0], f, 'f', -1, 64)
	}
	point := bytes.IndexByte(text, '.')
	if point < 0 {
		point, text = len(text), append(text, '.')
	}
	end := point + 1 + decimals
	for len(text) <= end {
		text = append(text, '0')
	}
	up := text[end] >= '5'
	if text = text[:end]; decimals == 0 {
		text = text[:point]
	}
	if up {
		return increment(text)
	}
	if text[0] == '-' && len(bytes.Trim(text, "-0.")) == 0 {
		return slices.Delete(text, 0, 1)
	}
	return text
}

// increment adds one in the last place to a printed number's magnitude.
func increment(text []byte) []byte {
	i := len(text) - 1
	for ; i >= 0 && text[i] != '-'; i-- {
		switch text[i] {
		case '.':
		case '9':
			text[i] = '0'
		default:
			text[i]++
			return text
		}
	}
	return slices.Insert(text, i+1, '1')
}
