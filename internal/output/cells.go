package output

import (
	"github.com/groupby-dev/groupby/internal/vector"
)

// cells is one column of a block of rows, as it will be written.
type cells struct {
	views []vector.View
	data  []byte
	// inQuotes says that the punctuation is to put quotes around every cell.
	inQuotes bool

	window, printed, escaped vector.Vector
	rounder                  rounder
	text                     []byte
}

// fill sets c to rows start to end of v.
func (c *cells) fill(v *vector.Vector, start, end int, column *Column, s *syntax) {
	c.window = window(v, start, end)
	if column.Rounded {
		v = c.rounder.round(&c.window, s.decimals)
	} else {
		v = c.window.Printed(&c.printed)
	}
	c.inQuotes = false
	switch isText := column.Type <= vector.Marker; {
	case s.isJSON:
		v = c.fitForJSON(v, column.Type)
	case isText && !s.isPlain(v):
		v = c.rewrite(v, "", s.appendText)
	}
	c.views, c.data = v.Views, v.Data
}

// rewrite returns what appendCell makes of each row of v that is not missing.
func (c *cells) rewrite(v *vector.Vector, missing string, appendCell func(dst, text []byte) []byte) *vector.Vector {
	c.escaped.Make(vector.Text, vector.Views, 0, v.Len())
	for i := range c.escaped.Views {
		if v.IsMissing(i) {
			c.text = append(c.text[:0], missing...)
		} else {
			c.text = appendCell(c.text[:0], v.Bytes(i))
		}
		c.escaped.Views[i] = c.escaped.Keep(c.text)
	}
	return &c.escaped
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
	// lengthBits, set in a view's head, keep its length from being taken for text.
	lengthBits = 1<<32 - 1
)

// textBits has, for each length of a short text, the high bit of each of its bytes in its view.
var textBits = [16]vector.View{
	1: {Head: 0x80 << 32}, 2: {Head: 0x8080 << 32}, 3: {Head: 0x808080 << 32}, 4: {Head: 0x80808080 << 32},
	5: {Head: 0x80808080 << 32, Tail: highBits >> 56}, 6: {Head: 0x80808080 << 32, Tail: highBits >> 48},
	7: {Head: 0x80808080 << 32, Tail: highBits >> 40}, 8: {Head: 0x80808080 << 32, Tail: highBits >> 32},
	9: {Head: 0x80808080 << 32, Tail: highBits >> 24}, 10: {Head: 0x80808080 << 32, Tail: highBits >> 16},
	11: {Head: 0x80808080 << 32, Tail: highBits >> 8}, 12: {Head: 0x80808080 << 32, Tail: highBits},
}

// bytesBelow sets the high bit of at least one byte of word if any is below
// limit. It sets none in front of the first such byte.
func bytesBelow(word uint64, limit byte) uint64 { return (word - lowBits*uint64(limit)) &^ word }

// bytesEqual is bytesBelow for bytes that equal b.
func bytesEqual(word uint64, b byte) uint64 { return bytesBelow(word^(lowBits*uint64(b)), 1) }
