package state

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// bucket is a range of positions, with the frames that reach into it.
type bucket struct {
	first, last uint32
	frames      []*frame // by first position
}

func bucketsOf(frames []*frame, n int) []bucket {
	slices.SortFunc(frames, func(a, b *frame) int { return cmp.Compare(a.first, b.first) })
	buckets := make([]bucket, n)
	for i := range buckets {
		b := &buckets[i]
		b.first, b.last = uint32(i<<32/n), uint32((i+1)<<32/n-1)
		for _, f := range frames {
			if f.first <= b.last && f.last >= b.first {
				b.frames = append(b.frames, f)
			}
		}
	}
	return buckets
}

// sweep leaves frames where they are until the groups are wanted, and then
// merges each bucket's k ways, on a worker of its own.
type sweep struct {
	*section
	buckets []bucket

	// late takes what does not come from frames, and so in no order: the
	// distinct values that the other sections find.
	late    strategy.Strategy
	anyLate []bool
}

// prepareSweep reads no frame, unless a share needs its total first.
func prepareSweep(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame, buckets []bucket) error {
	grouping.Replace(s.number, &sweep{section: s, buckets: buckets, late: strategy.NewAuto(s.Config), anyLate: make([]bool, s.Workers)})
	if !s.Plan.HasGlobal() || s.Exporting {
		return nil
	}
	return eachBatch(ctx, s, frames, s.Workers, grouping.AddToTotal)
}

func (s *sweep) Add(worker int, batch *strategy.Batch) error {
	s.anyLate[worker] = true
	return s.late.Add(worker, batch)
}

func (s *sweep) Finish(ctx context.Context, emit strategy.Emit) error {
	if !slices.Contains(s.anyLate, true) {
		return s.run(ctx, emit)
	}
	err := s.run(ctx, func(worker int, table *strategy.Table) error {
		return table.Export(func(batch *strategy.Batch) error { return s.late.Add(worker, batch) })
	})
	if err != nil {
		return err
	}
	return s.late.Finish(ctx, emit)
}

func (s *sweep) run(ctx context.Context, emit strategy.Emit) error {
	return parallel.Each(ctx, s.Workers, len(s.buckets), func(ctx context.Context, worker, i int) error {
		f := front{section: s.section, bucket: s.buckets[i], table: strategy.NewTable(s.Config, new(index.Hash))}
		for len(f.open)+len(f.frames) > 0 {
			if err := cmp.Or(ctx.Err(), f.advance()); err != nil {
				return err
			}
			if err := emit(worker, f.table); err != nil {
				return err
			}
		}
		return nil
	})
}

// front moves through all states in step, in the order of their keys, and holds
// only the frames that span its position.
//
// It steps by stretches rather than by rows, so that accumulators merge whole
// columns: a stretch reaches to the nearest end of an open frame.
type front struct {
	*section
	bucket      // its frames are those not yet opened
	open, spare []*cursor
	table       *strategy.Table
	selected    strategy.Selection
	rows        []uint32
}

// cursor is an open frame.
type cursor struct {
	decoder
	frame *frame
	next  int
}

// rowsBelow returns how many of the frame's keys come before a position.
func (c *cursor) rowsBelow(limit uint64) int {
	return sort.Search(c.batch.Rows, func(i int) bool { return uint64(position(c.keys.Hashes[i])) >= limit })
}

// advance sets the table to the groups of the next stretch.
func (f *front) advance() error {
	end := uint32(math.MaxUint32)
	for _, c := range f.open {
		end = min(end, c.frame.last)
	}
	for ; len(f.frames) > 0 && f.frames[0].first <= end; f.frames = f.frames[1:] {
		if err := f.openFrame(f.frames[0]); err != nil {
			return err
		}
		end = min(end, f.frames[0].last)
	}
	f.table.Reset()
	return f.foldThrough(min(end, f.last))
}

func (f *front) foldThrough(end uint32) error {
	open := f.open[:0]
	for _, c := range f.open {
		stop := c.rowsBelow(uint64(end) + 1)
		if f.rows = vector.Span(f.rows, c.next, stop); stop > c.next {
			if err := f.table.Fold(f.selected.Select(&c.batch, f.rows)); err != nil {
				return c.frame.explain(err)
			}
		}
		if c.next = stop; end < min(c.frame.last, f.last) {
			open = append(open, c)
		} else {
			f.spare = append(f.spare, c)
		}
	}
	f.open = open
	return nil
}

func (f *front) openFrame(next *frame) error {
	c := &cursor{decoder: decoder{section: f.section}}
	if last := len(f.spare) - 1; last >= 0 {
		c, f.spare = f.spare[last], f.spare[:last]
	}
	if _, err := c.decode(next); err != nil {
		return err
	}
	c.frame, c.next, f.open = next, c.rowsBelow(uint64(f.first)), append(f.open, c)
	return nil
}
