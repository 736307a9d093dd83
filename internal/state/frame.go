// Package state saves unfinished groups, and merges what was saved.
//
// A state is a chain of checksummed frames: a header that says which query and
// which rows it is about, frames of groups, and a trailer. Each frame of groups
// is an Arrow IPC stream, sorted by key hash, whose head gives its range of
// hashes. Frames may therefore be written in any order, by all workers at once,
// and still be merged in order.
//
// Nothing in a state is trusted. Checksums catch damage before any parser sees
// it, and what passes them is checked again before it reaches an accumulator.
//
// The format, in docs/state.md, never changes within a version. It includes the
// hash and layout of keys and the accumulators' encodings; the golden state in
// testdata holds them all to that.
package state

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	magic   = "\x89GBSTATE"
	version = 1
	// preambleSize covers the magic and the version.
	preambleSize = 12
	headSize     = 32

	// maxPayload is what Arrow's 32-bit offsets reach.
	maxPayload = math.MaxInt32
	// maxInflated bounds what a few compressed bytes can make a reader allocate.
	// A larger payload is stored as it is.
	maxInflated = 16 << 20
	maxRows     = 1 << 16
)

// The kinds of frame.
const (
	headerFrame  = 'H'
	groupsFrame  = 'G'
	trailerFrame = 'T'
)

// The codecs of a payload.
const (
	stored = iota
	zstandard
)

var (
	errNotState = errors.New("not a state; groupby partial makes those")
	errCutOff   = errors.New("the state is cut off")
	errChecksum = errors.New("the state is damaged: a checksum does not match")
)

func malformed(what string) error { return fmt.Errorf("the state is damaged: %s", what) }

// head describes the payload that follows it.
type head struct {
	kind, codec uint8
	section     uint16
	size        uint32
	// first and last are the positions of the frame's first and last key.
	first, last uint32
	sum         uint64
}

// position is what groups are sorted by.
func position(hash uint64) uint32 { return uint32(hash >> 32) }

// chain is the checksum of the last head, which seeds that of the next. No
// frame can then be lost, repeated, moved or taken from another state.
type chain uint64

func (c *chain) append(dst []byte, h head) []byte {
	start, le := len(dst), binary.LittleEndian
	dst = le.AppendUint32(le.AppendUint16(append(dst, h.kind, h.codec), h.section), h.size)
	dst = le.AppendUint64(le.AppendUint32(le.AppendUint32(dst, h.first), h.last), h.sum)
	*c = chain(xxh3.HashSeed(dst[start:], uint64(*c)))
	return le.AppendUint64(dst, uint64(*c))
}

func (c *chain) parse(raw []byte) (head, error) {
	le := binary.LittleEndian
	if *c = chain(xxh3.HashSeed(raw[:24], uint64(*c))); uint64(*c) != le.Uint64(raw[24:]) {
		return head{}, errChecksum
	}
	h := head{raw[0], raw[1], le.Uint16(raw[2:]), le.Uint32(raw[4:]), le.Uint32(raw[8:]), le.Uint32(raw[12:]), le.Uint64(raw[16:])}
	if h.codec > zstandard || h.size > maxPayload || h.first > h.last {
		return head{}, malformed("a frame's head is not valid")
	}
	return h, nil
}

// frameWriter writes one state. Workers may use it at once.
type frameWriter struct {
	mu      sync.Mutex
	w       io.Writer
	chain   chain
	scratch []byte
}

func newFrameWriter(w io.Writer) *frameWriter {
	return &frameWriter{w: w, scratch: binary.LittleEndian.AppendUint32([]byte(magic), version)}
}

// write completes the head with the payload's size and checksum.
func (f *frameWriter) write(h head, payload []byte) error {
	h.size, h.sum = uint32(len(payload)), xxh3.Hash(payload)
	f.mu.Lock()
	defer f.mu.Unlock()
	_, err := f.w.Write(f.chain.append(f.scratch, h))
	if f.scratch = f.scratch[:0]; err == nil && len(payload) > 0 {
		_, err = f.w.Write(payload)
	}
	return err
}

// The options of both are constants, so neither fails to be made.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<18))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxInflated), zstd.WithDecoderConcurrency(0))
		return d
	})
)

// frame is where a payload lies.
type frame struct {
	head
	state  *saved
	offset int64
}

// payloadReader is the memory to read one payload at a time.
type payloadReader struct{ raw, inflated []byte }

// read returns the frame's payload, checked and decompressed.
func (r *payloadReader) read(f *frame) (payload []byte, err error) {
	r.raw = vector.Sized(r.raw[:0], int(f.size))
	if err := readAt(f.state.file, r.raw, f.offset); err != nil {
		return nil, err
	}
	if xxh3.Hash(r.raw) != f.sum {
		return nil, errChecksum
	}
	if f.codec == stored {
		return r.raw, nil
	}
	if r.inflated, err = decompressor().DecodeAll(r.raw, r.inflated[:0]); err != nil {
		return nil, malformed(err.Error())
	}
	return r.inflated, nil
}

func readAt(file io.ReaderAt, dst []byte, offset int64) error {
	n, err := file.ReadAt(dst, offset)
	switch {
	case n == len(dst):
		return nil
	case errors.Is(err, io.EOF):
		return errCutOff
	}
	return err
}
