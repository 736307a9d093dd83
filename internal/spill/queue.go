package spill

import (
	"bufio"
	"encoding/binary"
	"io"
	"sort"
	"sync"

	"github.com/groupby-dev/groupby/internal/vector"
)

const headerSize = 8

// A Queue is a list of blocks, read back in the order of their arrival.
// Several workers may add to it at once; it is read when they have finished.
type Queue struct {
	pool    *Pool
	mu      sync.Mutex
	pages   [][]byte
	held    int // bytes in pages
	extents []extent
	size    int64
}

// NewQueue returns an empty queue.
func (p *Pool) NewQueue() *Queue { return &Queue{pool: p} }

// Add copies a block and returns how many bytes the queue now has in memory.
// When the pool is out of pages, the queue moves its own to disk.
func (q *Queue) Add(block []byte) (held int, err error) {
	var header [headerSize]byte
	binary.LittleEndian.PutUint64(header[:], uint64(len(block)))
	q.mu.Lock()
	defer q.mu.Unlock()
	end := q.held + headerSize + len(block)
	q.size += int64(headerSize + len(block))
	if lacking := (end+pageSize-1)/pageSize - len(q.pages); lacking > 0 {
		var ok bool
		if q.pages, ok = q.pool.take(q.pages, lacking); !ok {
			return 0, q.spill(block, end)
		}
	}
	q.copyIn(header[:])
	q.copyIn(block)
	return q.held, nil
}

func (q *Queue) spill(block []byte, size int) error {
	header := binary.LittleEndian.AppendUint64(nil, uint64(len(block)))
	written, err := q.pool.write(append(q.filled(), header, block), size)
	written.end = q.size
	q.extents = append(q.extents, written)
	q.freePages()
	return err
}

func (q *Queue) copyIn(data []byte) {
	for len(data) > 0 {
		n := copy(q.pages[q.held/pageSize][q.held%pageSize:], data)
		data, q.held = data[n:], q.held+n
	}
}

// filled returns the pages, with the last cut to what it holds.
func (q *Queue) filled() [][]byte {
	pages := append(make([][]byte, 0, len(q.pages)+2), q.pages...)
	if used := q.held % pageSize; used > 0 {
		pages[len(pages)-1] = pages[len(pages)-1][:used]
	}
	return pages
}

func (q *Queue) freePages() {
	q.pool.give(q.pages)
	q.pages, q.held = q.pages[:0], 0
}

// Size returns about how many bytes the blocks take, in memory and on disk.
func (q *Queue) Size() int64 { return q.size }

// Detach moves the blocks that are in memory to a new queue, if they take at
// least atLeast bytes. Others may go on adding to q.
func (q *Queue) Detach(atLeast int) *Queue {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held < atLeast {
		return nil
	}
	detached := &Queue{pool: q.pool, pages: q.pages, held: q.held, size: int64(q.held)}
	q.pages, q.held, q.size = nil, 0, q.size-detached.size
	return detached
}

// Release empties the queue and gives its pages back.
func (q *Queue) Release() {
	q.freePages()
	q.extents, q.size = nil, 0
}

// A Reader reads queues for one worker.
type Reader struct {
	block []byte
	disk  *bufio.Reader
}

// Each hands visit every block of q, each good until visit returns.
func (r *Reader) Each(q *Queue, visit func(block []byte) error) error {
	return r.Between(q, 0, q.size, visit)
}

// Between is Each for the blocks that were added while Size went from start to end.
func (r *Reader) Between(q *Queue, start, end int64, visit func(block []byte) error) error {
	first := sort.Search(len(q.extents), func(i int) bool { return q.extents[i].end > start })
	for _, stretch := range q.extents[first:] {
		size := min(end, stretch.end) - start
		if size == 0 {
			return nil
		}
		file, err := q.pool.open()
		if err != nil {
			return q.pool.describe(err)
		}
		if r.disk == nil {
			r.disk = bufio.NewReaderSize(nil, ioSize)
		}
		r.disk.Reset(io.NewSectionReader(file, stretch.offset+stretch.size-(stretch.end-start), size))
		if err := r.readDisk(q, size, visit); err != nil {
			return err
		}
		start += size
	}
	at := q.held - int(q.size-start)
	for stop := at + int(end-start); at < stop; {
		size := int(binary.LittleEndian.Uint64(r.inPages(q, at, headerSize)))
		if err := visit(r.inPages(q, at+headerSize, size)); err != nil {
			return err
		}
		at += headerSize + size
	}
	return nil
}

// inPages returns some bytes of q's pages, copying them only if they are in several.
func (r *Reader) inPages(q *Queue, at, size int) []byte {
	if offset := at % pageSize; offset+size <= pageSize && size > 0 {
		return q.pages[at/pageSize][offset : offset+size : offset+size]
	}
	r.block = vector.Sized(r.block[:0], size)
	_, _ = (&pageReader{pages: q.pages[at/pageSize:], at: at % pageSize}).Read(r.block) // they hold it all
	return r.block
}

func (r *Reader) readDisk(q *Queue, size int64, visit func(block []byte) error) error {
	for size > 0 {
		r.block = vector.Sized(r.block[:0], headerSize)
		_, err := io.ReadFull(r.disk, r.block)
		if err == nil {
			r.block = vector.Sized(r.block[:0], int(binary.LittleEndian.Uint64(r.block)))
			_, err = io.ReadFull(r.disk, r.block)
		}
		if err != nil {
			return q.pool.describe(err)
		}
		size -= int64(headerSize + len(r.block))
		if err := visit(r.block); err != nil {
			return err
		}
	}
	return nil
}

// pageReader reads a list of pages as one stream.
type pageReader struct {
	pages [][]byte
	at    int
}

func (r *pageReader) Read(dst []byte) (n int, err error) {
	for n < len(dst) {
		if len(r.pages) == 0 {
			return n, io.EOF
		}
		copied := copy(dst[n:], r.pages[0][r.at:])
		if n, r.at = n+copied, r.at+copied; r.at == len(r.pages[0]) {
			r.pages, r.at = r.pages[1:], 0
		}
	}
	return n, nil
}
