package strategy

import (
	"context"
	"slices"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// local gives each worker a table of its own, with no bound, and merges them at the end.
type local struct {
	budget   budget
	tables   []*Table
	newTable func(*budget) *Table
	merge    merger
}

// merger emits the groups of two tables or more.
type merger func(ctx context.Context, config *Config, tables []*Table, emit Emit) error

func localTables(newTable func(*budget) *Table, merge merger) func(*Config) Strategy {
	return func(config *Config) Strategy {
		return &local{budget: budget{config: config}, tables: make([]*Table, config.Workers), newTable: newTable, merge: merge}
	}
}

// tableOver makes a table over an index whose zero value is empty.
func tableOver[I any, P interface {
	*I
	index.Index
}](b *budget) *Table {
	return b.newTable(P(new(I)))
}

// lookupTable takes whole numbers and dictionary codes as they come, unprinted.
func lookupTable(b *budget) *Table {
	table := b.newTable(new(index.Lookup))
	table.withShortcuts()
	return table
}

func (l *local) Add(worker int, batch *Batch) error {
	if l.tables[worker] == nil {
		l.tables[worker] = l.newTable(&l.budget)
	}
	return l.tables[worker].Fold(batch)
}

func (l *local) Finish(ctx context.Context, emit Emit) error {
	tables := present(l.tables)
	if l.tables = nil; len(tables) < 2 {
		return emitMerged(tables, emit)
	}
	return l.merge(ctx, l.budget.config, tables, emit)
}

// present returns, in the same memory, the items that a worker has made.
func present[T any](items []*T) []*T {
	return slices.DeleteFunc(items, func(item *T) bool { return item == nil })
}

func mergeIntoLargest(_ context.Context, _ *Config, tables []*Table, emit Emit) error {
	return emitMerged(tables, emit)
}

// mergePairs halves the number of tables in each round, in parallel.
func mergePairs(ctx context.Context, config *Config, tables []*Table, emit Emit) error {
	for len(tables) > 1 {
		slices.SortFunc(tables, func(a, b *Table) int { return b.Len() - a.Len() })
		kept := (len(tables) + 1) / 2
		err := parallel.Each(ctx, config.Workers, len(tables)-kept, func(_ context.Context, _, pair int) error {
			smaller := tables[kept+pair]
			defer smaller.account.close()
			tables[kept+pair] = nil
			return smaller.Export(tables[pair].Fold)
		})
		if err != nil {
			return err
		}
		tables = tables[:kept]
	}
	return emit(0, tables[0])
}
