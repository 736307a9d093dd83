package strategy

import (
	"cmp"
	"context"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// radix gives each worker a bounded table, and flushes it to the buckets
// whenever it is full.
type radix struct {
	config  *Config
	tables  []*Table
	buckets *buckets
}

// radixGroups keeps a table in a core's own cache.
const radixGroups = 1 << 15

func newRadix(config *Config) Strategy {
	return &radix{config: config, tables: make([]*Table, config.Workers), buckets: newBuckets(config)}
}

func (r *radix) Add(worker int, batch *Batch) error {
	if r.tables[worker] == nil {
		r.tables[worker] = NewTable(r.config, new(index.Hash))
	}
	table := r.tables[worker]
	if err := table.Fold(batch); err != nil {
		return err
	}
	if table.Len() < cmp.Or(r.config.TableGroups, radixGroups) && table.Size() < r.config.WorkerBytes/4 {
		return nil
	}
	return r.flush(worker)
}

func (r *radix) flush(worker int) error {
	table := r.tables[worker]
	if table == nil {
		return nil
	}
	defer table.Reset()
	return table.Export(r.buckets.worker(worker).add)
}

func (r *radix) Finish(ctx context.Context, emit Emit) error {
	err := parallel.Each(ctx, len(r.tables), len(r.tables), func(_ context.Context, _, worker int) error { return r.flush(worker) })
	if r.tables = nil; err != nil {
		return err
	}
	return r.buckets.finish(ctx, emit)
}
