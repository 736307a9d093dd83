package encoding

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/vector"
)

// PlainViews fills dst with views into data of the byte arrays at its start,
// each of which follows its length. It returns how many bytes they take.
func PlainViews(dst []vector.View, data []byte) (int, error) {
	done, at := equalLengthViews(dst, data)
	dst = dst[done:]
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

// equalLengthViews is PlainViews for as long as the arrays have one length, as
// codes and identifiers do: it need not wait for a length to find the next.
func equalLengthViews(dst []vector.View, data []byte) (done, size int) {
	if len(data) < 4 {
		return 0, 0
	}
	length := binary.LittleEndian.Uint32(data)
	stride := 4 + int(length)
	// A length and the bytes after it are laid out as a view is.
	used := uint(8 * min(stride, 16))
	headMask, tailMask, offset, step := uint64(1)<<used-1, uint64(1)<<(max(used, 64)-64)-1, uint64(0), uint64(0)
	if length > vector.MaxInline {
		tailMask, offset, step = 0, vector.View{}.At(4).Tail, vector.View{}.At(stride).Tail
	}
	dst = dst[:min(len(dst), len(data)/stride)]
	for i := range dst {
		words := (*[16]byte)(data[size : size+16])
		head := binary.LittleEndian.Uint64(words[:])
		if uint32(head) != length {
			return i, size
		}
		dst[i] = vector.View{Head: head & headMask, Tail: binary.LittleEndian.Uint64(words[8:])&tailMask | offset}
		size, offset = size+stride, offset+step
	}
	return len(dst), size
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
	a.hasPrefixes, a.previous = hasPrefixes, Buffer(a.previous, 0)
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
		suffix := int(length) - prefix
		copyOver(out, previous, prefix)
		copyOver(out[prefix:], suffixes, suffix)
		previous, out, suffixes = out[:length], out[length:], suffixes[suffix:]
	}
	a.previous = append(Buffer(a.previous, len(previous))[:0], previous...)
	viewsOf(dst, a.expanded, a.lengthBatch)
	return a.expanded, nil
}

// copyOver copies n bytes, and may spoil those after them. A short copy then
// has no branch on its length.
func copyOver(dst, src []byte, n int) {
	const short = 32
	if n > short {
		copy(dst[:n], src)
		return
	}
	chunk := [short]byte(src[:short])
	*(*[short]byte)(dst[:short]) = chunk
}
