package encoding

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/vector"
)

// PlainViews fills dst with views into data of the byte arrays at its start,
// each of which follows its length. It returns how many bytes they take.
func PlainViews(dst []vector.View, data []byte) (int, error) {
	at := 0
	for i := range dst {
		length := int(binary.LittleEndian.Uint32(data[at : at+4]))
		start := at + 4
		if at = start + length; at > len(data) {
			return 0, ErrShort
		}
		dst[i] = vector.PaddedView(data, start, length)
	}
	return at, nil
}

// maxExpanded keeps the byte arrays of a batch within reach of a view's offset.
const maxExpanded = 1 << 30

// DeltaArrays decodes byte arrays whose lengths are stored apart
// (DELTA_LENGTH_BYTE_ARRAY) and which may each start with a prefix of the one
// before (DELTA_BYTE_ARRAY).
type DeltaArrays struct {
	hasPrefixes       bool
	prefixes, lengths Delta
	data              []byte
	maxBatch          int

	prefixBatch, lengthBatch []int32
	expanded, previous       []byte
}

// Reset starts on a page's values.
func (a *DeltaArrays) Reset(data []byte, hasPrefixes bool) (err error) {
	a.hasPrefixes, a.previous = hasPrefixes, a.previous[:0]
	if hasPrefixes {
		a.prefixes.Reset(data)
		if data, err = a.prefixes.rest(); err != nil {
			return err
		}
	}
	a.lengths.Reset(data)
	a.data, err = a.lengths.rest()
	// No array is longer than all the suffixes together.
	a.maxBatch = max(maxExpanded/max(len(a.data), 1), 1)
	return err
}

// MaxBatch returns the most arrays that one Read may ask for.
func (a *DeltaArrays) MaxBatch() int { return a.maxBatch }

// Read fills dst with views, and returns their data: the arrays end to end.
func (a *DeltaArrays) Read(dst []vector.View) ([]byte, error) {
	a.lengthBatch = vector.Sized(a.lengthBatch, len(dst))
	if err := ReadDeltas(&a.lengths, a.lengthBatch); err != nil {
		return nil, err
	}
	size := 0
	for _, length := range a.lengthBatch {
		size += int(uint32(length))
	}
	if size > len(a.data) {
		return nil, ErrShort
	}
	data := a.data[:size]
	a.data = a.data[size:]
	if a.hasPrefixes {
		return a.expand(dst, data)
	}
	viewsOf(dst, data, a.lengthBatch)
	return data, nil
}

func viewsOf(dst []vector.View, data []byte, lengths []int32) {
	at := 0
	for i, length := range lengths[:len(dst)] {
		dst[i] = vector.PaddedView(data, at, int(length))
		at += int(length)
	}
}

func (a *DeltaArrays) expand(dst []vector.View, suffixes []byte) ([]byte, error) {
	a.prefixBatch = vector.Sized(a.prefixBatch, len(dst))
	if err := ReadDeltas(&a.prefixes, a.prefixBatch); err != nil {
		return nil, err
	}
	size, before := 0, len(a.previous)
	for i, prefix := range a.prefixBatch {
		if int(uint32(prefix)) > before {
			return nil, errMalformed
		}
		a.lengthBatch[i] += prefix
		before = int(a.lengthBatch[i])
		size += before
	}
	a.expanded = Buffer(a.expanded, size)
	out, previous := a.expanded, a.previous
	for i, length := range a.lengthBatch {
		prefix := int(a.prefixBatch[i])
		copy(out, previous[:prefix])
		suffixes = suffixes[copy(out[prefix:length], suffixes):]
		previous, out = out[:length], out[length:]
	}
	a.previous = append(a.previous[:0], previous...)
	viewsOf(dst, a.expanded, a.lengthBatch)
	return a.expanded, nil
}
