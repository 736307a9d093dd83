package index

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Sorted is an array of keys in order. It sorts each batch and merges the runs
// of equal keys into the array, so a batch should be about as long as the array.
// The zero Sorted is empty.
type Sorted struct {
	numbered
	known, spare, rows []rank
}

// Assign implements Index.
func (s *Sorted) Assign(keys *key.Batch, ids []uint32) error {
	if err := s.admit(len(ids)); err != nil {
		return err
	}
	s.rows = vector.Sized(s.rows[:0], len(ids))
	for row := range s.rows {
		s.rows[row] = rankOf(keys, uint32(row))
	}
	slices.SortFunc(s.rows, func(a, b rank) int { return compareRanks(keys, a, keys, b) })

	merged, known := vector.Sized(s.spare[:0], len(s.known)+len(ids))[:0], s.known
	for _, row := range s.rows {
		for len(known) > 0 && compareRanks(&s.keys, known[0], keys, row) <= 0 {
			merged, known = append(merged, known[0]), known[1:]
		}
		if len(merged) == 0 || compareRanks(&s.keys, merged[len(merged)-1], keys, row) != 0 {
			merged = append(merged, rank{row.prefix, row.length, s.keys.Add(keys, int(row.id))})
		}
		ids[row.id] = merged[len(merged)-1].id
	}
	s.known, s.spare = append(merged, known...), s.known
	return nil
}

// Size implements Index.
func (s *Sorted) Size() int { return s.size() + 16*(len(s.known)+len(s.spare)+len(s.rows)) }

// Reset implements Index.
func (s *Sorted) Reset() {
	s.keys.Clear()
	s.known = s.known[:0]
}
