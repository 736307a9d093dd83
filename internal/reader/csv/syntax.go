// Package csv turns delimited text into columns of string views.
//
// Detect settles a file's Dialect from its top, once. The bytes below the
// header are then read in Blocks of any size, by many workers at once. Each
// works out where its block's last row ends, both if the block begins inside
// quotes and if it does not; a Stitcher, which sees the blocks in order, only
// picks the true answer and passes the unfinished row on. No row is parsed on
// a guess.
//
// A Parser takes a block's whole rows a few kilobytes at a time: a vector
// scanner lists where the fields start, and one pass for each wanted column
// makes views of them. What is odd goes down a slower path by itself: a chunk
// with a stray quote to splitRow, which defines the grammar, and a field that
// needs trimming or unescaping to Parser.mend.
package csv

import "bytes"

const quote = '"'

// Classes of bytes.
const (
	endsField = 1 << iota
	endsRow
	padding // may surround a field
	filler  // may be all that an empty row holds
)

// dosEnd is the Ctrl-Z with which some Windows programs end a file.
const dosEnd = 0x1a

// syntax is how a file's text divides into rows and fields. All text that its
// methods take ends with a line break.
type syntax struct {
	separator  byte
	whitespace bool   // runs of spaces and tabs separate fields
	comment    []byte // starts a line that is not a row
	class      [256]uint8
}

func newSyntax(separator byte, whitespace bool, comment string) *syntax {
	s := &syntax{separator: separator, whitespace: whitespace, comment: []byte(comment)}
	s.class['\n'], s.class['\r'], s.class[dosEnd] = endsField|endsRow|filler, endsField|endsRow|filler, filler
	s.class[' '], s.class['\t'] = padding|filler, padding|filler
	if whitespace {
		s.class[' '] |= endsField
		s.class['\t'] |= endsField
	} else {
		s.class[separator] = endsField | filler
	}
	return s
}

// rowKind is what splitRow found.
type rowKind uint8

const (
	wellFormed rowKind = iota
	commentLine
	unclosedQuote // the row is taken to end with the line on which the quote opens
	textAfterQuote
)

// splitRow appends, for each field of the row that starts at data[at], where
// the next field starts; for the last, that is the next row. It lists only a
// few fields beyond maxColumns.
func (s *syntax) splitRow(data []byte, at int, starts []uint32) ([]uint32, rowKind) {
	if s.isComment(data[at:]) {
		return append(starts, uint32(lineEnd(data, at))), commentLine
	}
	kind, limit := wellFormed, len(starts)+maxColumns
	for {
		at = s.skipPadding(data, at)
		if data[at] == quote {
			closed := afterQuotes(data, at+1)
			if closed < 0 {
				return append(starts, uint32(lineEnd(data, at))), unclosedQuote
			}
			if at = closed; !s.whitespace {
				at = s.skipPadding(data, at)
			}
			if s.class[data[at]]&endsField == 0 {
				kind = textAfterQuote
			}
		}
		for s.class[data[at]]&endsField == 0 {
			at++
		}
		if s.whitespace {
			at = s.skipPadding(data, at)
		}
		if isBreak(data[at]) {
			return append(starts, uint32(lineEnd(data, at))), kind
		}
		if !s.whitespace {
			at++
		}
		if len(starts) < limit {
			starts = append(starts, uint32(at))
		}
	}
}

func (s *syntax) skipPadding(data []byte, at int) int {
	for s.class[data[at]]&padding != 0 {
		at++
	}
	return at
}

func (s *syntax) isComment(line []byte) bool {
	return len(s.comment) > 0 && bytes.HasPrefix(line, s.comment)
}

// isEmpty reports whether text holds only separators and white space.
func (s *syntax) isEmpty(text []byte) bool {
	for _, c := range text {
		if s.class[c]&filler == 0 {
			return false
		}
	}
	return true
}

// content returns the bounds of the text in the well-formed field from start
// up to the next one: what is inside its quotes, or else all of it, without
// its padding if trim is set.
func (s *syntax) content(data []byte, start, next int, trim bool) (from, to int, quoted bool) {
	end := next - 1
	if end > start && data[end-1] == '\r' {
		end--
	}
	from, to = start, end
	for from < to && s.class[data[from]]&padding != 0 {
		from++
	}
	for from < to && s.class[data[to-1]]&padding != 0 {
		to--
	}
	switch {
	case to-from >= 2 && data[from] == quote:
		return from + 1, to - 1, true
	case trim || s.whitespace:
		return from, to, false
	}
	return start, end, false
}

// afterQuotes returns where the quoted text that data[at] lies in has ended,
// or -1 if it does not.
func afterQuotes(data []byte, at int) int {
	for {
		i := bytes.IndexByte(data[at:], quote)
		if i < 0 {
			return -1
		}
		if at += i + 1; data[at] != quote {
			return at
		}
		at++
	}
}

// appendUnescaped appends quoted text with each pair of quotes made one.
func appendUnescaped(dst, text []byte) []byte {
	for {
		i := bytes.IndexByte(text, quote)
		if i < 0 || i+1 == len(text) {
			return append(dst, text...)
		}
		dst, text = append(dst, text[:i+1]...), text[i+2:]
	}
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// lineEnd returns where the line after the one that holds data[at] starts.
func lineEnd(data []byte, at int) int {
	for !isBreak(data[at]) {
		at++
	}
	if data[at] == '\r' && at+1 < len(data) && data[at+1] == '\n' {
		at++
	}
	return at + 1
}

// lastLineEnd returns where the last line break in text ends, or 0.
func lastLineEnd(text []byte) int {
	end := len(text)
	for end > 0 && !isBreak(text[end-1]) {
		end--
	}
	return end
}

// WholeLines returns text, which was cut from a longer one, up to its last
// line break. A CR at the very end is left out, as an LF may follow.
func WholeLines(text []byte) []byte {
	return text[:lastLineEnd(bytes.TrimSuffix(text, []byte{'\r'}))]
}

// CountLines returns the number of line breaks in text.
func CountLines(text []byte) int64 {
	lines := bytes.Count(text, []byte{'\n'})
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return int64(lines)
		}
		if text = text[i+1:]; len(text) == 0 || text[0] != '\n' {
			lines++
		}
	}
}

// AppendField appends text as a field of comma-separated text.
func AppendField(dst, text []byte) []byte {
	if !bytes.ContainsAny(text, ",\"\r\n") {
		return append(dst, text...)
	}
	return append(append(append(dst, quote), bytes.ReplaceAll(text, []byte{quote}, []byte{quote, quote})...), quote)
}
