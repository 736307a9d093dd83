// Package spill holds blocks of bytes between two phases of a run: in memory
// up to a limit, and beyond it in one temporary file. Memory comes in small
// pages that any queue may reuse, so what one phase frees feeds the next
// without help from the garbage collector, and the limit is kept exactly.
package spill

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/tempfile"
)

const (
	// pageSize is what each of some hundred queues wastes half of; smaller
	// pages would mean more trips to the pool's lock.
	pageSize = 16 << 10
	// slabSize is how many bytes of pages are allocated at once.
	slabSize = 1 << 20
)

// A Pool is the memory and the file that the queues of one run share.
type Pool struct {
	limit int
	dir   string

	mu        sync.Mutex
	free      [][]byte
	slab      []byte
	allocated int

	open    func() (*os.File, error)
	spilled atomic.Int64
}

// NewPool returns a pool that holds limit bytes, and then makes a file in dir.
func NewPool(limit int, dir string) *Pool {
	return &Pool{limit: limit, dir: dir, open: sync.OnceValues(func() (*os.File, error) { return tempfile.New(dir) })}
}

// Spilled returns how many bytes have gone to disk.
func (p *Pool) Spilled() int64 { return p.spilled.Load() }

// Close gives the disk space back.
func (p *Pool) Close() {
	if p.Spilled() == 0 {
		return
	}
	if file, err := p.open(); err == nil {
		_ = file.Close() // nothing in it is needed any more
	}
}

// take appends n empty pages to pages, or none if the limit does not allow all.
func (p *Pool) take(pages [][]byte, n int) ([][]byte, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n > len(p.free)+(len(p.slab)+p.limit-p.allocated)/pageSize {
		return pages, false
	}
	for range n {
		if last := len(p.free) - 1; last >= 0 {
			pages, p.free = append(pages, p.free[last]), p.free[:last]
			continue
		}
		if len(p.slab) == 0 {
			size := min(slabSize, p.limit-p.allocated) / pageSize * pageSize
			p.slab = make([]byte, size)
			p.allocated += size
		}
		pages, p.slab = append(pages, p.slab[:pageSize:pageSize]), p.slab[pageSize:]
	}
	return pages, true
}

func (p *Pool) give(pages [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, pages...)
}

// extent is a stretch of the file that holds whole blocks.
type extent struct {
	offset, size int64
	end          int64 // in its queue
}

// write puts the pieces, of size bytes in all, at the end of the file.
func (p *Pool) write(pieces [][]byte, size int) (extent, error) {
	written := extent{offset: p.spilled.Add(int64(size)) - int64(size), size: int64(size)}
	file, err := p.open()
	if err == nil {
		err = writePieces(file, pieces, written.offset)
	}
	return written, p.describe(err)
}

func (p *Pool) describe(err error) error {
	if err == nil {
		return nil
	}
	dir := p.dir
	if dir == "" {
		dir = os.TempDir()
	}
	return fmt.Errorf("spilling to a temporary file in %s: %w; choose another folder with --temp-dir, or raise --memory", dir, err)
}

func writePieces(file *os.File, pieces [][]byte, offset int64) error {
	buffer := buffers.Get().(*[ioSize]byte)
	defer buffers.Put(buffer)
	source := pageReader{pages: pieces}
	for {
		n, _ := source.Read(buffer[:])
		if n == 0 {
			return nil
		}
		if _, err := file.WriteAt(buffer[:n], offset); err != nil {
			return err
		}
		offset += int64(n)
	}
}

// ioSize makes a system call cheap beside the copy, and stays in cache.
const ioSize = 256 << 10

var buffers = sync.Pool{New: func() any { return new([ioSize]byte) }}
