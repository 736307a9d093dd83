package strategy

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// buckets divides batches by key hash into 256 queues of packed blocks, which
// spill when memory runs out. In the end each bucket is folded by itself, in a
// table small enough for the cache.
//
// A bucket that has grown is folded early and put back as state, so that memory
// follows the number of groups, not of rows. Since one bucket is a fair sample
// of the keys, one fold that saves nothing puts off all the others.
type buckets struct {
	config  *Config
	queues  [key.Buckets]*spill.Queue
	workers []*bucketWorker

	// A bucket is compacted when it has more bytes than both of these.
	compactAt  [key.Buckets]atomic.Int64
	compactAll atomic.Int64
}

const (
	// firstCompaction is 64 MiB over all buckets. Less would fold the same
	// groups too often; more is memory that few groups do not need.
	firstCompaction = 256 << 10
	// compactionGrowth bounds the cost of refolding to a part of the new rows'.
	compactionGrowth = 3
)

// bucketWorker is one worker's scratch space.
type bucketWorker struct {
	*buckets
	scatterer block.Scatterer
	columns   []*vector.Vector
	routes    []uint8

	table    *Table
	reader   spill.Reader
	decoder  block.Decoder
	encoder  block.Encoder
	keys     key.Batch
	batch    Batch
	selected Selection
	rows     []uint32
}

func newBuckets(config *Config) *buckets {
	b := &buckets{config: config, workers: make([]*bucketWorker, config.Workers)}
	b.compactAll.Store(firstCompaction)
	if config.TableGroups > 0 {
		b.compactAll.Store(int64(config.TableGroups))
	}
	for i := range b.queues {
		b.queues[i] = config.Pool.NewQueue()
	}
	return b
}

func (b *buckets) worker(number int) *bucketWorker {
	if b.workers[number] == nil {
		w := &bucketWorker{buckets: b, table: NewTable(b.config, new(index.Hash))}
		w.newScatterer()
		b.workers[number] = w
	}
	return b.workers[number]
}

func (w *bucketWorker) newScatterer() {
	w.scatterer = block.Scatterer{Send: w.store, Limit: w.config.WorkerBytes / 8}
}

// withKeys appends an encoded batch's keys and then its columns.
func withKeys(columns []*vector.Vector, batch *Batch) []*vector.Vector {
	return append(append(columns, &batch.Keys.Vector), batch.Columns...)
}

// add takes a batch of rows or of state.
func (w *bucketWorker) add(batch *Batch) error {
	w.routes = batch.Encode(w.config).Routes(w.routes)
	w.columns = withKeys(w.columns[:0], batch)
	return w.scatterer.Add(int(batch.Feed), w.columns, w.routes)
}

func (w *bucketWorker) store(bucket uint8, packed []byte, _ int) error {
	held, err := w.queues[bucket].Add(packed)
	threshold := int(max(w.compactAt[bucket].Load(), w.compactAll.Load()))
	// A folded table takes several times the memory of its blocks.
	if err != nil || held < threshold || held > w.config.WorkerBytes/16 {
		return err
	}
	if blocks := w.queues[bucket].Detach(threshold); blocks != nil {
		return w.compact(bucket, blocks)
	}
	return nil
}

func (w *bucketWorker) compact(bucket uint8, blocks *spill.Queue) error {
	before, after := blocks.Size(), int64(0)
	w.table.Reset()
	if err := w.eachBatch(blocks, w.table.Fold); err != nil {
		return err
	}
	blocks.Release()
	err := w.table.Export(func(state *Batch) error {
		w.rows = vector.Span(w.rows, 0, state.Rows)
		packed := w.encoder.Encode(int(state.Feed), withKeys(nil, state), w.rows) // add may still need w.columns
		after += int64(len(packed))
		_, err := w.queues[bucket].Add(packed)
		return err
	})
	w.compactAt[bucket].Store(compactionGrowth * after)
	if 3*after > 2*before {
		w.compactAll.Store(compactionGrowth * before)
	}
	return err
}

