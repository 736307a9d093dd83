package collate

import (
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Wholes returns a word for each row that orders as the row does, if there is
// one term and its values are all plainly spelled int64s, as identifiers mostly
// are. Those need no sort keys. The words last until the next call.
func (s *Sorter) Wholes(terms []Term, columns []*vector.Vector) ([]uint64, bool) {
	if len(terms) != 1 {
		return nil, false
	}
	t, v := &terms[0], columns[terms[0].Column]
	if t.ByBytes || t.Type > vector.Decimal || t.Type == vector.Bool || v.HasMissing() {
		return nil, false
	}
	s.words = vector.Sized(s.words[:0], v.Len())
	switch {
	case v.Layout == vector.Ints && v.Scale == 0:
		copy(s.words, vector.Cast[uint64](v.Ints))
	case v.Layout != vector.Views || !parseWholes(s.words, v):
		return nil, false
	}
	flip := uint64(1 << 63)
	if t.Descending {
		flip = ^flip
	}
	for i := range s.words {
		s.words[i] ^= flip
	}
	return s.words, true
}

func parseWholes(words []uint64, v *vector.Vector) bool {
	for row := parsePositive(words, v.Views); row < len(words); row += 1 + parsePositive(words[row+1:], v.Views[row+1:]) {
		n, ok := parseWhole(v.Bytes(row), v.Views[row])
		if !ok {
			return false
		}
		words[row] = uint64(n)
	}
	return true
}

// parsePositive reads short texts while they are positive whole numbers, and returns how many.
func parsePositive(words []uint64, views []vector.View) int {
	words = words[:len(views)]
	for i, view := range views {
		first, second := view.Words()
		length := uint(view.Len())
		high := (first ^ exact.ASCIIZeros) << (8 * (8 - min(length, 8)) & 63)
		bad, n := exact.NonDigits(high), exact.FromDigits8(high)
		if length > 8 {
			low := (second ^ exact.ASCIIZeros) << (8 * (16 - length) & 63)
			bad, n = bad|exact.NonDigits(low), n*uint64(exact.Pow10[(length-8)&7])+exact.FromDigits8(low)
		}
		if bad != 0 || length-1 >= vector.MaxInline || byte(first) == '0' {
			return i
		}
		words[i] = n
	}
	return len(views)
}

// parseWhole reads the others: long numbers, negative ones and zero.
func parseWhole(text []byte, view vector.View) (int64, bool) {
	if len(text) > vector.MaxInline {
		return exact.ParseLong(text)
	}
	first, second := view.Words()
	if byte(first) != '-' {
		return 0, string(text) == "0"
	}
	var size [1]uint64
	ok := parsePositive(size[:], []vector.View{vector.InlineView(first>>8|second<<56, second>>8, len(text)-1)}) == 1
	return -int64(size[0]), ok
}
