package engine

import (
	"context"
	"slices"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/vector"
)

// level is the groups by some of the keys: all of them or, in a rollup, fewer.
// Each level is merged from the finished groups of the one before, with no
// second read.
type level struct {
	number   int
	keys     []int // which of the query's
	sections []strategy.Strategy
	// next is the level without keys[dropped], or nil.
	next    *level
	dropped int
}

// levels returns the first level. A pivot key is never rolled up.
func (g *Grouping) levels(rollup bool, pivot int) *level {
	first := &level{sections: g.sections}
	for i := range g.job.keys {
		first.keys = append(first.keys, i)
	}
	for l := first; rollup; l = l.next {
		if l.dropped = len(l.keys) - 1; l.dropped >= 0 && l.keys[l.dropped] == pivot {
			l.dropped--
		}
		if l.dropped < 0 {
			break
		}
		l.next = &level{
			number: l.number + 1, sections: g.newSections(strategy.NewAuto),
			keys: slices.Delete(slices.Clone(l.keys), l.dropped, l.dropped+1),
		}
	}
	return first
}

// slicer takes finished tables apart for one worker.
type slicer struct {
	ids      []uint32
	keys     vector.Vector
	splitter key.Splitter
	batch    strategy.Batch
	columns  []*vector.Vector
	state    []*vector.Vector
	counts   vector.Vector
}

// each hands visit a table's groups a slice at a time, with their keys in
// parts. Groups whose rows have all been subtracted are left out, unless there is
// no key: the whole input has a result even when it is empty.
func (s *slicer) each(table *strategy.Table, parts int, visit func(ids []uint32, keys []*vector.Vector) error) error {
	rows := table.Set.Rows()
	return table.EachSlice(func(ids []uint32) error {
		s.ids = s.ids[:0]
		for _, id := range ids {
			if rows[id] < 0 {
				return aggregate.ErrNegativeCount
			}
			if rows[id] > 0 || parts == 0 {
				s.ids = append(s.ids, id)
			}
		}
		if len(s.ids) == 0 {
			return nil
		}
		s.keys.Take(&table.Keys().Vector, s.ids)
		return visit(s.ids, s.splitter.Split(&s.keys, parts))
	})
}

// rollUp merges some groups of one section into the next level.
func (l *level) rollUp(s *slicer, worker, section int, table *strategy.Table, ids []uint32, keys []*vector.Vector) error {
	s.columns = append(append(s.columns[:0], keys[:l.dropped]...), keys[l.dropped+1:]...)
	s.state = table.Set.Export(ids, s.state)
	s.batch.SetRows(len(ids), s.columns, aggregate.States, s.state)
	return l.next.sections[section].Add(worker, &s.batch)
}

// finishPairs feeds a section's distinct values, with their counts, to section 0.
func (l *level) finishPairs(ctx context.Context, section int, slicers []slicer) error {
	n := len(l.keys)
	return l.sections[section].Finish(ctx, func(worker int, table *strategy.Table) error {
		s := &slicers[worker]
		return s.each(table, n+1, func(ids []uint32, keys []*vector.Vector) error {
			s.counts.Make(vector.Integer, vector.Ints, 0, len(ids))
			vector.Gather(s.counts.Ints, table.Set.Rows(), ids)
			s.columns = append(s.columns[:0], keys[n], &s.counts)
			s.batch.SetRows(len(ids), keys[:n], aggregate.Rows+aggregate.Feed(section), s.columns)
			if err := l.sections[0].Add(worker, &s.batch); err != nil || l.next == nil {
				return err
			}
			return l.rollUp(s, worker, section, table, ids, keys)
		})
	})
}

// finish hands emit the level's groups, and then merges them into the next.
func (l *level) finish(ctx context.Context, slicers []slicer, emit strategy.Emit) error {
	for section := 1; section < len(l.sections); section++ {
		if err := l.finishPairs(ctx, section, slicers); err != nil {
			return err
		}
	}
	if len(l.keys) == 0 {
		slicers[0].batch.SetRows(1, nil, aggregate.Nothing, nil)
		if err := l.sections[0].Add(0, &slicers[0].batch); err != nil {
			return err
		}
	}
	return l.sections[0].Finish(ctx, func(worker int, table *strategy.Table) error {
		if err := emit(worker, table); err != nil || l.next == nil {
			return err
		}
		s := &slicers[worker]
		table.Set.ForgetPaired()
		return s.each(table, len(l.keys), func(ids []uint32, keys []*vector.Vector) error {
			return l.rollUp(s, worker, 0, table, ids, keys)
		})
	})
}
