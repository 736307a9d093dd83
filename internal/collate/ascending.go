package collate

import (
	"bytes"
	"slices"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Ascending reports whether no row of the flat columns comes before the one above it.
func (s *Sorter) Ascending(terms []Term, columns []*vector.Vector) bool {
	if words, ok := s.Wholes(terms, columns); ok {
		return slices.IsSorted(words)
	}
	first := columns[terms[0].Column]
	s.Encode(terms, columns, first.Len())
	for row := 1; row < first.Len(); row++ {
		if bytes.Compare(s.Key(row-1), s.Key(row)) > 0 {
			return false
		}
	}
	return true
}
