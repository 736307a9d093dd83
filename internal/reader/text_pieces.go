package reader

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/scan"
)

// streamAhead is how many blocks of a stream may wait for a worker.
const streamAhead = 4

func (s *scanner) textPieces(w *worker, r *reading, share share) (pieces, error) {
	rowSize, err := w.settle(r)
	if err != nil {
		return nil, err
	}
	size := s.opts.PieceSize
	if size == 0 {
		// A worker that must wait its turn can have only one batch ready.
		if size = csv.BlockSize; s.InOrder {
			size = min(size, rowSize*scan.BatchRows*3/4)
		}
	}
	if r.At == nil {
		p := &streamPieces{headerLines: csv.CountLines(r.top[:r.dialect.Body]), ready: make(chan streamedBlock, streamAhead)}
		go p.pump(s, r.file, size)
		return p, nil
	}
	p := &filePieces{file: r.file, size: int64(size), surveyed: map[int]*worker{}}
	if p.from, err = r.rowStart(share.from); err != nil {
		return nil, err
	}
	if p.to, err = r.rowStart(share.to); err != nil || p.from >= p.to && share.from > 0 {
		return nil, err
	}
	if p.from <= int64(r.dialect.Body) {
		p.counted.Do(func() { p.linesAbove = csv.CountLines(r.top[:r.dialect.Body]) })
	}
	return p, nil
}

// rowStart returns where the row that holds a byte of the file starts.
func (f *file) rowStart(offset int64) (int64, error) {
	body, size := int64(f.dialect.Body), f.At.Size()
	if offset <= body || offset >= size {
		return min(max(offset, body), size), nil
	}
	start, err := f.dialect.RowStart(io.NewSectionReader(f.At, body, size-body), offset-body)
	return body + start, err
}

// filePieces is a stretch of a CSV file, of which each worker reads its own pieces.
type filePieces struct {
	*file
	from, to, size int64
	taken          atomic.Int64
	counted        sync.Once
	linesAbove     int64

	mutex    sync.Mutex
	stitcher csv.Stitcher
	next     int             // the piece to stitch
	surveyed map[int]*worker // those that wait for it
}

// above counts the lines only when a message needs them: a shard need not read
// what comes before it.
func (p *filePieces) above() int64 {
	p.counted.Do(p.countAbove)
	return p.linesAbove
}

func (p *filePieces) countAbove() {
	buffer := make([]byte, min(csv.BlockSize, p.from))
	for at := int64(0); at < p.from; {
		n, _ := p.At.ReadAt(buffer[:min(int64(len(buffer)), p.from-at)], at)
		if n == 0 {
			break
		}
		if n > 1 && buffer[n-1] == '\r' {
			n-- // its LF may follow
		}
		p.linesAbove, at = p.linesAbove+csv.CountLines(buffer[:n]), at+int64(n)
	}
}

func (p *filePieces) take(*worker) (int, bool) {
	piece := p.taken.Add(1) - 1
	return int(piece), piece == 0 || p.from+piece*p.size < p.to
}

func (p *filePieces) read(w *worker, r *report) error {
	start := p.from + int64(r.piece)*p.size
	room := w.block.Room(int(min(p.size, p.to-start)))
	if n, err := p.At.ReadAt(room, start); n < len(room) {
		if errors.Is(err, io.EOF) {
			err = errors.New("the file was cut short while it was being read")
		}
		return p.blame(err)
	}
	w.bytes.Add(int64(len(room)))
	r.last = start+p.size >= p.to
	w.block.Survey(p.dialect, len(room), r.last)
	select {
	case err := <-p.stitch(w, r.piece):
		return w.readBlock(r, &w.block, p.from, err)
	case <-w.ctx.Done():
		return w.ctx.Err()
	}
}

// stitch has w's block stitched as soon as those before it are. Whoever fills a
// gap also stitches the blocks behind it, so that their workers wake together.
func (p *filePieces) stitch(w *worker, piece int) <-chan error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.surveyed[piece] = w
	for next := p.surveyed[p.next]; next != nil; next = p.surveyed[p.next] {
		delete(p.surveyed, p.next)
		p.next++
		next.stitched <- p.stitcher.Stitch(p.dialect, &next.block)
	}
	return w.stitched
}

// streamPieces is CSV that must be read in order. A goroutine of its own does
// that, and so any decompressing, while the workers parse.
type streamPieces struct {
	headerLines int64
	ready       chan streamedBlock
}

type streamedBlock struct {
	*csv.Block
	piece int
	last  bool
	err   error // follows the block's rows
}

func (p *streamPieces) above() int64 { return p.headerLines }

func (p *streamPieces) pump(s *scanner, f *file, size int) {
	defer close(p.ready)
	var stitcher csv.Stitcher
	stream := io.MultiReader(bytes.NewReader(f.top[f.dialect.Body:]), afterTop{f})
	for next := (streamedBlock{}); !next.last && next.err == nil; next.piece++ {
		next.Block = s.blocks.Get().(*csv.Block)
		var n int
		err := guard(func() (err error) {
			n, err = fill(stream, next.Room(size))
			return err
		})
		next.last = err == io.EOF
		next.Survey(f.dialect, n, next.last)
		if next.err = stitcher.Stitch(f.dialect, next.Block); next.err == nil && err != nil && !next.last {
			next.err = f.blame(err)
		}
		select {
		case p.ready <- next:
		case <-s.ctx.Done():
			return
		}
	}
}

// afterTop reads on from the top of a stream.
type afterTop struct{ *file }

func (a afterTop) Read(p []byte) (int, error) {
	switch {
	case a.whole:
		return 0, io.EOF
	case a.broken != nil:
		return 0, a.broken
	}
	return a.Stream.Read(p)
}

func (p *streamPieces) take(w *worker) (piece int, ok bool) {
	select {
	case w.streamed, ok = <-p.ready:
	case <-w.ctx.Done():
	}
	return w.streamed.piece, ok
}

func (p *streamPieces) read(w *worker, r *report) error {
	defer w.blocks.Put(w.streamed.Block)
	r.last = w.streamed.last
	return w.readBlock(r, w.streamed.Block, 0, w.streamed.err)
}
