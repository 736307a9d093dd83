package join

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/skew"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/vector"
)

// minCounters makes a summary's counts close enough to place heavy keys well,
// and its prunings rare, while it stays in a core's cache.
const minCounters = 2048

// salt takes the heavy keys out of their partitions. It deals each one's input
// rows to the workers that the plan names, and copies its rows of the joined
// file to every one of them. No other partition is read.
func (s *shuffle) salt(ctx context.Context) error {
	for _, w := range s.workers[1:] {
		s.workers[0].summary.Merge(w.summary)
	}
	profile := s.workers[0].summary.Profile()
	var crowded []uint8
	for _, heavy := range profile.Heavy() {
		if at := s.partitionOf(heavy.Hash); !slices.Contains(crowded, at) {
			crowded = append(crowded, at)
		}
	}
	s.salted = s.newPartitions(s.owners)
	salting := profile.Salting()
	var copied atomic.Int64
	err := parallel.Each(ctx, len(s.workers), len(crowded), func(ctx context.Context, _, task int) error {
		d := dealer{shuffle: s, salting: salting, rest: s.newPartitions(1)[0], rows: make([][]uint32, s.owners)}
		err := d.deal(ctx, s.partitions[crowded[task]])
		s.partitions[crowded[task]] = d.rest
		copied.Add(d.copied)
		return err
	})
	s.stats.CopiedRows = copied.Load()
	return err
}

// A dealer takes one partition apart.
type dealer struct {
	*shuffle
	salting *skew.Salting
	rest    partition // for the keys that are not heavy
	dealt   int
	copied  int64

	blocks  blockReader
	encoder block.Encoder
	columns []*vector.Vector
	chosen  []uint32
	// A block's rows are listed for each owner, or as light.
	rows  [][]uint32
	light []uint32
}

func (d *dealer) deal(ctx context.Context, p partition) error {
	defer p.release()
	if err := d.blocks.each(ctx, p.file, d.copyFileRows); err != nil {
		return err
	}
	return d.blocks.each(ctx, p.input, d.dealInputRows)
}

func (d *dealer) copyFileRows(keys *key.Batch, columns []*vector.Vector) error {
	for row, hash := range keys.Hashes {
		owners := d.salting.Workers(hash)
		if owners == nil {
			d.light = append(d.light, uint32(row))
			continue
		}
		for _, owner := range owners {
			d.rows[owner] = append(d.rows[owner], uint32(row))
		}
		d.copied += int64(len(owners) - 1)
	}
	return d.send(keys, columns, func(p partition) *spill.Queue { return p.file })
}

func (d *dealer) dealInputRows(keys *key.Batch, columns []*vector.Vector) error {
	d.chosen = vector.Sized(d.chosen[:0], keys.Len())
	d.salting.Route(keys.Hashes, d.dealt, d.chosen)
	d.dealt += keys.Len()
	for row, owner := range d.chosen {
		if d.salting.Workers(keys.Hashes[row]) == nil {
			d.light = append(d.light, uint32(row))
		} else {
			d.rows[owner] = append(d.rows[owner], uint32(row))
		}
	}
	return d.send(keys, columns, func(p partition) *spill.Queue { return p.input })
}

// send adds the listed rows of a block to one side of their partitions.
func (d *dealer) send(keys *key.Batch, columns []*vector.Vector, side func(partition) *spill.Queue) error {
	d.columns = append(append(d.columns[:0], &keys.Vector), columns...)
	for owner, p := range d.salted {
		if err := d.sendRows(&d.rows[owner], side(p)); err != nil {
			return err
		}
	}
	return d.sendRows(&d.light, side(d.rest))
}

func (d *dealer) sendRows(rows *[]uint32, to *spill.Queue) error {
	if len(*rows) == 0 {
		return nil
	}
	_, err := to.Add(d.encoder.Encode(0, d.columns, *rows))
	*rows = (*rows)[:0]
	return err
}
