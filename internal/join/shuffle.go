package join

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/skew"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A shuffle divides both sides among the workers by key.Owner, and each
// worker's share further, so that one partition's table is small.
type shuffle struct {
	*run
	owners, perOwner int
	partitions       []partition // each owner's in turn
	// salted has, for each owner, its share of the heavy keys.
	salted  []partition
	workers []*shuffleWorker
	// position is the place of each input row's scan.Position, which names it in a fault.
	position int
}

// A partition is blocks of both sides, each with the keys for its first column.
type partition struct{ file, input *spill.Queue }

func (p partition) release() {
	p.file.Release()
	p.input.Release()
}

// shuffleWorker is the scratch space with which one thread partitions rows.
type shuffleWorker struct {
	unwrapper            vector.Unwrapper
	encoder              key.Encoder
	parts, flat, scratch []*vector.Vector
	routes               []uint8
	toFile, toInput      block.Scatterer
	summary              *skew.Summary // of the input's keys, if they are to be salted
}

func newShuffle(r *run) *shuffle {
	owners := min(r.options.Workers, block.Ways)
	s := &shuffle{run: r, owners: owners, perOwner: block.Ways / owners}
	s.partitions = s.newPartitions(s.owners * s.perOwner)
	r.stats.WorkerRows = make([]int64, owners)
	staged := r.options.Memory / memoryShare / r.request.Workers / 4
	for range r.request.Workers {
		w := &shuffleWorker{
			toFile:  block.Scatterer{Limit: staged, Send: sendTo(func(to uint8) *spill.Queue { return s.partitions[to].file })},
			toInput: block.Scatterer{Limit: staged, Send: sendTo(func(to uint8) *spill.Queue { return s.partitions[to].input })},
		}
		if r.stats.Plan == Salted {
			w.summary = skew.NewSummary(owners, minCounters)
		}
		s.workers = append(s.workers, w)
	}
	return s
}

func sendTo(queue func(to uint8) *spill.Queue) func(uint8, []byte, int) error {
	return func(to uint8, packed []byte, _ int) error {
		_, err := queue(to).Add(packed)
		return err
	}
}

func (s *shuffle) newPartitions(n int) []partition {
	partitions := make([]partition, n)
	for i := range partitions {
		partitions[i] = partition{s.pool.NewQueue(), s.pool.NewQueue()}
	}
	return partitions
}

func (s *shuffle) partitionOf(hash uint64) uint8 {
	return uint8(key.Owner(hash, s.owners)*s.perOwner + int(key.Bucket(hash))*s.perOwner/key.Buckets)
}

func (s *shuffle) scatter(w *shuffleWorker, to *block.Scatterer, keys *key.Batch, columns []*vector.Vector) error {
	w.routes = vector.Sized(w.routes[:0], keys.Len())
	for i, hash := range keys.Hashes {
		w.routes[i] = s.partitionOf(hash)
	}
	w.flat, w.scratch = flatten(append(w.flat[:0], &keys.Vector), w.scratch, columns)
	return to.Add(0, w.flat, w.routes)
}

// addFileRows has one caller at a time, and keeps the rows of a key in order.
func (s *shuffle) addFileRows(keys *key.Batch, columns []*vector.Vector) error {
	return s.scatter(s.workers[0], &s.workers[0].toFile, keys, columns)
}

func (s *shuffle) addInputRows(worker int, batch arrow.RecordBatch) error {
	w := s.workers[worker]
	columns, rows := w.unwrapper.Unwrap(batch), int(batch.NumRows())
	if rows == 0 {
		return nil
	}
	w.parts = pick(w.parts, columns, s.keyPlaces)
	keys := hashedKeys(&w.encoder, w.parts, rows)
	if w.summary != nil {
		w.summary.Add(keys)
	}
	if s.study != nil {
		s.study.AddInputKeys(keys)
	}
	if s.position < s.carried {
		return s.scatter(w, &w.toInput, keys, columns[:s.carried])
	}
	w.parts = append(append(w.parts[:0], columns[:s.carried]...), columns[s.position])
	return s.scatter(w, &w.toInput, keys, w.parts)
}

// join partitions the input, and then has each owner join what it was given.
func (s *shuffle) join(ctx context.Context) error {
	if err := s.partition(ctx); err != nil {
		return err
	}
	if s.stats.Plan == Salted {
		if err := s.salt(ctx); err != nil {
			return err
		}
	}
	joiners := make([]*partitionJoiner, len(s.workers))
	for worker := range joiners {
		joiners[worker] = &partitionJoiner{prober: s.newProber(worker, new(table)), shuffle: s}
	}
	err := parallel.Each(ctx, len(joiners), s.owners, func(ctx context.Context, worker, owner int) error {
		return joiners[worker].joinAll(ctx, owner)
	})
	if err != nil {
		return err
	}
	var faults []scan.Fault
	for _, joiner := range joiners {
		faults, s.repeated = append(faults, joiner.blamed...), least(s.repeated, joiner.repeated)
	}
	if len(faults) == 0 {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b scan.Fault) int { return cmp.Compare(a.Row, b.Row) })
	return s.input.Blame(ctx, s.inputRequest(nil), slices.CompactFunc(faults, func(a, b scan.Fault) bool { return a.Row == b.Row }))
}

func (s *shuffle) partition(ctx context.Context) error {
	if err := s.workers[0].toFile.Flush(); err != nil {
		return err
	}
	s.workers[0].toFile = block.Scatterer{}
	s.position = include(&s.fromInput, scan.Column{Origin: scan.Position, Form: vector.AsNumber})
	if err := s.input.Scan(ctx, s.inputRequest(s.addInputRows)); err != nil {
		return err
	}
	return parallel.Each(ctx, len(s.workers), len(s.workers), func(_ context.Context, _, worker int) error {
		w := s.workers[worker]
		defer func() { w.toInput = block.Scatterer{} }()
		return w.toInput.Flush()
	})
}

// A blockReader reads one side of partitions, for one worker.
type blockReader struct {
	reader  spill.Reader
	decoder block.Decoder
	keys    key.Batch
}

// each hands visit the hashed keys and the other columns of each block.
func (b *blockReader) each(ctx context.Context, queue *spill.Queue, visit func(*key.Batch, []*vector.Vector) error) error {
	return b.reader.Each(queue, func(packed []byte) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		_, columns := b.decoder.Decode(packed)
		b.keys.Vector = *columns[0]
		b.keys.Hash()
		return visit(&b.keys, columns[1:])
	})
}
