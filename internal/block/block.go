// Package block packs rows of vectors into bytes and back. A block is what
// waits in memory or in a temporary file between two phases of one run, so it
// is small and quick, and neither checked nor stable across releases.
package block

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// padding ends a block, so that its last values can be read as whole words.
const padding = 16

// These loops have twins in assembly, which take their place where they can run.
var (
	copyTexts = copyTextsPortable
	viewTexts = viewTextsPortable
	narrow    = narrowPortable
	widen     = widenPortable
	bounds    = boundsPortable
)

// An Encoder makes one worker's blocks.
type Encoder struct {
	out   []byte
	valid []byte
	views []vector.View
	ints  []int64
}

// Encode packs the given rows of flat columns, with a tag of the caller's. The
// block lasts until the next call.
func (e *Encoder) Encode(tag int, columns []*vector.Vector, rows []uint32) []byte {
	out := binary.AppendVarint(e.out[:0], int64(tag))
	out = binary.AppendUvarint(out, uint64(len(rows)))
	out = binary.AppendUvarint(out, uint64(len(columns)))
	for _, v := range columns {
		e.valid = v.TakeValid(e.valid, rows)
		out = append(out, byte(v.Type), byte(v.Layout), byte(v.Scale))
		out = append(binary.AppendUvarint(out, uint64(len(e.valid))), e.valid...)
		switch v.Layout {
		case vector.Views:
			out = e.packText(out, v, rows)
		case vector.Ints:
			e.ints = vector.Sized(e.ints[:0], len(rows))
			vector.Gather(e.ints, v.Ints, rows)
			out = packInts(out, e.ints)
		case vector.Floats:
			at := len(out)
			out = vector.Sized(out, at+8*len(rows))
			vector.Gather(vector.Cast[float64](out[at:]), v.Floats, rows)
		case vector.Numbers:
			out = e.packNumbers(out, v.Numbers, rows)
		}
	}
	e.out = append(out, make([]byte, padding)...)
	return e.out
}

// packNumbers writes the low words, the high words and the scales in turn.
// The high words are told apart from the low ones' signs, which most equal.
func (e *Encoder) packNumbers(out []byte, numbers []exact.Number, rows []uint32) []byte {
	n := len(rows)
	e.ints = vector.Sized(e.ints[:0], 3*n)
	for i, row := range rows {
		number := &numbers[row]
		low := int64(number.Coef.Lo)
		e.ints[i], e.ints[n+i], e.ints[2*n+i] = low, number.Coef.Hi^low>>63, number.Scale
	}
	return packInts(packInts(packInts(out, e.ints[:n]), e.ints[n:2*n]), e.ints[2*n:])
}
