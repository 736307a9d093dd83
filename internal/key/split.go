package key

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/vector"
)

// A Splitter takes keys apart again.
type Splitter struct {
	columns []*vector.Vector
	short   [2 * vector.MaxInline]byte
}

// Split returns the parts of keys that have n of them, as text columns. They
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
		for row, view := range keys.Views {
			s.splitRow(columns, row, view, keys.Data)
		}
	}
	for _, column := range columns {
		for row, view := range column.Views {
			if view == missingView {
				column.SetMissing(row)
			}
		}
	}
	return columns
}

func (s *Splitter) splitRow(columns []*vector.Vector, row int, view vector.View, data []byte) {
	at := view.Offset()
	if view.Len() <= vector.MaxInline {
		binary.LittleEndian.PutUint32(s.short[:], uint32(view.Head>>32))
		binary.LittleEndian.PutUint64(s.short[4:], view.Tail)
		data, at = s.short[:], 0
	}
	end := at + view.Len()
	for _, column := range columns {
		next := findSeparator(data, at, end)
		if cap(data)-at >= vector.MaxInline {
			column.Views[row] = vector.PaddedView(data, at, next-at)
		} else {
			column.Views[row] = vector.ViewOf(data, at, next-at)
		}
		at = min(next+1, end)
	}
}

// findSeparator returns the place of the first one from at on, or end.
func findSeparator(data []byte, at, end int) int {
	const ones = 0x0101010101010101
	for ; at < end && at+8 <= len(data); at += 8 {
		word := binary.LittleEndian.Uint64(data[at:]) ^ separator*ones
		if found := (word - ones) &^ word & (0x80 * ones); found != 0 {
			return min(at+bits.TrailingZeros64(found)/8, end)
		}
	}
	for at < end && data[at] != separator {
		at++
	}
	return min(at, end)
}
