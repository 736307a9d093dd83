package aggregate

import (
	"math"
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// selector finds values by rank without sorting them all.
type selector struct {
	keys []int64
	ties []exact.Number
}

// roughKey orders numbers by their nearest float64.
func roughKey(n exact.Number) int64 { return orderBits(int64(math.Float64bits(n.Float64() + 0))) }

// compareValues is a total order: of equal values, a decimal comes first.
func compareValues(a, b exact.Number) int {
	return -lowest.rank(&datum{number: a}, &datum{number: b})
}

// neighbours returns the value of that rank and, if both, of the next. It may
// reorder the values.
func (s *selector) neighbours(values *vector.Vector, rank int, both bool) (low, high exact.Number) {
	keys := values.Ints
	switch values.Layout {
	case vector.Floats:
		keys = vector.Cast[int64](values.Floats)
		reorderBits(keys)
		defer reorderBits(keys)
	case vector.Numbers:
		s.keys = vector.Sized(s.keys[:0], values.Len())
		keys = s.keys
		for i, n := range values.Numbers {
			keys[i] = roughKey(n)
		}
	}
	selectRank(keys, rank)
	low = s.resolve(values, keys[rank], rank)
	if !both {
		return low, low
	}
	return low, s.resolve(values, slices.Min(keys[rank+1:]), rank+1)
}

func reorderBits(keys []int64) {
	for i, raw := range keys {
		keys[i] = orderBits(raw)
	}
}

// resolve returns the value of that rank, given its key.
func (s *selector) resolve(values *vector.Vector, key int64, rank int) exact.Number {
	switch values.Layout {
	case vector.Ints:
		return exact.Decimal(key, values.Scale)
	case vector.Floats:
		return exact.Float(math.Float64frombits(uint64(orderBits(key))))
	}
	s.ties = s.ties[:0]
	for _, n := range values.Numbers {
		if own := roughKey(n); own < key {
			rank--
		} else if own == key {
			s.ties = append(s.ties, n)
		}
	}
	slices.SortFunc(s.ties, compareValues)
	return s.ties[rank]
}

// selectRank puts the key of that rank in its place, with none larger before it
// and none smaller after. Pivots are taken from pseudo-random places.
func selectRank(keys []int64, rank int) {
	for seed := uint64(len(keys)); len(keys) > 1; {
		var three [3]int64
		for i := range three {
			seed = seed*6364136223846793005 + 1442695040888963407
			three[i] = keys[seed>>32*uint64(len(keys))>>32]
		}
		pivot := max(min(three[0], three[1]), min(max(three[0], three[1]), three[2]))
		below := partition(keys, pivot)
		if rank < below {
			keys = keys[:below]
			continue
		}
		if below == 0 {
			// The pivot is the least key: set all its copies apart.
			if pivot == math.MaxInt64 {
				return
			}
			if below = partition(keys, pivot+1); rank < below {
				return
			}
		}
		keys, rank = keys[below:], rank-below
	}
}

// partition moves the keys below pivot to the front, with no branch on them,
// and returns how many there are.
func partition(keys []int64, pivot int64) (below int) {
	for i, key := range keys {
		keys[i], keys[below] = keys[below], key
		step := 0
		if key < pivot {
			step = 1
		}
		below += step
	}
	return below
}
