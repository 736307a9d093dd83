// Package gunzip reads gzip streams.
//
// A single stream cannot be shared among cores, so its decoder sets the time of
// the whole query, and the libraries' decoders take their input a byte at a
// time. This one follows libdeflate: it refills a 64-bit word without a branch,
// gets a symbol's length and extra bits from one table entry, and copies
// matches in whole words. Its buffers are arrays with room to spare at the end,
// so that the inner loop needs few checks.
package gunzip

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

const (
	inputSize = 1 << 16
	// inputMargin is more than a block's header takes.
	inputMargin = 1 << 10
	history     = 1 << 15
	windowSize  = 1 << 18
	// windowMargin is more than a turn of the inner loop writes.
	windowMargin = 1 << 9
)

var (
	errHeader   = errors.New("not a gzip header")
	errCorrupt  = errors.New("invalid compressed data")
	errChecksum = errors.New("wrong checksum")
)

// Reader reads all the members of a gzip stream. Reset readies the zero value.
type Reader struct {
	raw    io.Reader
	rawErr error // why raw has no more; zeros then follow its bytes in input
	err    error
	step   func(*Reader) error

	at, filled int    // in input
	bits       uint64 // not yet used, from the bytes before at
	count      uint   // of bits

	start, read, written int // in window: the member's first byte, and what Read has yet to give
	final                bool
	stored               int // bytes left of a stored block
	sum, size            uint32

	lengths, distances table
	input              [inputSize + inputMargin]byte
	window             [windowSize + windowMargin]byte
}

// Reset starts on a new stream.
func (r *Reader) Reset(raw io.Reader) error {
	r.raw, r.rawErr, r.err, r.step = raw, nil, nil, (*Reader).header
	r.at, r.filled, r.bits, r.count, r.read, r.written = 0, 0, 0, 0, 0, 0
	return nil
}

func (r *Reader) Read(p []byte) (int, error) {
	for r.read == r.written && r.err == nil {
		if r.written >= windowSize-windowMargin {
			shift := r.written - history
			copy(r.window[:], r.window[shift:r.written])
			r.start, r.read, r.written = max(r.start-shift, 0), history, history
		}
		r.refill()
		if r.err = r.step(r); r.left() < 0 {
			// What was made of the zeros beyond the end means nothing.
			if r.written, r.err = r.read, r.rawErr; r.err == io.EOF {
				r.err = io.ErrUnexpectedEOF
			}
		}
		r.sum, r.size = crc32.Update(r.sum, crc32.IEEETable, r.window[r.read:r.written]), r.size+uint32(r.written-r.read)
	}
	if r.read == r.written {
		return 0, r.err
	}
	n := copy(p, r.window[r.read:r.written])
	r.read += n
	return n, nil
}

// refill makes sure that inputMargin bytes can be read.
func (r *Reader) refill() {
	if r.rawErr != nil || r.filled-r.at >= 2*inputMargin {
		return
	}
	r.putBack()
	r.at, r.filled = 0, copy(r.input[:], r.input[r.at:r.filled])
	for r.rawErr == nil && r.filled < 2*inputMargin {
		var n int
		n, r.rawErr = r.raw.Read(r.input[r.filled : inputSize-inputMargin])
		r.filled += n
	}
	if r.rawErr != nil {
		clear(r.input[r.filled:][:inputMargin])
	}
}

// putBack returns the whole bytes among the bits to the input.
func (r *Reader) putBack() {
	r.at, r.count = r.at-int(r.count/8), r.count%8
	r.bits &= 1<<r.count - 1
}

// left returns how many whole bytes of input are unused; below zero, the stream was cut off.
func (r *Reader) left() int { return r.filled - r.at + int(r.count/8) }

// peek returns at least 56 bits.
func (r *Reader) peek() uint64 {
	r.bits |= binary.LittleEndian.Uint64(r.input[r.at:]) << r.count
	r.at, r.count = r.at+int(63-r.count)/8, r.count|56
	return r.bits
}

func (r *Reader) take(n uint) uint32 {
	value := r.peek() & (1<<n - 1)
	r.bits, r.count = r.bits>>n, r.count-n
	return uint32(value)
}

// header reads a member's header.
func (r *Reader) header() error {
	const magic, hasSum, hasExtra, hasName, hasComment, reserved = 0x088b1f, 2, 4, 8, 16, 0xe0
	start, flags := r.take(24), r.take(8)
	if start != magic || flags&reserved != 0 {
		return errHeader
	}
	r.take(32) // the time
	r.take(16) // the level and the system
	if flags&hasExtra != 0 {
		for n := r.take(16); n > 0 && r.left() >= 0; n-- {
			r.nextByte()
		}
	}
	for _, text := range []uint32{hasName, hasComment} {
		for more := flags&text != 0; more; {
			more = r.nextByte() != 0
		}
	}
	if flags&hasSum != 0 {
		r.take(16)
	}
	r.start, r.sum, r.size, r.final, r.step = r.written, 0, 0, false, (*Reader).block
	return nil
}

func (r *Reader) nextByte() uint32 {
	r.refill()
	return r.take(8)
}

func (r *Reader) trailer() error {
	r.take(r.count % 8)
	if sum, size := r.take(32), r.take(32); sum != r.sum || size != r.size {
		return errChecksum
	}
	r.step = (*Reader).between
	return nil
}

// between looks for another member, past the zeros that tape-like tools pad with.
func (r *Reader) between() error {
	switch {
	case r.left() == 0:
		return r.rawErr
	case byte(r.peek()) == 0:
		r.take(8)
		return nil
	}
	return r.header()
}
