package skew

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/hll"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// exactValues is how many distinct values of a key are counted exactly.
	exactValues = 256
	// minWatched is about how many keys have their values counted, at up to 16 KiB each.
	minWatched = 2048
)

// valueWatch follows a Summary, and counts the distinct values of its more
// frequent keys. Values that come while a key is still rare are missed, so it
// gives the same answer twice only for rows in the same order.
type valueWatch struct {
	loads     []int64     // when rows are routed by key and value together
	sets      []*valueSet // for each counter; nil for a rare key
	nextSweep int64
	encoder   key.Encoder
	noValue   uint64 // the hash of a row whose values are all missing
}

func newValueWatch(workers, columns int) *valueWatch {
	w, missing := &valueWatch{loads: make([]int64, workers)}, new(vector.Vector)
	missing.AppendMissing()
	w.noValue = w.hash(slices.Repeat([]*vector.Vector{missing}, columns), 1)[0]
	return w
}

func (w *valueWatch) hash(values []*vector.Vector, rows int) []uint64 {
	encoded := w.encoder.Encode(values, rows)
	encoded.Hash()
	return encoded.Hashes
}

// add adds the keys to s, and their values to w.
func (w *valueWatch) add(s *Summary, keys *key.Batch, values []*vector.Vector) {
	ids, rare := s.count(keys), s.rows/int64(max(minWatched, 8*s.workers))
	w.sets = append(w.sets, make([]*valueSet, len(s.counts)-len(w.sets))...)
	for row, value := range w.hash(values, keys.Len()) {
		w.loads[key.Owner(key.Mix(keys.Hashes[row], value), len(w.loads))]++
		id := ids[row]
		if w.sets[id] == nil && s.counts[id] > rare {
			w.sets[id] = new(valueSet)
		}
		if w.sets[id] != nil && value != w.noValue {
			w.sets[id].add(value)
		}
	}
	if s.rows >= w.nextSweep {
		w.nextSweep = 2 * s.rows
		for id, count := range s.counts {
			if count < rare/2 {
				w.sets[id] = nil
			}
		}
	}
	if s.prune() {
		vector.Gather(w.sets, w.sets, s.survivors)
		w.sets = slices.Delete(w.sets, len(s.survivors), len(w.sets))
	}
}

// distinct returns the number of distinct values of each watched key, by its hash.
func (w *valueWatch) distinct(s *Summary) map[uint64]int64 {
	counts := map[uint64]int64{}
	for id, set := range w.sets {
		if set != nil {
			counts[s.table.Keys().Hashes[id]] = set.count()
		}
	}
	return counts
}

// valueSet is a sorted list of hashes, and past exactValues a sketch.
type valueSet struct {
	hashes []uint64
	sketch *hll.Sketch
}

func (v *valueSet) add(hash uint64) {
	if v.sketch != nil {
		v.sketch.Add(hash)
		return
	}
	if at, found := slices.BinarySearch(v.hashes, hash); !found {
		v.hashes = slices.Insert(v.hashes, at, hash)
	}
	if len(v.hashes) > exactValues {
		v.sketch = new(hll.Sketch)
		for _, hash := range v.hashes {
			v.sketch.Add(hash)
		}
		v.hashes = nil
	}
}

func (v *valueSet) count() int64 {
	if v.sketch != nil {
		return max(v.sketch.Estimate(), exactValues+1)
	}
	return int64(len(v.hashes))
}
