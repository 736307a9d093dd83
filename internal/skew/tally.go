package skew

import (
	"maps"
	"math"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/hll"
	"github.com/groupby-dev/groupby/internal/key"
)

const (
	// maxGrowth is how many times the workers a tally knows the loads for.
	maxGrowth = 8
	// sampleSize gives the mean over all keys to within a few percent.
	sampleSize = 4096
)

// tally is sums of rows by the hash of their key, and so is the same whatever their order.
type tally struct {
	loads    []int64    // for maxGrowth times the workers, of whom fewer each own a run
	cells    [2][]int64 // a count-min sketch
	distinct hll.Sketch
	keyBytes int64
	// sample has the rows of every key whose hash is at most sampleLimit.
	sample      map[uint64]int64
	sampleLimit uint64
}

func newTally(workers, counters int) *tally {
	cells := 4 << bits.Len(uint(counters-1))
	return &tally{
		loads: make([]int64, maxGrowth*workers), cells: [2][]int64{make([]int64, cells), make([]int64, cells)},
		sample: map[uint64]int64{}, sampleLimit: math.MaxUint64,
	}
}

func (t *tally) cellsOf(hash uint64) (first, second *int64) {
	mask := uint64(len(t.cells[0]) - 1)
	return &t.cells[0][hash&mask], &t.cells[1][hash>>32&mask]
}

func (t *tally) add(hash uint64, keyLength int, rows int64) {
	t.loads[key.Owner(hash, len(t.loads))] += rows
	first, second := t.cellsOf(hash)
	*first += rows
	*second += rows
	t.distinct.Add(hash)
	t.keyBytes += int64(keyLength) * rows
	if hash <= t.sampleLimit {
		t.addToSample(hash, rows)
	}
}

func (t *tally) addToSample(hash uint64, rows int64) {
	for t.sample[hash] += rows; len(t.sample) > sampleSize; {
		t.narrowSample(t.sampleLimit / 2)
	}
}

func (t *tally) narrowSample(limit uint64) {
	t.sampleLimit = min(t.sampleLimit, limit)
	maps.DeleteFunc(t.sample, func(hash uint64, _ int64) bool { return hash > limit })
}

func (t *tally) merge(other *tally) {
	addEach(t.loads, other.loads)
	addEach(t.cells[0], other.cells[0])
	addEach(t.cells[1], other.cells[1])
	t.distinct.Merge(&other.distinct)
	t.keyBytes += other.keyBytes
	t.narrowSample(other.sampleLimit)
	for hash, rows := range other.sample {
		if hash <= t.sampleLimit {
			t.addToSample(hash, rows)
		}
	}
}

func addEach(sums, more []int64) {
	for i, n := range more {
		sums[i] += n
	}
}

// atMost returns an upper bound of a key's rows.
func (t *tally) atMost(hash uint64) int64 {
	first, second := t.cellsOf(hash)
	return min(*first, *second)
}
