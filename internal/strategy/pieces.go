package strategy

import (
	"cmp"
	"context"
	"sync"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// pieceMerge merges sets of state in parallel, where the keys can be cut into
// pieces without being moved. Each piece is merged into a table small enough
// for the cache, and emitted.
type pieceMerge[I index.Index] struct {
	sets     []*aggregate.Set
	newIndex func() I
	// number has the empty piece's index number the keys of one of so many
	// parts, and appends to its from and to.
	number func(p *piece[I], part, parts int) error
}

// piece is one worker's share of a pieceMerge.
type piece[I index.Index] struct {
	index I
	table *Table
	// Group from[s][i] of set s is group to[s][i] of the table.
	from, to [][]uint32
	keys     key.Batch // scratch for number
	state    []*vector.Vector
}

// A piece takes about this much from all the sets together.
const pieceGroups, pieceBytes = 1 << 13, 4 << 20

func (m pieceMerge[I]) run(ctx context.Context, config *Config, emit Emit) error {
	groups, size := 0, 0
	for _, set := range m.sets {
		groups, size = groups+len(set.Rows()), size+set.Size()
	}
	parts := 1 + max(groups/cmp.Or(config.TableGroups, pieceGroups), size/pieceBytes)
	pieces, locks := make([]*piece[I], config.Workers), make([]sync.Mutex, len(m.sets))
	return parallel.Each(ctx, config.Workers, parts, func(_ context.Context, worker, part int) error {
		if pieces[worker] == nil {
			over := m.newIndex()
			pieces[worker] = &piece[I]{
				index: over, table: NewTable(config, over), from: make([][]uint32, len(m.sets)), to: make([][]uint32, len(m.sets)),
			}
		}
		p := pieces[worker]
		p.table.Reset()
		for s := range m.sets {
			p.from[s], p.to[s] = p.from[s][:0], p.to[s][:0]
		}
		if err := m.number(p, part, parts); err != nil || p.table.Len() == 0 {
			return err
		}
		if err := p.gather(m.sets, locks, worker); err != nil {
			return err
		}
		return emit(worker, p.table)
	})
}

// assign numbers the keys that from lists for one set.
func (p *piece[I]) assign(set int, keys *key.Batch) error {
	p.to[set] = vector.Sized(p.to[set], len(p.from[set]))
	p.keys.Select(keys, p.from[set])
	return p.index.Assign(&p.keys, p.to[set])
}

// gather folds in the state of each set, starting with the given one. A set is
// for one worker at a time, hence the locks.
func (p *piece[I]) gather(sets []*aggregate.Set, locks []sync.Mutex, first int) error {
	p.table.Set.Resize(p.table.Len())
	for i := range sets {
		s := (first + i) % len(sets)
		locks[s].Lock()
		p.state = sets[s].Export(p.from[s], p.state)
		locks[s].Unlock()
		if err := p.table.Set.Fold(aggregate.States, p.to[s], p.state); err != nil {
			return err
		}
	}
	return nil
}

// partsOf returns the sets of tables, and their indexes, which are all of one type.
func partsOf[I index.Index](tables []*Table) (sets []*aggregate.Set, indexes []I) {
	for _, table := range tables {
		sets, indexes = append(sets, table.Set), append(indexes, table.index.(I))
	}
	return sets, indexes
}
