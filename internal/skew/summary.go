// Package skew measures how unevenly a key would load a number of workers, and
// plans how to spread its heavy keys.
//
// A Summary finds the heavy keys in bounded memory with Misra-Gries counters.
// What those count depends on the order of the rows, so it is used only to name
// the candidates and to vouch for the figures. The figures themselves come from
// a tally of sums by hash, which no order or split of the rows can change.
//
// The package knows no readers, strategies or threads: each worker fills a
// summary of its own, and they are merged.
package skew

import (
	"cmp"
	"slices"
	"sort"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// countersFor holds the error of a count to an eighth of the rows that make a
// key heavy or, for a cluster so large that this would take too much memory, to half.
func countersFor(workers int) int { return max(min(32*workers, allCounters), 8*workers) }

// Summary counts a stream of keys: exactly while they are few, and from then on
// only the frequent ones. One goroutine uses it at a time.
type Summary struct {
	workers  int
	counters int // how many survive a pruning; twice as many may be held
	rows     int64

	table, spare *index.Hash
	counts       []int64
	dropped      *tally // what was taken off the counters; nil while they are exact

	ids, survivors []uint32
	selected       key.Batch
}

// NewSummary returns a summary for a number of workers. More counters than the
// workers need make its counts closer, at about 200 bytes each.
func NewSummary(workers, minCounters int) *Summary {
	return &Summary{workers: workers, counters: max(minCounters, countersFor(workers)), table: new(index.Hash), spare: new(index.Hash)}
}

// Add counts a row for each of the hashed keys.
func (s *Summary) Add(keys *key.Batch) {
	s.count(keys)
	s.prune()
}

// count adds the keys without pruning, and returns their counters.
func (s *Summary) count(keys *key.Batch) []uint32 {
	ids := s.assign(keys)
	counts := s.counts
	for _, id := range ids {
		counts[id]++
	}
	s.rows += int64(len(ids))
	return ids
}

func (s *Summary) assign(keys *key.Batch) []uint32 {
	s.ids = vector.Sized(s.ids, keys.Len())
	_ = s.table.Assign(keys, s.ids) // pruning keeps the table far from full
	s.counts = append(s.counts, make([]int64, s.table.Keys().Len()-len(s.counts))...)
	return s.ids
}

// Merge adds all that other, which was made as s was, has counted.
func (s *Summary) Merge(other *Summary) {
	for i, id := range s.assign(other.table.Keys()) {
		s.counts[id] += other.counts[i]
	}
	s.rows += other.rows
	if other.dropped != nil {
		s.startDropping()
		s.dropped.merge(other.dropped)
	}
	s.prune()
}

func (s *Summary) startDropping() {
	if s.dropped == nil {
		s.dropped = newTally(s.workers, s.counters)
	}
}

// prune, if there are too many keys, takes the same number of rows off each,
// and reports that it did. More than s.counters keys lose that number, so over
// all prunings no key loses as much as s.rows/s.counters.
func (s *Summary) prune() bool {
	if len(s.counts) <= 2*s.counters {
		return false
	}
	s.startDropping()
	cut, keys := s.cut(), s.table.Keys()
	s.survivors = s.survivors[:0]
	for id, count := range s.counts {
		s.dropped.add(keys.Hashes[id], keys.Views[id].Len(), min(count, cut))
		if count > cut {
			s.counts[len(s.survivors)], s.survivors = count-cut, append(s.survivors, uint32(id))
		}
	}
	s.counts = s.counts[:len(s.survivors)]
	s.selected.Select(keys, s.survivors)
	s.table, s.spare = s.spare, s.table
	s.table.Reset()
	s.assign(&s.selected)
	return true
}

// cut returns the least count that no more than s.counters keys are above.
func (s *Summary) cut() int64 {
	isEnough := func(cut int) bool {
		above := 0
		for _, count := range s.counts {
			above += int(uint64(int64(cut)-count) >> 63)
		}
		return above <= s.counters
	}
	high := 1
	for !isEnough(high) {
		high *= 2
	}
	low := high/2 + 1
	return int64(low + sort.Search(high-low, func(i int) bool { return isEnough(low + i) }))
}

// Profile returns what is known of the keys so far. s may go on counting.
func (s *Summary) Profile() *Profile {
	p := &Profile{Rows: s.rows, workers: s.workers, counters: s.counters, tally: newTally(s.workers, s.counters)}
	keys := s.table.Keys()
	for id, count := range s.counts {
		p.tally.add(keys.Hashes[id], keys.Views[id].Len(), count)
	}
	if s.dropped != nil {
		p.tally.merge(s.dropped)
		// Half is for what a counter may have lost, half for the other keys in a key's cells.
		p.CountError = 2 * (s.rows / int64(s.counters))
	}
	line := heavyLine(s.rows, p.maxWorkers())
	for id, count := range s.counts {
		most := min(count+p.CountError, p.tally.atMost(keys.Hashes[id]))
		if s.dropped == nil {
			p.exact = append(p.exact, counted{keys.Hashes[id], count})
		}
		if most > line {
			p.frequent = append(p.frequent, Heavy{Key: slices.Clone(keys.Bytes(id)), Hash: keys.Hashes[id], Rows: most - p.CountError})
		}
	}
	sortHeavy(p.frequent)
	return p
}

func sortHeavy(keys []Heavy) {
	slices.SortFunc(keys, func(a, b Heavy) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), slices.Compare(a.Key, b.Key)) })
}
