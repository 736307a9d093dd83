package strategy

import (
	"context"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// sortedArray has each worker collect rows, sort them and fold each run. It
// does so whenever it has as many rows as groups, so that memory follows the
// groups and merging the runs into them costs no more than the sort.
type sortedArray struct {
	budget  budget
	workers []*sortedWorker
}

type sortedWorker struct {
	table *Table
	stage stage
}

func newSortedArray(config *Config) Strategy {
	return &sortedArray{budget: budget{config: config}, workers: make([]*sortedWorker, config.Workers)}
}

func (s *sortedArray) Add(worker int, batch *Batch) error {
	if s.workers[worker] == nil {
		table := s.budget.newTable(new(index.Sorted))
		s.workers[worker] = &sortedWorker{table: table, stage: stage{config: s.budget.config, send: table.Fold}}
	}
	return s.workers[worker].add(batch)
}

func (w *sortedWorker) add(batch *Batch) error { return w.stage.add(batch, w.table.Len()) }

func (s *sortedArray) Finish(ctx context.Context, emit Emit) error {
	workers := present(s.workers)
	if s.workers = nil; len(workers) == 0 {
		return nil
	}
	err := parallel.Each(ctx, len(workers), len(workers), func(_ context.Context, _, i int) error { return workers[i].stage.flush() })
	if err != nil {
		return err
	}
	first := workers[0]
	for i := 1; i < len(workers); i++ {
		if err := workers[i].table.Export(first.add); err != nil {
			return err
		}
		workers[i].table.account.close()
		workers[i] = nil
	}
	if err := first.stage.flush(); err != nil {
		return err
	}
	return emit(0, first.table)
}
