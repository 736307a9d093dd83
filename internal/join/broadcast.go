package join

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// broadcast joins each batch of the input where it is read, with the one table.
func (r *run) broadcast(ctx context.Context) error {
	r.whole.seal()
	r.repeated, r.stats.CopiedRows = r.whole.repeated, r.stats.FileRows*int64(r.request.Workers-1)
	workers := make([]*broadcastWorker, r.request.Workers)
	r.stats.WorkerRows = make([]int64, r.request.Workers)
	return r.input.Scan(ctx, r.inputRequest(func(worker int, batch arrow.RecordBatch) error {
		if workers[worker] == nil {
			workers[worker] = &broadcastWorker{prober: r.newProber(worker, r.whole)}
		}
		return workers[worker].consume(batch)
	}))
}

func (r *run) inputRequest(consume func(worker int, batch arrow.RecordBatch) error) scan.Request {
	return scan.Request{Columns: r.fromInput, Workers: r.request.Workers, InOrder: r.request.InOrder, Filter: r.before, Consume: consume}
}

type broadcastWorker struct {
	prober
	unwrapper vector.Unwrapper
	encoder   key.Encoder
	// known has the table's key for the dictionary entries and small integers met so far.
	known          index.Direct
	parts, unknown []*vector.Vector
	cached         []uint32
}

func (w *broadcastWorker) consume(batch arrow.RecordBatch) error {
	columns, rows := w.unwrapper.Unwrap(batch), int(batch.NumRows())
	if rows == 0 {
		return nil
	}
	w.stats.WorkerRows[w.worker] += int64(rows)
	w.parts = pick(w.parts, columns, w.keyPlaces)
	if err := w.join(columns, w.lookUp(rows), w.options.Inner); err != nil || len(w.faults) == 0 {
		return err
	}
	return scan.Taken(w.faults)
}

func (w *broadcastWorker) lookUp(rows int) []uint32 {
	if w.study != nil {
		keys := hashedKeys(&w.encoder, w.parts, rows)
		w.study.AddInputKeys(keys)
		return w.find(keys)
	}
	w.cached = vector.Sized(w.cached[:0], rows)
	unknown, ok := w.known.Find(w.parts, w.cached)
	if !ok {
		return w.find(hashedKeys(&w.encoder, w.parts, rows))
	}
	if len(unknown) > 0 {
		w.unknown = vector.TakeAll(w.unknown, w.parts, unknown)
		w.known.Learn(w.find(hashedKeys(&w.encoder, w.unknown, len(unknown))), w.cached)
	}
	return w.cached
}
