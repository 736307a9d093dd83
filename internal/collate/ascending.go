package collate

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Ascending reports whether no row of the flat columns comes before the one
// above it, by terms that are all in the default order.
func (s *Sorter) Ascending(terms []Term, columns []*vector.Vector) bool {
	first := columns[terms[0].Column]
	if len(terms) == 1 && !first.HasMissing() && terms[0].Type <= vector.Decimal {
		if first.Layout == vector.Ints {
			return slices.IsSorted(first.Ints)
		}
		if first.Layout == vector.Views && wholesAscend(first.Views) {
			return true
		}
	}
	s.Encode(terms, columns, first.Len())
	for row := 1; row < first.Len(); row++ {
		if bytes.Compare(s.Key(row-1), s.Key(row)) > 0 {
			return false
		}
	}
	return true
}

// wholesAscend reports whether the texts are all short whole numbers, in order.
func wholesAscend(views []vector.View) bool {
	var lastHead, lastTail uint64
	for _, view := range views {
		head, tail := view.Head<<32|uint64(bits.ReverseBytes32(uint32(view.Head>>32))), bits.ReverseBytes64(view.Tail)
		_, borrow := bits.Sub64(tail, lastTail, 0)
		if _, borrow = bits.Sub64(head, lastHead, borrow); borrow != 0 || !isShortWhole(view) {
			return false
		}
		lastHead, lastTail = head, tail
	}
	return true
}
