package strategy

import (
	"context"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/skew"
	"github.com/groupby-dev/groupby/internal/vector"
)

// salted is partitioning in which the rows of a heavy key are spread over
// several owners. Those keep them apart from their own keys, and in the end send
// the state home. Workers therefore need not agree on which keys are heavy:
// each judges from a sample of its own rows.
type salted struct {
	*partitioning
	salters []*salter
}

type salter struct {
	summary       *skew.Summary
	plan          *skew.Salting
	batches, rows int
	owners        []uint32
	spread        [][]uint32 // rows of heavy keys, for each owner
}

// One batch in sampleEvery is counted, and one in planEvery makes a new plan.
// A heavy key shows in any batch, so more would only cost time.
const sampleEvery, planEvery = 8, 32

func newSalted(config *Config) Strategy {
	return &salted{partitioning: partitioned(config), salters: make([]*salter, config.Workers)}
}

func (s *salted) Add(worker int, batch *Batch) error {
	if s.salters[worker] == nil {
		s.salters[worker] = &salter{summary: skew.NewSummary(len(s.owners), 0), spread: make([][]uint32, len(s.owners))}
	}
	salter, owned := s.salters[worker], s.senders[worker].rows
	salter.route(batch.Encode(s.budget.config), owned)
	if err := s.send(worker, batch, owned, ownedKeys); err != nil {
		return err
	}
	if err := s.send(worker, batch, salter.spread, spreadKeys); err != nil {
		return err
	}
	return s.drain(worker)
}

// route appends each row to its owner's list, in owned or in s.spread.
func (s *salter) route(keys *key.Batch, owned [][]uint32) {
	if s.batches%sampleEvery == 0 {
		s.summary.Add(keys)
	}
	if s.batches%planEvery == 0 {
		s.plan = s.summary.Profile().Salting()
	}
	s.owners = vector.Sized(s.owners[:0], keys.Len())
	s.plan.Route(keys.Hashes, s.rows, s.owners)
	s.batches, s.rows = s.batches+1, s.rows+keys.Len()
	for row, to := range s.owners {
		lists := owned
		if int(to) != key.Owner(keys.Hashes[row], len(owned)) {
			lists = s.spread
		}
		lists[to] = append(lists[to], uint32(row))
	}
}

func (s *salted) Finish(ctx context.Context, emit Emit) error {
	if err := s.eachOwner(ctx, s.drain); err != nil {
		return err
	}
	err := s.eachOwner(ctx, func(number int) error {
		return s.owners[number].spread.Export(func(state *Batch) error { return s.partitioning.Add(number, state) })
	})
	if err != nil {
		return err
	}
	return s.partitioning.Finish(ctx, emit)
}
