package key

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/vector"
)

// slack follows each joined key, so that a short part can be written as whole
// words without touching the next key.
const slack = 16

// An Encoder turns one worker's key columns into keys.
type Encoder struct {
	keys   Batch
	parts  []*part
	texts  []*vector.Vector
	starts []int
	ends   []int
	joined []byte
	views  []vector.View
}

// part prints one key column, and a dictionary's entries only once.
type part struct {
	rows, entries printer
	taken         vector.Vector
	dict, printed *vector.Vector
	size          int // of the dictionary when it was printed
}

// Encode returns the keys of the rows, not yet hashed. They borrow from the
// columns and last until the next call. With no columns, every key is empty.
func (e *Encoder) Encode(columns []*vector.Vector, rows int) *Batch {
	for len(e.parts) < len(columns) {
		e.parts = append(e.parts, new(part))
	}
	e.texts = e.texts[:0]
	for i, column := range columns {
		e.texts = append(e.texts, e.parts[i].print(column))
	}
	if len(columns) == 1 {
		e.keys.Vector = vector.Vector{Views: e.texts[0].Views, Data: e.texts[0].Data}
	} else {
		e.join(rows)
	}
	return &e.keys
}

func (p *part) print(column *vector.Vector) *vector.Vector {
	if column.Layout != vector.Codes {
		return p.rows.print(column)
	}
	if p.dict != column.Dict || p.size != column.Dict.Len() {
		if column.Dict.Len() > 64*len(column.Codes) {
			return p.rows.print(column.Flat(&p.taken))
		}
		p.dict, p.size, p.printed = column.Dict, column.Dict.Len(), p.entries.print(column.Dict)
	}
	p.taken.Take(p.printed, column.Codes)
	return &p.taken
}

func (e *Encoder) join(rows int) {
	e.starts, e.ends = vector.Sized(e.starts[:0], rows), vector.Sized(e.ends[:0], rows)
	starts, ends := e.starts, e.ends[:len(e.starts)]
	clear(ends)
	for _, text := range e.texts {
		for i, view := range text.Views[:len(ends)] {
			ends[i] += view.Len()
		}
	}
	size, extra := 0, len(e.texts)+slack
	for i, length := range ends {
		starts[i], ends[i] = size, size
		size += length + extra
	}
	e.joined = vector.Sized(e.joined[:0], size)
	for _, text := range e.texts {
		writePart(e.joined, ends, text)
	}
	joined, trailing := e.joined, min(len(e.texts), 1)
	views := vector.Sized(e.views[:0], rows)
	for i, start := range starts {
		views[i] = vector.PaddedView(joined, start, ends[i]-start-trailing)
	}
	e.views = views
	e.keys.Vector = vector.Vector{Views: views, Data: joined}
}

// writePart writes each row's text and a separator at its end, and moves that on.
func writePart(joined []byte, ends []int, text *vector.Vector) {
	for i, view := range text.Views[:len(ends)] {
		if view.Len() <= vector.MaxInline {
			ends[i] = writeShort(joined, ends[i], view)
		} else {
			ends[i] = writeText(joined, ends[i], view, text.Data)
		}
	}
}

// writeText writes a text and a separator, and returns where that ends.
func writeText(dst []byte, at int, view vector.View, data []byte) int {
	if view.Len() <= vector.MaxInline {
		return writeShort(dst, at, view)
	}
	at += copy(dst[at:], data[view.Offset():][:view.Len()])
	dst[at] = separator
	return at + 1
}

// writeShort is writeText for a short text, in whole words; it needs the slack.
func writeShort(dst []byte, at int, view vector.View) int {
	room := (*[slack]byte)(dst[at : at+slack])
	binary.LittleEndian.PutUint32(room[:], uint32(view.Head>>32))
	binary.LittleEndian.PutUint64(room[4:], view.Tail)
	room[view.Head&15] = separator
	return at + view.Len() + 1
}
