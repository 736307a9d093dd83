package block

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Decoder reads one worker's blocks.
type Decoder struct {
	columns []*vector.Vector
	ints    []int64
	block   []byte
	at      int
}

// Decode returns a block's tag and columns, which borrow from it and last
// until the next call.
func (d *Decoder) Decode(block []byte) (tag int, columns []*vector.Vector) {
	signed, n := binary.Varint(block)
	d.block, d.at = block, n
	rows := d.count()
	d.columns = vector.Resized(d.columns, d.count())
	for _, v := range d.columns {
		shape := d.next(3)
		v.Make(vector.Type(shape[0]), vector.Layout(shape[1]), int(shape[2]), rows)
		v.Valid = append(v.Valid, d.next(d.count())...)
		switch v.Layout {
		case vector.Views:
			d.unpackText(v)
		case vector.Ints:
			d.unpackInts(v.Ints)
		case vector.Floats:
			copy(vector.Cast[byte](v.Floats), d.next(8*rows))
		case vector.Numbers:
			d.unpackNumbers(v.Numbers)
		}
	}
	return int(signed), d.columns
}

func (d *Decoder) count() int {
	value, n := binary.Uvarint(d.block[d.at:])
	d.at += n
	return int(value)
}

func (d *Decoder) next(n int) []byte {
	d.at += n
	return d.block[d.at-n : d.at]
}

func (d *Decoder) unpackNumbers(numbers []exact.Number) {
	n := len(numbers)
	d.ints = vector.Sized(d.ints[:0], 3*n)
	for part := range 3 {
		d.unpackInts(d.ints[part*n:][:n])
	}
	for i, low := range d.ints[:n] {
		numbers[i] = exact.Number{Coef: exact.Int128{Lo: uint64(low), Hi: d.ints[n+i] ^ low>>63}, Scale: d.ints[2*n+i]}
	}
}