func (w *bucketWorker) eachBatch(queue *spill.Queue, visit func(*Batch) error) error {
	return w.reader.Each(queue, func(packed []byte) error {
		tag, columns := w.decoder.Decode(packed)
		w.keys.Vector = *columns[0]
		w.config.hash(&w.keys)
		w.batch = Batch{Rows: w.keys.Len(), Keys: &w.keys, Feed: aggregate.Feed(tag), Columns: columns[1:]}
		return visit(&w.batch)
	})
}

// finish folds and emits the buckets in parallel.
func (b *buckets) finish(ctx context.Context, emit Emit) error {
	err := parallel.Each(ctx, len(b.workers), len(b.workers), func(_ context.Context, _, number int) error {
		w := b.workers[number]
		if w == nil {
			return nil
		}
		defer w.newScatterer() // lets the old one's memory go
		return w.scatterer.Flush()
	})
	if err != nil {
		return err
	}
	return parallel.Each(ctx, len(b.workers), len(b.queues), func(ctx context.Context, number, bucket int) error {
		queue := b.queues[bucket]
		if queue.Size() == 0 {
			return nil
		}
		defer queue.Release()
		return b.worker(number).fold(ctx, queue, 0, 1, func(table *Table) error { return emit(number, table) })
	})
}

var errTooLarge = errors.New("the table is over its memory")

// fold emits the keys of a queue that belong to one of so many parts. If they
// do not fit in memory, it divides them further and reads the queue for each part.
func (w *bucketWorker) fold(ctx context.Context, queue *spill.Queue, part, parts int, emit func(*Table) error) error {
	const fanout, maxParts = 4, 1 << 12
	var shelves []*spill.Queue
	newShelf := func() aggregate.Shelf {
		shelves = append(shelves, w.config.Pool.NewQueue())
		return &shelf{queue: shelves[len(shelves)-1], reader: &w.reader}
	}
	w.table.Reset()
	err := w.eachBatch(queue, func(batch *Batch) error {
		if err := errors.Join(ctx.Err(), w.table.Fold(w.owned(batch, part, parts))); err != nil || w.fits() {
			return err
		}
		if !w.config.Exporting {
			if err := w.table.Set.Shelve(newShelf); err != nil || w.table.Size() < w.config.WorkerBytes/4 {
				return err
			}
		}
		if w.table.Len() > 1 && parts < maxParts {
			return errTooLarge
		}
		return nil
	})
	if err == nil && parts == 1 {
		queue.Release()
	}
	if err == nil && w.table.Len() > 0 {
		err = emit(w.table)
	}
	for _, queue := range shelves {
		queue.Release()
	}
	if !errors.Is(err, errTooLarge) {
		return err
	}
	for i := range fanout {
		if err := w.fold(ctx, queue, part*fanout+i, parts*fanout, emit); err != nil {
			return err
		}
	}
	return nil
}

func (w *bucketWorker) fits() bool { return w.table.Size() <= w.config.WorkerBytes/2 }

// owned returns the rows of a batch whose keys belong to one part.
func (w *bucketWorker) owned(batch *Batch, part, parts int) *Batch {
	if parts == 1 {
		return batch
	}
	w.rows = ownedRows(w.rows, batch.Keys, part, parts)
	return w.selected.Select(batch, w.rows)
}

// ownedRows returns, in the memory of rows, those whose keys have that owner.
func ownedRows(rows []uint32, keys *key.Batch, owner, owners int) []uint32 {
	rows = rows[:0]
	for row, hash := range keys.Hashes {
		if key.Owner(hash, owners) == owner {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// shelf is a queue as the accumulators see it.
type shelf struct {
	queue  *spill.Queue
	reader *spill.Reader
}

func (s *shelf) Put(block []byte) error {
	_, err := s.queue.Add(block)
	return err
}

func (s *shelf) Each(visit func(block []byte) error) error { return s.reader.Each(s.queue, visit) }
