package index

import (
	"math/bits"
	"math/rand/v2"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// SkipList is a linked list of keys in the order of their bytes, with levels
// above it that each link a random quarter of the level below. The zero
// SkipList is empty.
type SkipList struct {
	numbered
	// A node is a rank and then a link for each of its levels. A link is where
	// the next node starts, or 0 for none, since the head starts there.
	nodes  []uint32
	levels int
}

const (
	rankWords = 4
	// maxLevels is enough for MaxKeys.
	maxLevels = 14
)

// Assign implements Index.
func (s *SkipList) Assign(keys *key.Batch, ids []uint32) error {
	if err := s.admit(len(ids)); err != nil {
		return err
	}
	if len(s.nodes) == 0 {
		s.nodes = append(s.nodes, make([]uint32, rankWords+maxLevels)...)
	}
	for row := range ids {
		ids[row] = s.number(keys, rankOf(keys, uint32(row)))
	}
	return nil
}

func (s *SkipList) number(keys *key.Batch, sought rank) uint32 {
	var before [maxLevels]uint32
	at := uint32(0)
	for level := s.levels - 1; level >= 0; level-- {
		for next := *s.link(at, level); next != 0; at, next = next, *s.link(next, level) {
			node := (*[rankWords]uint32)(s.nodes[next:])
			held := rank{uint64(node[0])<<32 | uint64(node[1]), node[2], node[3]}
			if order := compareRanks(&s.keys, held, keys, sought); order == 0 {
				return held.id
			} else if order > 0 {
				break
			}
		}
		before[level] = at
	}
	sought.id = s.keys.Add(keys, int(sought.id))
	s.insert(sought, &before)
	return sought.id
}

func (s *SkipList) link(node uint32, level int) *uint32 { return &s.nodes[int(node)+rankWords+level] }

// insert links a new node in after the given node of each level.
func (s *SkipList) insert(r rank, before *[maxLevels]uint32) {
	levels, node := min(1+bits.TrailingZeros32(rand.Uint32())/2, maxLevels), uint32(len(s.nodes))
	s.levels, s.nodes = max(s.levels, levels), vector.Sized(s.nodes, len(s.nodes)+rankWords+levels)
	*(*[rankWords]uint32)(s.nodes[node:]) = [rankWords]uint32{uint32(r.prefix >> 32), uint32(r.prefix), r.length, r.id}
	for level, previous := range before[:levels] {
		*s.link(node, level), *s.link(previous, level) = *s.link(previous, level), node
	}
}

// Size implements Index.
func (s *SkipList) Size() int { return s.size() + 4*len(s.nodes) }

// Reset implements Index.
func (s *SkipList) Reset() {
	s.keys.Clear()
	s.nodes, s.levels = s.nodes[:0], 0
}
