package state

import (
	"context"
	"errors"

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

// Partitioned decodes frames on all workers. The auto strategy divides their
// groups into buckets, unless they are few, and merges those in parallel.
func Partitioned(ctx context.Context, grouping *engine.Grouping, s *section, frames []*frame) error {
	return eachBatch(ctx, s, frames, s.Workers, func(worker int, batch *strategy.Batch) error {
		return grouping.AddBatch(worker, s.number, batch)
	})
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
