package engine

import (
	"context"
	"slices"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/order"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Stream groups input that is sorted by key. It feeds an ordinary Grouping,
// and finishes that whenever a batch closes some groups, so memory stays constant.
//
// A result that needs all groups at once (a sort, a share, a format that
// declares its types) is held to the end as usual, with the order still checked.
type Stream struct {
	*result
	ctx       context.Context
	streaming bool
	writer    *writer
	sorter    *order.Sorter
	written   int

	check orderCheck
	taken []*vector.Vector
	span  []uint32
}

// NewStream returns a stream into a grouping by the auto strategy.
func NewStream(ctx context.Context, g *Grouping, target *Target) *Stream {
	shape := target.Shape
	asked, _ := shape.Sort(shape.Names) // with a pivot, which never streams, the names come later
	whole := len(asked) > 0 || shape.Rollup || shape.Pivot >= 0 || g.job.plan.HasGlobal() || target.Format.DeclaresTypes()
	return &Stream{result: newResult(g, target), ctx: ctx, streaming: !whole && len(g.job.keys) > 0}
}

// Add takes the batches of a Job.Scan in input order. They never overlap, so
// all count as one worker's.
func (s *Stream) Add(_ int, rows *Rows) error {
	open, err := s.check.lastStart(rows)
	if err != nil {
		return err
	}
	if open < 0 || !s.streaming {
		return s.Grouping.Add(0, rows)
	}
	if err := s.addSpan(rows, 0, open); err != nil {
		return err
	}
	if s.typesKnown() {
		if err := s.flush(); err != nil {
			return err
		}
	}
	return s.addSpan(rows, open, rows.Len)
}

func (s *Stream) addSpan(rows *Rows, start, end int) error {
	if start == end {
		return nil
	}
	s.span = vector.Span(s.span, start, end)
	s.taken = vector.TakeAll(s.taken, rows.all, s.span)
	part := s.job.rowsOf(s.taken, end-start)
	return s.Grouping.Add(0, &part)
}

// typesKnown is false while a column has shown nothing but missing markers,
// which later text would turn into values.
func (s *Stream) typesKnown() bool {
	return !slices.ContainsFunc(s.Observed(), aggregate.Observed.OnlyMarkers)
}

// flush writes the groups so far, and forgets them.
func (s *Stream) flush() error {
	if err := s.settle(); err != nil {
		return err
	}
	if s.writer == nil {
		var err error
		if s.writer, err = s.newWriter(s.columns, nil); err != nil {
			return err
		}
	}
	config := s.orderConfig(s.check.terms(), s.Shape.Limit)
	if config.Limit >= 0 {
		config.Limit -= s.written
	}
	if s.sorter == nil {
		s.sorter = order.New(config, s.writer.newSink)
	}
	s.sorter.Restart(config)
	if err := s.produce(s.ctx, s.sorter); err != nil {
		return err
	}
	rows, err := s.sorter.Finish(s.ctx)
	s.written += rows
	for _, section := range s.sections {
		section.(strategy.Resetter).Reset()
	}
	return err
}

// Finish writes what is left.
func (s *Stream) Finish() (Summary, error) {
	if !s.streaming {
		return s.Write(s.ctx, s.Target)
	}
	if err := s.flush(); err != nil {
		return Summary{}, err
	}
	s.cases.report(s.Note)
	return Summary{Rows: s.written}, s.writer.out.Close()
}
