// Package order sorts a result of any size in parallel, and writes it in order.
//
// It is a sample sort. The first rows to arrive are a fair sample, since they
// come from hash buckets; they give the borders of 256 ranges. All rows are
// scattered to the ranges' queues, which spill if they must. Workers then sort and
// format one range each, in cache, and take turns only to write.
package order

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Sink formats rows for one worker.
type Sink interface {
	// Encode runs in parallel. The columns last until Flush has returned.
	Encode(columns []*vector.Vector) error
	// Flush runs for one piece at a time, in order.
	Flush() error
}

// Config describes one sort.
type Config struct {
	// Terms must tell all rows apart.
	Terms []collate.Term
	Limit int // negative: none

	Workers     int
	WorkerBytes int
	Pool        *spill.Pool
}

// sampleRows evens the ranges out to about a sixth, and is sorted in about a
// millisecond. A smaller result is sorted by one worker.
const sampleRows = 1 << 13

// A Sorter takes rows from all workers, then writes them.
type Sorter struct {
	Config
	newSink func() Sink
	workers []*worker

	mu      sync.Mutex
	sample  rows
	divided atomic.Pointer[division]
}

// worker is one worker's scratch space.
type worker struct {
	keys  collate.Sorter
	best  leaders
	piece []*vector.Vector
	sink  Sink
	router
	loader
}

// New returns a sorter that will write to a Sink for each worker.
func New(config Config, newSink func() Sink) *Sorter {
	return &Sorter{Config: config, newSink: newSink, workers: make([]*worker, config.Workers)}
}

// Restart lets the sorter take other rows, in the same memory and to the same sinks.
func (s *Sorter) Restart(config Config) {
	s.Config = config
	s.sample.clear()
	s.divided.Store(nil)
	for _, w := range s.workers {
		if w != nil {
			w.best = leaders{}
		}
	}
}

func (s *Sorter) worker(number int) *worker {
	if s.workers[number] == nil {
		s.workers[number] = new(worker)
	}
	return s.workers[number]
}

// Add copies the rows of flat columns.
func (s *Sorter) Add(number int, columns []*vector.Vector) error {
	w := s.worker(number)
	if s.Limit >= 0 && s.Limit <= maxLeaders {
		w.best.offer(&s.Config, &w.keys, columns)
		return nil
	}
	return s.add(w, columns)
}

func (s *Sorter) add(w *worker, columns []*vector.Vector) error {
	if s.divided.Load() == nil {
		if columns = s.hold(columns); columns == nil {
			return nil
		}
	}
	return w.route(&s.Config, s.divided.Load(), &w.keys, columns)
}

// hold adds rows to the sample until that is complete, and returns the rows that
// are now to be routed: none, the whole sample, or those given.
func (s *Sorter) hold(columns []*vector.Vector) []*vector.Vector {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.divided.Load() != nil {
		return columns
	}
	if s.sample.append(columns); s.sample.len() < sampleRows && s.sample.size() < s.WorkerBytes/8 {
		return nil
	}
	s.divided.Store(divide(&s.Config, s.sample, maxRanges))
	return s.sample
}

// Finish hands the rows to the sinks, in order, and returns how many they were.
func (s *Sorter) Finish(ctx context.Context) (int, error) {
	for _, w := range s.workers {
		if w != nil && w.best.kept.len() > 0 {
			w.best.prune(&s.Config, &w.keys)
			if err := s.add(w, w.best.kept); err != nil {
				return 0, err
			}
		}
	}
	ranges, err := s.ranges(ctx)
	if err != nil {
		return 0, err
	}
	return s.write(ctx, ranges)
}

// ranges returns all rows as ranges that each fit a worker's memory, in order.
func (s *Sorter) ranges(ctx context.Context) ([]*keyRange, error) {
	divided := s.divided.Load()
	if divided == nil {
		whole := &keyRange{held: s.sample}
		whole.rows.Store(int64(s.sample.len()))
		return []*keyRange{whole}, nil
	}
	err := parallel.Each(ctx, s.Workers, s.Workers, func(_ context.Context, _, number int) error {
		return s.worker(number).scatterer.Flush()
	})
	if err != nil {
		return nil, err
	}
	parts := make([][]*keyRange, len(divided.ranges))
	err = parallel.Each(ctx, s.Workers, len(parts), func(ctx context.Context, number, i int) (err error) {
		parts[i], err = s.worker(number).subdivide(ctx, &s.Config, divided.ranges[i])
		return err
	})
	return slices.Concat(parts...), err
}

// rows is a list of rows that owns its memory.
type rows []*vector.Vector

func (r rows) len() int {
	if len(r) == 0 {
		return 0
	}
	return r[0].Len()
}

func (r rows) size() (size int) {
	for _, column := range r {
		size += column.Size()
	}
	return size
}

func (r *rows) append(columns []*vector.Vector) { *r = vector.AppendAll(*r, columns) }

func (r rows) clear() {
	for _, column := range r {
		column.Reset(column.Type, column.Layout, column.Scale)
	}
}
