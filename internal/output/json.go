package output

import (
	"github.com/groupby-dev/groupby/internal/vector"
)

// jsonSyntax returns the syntax of an object on each line, in an array or bare.
func jsonSyntax(columns []Column, opts Options, inArray bool) *syntax {
	s := newSyntax(columns, opts, "{", ",", "}\n")
	if inArray {
		s = newSyntax(columns, opts, ",\n{", ",", "}")
		s.header, s.footer, s.skipFirst = "[", "\n]\n", len(",")
	}
	s.isJSON = true
	for i, column := range columns {
		s.leads[i] += string(appendJSONString(nil, []byte(column.Name))) + ":"
	}
	return s
}

// fitForJSON returns the JSON values of the printed forms in v.
func (c *cells) fitForJSON(v *vector.Vector, t vector.Type) *vector.Vector {
	switch {
	case t == vector.Bool:
		return c.rewrite(v, "null", func(dst, text []byte) []byte { return append(dst, text...) })
	case t.IsNumber():
		if allFinite(v) {
			return v
		}
		return c.rewrite(v, "null", appendJSONNumber)
	case !v.HasMissing() && needNoEscapes(v):
		c.inQuotes = true
		return v
	}
	return c.rewrite(v, "null", appendJSONString)
}

func allFinite(v *vector.Vector) bool {
	for i := range v.Views {
		if !isFinite(v.Bytes(i)) {
			return false
		}
	}
	return true
}

func appendJSONNumber(dst, printed []byte) []byte {
	if isFinite(printed) {
		return append(dst, printed...)
	}
	return appendJSONString(dst, printed)
}

func needNoEscapes(v *vector.Vector) bool {
	var found uint64
	for i, view := range v.Views {
		if length := view.Len(); length <= vector.MaxInline {
			mask := &textBits[length&15]
			found |= bytesToEscape(view.Head|lengthBits)&mask.Head | bytesToEscape(view.Tail)&mask.Tail
			continue
		}
		for _, b := range v.Bytes(i) {
			if needsEscape(b) {
				return false
			}
		}
	}
	return found == 0
}

// bytesToEscape is needsEscape for the bytes of a word.
func bytesToEscape(word uint64) uint64 {
	return bytesBelow(word, ' ') | bytesEqual(word, '"') | bytesEqual(word, '\\')
}

func needsEscape(b byte) bool { return b < ' ' || b == '"' || b == '\\' }

// appendJSONString takes valid UTF-8. Unlike encoding/json it allocates nothing.
func appendJSONString(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, b := range text {
		switch {
		case !needsEscape(b):
			dst = append(dst, b)
		case b == '\n':
			dst = append(dst, `\n`...)
		case b == '\r':
			dst = append(dst, `\r`...)
		case b == '\t':
			dst = append(dst, `\t`...)
		case b < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
		default:
			dst = append(dst, '\\', b)
		}
	}
	return append(dst, '"')
}
