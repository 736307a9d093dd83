// Package decompress reads gzip, zstd, bzip2 and xz, in parallel where the
// stream is made of many small members, as bgzip, pzstd and pbzip2 write it.
//
// Nothing says where members start, so the stream is cut at what looks like a
// start. A segment that begins at a true start and decodes cleanly to its last
// byte proves that the next one begins at a true start too. At the first that
// does not, or where no cut is found, one decoder takes over for the rest.
package decompress

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
)

const (
	// A segment is at least minSegment compressed bytes, so that handing it over
	// costs little, and at most maxSegment, which with maxText bounds the memory.
	minSegment = 256 << 10
	maxSegment = 4 << 20
	maxText    = 48 << 20
	// maxAhead is how many segments may be under way, whatever the cores.
	maxAhead = 16
	// readSize is what a single decoder reads at a time.
	readSize = 64 << 10
)

// Reader is a decompressed stream.
type Reader struct {
	format *format
	raw    io.Reader
	uncut  []byte // read, but in no segment yet
	ended  error  // why no more can be read
	noCut  bool   // no more segments will be cut

	pending []*segment
	current *segment  // being read
	rest    io.Reader // the single decoder
}

// segment is compressed bytes that may be whole members.
type segment struct {
	raw     []byte
	text    bytes.Buffer
	decoder decoder
	decoded chan bool // whether it was whole members
}

// Knows reports whether a stream that begins with head is compressed.
func Knows(head []byte) bool { return formatOf(head) != nil }

// NewReader reads a stream that begins with head, which it Knows.
func NewReader(head []byte, raw io.Reader) *Reader { return &Reader{format: formatOf(head), raw: raw} }

func (r *Reader) Read(p []byte) (int, error) {
	for r.rest == nil {
		if r.current != nil && r.current.text.Len() > 0 {
			return r.current.text.Read(p)
		}
		if err := r.advance(); err != nil {
			return 0, r.explain(err)
		}
	}
	n, err := r.rest.Read(p)
	return n, r.explain(err)
}

func (r *Reader) explain(err error) error {
	switch {
	case err == nil || err == io.EOF:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s stream is cut off", r.format.name)
	}
	return fmt.Errorf("the %s stream is damaged: %w", r.format.name, err)
}

// advance moves to the next segment, or to the single decoder.
func (r *Reader) advance() error {
	for spare := r.current; !r.noCut && len(r.pending) <= min(runtime.GOMAXPROCS(0), maxAhead); spare = nil {
		r.startSegment(spare)
	}
	if r.current = nil; len(r.pending) > 0 && <-r.pending[0].decoded {
		r.current, r.pending = r.pending[0], r.pending[1:]
		return nil
	}
	if len(r.pending) == 0 && len(r.uncut) == 0 && r.ended != nil {
		return r.ended
	}
	var parts []io.Reader
	for _, s := range r.pending {
		parts = append(parts, bytes.NewReader(s.raw))
	}
	if parts = append(parts, bytes.NewReader(r.uncut)); r.ended != io.EOF {
		parts = append(parts, readerFunc(r.readRaw))
	}
	r.pending, r.uncut = nil, nil
	return r.startSingle(bufio.NewReaderSize(io.MultiReader(parts...), readSize))
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

func (r *Reader) readRaw(p []byte) (n int, err error) {
	if r.ended == nil {
		n, r.ended = r.raw.Read(p)
	}
	return n, r.ended
}

func (r *Reader) startSingle(raw io.Reader) error {
	single := r.format.newDecoder(true)
	if err := single.Reset(raw); err != nil {
		if err == io.EOF {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	r.rest = single
	return nil
}

// startSegment cuts off the next segment, if it can, and starts to decode it.
func (r *Reader) startSegment(s *segment) {
	size := r.findCut()
	if r.noCut = size == 0; r.noCut {
		return
	}
	if s == nil {
		s = &segment{decoder: r.format.newDecoder(false), decoded: make(chan bool, 1)}
	}
	s.raw, r.uncut = r.uncut[:size], append(s.raw[:0], r.uncut[size:]...)
	r.pending = append(r.pending, s)
	go s.decode()
}

// findCut reads until uncut holds a segment, and returns its size or 0.
func (r *Reader) findCut() int {
	for from := minSegment; ; {
		if from < len(r.uncut) {
			if at := r.format.findStart(r.uncut[from:]); at >= 0 {
				return from + at
			}
			from = max(from, len(r.uncut)-startSize)
		}
		if r.ended != nil || len(r.uncut) >= maxSegment {
			return 0
		}
		r.uncut = slices.Grow(r.uncut, readSize)
		n, _ := r.readRaw(r.uncut[len(r.uncut):][:readSize])
		r.uncut = r.uncut[:len(r.uncut)+n]
	}
}

func (s *segment) decode() {
	whole := false
	defer func() {
		_ = recover() // the single decoder meets the same bytes, and reports them
		s.decoded <- whole
	}()
	s.text.Reset()
	if s.decoder.Reset(bytes.NewReader(s.raw)) == nil {
		n, err := s.text.ReadFrom(io.LimitReader(s.decoder, maxText))
		whole = err == nil && n < maxText
	}
}
