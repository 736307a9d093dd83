package index

import (
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Finder looks keys up in a Hash without changing it, so any number of
// workers, each with a Finder of its own, may search one Hash at once.
type Finder struct{ missed []uint32 }

// Find sets found[i] to one more than the number of key i, or to 0 if h lacks it.
func (f *Finder) Find(h *Hash, keys *key.Batch, found []uint32) {
	if len(h.slots) == 0 {
		clear(found)
		return
	}
	f.missed = h.probe(keys, found, f.missed)
	for _, row := range f.missed {
		if view, hash := keys.Views[row], keys.Hashes[row]; view.Len() <= vector.MaxInline {
			found[row] = h.findShort(view, hash).id()
		} else {
			found[row] = h.findLong(keys.Data[view.Offset():][:view.Len()], hash).id()
		}
	}
	for i := range found {
		found[i]++ // a free slot's id wraps round to 0
	}
}

// Expect is Reserve for n keys that are sure to come: it spreads the table out at once.
func (h *Hash) Expect(n int) {
	slots := max(len(h.slots), minSlots)
	for capacity(slots) < n {
		slots *= 2
	}
	if slots > len(h.slots) {
		h.resize(slots)
	}
	h.Reserve(n)
}
