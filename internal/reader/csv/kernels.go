package csv

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/vector"
)

// kernels are the inner loops, for one kind of processor.
type kernels struct {
	name string
	scan scanner
	// views sets each of out to the view of a field of data: the first begins
	// at starts[0] and the others width starts further each. It drops a CR
	// and, if unquote is set, quotes. It lists in odd, and counts, the rows
	// that it leaves to the caller: those that are empty or may need more.
	views func(out []vector.View, data []byte, starts []uint32, width int, unquote bool, odd []uint32) int
	// regularRows copies to rowStarts the start of each row, for as long as the
	// row ends after width fields and begins with a byte that is not filler. It
	// returns how many it copied.
	regularRows func(rowStarts []uint32, data []byte, starts []uint32, width int, class *[256]uint8) int
	// simpleText reports whether text, a multiple of stride long and with one
	// more byte of capacity, has only ASCII and isSimpleLead letters.
	simpleText func(text []byte) bool
}

var portable = kernels{"portable", classifier(classifyWords).scan, viewsPortable, regularRowsPortable, simpleTextPortable}

// fastest is the best that this machine can run.
var fastest = supported()[0]

func viewsPortable(out []vector.View, data []byte, starts []uint32, width int, unquote bool, odd []uint32) int {
	found := 0
	for i := range out {
		start, end := int(starts[i*width]), int(starts[i*width+1])-1
		if start < end && data[end-1] == '\r' {
			end--
		}
		if start == end || data[start] <= quote || data[end-1] <= quote {
			if !unquote || end-start <= 2 || data[start] != quote {
				odd[found] = uint32(i)
				found++
				continue
			}
			start, end = start+1, end-1
		}
		out[i] = vector.PaddedView(data, start, end-start)
	}
	return found
}

func regularRowsPortable(rowStarts []uint32, data []byte, starts []uint32, width int, class *[256]uint8) int {
	start := starts[0]
	for i := range rowStarts {
		next := starts[(i+1)*width]
		if class[data[start]]&filler != 0 || class[data[next-1]]&endsRow == 0 {
			return i
		}
		rowStarts[i], start = start, next
	}
	return len(rowStarts)
}

// isSimpleLead reports whether c starts a two-byte Latin or Cyrillic letter.
// None of those is a space, or changes under NFC next to another.
func isSimpleLead(c byte) bool { return c >= 0xc3 && c <= 0xcb || c&^1 == 0xd0 }

func isContinuation(c byte) bool { return c&0xc0 == 0x80 }

func simpleTextPortable(text []byte) bool {
	ahead := text[:len(text)+1]
	for at := 0; at < len(text); at += 8 {
		if binary.LittleEndian.Uint64(text[at:])&highBits|uint64(ahead[at+8]&0x80) == 0 {
			continue
		}
		for i, c := range text[at : at+8] {
			if lead := isSimpleLead(c); lead != isContinuation(ahead[at+i+1]) || c >= 0xc0 && !lead {
				return false
			}
		}
	}
	return len(text) == 0 || !isContinuation(text[0])
}
