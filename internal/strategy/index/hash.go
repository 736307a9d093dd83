package index

import (
	"bytes"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/mem"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Hash is open addressing with linear probing. A slot is two words that hold a
// short key itself and its number, so finding one touches one cache line.
//
// A batch is probed in passes. The first ones look at one slot for each key and
// have no branch, so their cache misses overlap; the last deals with the rest.
// The zero Hash is empty.
type Hash struct {
	numbered
	slots          []slot
	missed, places []uint32
}

// slot is a key's view with the length squeezed into four bits to make room for
// the number. A long key has a piece of its hash for its first bytes, and its
// length beside its offset.
//
// Head is 4 bits for a short key's length + 1 or else 0, 28 for the number + 1,
// and 32 of text or hash.
type slot vector.View

const (
	idShift    = 4
	idBits     = 1<<32 - 1<<idShift
	offsetBits = 40
	// maxSlotLength stands for any length from there up.
	maxSlotLength = 1<<(64-offsetBits) - 1
	minSlots      = 64
)

func (s *slot) id() uint32 { return uint32(s.Head)>>idShift - 1 }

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
	h.missed = h.probe(keys, ids, h.missed)
	h.prefetchTexts(keys)
	room := capacity(len(h.slots)) - h.keys.Len()
	for _, row := range h.missed {
		var place *slot
		view, hash := keys.Views[row], keys.Hashes[row]
		if view.Len() <= vector.MaxInline {
			place = h.findShort(view, hash)
		} else {
			place = h.findLong(keys.Data[view.Offset():][:view.Len()], hash)
		}
		if place.Head != 0 {
			ids[row] = place.id()
			continue
		}
		id := h.keys.Add(keys, int(row))
		ids[row], *place = id, slotFor(h.keys.Views[id], hash)
		place.Head |= uint64(id+1) << idShift
		if room--; room < 0 {
			h.resize(2 * len(h.slots))
			room = capacity(len(h.slots)) - h.keys.Len()
		}
	}
	return nil
}

// probe finds the short keys that are at or near their home slots, and returns
// the other rows in the memory of missed. It looks a slot further for as long as
// that finds many.
func (h *Hash) probe(keys *key.Batch, ids, missed []uint32) []uint32 {
	const fewRows = 8
	h.probeHomes(keys, ids)
	missed = listUnknown(missed, ids)
	for distance, before := uint64(1), len(ids); len(missed) > fewRows && 3*len(missed) < 2*before; distance++ {
		before = len(missed)
		h.probeBeyond(keys, ids, missed, distance)
		n := 0
		for _, row := range missed {
			missed[n] = row
			n += int(ids[row] / unknown)
		}
		missed = missed[:n]
	}
	return missed
}

func (h *Hash) probeBeyond(keys *key.Batch, ids, rows []uint32, distance uint64) {
	slots, mask := h.slots, uint64(len(h.slots)-1)
	views, hashes := keys.Views[:len(ids)], keys.Hashes[:len(ids)]
	for _, row := range rows {
		ids[row] = slots[(hashes[row]+distance)&mask].match(views[row])
	}
}

// match returns the slot's number, with the unknown bit unless it holds that short key.
func (s *slot) match(view vector.View) uint32 {
	differs := (s.Head&^idBits ^ (view.Head + 1)) | (s.Tail ^ view.Tail)
	return s.id() | uint32((differs|-differs)>>32)&unknown
}

// probeHomes sets the ids of the short keys that are in their home slots, and
// the unknown bit in those of the others. Listing the others here would make the
// address of a store hang on each load, and so stop the loads from overlapping.
func (h *Hash) probeHomes(keys *key.Batch, ids []uint32) {
	slots, mask := h.slots, uint64(len(h.slots)-1)
	views, hashes := keys.Views[:len(ids)], keys.Hashes[:len(ids)]
	if words := vector.Cast[uint64](slots); mem.IsLarge(words) {
		for i, hash := range hashes {
			ids[i] = uint32(hash & mask)
		}
		mem.Prefetch(words, 2, ids)
	}
	for i, view := range views {
		ids[i] = slots[hashes[i]&mask].match(view)
	}
}

// prefetchTexts starts to load the long keys in the missed rows' home slots.
func (h *Hash) prefetchTexts(keys *key.Batch) {
	words := vector.Cast[uint64](h.keys.Data)
	if !mem.IsLarge(words) {
		return
	}
	h.places = vector.Sized(h.places[:0], 2*len(h.missed))
	slots, places := h.slots, h.places
	for i, row := range h.missed {
		home := slots[keys.Hashes[row]&uint64(len(slots)-1)]
		var start, end uint64
		if home.Head&^idBits == keys.Hashes[row]>>24<<32 {
			start = home.Tail & (1<<offsetBits - 1)
			end = start + home.Tail>>offsetBits
		}
		places[2*i], places[2*i+1] = uint32(start/8), uint32(end/8)
	}
	mem.Prefetch(words, 1, places)
}

// findShort returns the key's slot, or the free one where it belongs.
func (h *Hash) findShort(view vector.View, hash uint64) *slot {
	for mask := uint64(len(h.slots) - 1); ; hash++ {
		s := &h.slots[hash&mask]
		if s.Head == 0 || (s.Head&^idBits^(view.Head+1))|(s.Tail^view.Tail) == 0 {
			return s
		}
	}
}

func (h *Hash) findLong(text []byte, hash uint64) *slot {
	tag, mask := hash>>24<<32, uint64(len(h.slots)-1)
	for ; ; hash++ {
		s := &h.slots[hash&mask]
		if s.Head == 0 {
			return s
		}
		if s.Head&^idBits != tag {
			continue
		}
		length := int(s.Tail >> offsetBits)
		if length == maxSlotLength {
			length = h.keys.Views[s.id()].Len()
		}
		if bytes.Equal(text, h.keys.Data[s.Tail&(1<<offsetBits-1):][:length]) {
			return s
		}
	}
}

func (h *Hash) resize(slots int) {
	h.slots = vector.Reserved(h.slots[:0], slots)[:slots]
	// Fresh memory too: a page that is first read and then written faults twice.
	clear(h.slots)
	mask := uint64(slots - 1)
	for id, hash := range h.keys.Hashes {
		at := hash & mask
		for h.slots[at].Head != 0 {
			at = (at + 1) & mask
		}
		h.slots[at] = slotFor(h.keys.Views[id], hash)
		h.slots[at].Head |= uint64(id+1) << idShift
	}
}

// Reserve sets memory aside for that many keys like those so far.
func (h *Hash) Reserve(keys int) {
	h.keys.Reserve(keys)
	h.keys.Hashes, h.slots = vector.Reserved(h.keys.Hashes, keys), vector.Reserved(h.slots, 2<<bits.Len(uint(keys-1)))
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
