package index

import (
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// branches is the nodes of a trie, in one array without pointers. Word 0 is the
// edge to the root. A node is a header and then its edges, with room for the
// next power of two of them.
type branches struct {
	numbered
	words []edge
}

// edge leads to a node or to a key. Its top bits are free for a label.
type edge uint64

const (
	leafBit    edge = 1 << 47
	targetBits      = leafBit - 1
	labelShift      = 48
	labelBits  edge = 0xffff << labelShift
)

func (e edge) isLeaf() bool { return e&leafBit != 0 }
func (e edge) node() int    { return int(e & targetBits) }
func (e edge) id() uint32   { return uint32(e) }

// begin makes sure that there is room for the keys, and that there is a root.
func (b *branches) begin(keys *key.Batch) error {
	if len(b.words) == 0 && keys.Len() > 0 {
		b.words = append(b.words, b.newLeaf(keys, 0))
	}
	return b.admit(keys.Len())
}

func (b *branches) newLeaf(keys *key.Batch, row int) edge {
	return leafBit | edge(b.keys.Add(keys, row))
}

// newNode points the edge at a word to a new node with one edge.
func (b *branches) newNode(from int, header, only edge) {
	node := b.allocate(from, 1)
	b.words[node], b.words[node+1] = header, only
}

func (b *branches) allocate(from, edges int) (node int) {
	node = len(b.words)
	b.words = vector.Sized(b.words, node+1+edges)
	b.words[from] = b.words[from]&labelBits | edge(node)
	return node
}

// addEdge puts an edge at a place among the count edges of the node that the
// word from leads to, and returns the node, which may have moved.
func (b *branches) addEdge(from, count, place int, added edge) (node int) {
	node = b.words[from].node()
	if count&(count-1) == 0 {
		old := node
		node = b.allocate(from, 2*count)
		copy(b.words[node:], b.words[old:][:1+count])
	}
	edges := b.words[node+1:][:count+1]
	copy(edges[place+1:], edges[place:])
	edges[place] = added
	return node
}

// Size implements Index.
func (b *branches) Size() int { return b.size() + 8*len(b.words) }

// Reset implements Index.
func (b *branches) Reset() {
	b.keys.Clear()
	b.words = b.words[:0]
}
