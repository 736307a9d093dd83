package reader

import (
	"context"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/parquet"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// scanner is one Scan: it shares out the files among the workers.
type scanner struct {
	*Input
	scan.Request
	ctx     context.Context
	wanted  []string // the columns that the first file has by name
	shares  []share
	ledger  ledger
	markers []atomic.Int64 // for each column
	blocks  sync.Pool      // of *csv.Block, for streams

	mutex  sync.Mutex
	next   int        // the first file not yet begun
	active []*reading // begun, and perhaps with pieces left
}

// reading is a file that is being scanned.
type reading struct {
	*file
	index   int
	ready   chan struct{} // closed once it is open, or will not be
	pieces  pieces        // nil if there is nothing to read
	binding *binding
	workers int
}

// pieces is a file's rows, as one of the formats cuts them up.
type pieces interface {
	// take claims the next piece for w, and returns its number, from 0.
	take(w *worker) (piece int, ok bool)
	// read decodes the piece that w took, and puts it through w's stage.
	read(w *worker, r *report) error
	// above returns how many lines, or rows of Parquet, come before the first piece.
	above() int64
}

// worker is what a goroutine reuses from piece to piece.
type worker struct {
	stage
	batch rawBatch

	top      []byte
	block    csv.Block
	streamed streamedBlock
	stitched chan error
	parser   csv.Parser
	decoder  parquet.Decoder

	vectorsOfText []*vector.Vector
	faultsOfText  [][]scan.Fault
	// counted is how far into the parser's text lineOf has come, and over how many lines.
	counted struct{ bytes, lines int64 }
}

// Scan reads the inputs, once. Of several faults it returns the first in input order.
func (in *Input) Scan(ctx context.Context, request scan.Request) (err error) {
	if request.Columns, err = in.byName(request.Columns); err != nil {
		return err
	}
	request.Workers = max(request.Workers, 1)
	s := &scanner{Input: in, Request: request, shares: in.shares(), next: in.first.index}
	s.blocks.New = func() any { return new(csv.Block) }
	s.markers = make([]atomic.Int64, len(request.Columns))
	for _, column := range request.Columns {
		if column.Origin == scan.Named {
			s.wanted = append(s.wanted, column.Name)
		}
	}
	var stop context.CancelFunc
	s.ctx, stop = context.WithCancel(ctx)
	defer stop()
	s.ledger.begin(s, stop)

	var workers sync.WaitGroup
	for number := 1; number < request.Workers; number++ {
		workers.Go(func() { s.work(number) })
	}
	s.work(0)
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.ledger.end()
}

func (s *scanner) work(number int) {
	w := &worker{stage: stage{scanner: s, worker: number}, stitched: make(chan error, 1)}
	w.lineOf = w.line
	for r, isNew := s.join(); r != nil; r, isNew = s.join() {
		if isNew {
			s.begin(w, r)
		}
		select {
		case <-r.ready:
			w.readPieces(r)
		case <-s.ctx.Done():
		}
		s.leave(r)
	}
}

// join picks a file for a worker that has none. A file of its own spares it
// waiting for others and lets compressed files be unpacked side by side; once
// there are none left, or if order matters, it helps with one that is begun.
func (s *scanner) join() (r *reading, isNew bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ctx.Err() != nil {
		return nil, false
	}
	oneByOne := s.InOrder || s.opts.Rejects != nil
	switch {
	case s.next < len(s.entries) && s.ledger.wants(s.next) && (len(s.active) == 0 || !oneByOne):
		r, isNew = &reading{index: s.next, ready: make(chan struct{})}, true
		s.next, s.active = s.next+1, append(s.active, r)
	case len(s.active) > 0:
		r = slices.MinFunc(s.active, func(a, b *reading) int { return a.workers - b.workers })
	default:
		return nil, false
	}
	r.workers++
	return r, isNew
}

// leave is called by a worker that found no piece left.
func (s *scanner) leave(r *reading) {
	s.mutex.Lock()
	s.active = slices.DeleteFunc(s.active, func(other *reading) bool { return other == r })
	r.workers--
	last := r.workers == 0
	s.mutex.Unlock()
	if last && r.file != nil {
		_ = r.Close() // it was only read
	}
}

// begin opens a file and gets it ready for any worker to take pieces of.
func (s *scanner) begin(w *worker, r *reading) {
	defer close(r.ready)
	err := guard(func() error { return s.prepare(w, r) })
	if err != nil {
		r.pieces = nil
	}
	if r.pieces == nil {
		s.ledger.enter(&report{reading: r, last: true, err: err})
	}
}

func (s *scanner) prepare(w *worker, r *reading) (err error) {
	share, bounds := s.shares[r.index], s.pathBounds(s.entries[r.index])
	if r.index == s.first.index {
		r.file = s.first
	}
	if share.isEmpty() || bounds != nil && !s.Filter.MayMatch(bounds) {
		return nil
	}
	if r.file == nil {
		if r.file, err = s.open(s.ctx, r.index, s.wanted, w.top); err != nil {
			return err
		}
		if r.At != nil && r.top != nil {
			w.top = r.top // a file's pieces are read anew, so its top is soon free
		} else if r.At == nil {
			w.top = nil
		}
	}
	if len(r.names) == 0 || !r.Split && share.from > 0 {
		return nil
	}
	if r.binding, err = s.bind(r.file); err == nil {
		if r.Parquet {
			r.pieces, err = s.parquetPieces(r, share, bounds)
		} else {
			r.pieces, err = s.textPieces(w, r, share)
		}
	}
	if err != nil {
		return r.blame(err)
	}
	return nil
}

func (w *worker) readPieces(r *reading) {
	for r.pieces != nil && w.ctx.Err() == nil && w.ledger.wants(r.index) {
		piece, ok := r.pieces.take(w)
		if !ok {
			return
		}
		w.use(r.binding)
		result := &report{reading: r, piece: piece}
		w.report, w.counted.bytes, w.counted.lines = result, 0, 0
		result.err = guard(func() error { return r.pieces.read(w, result) })
		if result.fault != nil || result.firstSkipped != nil || result.total != nil || result.header != nil {
			result.above = r.pieces.above() // the file may be closed before the report's turn
		}
		w.ledger.enter(result)
	}
}

// line returns how many lines of the piece, or rows of Parquet, lie above a row of the batch.
func (w *worker) line(row int) int64 {
	if w.report.Parquet {
		return w.report.rows + int64(row)
	}
	start, done := int64(w.parser.Starts[row]), &w.counted
	if start < done.bytes {
		done.bytes, done.lines = 0, 0
	}
	done.bytes, done.lines = start, done.lines+csv.CountLines(w.parser.Text()[done.bytes:start])
	return done.lines
}

// deliver puts the rows of w's batch before end through the stage. The offset
// must grow, within the file, by at least one for each row.
func (w *worker) deliver(r *report, offset int64, end int) (last int, err error) {
	if w.InOrder {
		w.ledger.awaitTurn(r)
	}
	if err := w.ctx.Err(); err != nil {
		return -1, err
	}
	w.batch.position = int64(r.index)<<(63-bits.Len(uint(len(w.entries)))) + offset
	last, err = w.process(&w.batch, end)
	r.rows += int64(w.batch.rows)
	w.rows.Add(int64(w.batch.rows))
	return last, err
}
