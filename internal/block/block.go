// Package block packs rows of vectors into bytes and back. A block is what
// waits in memory or in a temporary file between two phases of one run, so it
// is small and quick, and neither checked nor stable across releases.
package block

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// padding ends a block, so that its last values can be read as whole words.
const padding = 16

// An Encoder makes one worker's blocks.
type Encoder struct {
	out   []byte
	taken vector.Vector
	ints  []int64
}

// Encode packs the given rows of flat columns, with a tag of the caller's. The
// block lasts until the next call.
func (e *Encoder) Encode(tag int, columns []*vector.Vector, rows []uint32) []byte {
	out := binary.AppendVarint(e.out[:0], int64(tag))
	out = binary.AppendUvarint(out, uint64(len(rows)))
	out = binary.AppendUvarint(out, uint64(len(columns)))
	v := &e.taken
	for _, column := range columns {
		v.Take(column, rows)
		out = append(out, byte(v.Type), byte(v.Layout), byte(v.Scale))
		out = append(binary.AppendUvarint(out, uint64(len(v.Valid))), v.Valid...)
		switch v.Layout {
		case vector.Views:
			out = e.packText(out, v)
		case vector.Ints:
			out = packInts(out, v.Ints)
		case vector.Floats:
			out = append(out, vector.Cast[byte](v.Floats)...)
		case vector.Numbers:
			out = e.packNumbers(out, v.Numbers)
		}
	}
	e.out = append(out, make([]byte, padding)...)
	return e.out
}

// packInts writes the smallest value, then each one's distance from it in as
// few bytes as the largest needs.
func packInts(out []byte, values []int64) []byte {
	if len(values) == 0 {
		return out
	}
	low, high := values[0], values[0]
	for _, v := range values {
		low, high = min(low, v), max(high, v)
	}
	width := (bits.Len64(uint64(high-low)) + 7) / 8
	out = append(binary.LittleEndian.AppendUint64(out, uint64(low)), byte(width))
	if width == 0 {
		return out
	}
	at := len(out)
	out = vector.Sized(out, at+width*len(values)+8)
	for _, v := range values {
		binary.LittleEndian.PutUint64(out[at:at+8], uint64(v-low))
		at += width
	}
	return out[:at]
}

// packNumbers writes the low words, the high words and the scales in turn.
// The high words are told apart from the low ones' signs, which most equal.
func (e *Encoder) packNumbers(out []byte, numbers []exact.Number) []byte {
	n := len(numbers)
	e.ints = vector.Sized(e.ints[:0], 3*n)
	for i, number := range numbers {
		low := int64(number.Coef.Lo)
		e.ints[i], e.ints[n+i], e.ints[2*n+i] = low, number.Coef.Hi^low>>63, number.Scale
	}
	return packInts(packInts(packInts(out, e.ints[:n]), e.ints[n:2*n]), e.ints[2*n:])
}

func (e *Encoder) packText(out []byte, v *vector.Vector) []byte {
	e.ints = vector.Sized(e.ints[:0], len(v.Views))
	lengths, total := e.ints, 0
	for i, view := range v.Views[:len(lengths)] {
		lengths[i] = int64(view.Len())
		total += view.Len()
	}
	out = packInts(out, lengths)
	at := len(out)
	out = vector.Sized(out, at+total+vector.MaxInline)
	for _, view := range v.Views {
		if view.Len() <= vector.MaxInline {
			room := out[at : at+vector.MaxInline]
			binary.LittleEndian.PutUint32(room, uint32(view.Head>>32))
			binary.LittleEndian.PutUint64(room[4:], view.Tail)
		} else {
			copy(out[at:], v.Data[view.Offset():][:view.Len()])
		}
		at += view.Len()
	}
	return out[:at]
}
