package index

import (
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Contains reports whether a key of the batch has a number.
func (h *Hash) Contains(keys *key.Batch, row int) bool {
	if len(h.slots) == 0 {
		return false
	}
	if view := keys.Views[row]; view.Len() <= vector.MaxInline {
		return h.findShort(view, keys.Hashes[row]).Head != 0
	}
	return h.findLong(keys.Bytes(row), keys.Hashes[row]).Head != 0
}

// Slots returns the size of the table.
func (h *Hash) Slots() int { return len(h.slots) }

// Widen grows the table to as many slots as another has, so that a key has the
// same home slot in both.
func (h *Hash) Widen(slots int) {
	if slots > len(h.slots) {
		h.resize(slots)
	}
}

// InRange appends the numbers of the keys whose home slots are in one of so many
// equal ranges. A chain of collisions may cross either border: what has run in
// from before the range is left out, and what has run out past it is followed.
func (h *Hash) InRange(ids []uint32, part, parts int) []uint32 {
	mask := len(h.slots) - 1
	start, end := part*len(h.slots)/parts, (part+1)*len(h.slots)/parts
	for at := start; at <= start+mask && (at < end || h.slots[at&mask].Head != 0); at++ {
		if s := &h.slots[at&mask]; s.Head != 0 {
			if home := int(h.keys.Hashes[s.id()]) & mask; start <= home && home < end {
				ids = append(ids, s.id())
			}
		}
	}
	return ids
}
