package state

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/usage"
)

// A Way gets the frames of one section into a grouping by the auto strategy.
type Way func(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame) error

// Ways lists the names that FindWay takes, the default first.
func Ways() []string { return []string{"partitioned", "ordered", "baseline"} }

// FindWay returns the way to merge of that name.
func FindWay(name string) (Way, error) {
	switch name {
	case "partitioned", "auto":
		return Partitioned, nil
	case "ordered":
		return ordered, nil
	case "baseline":
		return baseline, nil
	}
	return nil, usage.Errorf("no strategy %s for merge%s\nthe strategies are: %s",
		usage.Quote(name), usage.Suggest(name, Ways()), abridge(Ways(), func(way string) string { return way }))
}

// ordered is one k-way merge through all frames.
func ordered(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame) error {
	return prepareSweep(ctx, grouping, s, frames, bucketsOf(frames, 1))
}

// Partitioned gives each worker a bucket of the frames. Where they do not divide
// well, the auto strategy divides their groups instead, and spills them if it must.
func Partitioned(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame) error {
	if buckets := bucketsOf(frames, s.Workers); divideWell(frames, buckets, s.WorkerBytes) {
		return prepareSweep(ctx, grouping, s, frames, buckets)
	}
	return eachBatch(ctx, s, frames, s.Workers, func(worker int, batch *strategy.Batch) error {
		return grouping.AddBatch(worker, s.number, batch)
	})
}

// divideWell reports whether few frames would be decoded twice, for lying across
// a border, and whether those that are open at once fit a worker's memory.
func divideWell(frames []*frame, buckets []bucket, workerBytes int) bool {
	decoded := 0
	for _, b := range buckets {
		decoded += len(b.frames)
	}
	// An open frame is held compressed, decompressed, as vectors and in a table.
	openBytes := func(f *frame) int { return max(4*largestFrame, 8*int(f.size)) }
	byLast := slices.SortedFunc(slices.Values(frames), func(a, b *frame) int { return cmp.Compare(a.last, b.last) })
	held, peak := 0, 0
	for _, f := range frames { // which bucketsOf has sorted
		for ; byLast[0].last < f.first; byLast = byLast[1:] {
			held -= openBytes(byLast[0])
		}
		held += openBytes(f)
		peak = max(peak, held)
	}
	return 2*decoded <= 3*len(frames) && peak <= workerBytes/2
}

// baseline folds one frame after another into one table.
func baseline(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame) error {
	grouping.Replace(s.number, &oneTable{strategy.NewTable(s.Config, new(index.Hash)), s.TotalBytes})
	return eachBatch(ctx, s, frames, 1, func(_ int, batch *strategy.Batch) error { return grouping.AddBatch(0, s.number, batch) })
}

// oneTable needs no lock: all sections have one, and each emits from one worker.
type oneTable struct {
	table *strategy.Table
	limit int
}

var errOneTable = errors.New("the table of --strategy baseline is over --memory; partitioned and ordered stay within it")

func (o *oneTable) Add(_ int, batch *strategy.Batch) error {
	if err := o.table.Fold(batch); err != nil || o.table.Size() <= o.limit {
		return err
	}
	return errOneTable
}

func (o *oneTable) Finish(_ context.Context, emit strategy.Emit) error { return emit(0, o.table) }

func eachBatch(ctx context.Context, s *section, frames []*frame, workers int, visit func(worker int, batch *strategy.Batch) error) error {
	decoders := make([]decoder, workers)
	return parallel.Each(ctx, workers, len(frames), func(_ context.Context, worker, i int) error {
		decoders[worker].section = s
		batch, err := decoders[worker].decode(frames[i])
		if err != nil {
			return err
		}
		return frames[i].explain(visit(worker, batch))
	})
}

// explain names the frame's state, if it is to blame for an error in folding.
func (f *frame) explain(err error) error {
	if errors.Is(err, aggregate.ErrState) {
		return f.state.blame(err)
	}
	return err
}
