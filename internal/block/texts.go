package block

import (
	"encoding/binary"
	"slices"

	"github.com/groupby-dev/groupby/internal/vector"
)

// overrun is how far past a text's end it may be read or written as whole words.
const overrun = 32

// packText writes the size of the texts, the texts, and then their lengths.
func (e *Encoder) packText(out []byte, v *vector.Vector, rows []uint32) []byte {
	e.ints = vector.Sized(e.ints[:0], len(rows))
	// Gathering first lets the cache misses overlap. The spare views are overrun.
	e.views = vector.Sized(e.views[:0], len(rows)+overrun/16)[:len(rows)]
	vector.Gather(e.views, v.Views, rows)
	out = binary.LittleEndian.AppendUint64(out, 0)
	start := len(out)
	for i := 0; i < len(rows); i++ {
		done, size := copyTexts(out[len(out):cap(out)], e.ints[i:], e.views[i:], v.Data[:cap(v.Data)])
		if i, out = i+done, out[:len(out)+size]; i < len(rows) {
			text := v.Bytes(int(rows[i]))
			out, e.ints[i] = append(slices.Grow(out, len(text)+overrun), text...), int64(len(text))
		}
	}
	binary.LittleEndian.PutUint64(out[start-8:], uint64(len(out)-start))
	return packInts(out, e.ints)
}

// copyTextsPortable copies the texts to out and notes their lengths.
// It returns how many rows and bytes that was, and may stop at any row.
func copyTextsPortable(out []byte, lengths []int64, views []vector.View, data []byte) (done, size int) {
	for i, view := range views {
		if size+view.Len()+overrun > len(out) {
			return i, size
		}
		if view.Len() <= vector.MaxInline {
			room := out[size : size+vector.MaxInline]
			binary.LittleEndian.PutUint32(room, uint32(view.Head>>32))
			binary.LittleEndian.PutUint64(room[4:], view.Tail)
		} else {
			copy(out[size:], data[view.Offset():][:view.Len()])
		}
		lengths[i], size = int64(view.Len()), size+view.Len()
	}
	return len(views), size
}

func (d *Decoder) unpackText(v *vector.Vector) {
	size := int(binary.LittleEndian.Uint64(d.next(8)))
	start := d.at
	d.at += size
	d.ints = vector.Sized(d.ints[:0], len(v.Views))
	d.unpackInts(d.ints)
	v.Data = d.block[start : start+size]
	viewTexts(v.Views[:len(d.ints)], d.ints, v.Data)
}

// viewTextsPortable cuts data, which has padding after it, into texts of the given lengths.
func viewTextsPortable(views []vector.View, lengths []int64, data []byte) {
	at := 0
	for i, length := range lengths {
		views[i] = vector.PaddedView(data, at, int(length))
		at += int(length)
	}
}
