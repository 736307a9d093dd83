package index

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Hash is open addressing with linear probing. A slot is two words that hold a
// short key itself and its number, so finding one touches one cache line.
//
// A batch is probed twice. The first pass looks only at each key's home slot and
// has no branch, so its cache misses overlap; the second deals with the rest.
// The zero Hash is empty.
type Hash struct {
	numbered
	slots  []slot
	missed []uint32
}

// slot is a key's view with the length squeezed into four bits to make room for
// the number. A long key has a piece of its hash for its first bytes, and its
// length beside its offset.
type slot struct {
	head uint64 // 4 bits: a short key's length + 1, or 0; 28 bits: number + 1; 32 bits of text or hash
	tail uint64
}

const (
	idShift    = 4
	idBits     = 1<<32 - 1<<idShift
	offsetBits = 40
	// maxSlotLength stands for any length from there up.
	maxSlotLength = 1<<(64-offsetBits) - 1
	minSlots      = 64
)

func (s *slot) id() uint32 { return uint32(s.head)>>idShift - 1 }

// slotFor returns the slot of a key that the index keeps, less the number.
func slotFor(view vector.View, hash uint64) slot {
	if view.Len() <= vector.MaxInline {
		return slot{view.Head + 1, view.Tail}
	}
	return slot{hash >> 24 << 32, uint64(view.Offset()) | uint64(min(view.Len(), maxSlotLength))<<offsetBits}
}

// capacity keeps small tables sparse, where a collision costs more than the
// cache does, and large ones half full.
func capacity(slots int) int {
	switch {
	case slots <= 1<<13:
		return slots / 16
	case slots <= 1<<14:
		return slots / 4
	}
	return slots / 2
}

// Assign implements Index.
func (h *Hash) Assign(keys *key.Batch, ids []uint32) error {
	if len(h.slots) == 0 {
		h.resize(minSlots)
	}
	if h.keys.Len()+len(ids) > MaxKeys {
		return ErrFull
	}
	h.missed = vector.Sized(h.missed[:0], len(ids))
	missed := h.missed[:probeHomes(h.slots, keys.Views, keys.Hashes, ids, h.missed)]
	room := capacity(len(h.slots)) - h.keys.Len()
	for _, row := range missed {
		var place *slot
		view, hash := keys.Views[row], keys.Hashes[row]
		if view.Len() <= vector.MaxInline {
			place = h.findShort(view, hash)
		} else {
			place = h.findLong(keys.Data[view.Offset():][:view.Len()], hash)
		}
		if place.head != 0 {
			ids[row] = place.id()
			continue
		}
		id := h.keys.Add(keys, int(row))
		ids[row], *place = id, slotFor(h.keys.Views[id], hash)
		place.head |= uint64(id+1) << idShift
		if room--; room < 0 {
			h.resize(2 * len(h.slots))
			room = capacity(len(h.slots)) - h.keys.Len()
		}
	}
	return nil
}

// probeHomes sets the ids of the short keys that are in their home slots,
// lists the other rows in missed, and returns how many those are.
func probeHomes(slots []slot, views []vector.View, hashes []uint64, ids, missed []uint32) (n int) {
	hashes, ids, mask := hashes[:len(views)], ids[:len(views)], uint64(len(slots)-1)
	for i, view := range views {
		home := slots[hashes[i]&mask]
		ids[i], missed[n] = home.id(), uint32(i)
		differs := (home.head&^idBits ^ (view.Head + 1)) | (home.tail ^ view.Tail)
		n += int((differs | -differs) >> 63)
	}
	return n
}

// findShort returns the key's slot, or the free one where it belongs.
func (h *Hash) findShort(view vector.View, hash uint64) *slot {
	for mask := uint64(len(h.slots) - 1); ; hash++ {
		s := &h.slots[hash&mask]
		if s.head == 0 || (s.head&^idBits^(view.Head+1))|(s.tail^view.Tail) == 0 {
			return s
		}
	}
}

func (h *Hash) findLong(text []byte, hash uint64) *slot {
	tag, mask := hash>>24<<32, uint64(len(h.slots)-1)
	for ; ; hash++ {
		s := &h.slots[hash&mask]
		if s.head == 0 {
			return s
		}
		if s.head&^idBits != tag {
			continue
		}
		length := int(s.tail >> offsetBits)
		if length == maxSlotLength {
			length = h.keys.Views[s.id()].Len()
		}
		if bytes.Equal(text, h.keys.Data[s.tail&(1<<offsetBits-1):][:length]) {
			return s
		}
	}
}

func (h *Hash) resize(slots int) {
	h.slots = vector.Sized(h.slots[:0], slots)
	clear(h.slots)
	mask := uint64(slots - 1)
	for id, hash := range h.keys.Hashes {
		at := hash & mask
		for h.slots[at].head != 0 {
			at = (at + 1) & mask
		}
		h.slots[at] = slotFor(h.keys.Views[id], hash)
		h.slots[at].head |= uint64(id+1) << idShift
	}
}

// Size implements Index.
func (h *Hash) Size() int { return h.size() + 16*len(h.slots) }

// Reset implements Index. The next keys are likely to be about as many, so the
// table stays as large as those it had needed.
func (h *Hash) Reset() {
	slots := len(h.slots)
	for slots > minSlots && h.keys.Len() < capacity(slots/2)/2 {
		slots /= 2
	}
	h.keys.Clear()
	h.resize(slots)
}
