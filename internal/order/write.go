package order

import (
	"context"
	"slices"
	"sync"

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
	turns := newTurns()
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
		w.keys.Encode(s.Terms, columns, columns.len())
		for piece := range slices.Chunk(w.keys.Sort()[:min(columns.len(), total-at)], maxPieceRows) {
			w.piece = vector.TakeAll(w.piece, columns, piece)
			if err := w.sink.Encode(w.piece); err != nil {
				return err
			}
			if err := turns.take(ctx, at, len(piece), w.sink.Flush); err != nil {
				return err
			}
			at += len(piece)
		}
		return nil
	})
}

// turns lets pieces be written only in the order of their rows.
type turns struct {
	changed *sync.Cond
	written int
}

func newTurns() *turns { return &turns{changed: sync.NewCond(new(sync.Mutex))} }

// take waits until all rows before start are written, and then writes so many more.
func (t *turns) take(ctx context.Context, start, rows int, write func() error) error {
	defer context.AfterFunc(ctx, func() { t.advance(0) })()
	t.changed.L.Lock()
	for t.written != start && ctx.Err() == nil {
		t.changed.Wait()
	}
	t.changed.L.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	t.advance(rows)
	return nil
}

func (t *turns) advance(rows int) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	t.written += rows
	t.changed.Broadcast()
}
