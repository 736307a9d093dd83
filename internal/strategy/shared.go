package strategy

import (
	"context"
	"slices"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// shared has one index for all workers. Each keeps its own state under the
// shared numbers, so no aggregate needs a lock, and merging needs no key.
type shared struct {
	budget   budget
	protocol index.Protocol
	index    index.Shared
	account  account // the index's
	workers  []*sharedWorker
}

type sharedWorker struct {
	*shared
	set     *aggregate.Set
	account account
	ids     []uint32

	// own takes the rows that the shared index refuses.
	own            *Table
	ownIndex       index.Hash
	refused, taken []uint32
	selected       Selection
}

func sharedIndex(protocol index.Protocol) func(*Config) Strategy {
	return func(config *Config) Strategy {
		s := &shared{budget: budget{config: config}, protocol: protocol, workers: make([]*sharedWorker, config.Workers)}
		s.account.budget = &s.budget
		return s
	}
}

func (s *shared) Add(worker int, batch *Batch) error {
	if s.workers[worker] == nil {
		w := &sharedWorker{shared: s, set: s.budget.config.Plan.NewSet(), account: account{budget: &s.budget}}
		w.own = s.budget.newTable(&w.ownIndex)
		s.workers[worker] = w
	}
	if s.protocol == index.Try {
		return s.workers[worker].try(batch)
	}
	return s.workers[worker].insist(s.protocol, batch)
}

// insist gets a shared number for every row.
func (w *sharedWorker) insist(protocol index.Protocol, batch *Batch) error {
	w.ids = vector.Sized(w.ids[:0], batch.Rows)
	if err := w.index.Assign(protocol, batch.Encode(w.budget.config), w.ids); err != nil {
		return err
	}
	return w.fold(batch)
}

// try keeps for the worker's own table the keys that it has already, and those
// that the shared index would make it wait for.
func (w *sharedWorker) try(batch *Batch) error {
	keys, ids := batch.Encode(w.budget.config), vector.Sized(w.ids[:0], batch.Rows)
	for row := range ids {
		if ids[row] = 0; w.ownIndex.Contains(keys, row) {
			ids[row] = index.Refused
		}
	}
	if err := w.index.Assign(index.Try, keys, ids); err != nil {
		return err
	}
	w.ids, w.refused, w.taken = ids[:0], w.refused[:0], w.taken[:0]
	for row, id := range ids {
		if id == index.Refused {
			w.refused = append(w.refused, uint32(row))
		} else {
			w.ids, w.taken = append(w.ids, id), append(w.taken, uint32(row))
		}
	}
	if len(w.refused) == 0 {
		return w.fold(batch)
	}
	if err := w.own.Fold(w.selected.Select(batch, w.refused)); err != nil || len(w.taken) == 0 {
		return err
	}
	return w.fold(w.selected.Select(batch, w.taken))
}

// fold adds rows whose numbers are in w.ids.
func (w *sharedWorker) fold(batch *Batch) error {
	w.set.Resize(w.index.Len())
	if err := w.set.Fold(batch.Feed, w.ids, batch.Columns); err != nil {
		return err
	}
	if err := w.shared.account.hold(w.index.Size()); err != nil {
		return err
	}
	return w.account.hold(w.set.Size())
}

func (s *shared) Finish(ctx context.Context, emit Emit) error {
	config, workers := s.budget.config, present(s.workers)
	if s.workers = nil; len(workers) == 0 {
		return nil
	}
	sets := make([]*aggregate.Set, len(workers))
	err := parallel.Each(ctx, config.Workers, len(workers), func(_ context.Context, _, i int) error {
		w := workers[i]
		sets[i] = w.set
		return w.own.Export(func(state *Batch) error { return w.insist(index.Spin, state) })
	})
	if err != nil {
		return err
	}
	number := func(p *piece[*index.Runs], part, parts int) error {
		ids := s.index.InRange(p.from[0], part, parts)
		for _, id := range ids {
			p.index.Number(s.index.Keys(), id)
		}
		for i, set := range sets {
			// A worker has no state for the numbers given since its last batch.
			known, _ := slices.BinarySearch(ids, uint32(len(set.Rows())))
			p.from[i], p.to[i] = ids[:known], vector.Span(p.to[i], 0, known)
		}
		return nil
	}
	return pieceMerge[*index.Runs]{sets, newRuns, number}.run(ctx, config, emit)
}
