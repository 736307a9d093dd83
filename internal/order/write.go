package order

import (
	"context"
	"slices"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// minTaskRows are worth a turn, which takes a thread to be woken. Smaller ranges are joined.
	minTaskRows = 1 << 12
	// maxPieceRows bounds what a worker formats before it writes.
	maxPieceRows = 1 << 16
)

// write has the workers sort and format the ranges, and flush them in turn.
func (s *Sorter) write(ctx context.Context, ranges []*keyRange) (int, error) {
	var tasks [][]*keyRange
	starts, total, size := []int{0}, 0, int64(0)
	for first, i := 0, 0; i < len(ranges); i++ {
		total, size = total+int(ranges[i].rows.Load()), size+ranges[i].size()
		if total-starts[len(tasks)] >= minTaskRows || size >= int64(s.WorkerBytes/16) || i == len(ranges)-1 {
			tasks, starts, first, size = append(tasks, ranges[first:i+1]), append(starts, total), i+1, 0
		}
	}
	if s.Limit >= 0 {
		total = min(total, s.Limit)
	}
	turns := parallel.NewTurns()
	return total, parallel.Each(ctx, s.Workers, len(tasks), func(ctx context.Context, number, i int) error {
		at, w := starts[i], s.worker(number)
		if at >= total || at == starts[i+1] {
			return nil
		}
		if w.sink == nil {
			w.sink = s.newSink()
		}
		columns, err := w.load(tasks[i])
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
