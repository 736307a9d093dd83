package key

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Splitter takes keys apart again.
type Splitter struct {
	columns []*vector.Vector
	// text has all the keys, each followed by a separator; ends has where those and the keys' own are.
	text   []byte
	ends   []int
	number []byte
}

// Split returns the parts of keys that have just n of them, as text columns. They
// borrow from the keys and last until the next call.
func (s *Splitter) Split(keys *vector.Vector, n int) []*vector.Vector {
	s.columns = vector.Resized(s.columns, n)
	columns := s.columns
	for _, column := range columns {
		column.Make(vector.Text, vector.Views, 0, keys.Len())
		column.Data = keys.Data
	}
	switch n {
	case 0:
	case 1:
		copy(columns[0].Views, keys.Views)
	default:
		s.cut(columns, keys)
	}
	for _, column := range columns {
		s.restore(column)
	}
	return columns
}

// restore turns the parts that are not text back into what they stand for.
func (s *Splitter) restore(column *vector.Vector) {
	packed := false
	for row, view := range column.Views {
		if byte(view.Head>>32) < packedMark {
			continue
		}
		if packed = packed || isPacked(view); view == missingView {
			column.SetMissing(row)
		}
	}
	if !packed {
		return
	}
	borrowed := column.Data
	for row := range column.Views {
		text := column.Views[row].Bytes(borrowed)
		if n, ok := Unpack(text); ok {
			s.number = exact.AppendDecimal(s.number[:0], n, 0)
			text = s.number
		}
		column.Views[row] = column.Keep(text)
	}
}

func (s *Splitter) cut(columns []*vector.Vector, keys *vector.Vector) {
	size := 0
	for _, view := range keys.Views {
		size += view.Len() + 1
	}
	s.text = vector.Sized(s.text[:0], size+chunk)
	at := 0
	for _, view := range keys.Views {
		at = writeText(s.text, at, view, keys.Data)
	}
	clear(s.text[size:])
	s.ends = findSeparators(s.ends, s.text, len(columns)*keys.Len())
	for i, column := range columns {
		column.Data = s.text
		cutColumn(column.Views, s.text, s.ends[i:], len(columns))
	}
}

// chunk is how many bytes one word of marks covers.
const chunk = 64

// findSeparators returns -1 and then the places of the first n separators.
func findSeparators(ends []int, text []byte, n int) []int {
	const ones = 0x0101010101010101
	ends = vector.Sized(ends[:0], n+1+chunk)
	ends[0] = -1
	for at, found := 0, 1; found <= n; at += chunk {
		var marks uint64
		for i, word := range (*[chunk / 8]uint64)(vector.Cast[uint64](text[at : at+chunk])) {
			word ^= separator * ones
			zeros := ^(word&(0x7f*ones) + 0x7f*ones | word) & (0x80 * ones)
			marks |= zeros * 0x02040810204081 >> 56 << (8 * i & 63)
		}
		for ; marks != 0; marks &= marks - 1 {
			ends[found] = at + bits.TrailingZeros64(marks)
			found++
		}
	}
	return ends
}

func cutColumn(views []vector.View, text []byte, ends []int, stride int) {
	for row := range views {
		start := ends[row*stride] + 1
		views[row] = vector.PaddedView(text, start, ends[row*stride+1]-start)
	}
}
