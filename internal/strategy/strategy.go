// Package strategy holds the ways to group rows. A strategy is a recipe over
// shared parts: an index that numbers keys, a way to share out the rows among
// workers, and a way to merge. All of them fold rows through Table, so each works
// with every aggregate and none knows of any.
package strategy

import (
	"context"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/spill"
)

// Strategy groups the batches of one run.
type Strategy interface {
	// Add takes a batch, which it must copy from if it keeps any. Workers call it
	// at once, each with its own number below Config.Workers. Once its last call
	// has returned, a worker may be gone: nothing may wait for it.
	Add(worker int, batch *Batch) error
	// Finish hands emit every group, once, after the last Add has returned. A
	// table is good until emit returns. Calls with one worker number never overlap.
	Finish(ctx context.Context, emit Emit) error
}

// Emit takes a table of finished groups.
type Emit func(worker int, table *Table) error

// Reasoner is a Strategy that makes choices, and can tell them after Finish.
type Reasoner interface{ Reason() string }

// Sequencer is a Strategy that may find its groups to be in the default order already.
type Sequencer interface {
	// InOrder reports, after the last Add, whether FinishInOrder may stand in for Finish.
	InOrder() bool
	// FinishInOrder follows each call of emit with one of commit for the same
	// worker. Those come one at a time, in the order of the groups.
	FinishInOrder(ctx context.Context, emit Emit, commit func(worker int) error) error
}

// Resetter is a Strategy that can be used again after Finish.
type Resetter interface{ Reset() }

// Config is what every strategy is built from.
type Config struct {
	Plan    *aggregate.Plan
	Workers int
	// Pool holds what waits between phases, and spills it.
	Pool *spill.Pool
	// WorkerBytes is the memory for each worker's own tables and buffers.
	WorkerBytes int
	// TotalBytes is where a strategy that cannot spill gives up.
	TotalBytes int
	// Exporting says that emitted tables will be exported, not only finalized.
	Exporting bool

	// TableGroups, if not 0, replaces the number of groups at which a bounded
	// table is full. Tests make it tiny.
	TableGroups int
	// Rehash, if not nil, replaces each key's hash. Tests make it a constant.
	Rehash func(hash uint64) uint64
}

func (c *Config) hash(keys *key.Batch) {
	keys.Hash()
	if c.Rehash != nil {
		for i, hash := range keys.Hashes {
			keys.Hashes[i] = c.Rehash(hash)
		}
	}
}
