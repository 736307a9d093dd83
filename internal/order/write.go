package order

import (
	"context"
	"slices"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxPieceRows bounds what a worker formats before it writes.
const maxPieceRows = 1 << 16

// write has the workers sort and format the ranges, and flush them in turn.
func (s *Sorter) write(ctx context.Context, ranges []*keyRange) (int, error) {
	starts, total := make([]int, len(ranges)), 0
	for i, r := range ranges {
		starts[i], total = total, total+int(r.rows.Load())
	}
	if s.Limit >= 0 {
		total = min(total, s.Limit)
	}
	turns := parallel.NewTurns()
	return total, parallel.Each(ctx, s.Workers, len(ranges), func(ctx context.Context, number, i int) error {
		at, w := starts[i], s.worker(number)
		if at >= total || ranges[i].rows.Load() == 0 {
			return nil
		}
		if w.sink == nil {
			w.sink = s.newSink()
		}
		columns, err := w.load(ranges[i])
		if err != nil {
			return err
		}
		for piece := range slices.Chunk(w.keys.Order(s.Terms, columns)[:min(columns.len(), total-at)], maxPieceRows) {
			w.piece = vector.TakeAll(w.piece, columns, piece)
			if err := w.sink.Encode(w.piece); err != nil {
				return err
			}
			if err := turns.Take(ctx, at, len(piece), w.sink.Flush); err != nil {
				return err
			}
			at += len(piece)
		}
		return nil
	})
}
