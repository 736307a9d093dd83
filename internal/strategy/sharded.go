package strategy

import (
	"context"
	"sync"

	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// lockedTable is a hash table, made when it is first needed, that any worker may fold into.
type lockedTable struct {
	mu    sync.Mutex
	table *Table
}

func (l *lockedTable) fold(budget *budget, batch *Batch) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.table == nil {
		l.table = budget.newTable(new(index.Hash))
	}
	return l.table.Fold(batch)
}

// sharedMutex is one table under one lock.
type sharedMutex struct {
	budget budget
	locked lockedTable
}

func newSharedMutex(config *Config) Strategy { return &sharedMutex{budget: budget{config: config}} }

func (s *sharedMutex) Add(_ int, batch *Batch) error {
	batch.Encode(s.budget.config) // needs no lock
	return s.locked.fold(&s.budget, batch)
}

func (s *sharedMutex) Finish(_ context.Context, emit Emit) error {
	return emitMerged(present([]*Table{s.locked.table}), emit)
}

// sharded divides rows by hash among 256 tables. All workers share one set of
// them, or each has its own and the sets are merged bucket by bucket.
type sharded struct {
	budget  budget
	sets    [][key.Buckets]lockedTable
	workers []*shardWorker
}

type shardWorker struct {
	*sharded
	number   int
	stage    stage
	routes   []uint8
	order    []uint32
	selected Selection
}

func newSharedSharded(config *Config) Strategy { return newSharded(config, 1) }
func newTwoLevel(config *Config) Strategy      { return newSharded(config, config.Workers) }

func newSharded(config *Config, sets int) *sharded {
	return &sharded{
		budget: budget{config: config}, sets: make([][key.Buckets]lockedTable, sets), workers: make([]*shardWorker, config.Workers),
	}
}

func (s *sharded) Add(worker int, batch *Batch) error {
	if s.workers[worker] == nil {
		w := &shardWorker{sharded: s, number: worker}
		w.stage = stage{config: s.budget.config, send: w.divide}
		s.workers[worker] = w
	}
	return s.workers[worker].stage.add(batch, 0)
}

func (w *shardWorker) divide(batch *Batch) error {
	w.routes = batch.Keys.Routes(w.routes)
	var bounds [1 + key.Buckets]uint32
	w.order = block.SortByRoute(w.order, w.routes, (*[key.Buckets]uint32)(bounds[1:]))
	tables := &w.sets[w.number%len(w.sets)]
	for i := range key.Buckets {
		// Each worker starts elsewhere, so as not to queue for every lock behind another.
		bucket := (i + w.number*key.Buckets/len(w.workers)) % key.Buckets
		if rows := w.order[bounds[bucket]:bounds[bucket+1]]; len(rows) > 0 {
			if err := tables[bucket].fold(&w.budget, w.selected.Select(batch, rows)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sharded) Finish(ctx context.Context, emit Emit) error {
	config, workers := s.budget.config, present(s.workers)
	err := parallel.Each(ctx, config.Workers, len(workers), func(_ context.Context, _, i int) error { return workers[i].stage.flush() })
	if s.workers = nil; err != nil {
		return err
	}
	return parallel.Each(ctx, config.Workers, key.Buckets, func(_ context.Context, worker, bucket int) error {
		var tables []*Table
		for i := range s.sets {
			if locked := &s.sets[i][bucket]; locked.table != nil {
				defer locked.table.account.close()
				tables, locked.table = append(tables, locked.table), nil
			}
		}
		return emitMerged(tables, func(_ int, table *Table) error { return emit(worker, table) })
	})
}
