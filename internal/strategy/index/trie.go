package index

import "github.com/groupby-dev/groupby/internal/key"

// Trie branches on the bytes of the keys, and has nodes only where keys part,
// so a long common prefix costs nothing. A node's header is the position of the
// byte that it tests and its number of edges, which are in the order of their
// labels. The zero Trie is empty.
type Trie struct{ branches }

const depthShift = 32

func (e edge) depth() int { return int(e >> depthShift) }
func (e edge) count() int { return int(uint32(e)) }

// labelAt is 0 beyond the end of the text, so that a prefix has an edge of its own.
func labelAt(text []byte, depth int) edge {
	if depth >= len(text) {
		return 0
	}
	return (edge(text[depth]) + 1) << labelShift
}

// Assign implements Index.
func (t *Trie) Assign(keys *key.Batch, ids []uint32) error {
	if err := t.begin(keys); err != nil {
		return err
	}
	for row := range ids {
		id := t.nearest(keys.Bytes(row))
		if !key.Equal(&t.keys, id, keys, uint32(row)) {
			id = t.insert(t.newLeaf(keys, row), id)
		}
		ids[row] = id
	}
	return nil
}

// nearest returns a key that shares the longest prefix with the text.
func (t *Trie) nearest(text []byte) uint32 {
	e := t.words[0]
	for !e.isLeaf() {
		header := t.words[e.node()]
		e = t.words[e.node()+1+min(t.place(e.node(), text), header.count()-1)]
	}
	return e.id()
}

// place returns how many of a node's edges come before the one for the text.
func (t *Trie) place(node int, text []byte) (place int) {
	header := t.words[node]
	label := labelAt(text, header.depth())
	for _, e := range t.words[node+1:][:header.count()] {
		place += int((e - label) >> 63) // no branch to mispredict
	}
	return place
}

// insert hangs a leaf where its key parts from the nearest one.
func (t *Trie) insert(leaf edge, nearest uint32) uint32 {
	text, other := t.keys.Bytes(int(leaf.id())), t.keys.Bytes(int(nearest))
	depth := 0
	for labelAt(text, depth) == labelAt(other, depth) {
		depth++
	}
	from := 0
	for e := t.words[from]; !e.isLeaf() && t.words[e.node()].depth() < depth; e = t.words[from] {
		from = e.node() + 1 + t.place(e.node(), text)
	}
	if e := t.words[from]; e.isLeaf() || t.words[e.node()].depth() > depth {
		t.newNode(from, edge(depth)<<depthShift|1, e&^labelBits|labelAt(other, depth))
	}
	node := t.words[from].node()
	node = t.addEdge(from, t.words[node].count(), t.place(node, text), leaf|labelAt(text, depth))
	t.words[node]++
	return leaf.id()
}
