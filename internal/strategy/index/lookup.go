package index

import (
	"errors"
	"strconv"

	"github.com/groupby-dev/groupby/internal/key"
)

// Lookup is an array indexed by a whole-number key. It covers the keys' range,
// wherever that lies. The zero Lookup is empty.
type Lookup struct {
	numbered
	// Each of these holds a key's number + 1, or 0.
	cells          []uint32
	missing, empty uint32
	// cells[0] is for base; low and high are the extremes of the keys.
	base, low, high int64
}

const (
	// maxRange makes the array at most some hundred MiB.
	maxRange = 1 << 24
	// maxDigits keeps differences between keys from overflowing.
	maxDigits = 18
)

// errNotLookup names no key: which one a worker meets first differs from run to run.
var errNotLookup = errors.New("lookup-table needs one key of plainly written whole numbers (no 007, +7 or 7.0) " +
	"of up to 18 digits, within a range of 16,777,216; use --strategy hash-map")

// Assign implements Index.
func (l *Lookup) Assign(keys *key.Batch, ids []uint32) error {
	for row := range ids {
		var cell *uint32
		if value, ok := plainInteger(keys.Bytes(row)); ok && l.cover(value) {
			cell = &l.cells[value-l.base]
		} else if view := keys.Views[row]; key.IsMissing(view) {
			cell = &l.missing
		} else if view.Len() == 0 {
			cell = &l.empty
		} else {
			return errNotLookup
		}
		if *cell == 0 {
			*cell = l.keys.Add(keys, row) + 1
		}
		ids[row] = *cell - 1
	}
	return nil
}

// plainInteger reads a number only in its one printed form, since any other
// spelling is another key.
func plainInteger(text []byte) (int64, bool) {
	if value, ok := key.Unpack(text); ok {
		return value, value > -1e18 && value < 1e18
	}
	digits := text
	if len(text) > 0 && text[0] == '-' {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > maxDigits || digits[0] < '0' || digits[0] > '9' || digits[0] == '0' && len(text) > 1 {
		return 0, false
	}
	value, err := strconv.Atoi(string(text))
	return int64(value), err == nil
}

// cover makes a cell for the value, unless the range would be too wide.
func (l *Lookup) cover(value int64) bool {
	if len(l.cells) == 0 {
		l.cells, l.base, l.low, l.high = append(l.cells, 0), value, value, value
	}
	low, high := min(l.low, value), max(l.high, value)
	if high-low >= maxRange {
		return false
	}
	if uint64(value-l.base) >= uint64(len(l.cells)) {
		margin := (high - low) / 4
		cells, base := make([]uint32, int(high-low+2*margin)+1), low-margin
		copy(cells[l.low-base:], l.cells[l.low-l.base:l.high-l.base+1])
		l.cells, l.base = cells, base
	}
	l.low, l.high = low, high
	return true
}

// Size implements Index.
func (l *Lookup) Size() int { return l.size() + 4*len(l.cells) }

// Reset implements Index.
func (l *Lookup) Reset() {
	l.keys.Clear()
	l.cells, l.missing, l.empty = l.cells[:0], 0, 0
}
