// Package encoding decodes the runs of values in Parquet pages, a batch at a
// time and into the caller's buffers. It knows nothing of what values mean.
//
// Every input must have Slack bytes of capacity beyond its length, so that the
// loops can load whole words and vectors without a special case for the end.
// No count in an input is trusted, and none decides an allocation.
package encoding

import (
	"encoding/binary"
	"errors"
)

// Slack is the capacity that an input needs beyond its length.
const Slack = 128

var (
	// ErrShort means that a page holds fewer values than it should.
	ErrShort     = errors.New("a page ends before its values do")
	errMalformed = errors.New("a page's values are malformed")
)

// Buffer returns n undefined bytes with Slack, in the memory of old if they fit.
func Buffer(old []byte, n int) []byte {
	if n+Slack > cap(old) {
		// The margin saves growing again for each page that is a little larger.
		return make([]byte, n, n+n/8+Slack)
	}
	return old[:n]
}

// wordAt returns at least 57 bits of src, from a bit position on.
func wordAt(src []byte, bit int) uint64 {
	return binary.LittleEndian.Uint64(src[bit>>3:bit>>3+8]) >> (bit & 7)
}

// wideAt returns the value of up to 64 bits at a bit position.
func wideAt(src []byte, bit, width int) uint64 {
	return (uint64(uint32(wordAt(src, bit))) | wordAt(src, bit+32)<<32) & (1<<width - 1)
}

// unpack sets dst to the values of src, each of width (up to 32) bits, from
// number first on. It returns the largest.
func unpack(dst []uint32, src []byte, first, width int) (largest uint32) {
	// Eight values take a whole number of bytes.
	if head := min(-first&7, len(dst)); head > 0 {
		largest = unpackPortable(dst[:head], src, first, width)
		dst, first = dst[head:], first+head
	}
	whole := len(dst) &^ 7
	if whole > 0 {
		largest = max(largest, unpackGroups(dst[:whole], src[first/8*width:], width))
	}
	if whole < len(dst) {
		largest = max(largest, unpackPortable(dst[whole:], src, first+whole, width))
	}
	return largest
}

func unpackPortable(dst []uint32, src []byte, first, width int) (largest uint32) {
	mask, bit := uint32(1<<width-1), first*width
	for i := range dst {
		value := uint32(wordAt(src, bit)) & mask
		dst[i], largest = value, max(largest, value)
		bit += width
	}
	return largest
}
