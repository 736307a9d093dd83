package strategy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// auto gives each worker a bounded table, behind a direct one where the keys
// allow. A table that fills is flushed to the buckets. If it had not reduced its
// rows much, the worker sends its next rows there as they are, and later tries
// the table again in case the data has changed. For as long as the input turns
// out to be sorted by key, none of that is needed: see ascent.
type auto struct {
	*ascent
	workers []*autoWorker
	buckets func() *buckets
	flushes atomic.Int64
}

const (
	// tableGroups holds the keys of most queries, in about a core's share of the
	// last-level cache.
	// It stops a batch or two short of where the index would double.
	tableGroups = 1<<18 - 1<<13
	// A table of trialGroups in which under one row in trialRepeats has repeated a
	// key is a sample of more keys than it can hold, and is not worth filling.
	trialGroups, trialRepeats = 1 << 15, 16
	// manyGroups is where a table stops doubling and takes all its room at once.
	manyGroups = 12_000
	// tableBytes bounds a table of large states in the same way.
	tableBytes = 48 << 20
	// loggedBytes bounds the values kept for percentiles, which gain nothing by waiting.
	loggedBytes = 4 << 20
	// minReduction is the rows for each group at which a table pays for its flush.
	minReduction = 3
	// A table that does not pay is passed by for so many times the rows that it
	// took, which bounds what the trials cost; the wait doubles up to the second.
	firstBypass, longestBypass = 16, 64
	// serialMergeBytes of tables are merged sooner by one worker than by all.
	serialMergeBytes = 2 << 20
)

type autoWorker struct {
	index    index.Hash
	table    *Table
	reserved bool
	rows     int // in the table
	// bypass is how many more rows go straight to the buckets.
	bypass, wait, bypassed int
}

// NewAuto returns the default strategy, which is also a Reasoner, a Sequencer and a Resetter.
func NewAuto(config *Config) Strategy {
	return &auto{
		ascent: newAscent(config), workers: make([]*autoWorker, config.Workers),
		buckets: sync.OnceValue(func() *buckets { return newBuckets(config) }),
	}
}

func (a *auto) Add(worker int, batch *Batch) error {
	if kept, err := a.keep(worker, batch); kept || err != nil {
		return err
	}
	return a.addUnordered(worker, batch)
}

func (a *auto) addUnordered(worker int, batch *Batch) error {
	w := a.workers[worker]
	if w == nil {
		w = new(autoWorker)
		w.table = NewTable(a.config, &w.index).withShortcuts()
		a.workers[worker] = w
	}
	if w.bypass > 0 {
		w.bypass, w.bypassed = w.bypass-batch.Rows, w.bypassed+batch.Rows
		return a.buckets().worker(worker).add(batch)
	}
	if err := w.table.Fold(batch); err != nil {
		return err
	}
	w.rows += batch.Rows
	groups, maxGroups, maxBytes := w.table.Len(), cmp.Or(a.config.TableGroups, tableGroups), min(tableBytes, a.config.WorkerBytes/4)
	if groups >= manyGroups && !w.reserved {
		room := min(maxGroups, maxBytes/(w.table.Size()/groups)) + 2*batch.Rows
		w.index.Reserve(room)
		w.table.Set.Reserve(room)
		w.reserved = true
	}
	hopeless := groups >= trialGroups && (w.rows-groups)*trialRepeats < w.rows
	if !hopeless && groups < maxGroups && w.table.Size() < maxBytes && w.table.Set.Logged() < loggedBytes {
		return nil
	}
	if w.rows >= minReduction*groups {
		w.wait = 0
	} else {
		w.wait = min(max(2*w.wait, firstBypass), longestBypass)
		w.bypass = w.wait * w.rows
	}
	return a.flush(worker)
}

func (a *auto) flush(worker int) error {
	w := a.workers[worker]
	a.flushes.Add(1)
	err := w.table.Export(a.buckets().worker(worker).add)
	w.table.Reset()
	w.rows = 0
	return err
}

func (a *auto) Finish(ctx context.Context, emit Emit) error {
	if a.InOrder() {
		return a.FinishInOrder(ctx, emit, nil)
	}
	if err := a.replay(ctx, a.addUnordered); err != nil {
		return err
	}
	var tables []*Table
	size := 0
	for _, w := range a.workers {
		if w != nil {
			tables, size = append(tables, w.table), size+w.table.Size()
		}
	}
	if a.flushes.Load() == 0 && (size <= serialMergeBytes || len(a.workers) == 1) {
		return emitMerged(tables, emit)
	}
	if a.flushes.Load() == 0 {
		defer clear(a.workers)
		return mergeByBucket(ctx, a.config, tables, emit)
	}
	err := parallel.Each(ctx, len(a.workers), len(a.workers), func(_ context.Context, _, worker int) error {
		w := a.workers[worker]
		if w == nil {
			return nil
		}
		defer func() { w.table, w.index = nil, index.Hash{} }()
		return a.flush(worker)
	})
	if err != nil {
		return err
	}
	return a.buckets().finish(ctx, emit)
}

// emitMerged merges tables one by one into the largest.
func emitMerged(tables []*Table, emit Emit) error {
	if len(tables) == 0 {
		return nil
	}
	largest := slices.MaxFunc(tables, func(a, b *Table) int { return a.Len() - b.Len() })
	for _, table := range tables {
		if table != largest {
			if err := table.Export(largest.Fold); err != nil {
				return err
			}
		}
	}
	return emit(0, largest)
}

// Reset lets the strategy group other rows in the same memory.
func (a *auto) Reset() {
	a.reset()
	a.flushes.Store(0)
	for worker, w := range a.workers {
		if w == nil || w.table == nil {
			a.workers[worker] = nil
			continue
		}
		w.table.Reset()
		w.rows, w.bypass, w.wait = 0, 0, 0
	}
}

func (a *auto) Reason() string {
	bypassed := 0
	for _, w := range a.workers {
		if w != nil {
			bypassed += w.bypassed
		}
	}
	switch {
	case len(a.pieces) > 0:
		return "the input was sorted by key, so its groups needed no hash table and no sort"
	case bypassed > 0:
		return fmt.Sprintf("most keys were new, so %s rows went straight to 256 buckets", humanize.Comma(int64(bypassed)))
	case a.flushes.Load() > 0:
		return "the groups were many or large, so each worker's table was merged through 256 buckets"
	}
	return "the groups were few enough that each worker kept a table and these were merged at the end"
}
