package state

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// ordered leaves the frames where they are until the groups are wanted, and
// then merges them k ways. Only a share needs a pass before that, for its total.
func ordered(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame) error {
	slices.SortFunc(frames, func(a, b *frame) int { return cmp.Compare(a.first, b.first) })
	grouping.Replace(s.number, &sweep{section: s, waiting: frames, late: strategy.NewAuto(s.Config), anyLate: make([]bool, s.Workers)})
	if !s.Plan.HasGlobal() || s.Exporting {
		return nil
	}
	return eachBatch(ctx, s, frames, s.Workers, grouping.AddToTotal)
}

// sweep moves through all states in step, in the order of their keys. It holds
// only the frames that span its position, and hands on the groups behind that.
//
// It steps by stretches rather than by rows, so that accumulators merge whole
// columns: a stretch reaches to the nearest end of an open frame.
type sweep struct {
	*section
	waiting     []*frame // by first position
	open, spare []*cursor
	selected    strategy.Selection
	rows        []uint32

	// late takes what does not come from frames, and so in no order: the
	// distinct values that the other sections find.
	late    strategy.Strategy
	anyLate []bool
}

// cursor is an open frame.
type cursor struct {
	decoder
	frame *frame
	next  int
}

func (s *sweep) Add(worker int, batch *strategy.Batch) error {
	s.anyLate[worker] = true
	return s.late.Add(worker, batch)
}

func (s *sweep) Finish(ctx context.Context, emit strategy.Emit) error {
	if !slices.Contains(s.anyLate, true) {
		return s.run(ctx, func(table *strategy.Table) error { return emit(0, table) })
	}
	err := s.run(ctx, func(table *strategy.Table) error {
		return table.Export(func(batch *strategy.Batch) error { return s.late.Add(0, batch) })
	})
	if err != nil {
		return err
	}
	return s.late.Finish(ctx, emit)
}

func (s *sweep) run(ctx context.Context, emit func(*strategy.Table) error) error {
	table := strategy.NewTable(s.Config, new(index.Hash))
	for len(s.open)+len(s.waiting) > 0 {
		end := uint32(math.MaxUint32)
		for _, c := range s.open {
			end = min(end, c.frame.last)
		}
		table.Reset()
		if err := s.foldStretch(table, end); err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), emit(table)); err != nil {
			return err
		}
	}
	return nil
}

// foldStretch folds all groups up to a position: end, or an earlier one if a
// frame that opens on the way also ends there.
func (s *sweep) foldStretch(table *strategy.Table, end uint32) error {
	for ; len(s.waiting) > 0 && s.waiting[0].first <= end; s.waiting = s.waiting[1:] {
		if err := s.openFrame(s.waiting[0]); err != nil {
			return err
		}
		end = min(end, s.waiting[0].last)
	}
	open := s.open[:0]
	for _, c := range s.open {
		hashes := c.keys.Hashes
		stop := sort.Search(len(hashes), func(i int) bool { return position(hashes[i]) > end })
		if s.rows = vector.Span(s.rows, c.next, stop); stop > c.next {
			if err := table.Fold(s.selected.Select(&c.batch, s.rows)); err != nil {
				return c.frame.explain(err)
			}
		}
		if c.next = stop; stop < len(hashes) {
			open = append(open, c)
		} else {
			s.spare = append(s.spare, c)
		}
	}
	s.open = open
	return nil
}

func (s *sweep) openFrame(f *frame) error {
	c := &cursor{decoder: decoder{section: s.section}}
	if last := len(s.spare) - 1; last >= 0 {
		c, s.spare = s.spare[last], s.spare[:last]
	}
	c.frame, c.next, s.open = f, 0, append(s.open, c)
	_, err := c.decode(f)
	return err
}
