package skew

import (
	"container/heap"
	"math/bits"
	"slices"

	"github.com/groupby-dev/groupby/internal/key"
)

// Salting routes rows by key.Owner, except that each heavy key is spread over
// the workers that had the least to do. It goes by hash alone, and never
// changes, so workers may share it.
type Salting struct {
	// Loads is the rows that each worker gets of those that the plan was made from.
	Loads []int64
	slots []spread // open addressing
}

type spread struct {
	hash    uint64
	workers []uint32 // nil in a free slot
}

// NewSalting places heavy keys, given heaviest first. hashLoads is each worker's rows without salting.
func NewSalting(heavy []Heavy, hashLoads []int64) *Salting {
	s := &Salting{Loads: slices.Clone(hashLoads), slots: make([]spread, 8<<bits.Len(uint(len(heavy))))}
	for _, k := range heavy {
		s.Loads[key.Owner(k.Hash, len(s.Loads))] -= k.Rows
	}
	idlest := &byLoad{loads: s.Loads}
	for worker := range s.Loads {
		heap.Push(idlest, uint32(worker))
	}
	for _, k := range heavy {
		workers := make([]uint32, k.Fanout)
		for i, rows := range evenLoads(k.Rows, k.Fanout) {
			workers[i] = heap.Pop(idlest).(uint32)
			s.Loads[workers[i]] += rows
		}
		for _, worker := range workers {
			heap.Push(idlest, worker)
		}
		*s.find(k.Hash) = spread{k.Hash, workers}
	}
	return s
}

func (s *Salting) find(hash uint64) *spread {
	for i := hash; ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; slot.workers == nil || slot.hash == hash {
			return slot
		}
	}
}

// Workers returns those over which a heavy key is spread, and nil for any other
// key. The matching rows of a join must be copied to each of them.
func (s *Salting) Workers(hash uint64) []uint32 { return s.find(hash).workers }

// Route sets the worker of each row. first is the number of the first of these
// rows among those that the caller has routed: a row's number is its salt.
func (s *Salting) Route(hashes []uint64, first int, owners []uint32) {
	const golden = 0x9e3779b97f4a7c15 // spreads the numbers of regularly spaced rows too
	for i, hash := range hashes {
		if workers := s.Workers(hash); workers == nil {
			owners[i] = uint32(key.Owner(hash, len(s.Loads)))
		} else {
			turn, _ := bits.Mul64(uint64(first+i)*golden, uint64(len(workers)))
			owners[i] = workers[turn]
		}
	}
}

// byLoad is a heap of workers with the least loaded, and of those the first, on top.
type byLoad struct {
	workers []uint32
	loads   []int64
}

func (h *byLoad) Len() int        { return len(h.workers) }
func (h *byLoad) Swap(i, j int)   { h.workers[i], h.workers[j] = h.workers[j], h.workers[i] }
func (h *byLoad) Push(worker any) { h.workers = append(h.workers, worker.(uint32)) }

func (h *byLoad) Less(i, j int) bool {
	a, b := h.workers[i], h.workers[j]
	return h.loads[a] < h.loads[b] || h.loads[a] == h.loads[b] && a < b
}

func (h *byLoad) Pop() any {
	last := h.workers[len(h.workers)-1]
	h.workers = h.workers[:len(h.workers)-1]
	return last
}
