package output

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/vector"
)

const byteOrderMark = "\uFEFF"

// csvSyntax returns the syntax of the format csv, tsv or excel.
func csvSyntax(columns []Column, opts Options, name string) *syntax {
	separator := ","
	if name == "tsv" {
		separator = "\t"
	}
	s, q := newSyntax(columns, opts, "", separator, "\n"), new(quoter)
	q.quoteFor(separator + "\"\r\n")
	if name == "excel" {
		// A spreadsheet may be set to split at these, which would start a new cell.
		q.quoteFor(";\t")
		s.header, s.appendText = byteOrderMark, q.appendDefused
	} else {
		s.isPlain, s.appendText = q.isPlain, q.appendField
	}
	if !opts.NoHeader {
		s.header += s.names()
	}
	return s
}

// quoter writes CSV fields.
type quoter struct{ special [256]bool }

func (q *quoter) quoteFor(special string) {
	for _, b := range []byte(special) {
		q.special[b] = true
	}
}

// needsQuotes reports whether text would not read back the same without them.
func (q *quoter) needsQuotes(text []byte) bool {
	if len(text) == 0 || isBlank(text[0]) || isBlank(text[len(text)-1]) {
		return true
	}
	for len(text) >= 8 && bytesBelow(binary.LittleEndian.Uint64(text), ','+1)&highBits == 0 && !q.special[';'] {
		text = text[8:]
	}
	for _, b := range text {
		if q.special[b] {
			return true
		}
	}
	return false
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// isPlain leans on the comma being the highest byte that can call for quotes:
// a short text with none at or below it is cleared in its view.
func (q *quoter) isPlain(v *vector.Vector) bool {
	for i, view := range v.Views {
		if length := view.Len(); uint(length-1) < vector.MaxInline {
			mask := &textBits[length&15]
			if bytesBelow(view.Head|lengthBits, ','+1)&mask.Head|bytesBelow(view.Tail, ','+1)&mask.Tail == 0 {
				continue
			}
		}
		if q.needsQuotes(v.Bytes(i)) && !v.IsMissing(i) {
			return false
		}
	}
	return true
}

func (q *quoter) appendField(dst, text []byte) []byte {
	if !q.needsQuotes(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, b := range text {
		if dst = append(dst, b); b == '"' {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"')
}

// appendDefused puts an apostrophe before text that a spreadsheet would take for a formula.
func (q *quoter) appendDefused(dst, text []byte) []byte {
	first, _ := utf8.DecodeRune(bytes.TrimLeft(text, " "))
	if strings.ContainsRune("=+-@\t\r\n＝＋－＠", first) {
		text = append([]byte{'\''}, text...)
	}
	return q.appendField(dst, text)
}
