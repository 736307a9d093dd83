package index

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/key"
)

// HAMT is a hash array mapped trie. Each level takes six more bits of the hash,
// and a node's header is a bitmap of which of the 64 edges it has. It grows a
// node at a time and never rehashes. The zero HAMT is empty.
type HAMT struct {
	branches
	// twins chains the keys whose whole hashes are the same.
	twins map[uint32]uint32
}

const levelBits = 6

// Assign implements Index.
func (h *HAMT) Assign(keys *key.Batch, ids []uint32) error {
	if err := h.begin(keys); err != nil {
		return err
	}
	for row := range ids {
		ids[row] = h.number(keys, row)
	}
	return nil
}

func (h *HAMT) number(keys *key.Batch, row int) uint32 {
	hash := keys.Hashes[row]
	for from, shift := 0, 0; ; shift += levelBits {
		if leaf := h.words[from]; leaf.isLeaf() {
			if key.Equal(&h.keys, leaf.id(), keys, uint32(row)) {
				return leaf.id()
			}
			other := h.keys.Hashes[leaf.id()]
			if other == hash {
				return h.twin(leaf.id(), keys, row)
			}
			h.newNode(from, bitAt(other, shift), leaf)
		}
		node, bit := h.words[from].node(), bitAt(hash, shift)
		bitmap := h.words[node]
		place := bits.OnesCount64(uint64(bitmap & (bit - 1)))
		if bitmap&bit == 0 {
			leaf := h.newLeaf(keys, row)
			node = h.addEdge(from, bits.OnesCount64(uint64(bitmap)), place, leaf)
			h.words[node] |= bit
			return leaf.id()
		}
		from = node + 1 + place
	}
}

func bitAt(hash uint64, shift int) edge { return 1 << (hash >> (shift & 63) % (1 << levelBits)) }

// twin numbers a key that is not key id but has its hash.
func (h *HAMT) twin(id uint32, keys *key.Batch, row int) uint32 {
	if h.twins == nil {
		h.twins = map[uint32]uint32{}
	}
	for !key.Equal(&h.keys, id, keys, uint32(row)) {
		next, ok := h.twins[id]
		if !ok {
			next = h.keys.Add(keys, row)
			h.twins[id] = next
		}
		id = next
	}
	return id
}

// Reset implements Index.
func (h *HAMT) Reset() {
	h.branches.Reset()
	clear(h.twins)
}
