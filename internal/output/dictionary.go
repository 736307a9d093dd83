package output

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// maxEntries bounds the work lost on a column whose values hardly repeat.
	maxEntries = 1 << 13
	slotCount  = 4 * maxEntries
)

// dictionary numbers the distinct values of a Parquet column chunk, in the order that they come.
type dictionary struct {
	entries []vector.View
	codes   []uint16
	slots   *[slotCount]uint16 // an entry's number, from 1
}

// build reports whether the values repeat enough for a dictionary to pay.
func (d *dictionary) build(values []vector.View, data []byte, isText bool) bool {
	if d.slots == nil {
		d.slots = new([slotCount]uint16)
	}
	clear(d.slots[:])
	d.entries, d.codes = d.entries[:0], vector.Sized(d.codes, len(values))
	slots, codes, limit := d.slots, d.codes, min(maxEntries, len(values)/2)
	for i := range values {
		value := &values[i]
		isLong := isText && value.Len() > vector.MaxInline
		slot := key.Mix(value.Head, value.Tail)
		if isLong {
			slot = key.HashView(*value, data)
		}
		for ; ; slot++ {
			number := slots[slot%slotCount]
			if number == 0 {
				if len(d.entries) == limit {
					return false
				}
				d.entries = append(d.entries, *value)
				number = uint16(len(d.entries))
				slots[slot%slotCount] = number
			}
			entry := &d.entries[number-1]
			if *entry == *value || isLong && entry.Head == value.Head && bytes.Equal(entry.Bytes(data), value.Bytes(data)) {
				codes[i] = number - 1
				break
			}
		}
	}
	return len(values) > 0
}
