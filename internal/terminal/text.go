// Package terminal lays out text for people: it makes users' text harmless to
// print, measures it in screen cells rather than bytes, and draws bars, colour
// and the progress line.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// AppendEscaped appends text with Go's escapes in place of whatever could move
// the cursor, start an escape sequence or reorder the line.
func AppendEscaped(dst, text []byte) []byte {
	if isPlain(text) {
		return append(dst, text...)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			quoted := strconv.Quote(string(text[:size]))
			dst = append(dst, quoted[1:len(quoted)-1]...)
		} else {
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

// Escape is AppendEscaped for a string.
func Escape(text string) string { return string(AppendEscaped(nil, []byte(text))) }

// isPlain reports whether text is all printable ASCII.
func isPlain[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

// Width returns how many cells escaped text takes on the screen.
func Width[T string | []byte](text T) int {
	if isPlain(text) {
		return len(text)
	}
	return uniseg.StringWidth(string(text))
}

// AppendSpaces appends n spaces, or none if n is negative.
func AppendSpaces(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, ' ')
	}
	return dst
}

// AlignLeft pads text on the right to width cells.
func AlignLeft(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-Width(text)))
}

// AlignRight pads text on the left to width cells.
func AlignRight(text string, width int) string {
	return strings.Repeat(" ", max(0, width-Width(text))) + text
}

// Cut returns text, ending in an ellipsis if it would take over width cells.
func Cut(text string, width int) string {
	end, used, state := 0, 0, -1
	for rest := text; rest != ""; {
		var cells int
		_, rest, cells, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if used += cells; used < width {
			end = len(text) - len(rest)
		} else if used > width {
			return text[:end] + "…"
		}
	}
	return text
}

// Wrap breaks text at spaces into lines of at most width cells, where it can.
func Wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && Width(lines[last])+1+Width(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
