package strategy

import (
	"context"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

func newRuns() *index.Runs { return new(index.Runs) }

// mergeOrdered merges tables that are in hash order as one merges sorted lists,
// each range of hashes by itself.
func mergeOrdered(ctx context.Context, config *Config, tables []*Table, emit Emit) error {
	sets, sources := partsOf[*index.RobinHood](tables)
	number := func(p *piece[*index.Runs], part, parts int) error {
		var heap cursors
		for s, source := range sources {
			if p.from[s] = source.InRange(p.from[s], part, parts); len(p.from[s]) > 0 {
				heap = append(heap, cursor{s, source.Keys(), p.from[s]})
			}
		}
		for i := len(heap)/2 - 1; i >= 0; i-- {
			heap.sink(i)
		}
		for ; len(heap) > 0; heap.sink(0) {
			least := &heap[0]
			p.to[least.source] = append(p.to[least.source], p.index.Number(least.keys, least.ids[0]))
			if least.ids = least.ids[1:]; len(least.ids) == 0 {
				*least, heap = heap[len(heap)-1], heap[:len(heap)-1]
			}
		}
		return nil
	}
	return pieceMerge[*index.Runs]{sets, newRuns, number}.run(ctx, config, emit)
}

// cursor is the keys of one table that have yet to be merged.
type cursor struct {
	source int
	keys   *key.Batch
	ids    []uint32
}

func (c *cursor) before(other *cursor) bool {
	if a, b := c.keys.Hashes[c.ids[0]], other.keys.Hashes[other.ids[0]]; a != b {
		return a < b
	}
	return key.Compare(c.keys, c.ids[0], other.keys, other.ids[0]) < 0
}

// cursors is a heap; container/heap would cost interface calls for each key.
type cursors []cursor

func (h cursors) sink(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].before(&h[child]) {
			child++
		}
		if !h[child].before(&h[i]) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}
