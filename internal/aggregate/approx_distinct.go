package aggregate

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/hll"
	"github.com/groupby-dev/groupby/internal/mem"
	"github.com/groupby-dev/groupby/internal/vector"
)

var approxDistinct = Function{
	Name: "approx_distinct", Forms: oneValue, Counts: true, field: integerField,
	states: func(c Call) []state {
		return []state{{kind: "hashes", args: c.Args, make: func() accumulator { return new(hashSets) }}}
	},
	finalize: func(f *finisher, out *vector.Vector) error {
		sets := f.states[0].(*hashSets)
		out.Make(vector.Integer, vector.Ints, 0, len(f.ids))
		for i, id := range f.ids {
			if s := &sets.spans[id]; s.count == sketched {
				out.Ints[i] = max(sets.sketch(s).Estimate(), maxExact+1)
			} else {
				out.Ints[i] = int64(s.count)
			}
		}
		return nil
	},
}

const (
	// sketchClass is the class of a stretch of words that holds a sketch.
	sketchClass = 11
	// maxExact is as many hashes as fit a sketch's memory.
	maxExact = 3 << sketchClass / 4
	// sketched is the count of a span that holds a sketch.
	sketched = -1
)

// hashSets keeps each group's distinct hashes in an open-addressed table until
// a sketch takes no more memory.
type hashSets struct {
	lists[uint64]
	hasher      ValueHasher
	rest, slots []uint32
}

func (h *hashSets) size() int { return 16*len(h.spans) + 8*len(h.items) }

func (h *hashSets) sketch(s *span) *hll.Sketch {
	return (*hll.Sketch)(vector.Cast[uint8](h.items[s.start:][:1<<sketchClass]))
}

func (h *hashSets) update(ids []uint32, args []*vector.Vector) {
	hashes := h.hasher.Hash(args[0])[:len(ids)]
	h.rest = vector.Sized(h.rest[:0], len(ids))
	rest := h.rest[:addToSketches(h.spans, vector.Cast[uint8](h.items), ids, hashes, h.rest)]
	if mem.IsLarge(h.items) {
		h.slots = vector.Sized(h.slots[:0], len(rest))
		for i, row := range rest {
			s := &h.spans[ids[row]]
			h.slots[i] = uint32(s.start + int(hashes[row]&(1<<s.class-1)))
		}
		mem.Prefetch(h.items, 1, h.slots)
	}
	for _, row := range rest {
		h.add(&h.spans[ids[row]], hashes[row])
	}
}

// addToSketches lists the rows whose groups have no sketch, and returns how many.
// Keeping their handling out of this loop keeps its variables in registers.
//
//go:noinline
func addToSketches(spans []span, registers []uint8, ids []uint32, hashes []uint64, rest []uint32) (n int) {
	hashes = hashes[:len(ids)]
	for row, id := range ids {
		switch s, hash := &spans[id], hashes[row]; {
		case hash == 0:
		case s.count == sketched:
			hll.Raise(&registers[8*s.start+hll.Register(hash)], hash)
		default:
			rest[n] = uint32(row)
			n++
		}
	}
	return n
}

func (h *hashSets) add(s *span, hash uint64) {
	if s.count == sketched {
		h.sketch(s).Add(hash)
		return
	}
	if s.class == 0 {
		h.enlarge(s, 2)
	}
	if !insert(h.room(s), hash) {
		return
	}
	switch s.count++; {
	case s.count > maxExact:
		h.toSketch(s)
	case s.count > 3<<s.class/4:
		old := h.enlarge(s, s.class+1)
		room := h.room(s)
		for _, kept := range old {
			insert(room, kept)
		}
	}
}

// insert reports whether the hash is new to the table, where 0 is a free slot.
func insert(table []uint64, hash uint64) bool {
	for slot := hash; hash != 0; slot++ {
		switch cell := &table[slot&uint64(len(table)-1)]; *cell {
		case hash:
			return false
		case 0:
			*cell = hash
			return true
		}
	}
	return false
}

func (h *hashSets) toSketch(s *span) {
	var sketch hll.Sketch
	for _, hash := range h.room(s) {
		if hash != 0 {
			sketch.Add(hash)
		}
	}
	if s.class < sketchClass {
		h.enlarge(s, sketchClass)
	}
	s.count, *h.sketch(s) = sketched, sketch
}

// export writes the hashes or the registers; their lengths tell them apart.
func (h *hashSets) export(ids []uint32, state *vector.Vector) {
	exportBytes(ids, state, func(dst []byte, id uint32) []byte {
		s := &h.spans[id]
		if s.count == sketched {
			return append(dst, h.sketch(s)[:]...)
		}
		for _, hash := range h.room(s) {
			if hash != 0 {
				dst = binary.LittleEndian.AppendUint64(dst, hash)
			}
		}
		return dst
	})
}

func (h *hashSets) merge(ids []uint32, state *vector.Vector) error {
	return mergeBytes(ids, state, func(encoded []byte, id uint32) bool {
		s := &h.spans[id]
		if len(encoded) == hll.Size {
			if s.count != sketched {
				h.toSketch(s)
			}
			h.sketch(s).Merge((*hll.Sketch)(encoded))
			return true
		}
		for ; len(encoded) >= 8; encoded = encoded[8:] {
			h.add(s, binary.LittleEndian.Uint64(encoded))
		}
		return len(encoded) == 0
	})
}
