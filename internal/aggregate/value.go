package aggregate

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// value is a number, a text or nothing, in a form without pointers. A text's
// view stands in the place of the coefficient.
type value exact.Number

const (
	textScale   = exact.FloatScale - 1
	absentScale = exact.FloatScale - 2
)

var absent = value{Scale: absentScale}

func textValue(view vector.View) value {
	return value{Coef: exact.Int128{Lo: view.Head, Hi: int64(view.Tail)}, Scale: textScale}
}

// A direction is which end of an order an aggregate looks for.
type direction int

const (
	lowest  direction = -1
	highest direction = 1
)

// datum is a value with its text at hand.
type datum struct {
	number exact.Number
	text   []byte
}

func (d *datum) isText() bool { return d.number.Scale == textScale }

// datumAt returns a row that is not missing.
func datumAt(v *vector.Vector, row int) datum {
	if v.Layout == vector.Views {
		return datum{exact.Number{Scale: textScale}, v.Bytes(row)}
	}
	return datum{number: v.Number(row)}
}

// rank is positive if a lies further in the direction than b, and 0 if they
// are the same. Any number beats any text, which is then a missing marker. Of a
// float and a decimal that are equal, but may print differently, the decimal wins.
func (d direction) rank(a, b *datum) int {
	switch {
	case b.number.Scale == absentScale:
		return 1
	case a.isText() && b.isText():
		return int(d) * bytes.Compare(a.text, b.text)
	case !a.isText() && !b.isText():
		if order := exact.Compare(a.number, b.number); order != 0 {
			return int(d) * order
		}
	}
	return int(min(a.number.Scale, 0) - min(b.number.Scale, 0))
}

// texts keeps the long texts of an accumulator's values.
type texts struct {
	kept vector.Vector
	live int // bytes after the last sweep
}

func (t *texts) keep(d *datum) value {
	if d.isText() {
		return textValue(t.kept.Keep(d.text))
	}
	return value(d.number)
}

// datum returns a value that t keeps; short text stays inside v.
func (t *texts) datum(v *value) datum {
	if v.Scale != textScale {
		return datum{number: exact.Number(*v)}
	}
	return datum{exact.Number{Scale: textScale}, vector.ViewIn(&v.Coef).Bytes(t.kept.Data)}
}

// sweep drops the texts that have been replaced, once that is worth a pass over
// the values, which must be all that refer to t.
func (t *texts) sweep(values []value) {
	if len(t.kept.Data) < 2*t.live+len(values)+64<<10 {
		return
	}
	old := *t
	*t = texts{}
	for i := range values {
		d := old.datum(&values[i])
		values[i] = t.keep(&d)
	}
	t.live = len(t.kept.Data)
}

func (t *texts) clear() {
	t.kept.Reset(vector.Text, vector.Views, 0)
	t.live = 0
}

func (d *datum) encode(dst []byte) []byte {
	dst = binary.AppendVarint(dst, d.number.Scale)
	if d.isText() {
		return append(binary.AppendVarint(dst, int64(len(d.text))), d.text...)
	}
	low := int64(d.number.Coef.Lo)
	return binary.AppendVarint(binary.AppendVarint(dst, low), d.number.Coef.Hi^low>>63)
}

func (d *decoder) datum() datum {
	scale := d.varint()
	if scale == textScale {
		text := d.bytes(int(d.varint()))
		d.failed = d.failed || !utf8.Valid(text)
		return datum{exact.Number{Scale: textScale}, text}
	}
	low := d.varint()
	n := exact.Number{Coef: exact.Int128{Lo: uint64(low), Hi: d.varint() ^ low>>63}, Scale: scale}
	d.failed = d.failed || !n.IsValid()
	return datum{number: n}
}

// counts reports whether a value is one of its column: the missing markers are
// so only in a column that holds other text.
func (o Observed) counts(d *datum) bool {
	return d.number.Scale != absentScale && d.isText() == o.isText()
}
