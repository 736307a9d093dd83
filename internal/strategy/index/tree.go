package index

import (
	"github.com/tidwall/btree"

	"github.com/groupby-dev/groupby/internal/key"
)

// Tree is a B-tree of keys in the order of their bytes. The zero Tree is empty.
type Tree struct {
	numbered
	tree   *btree.BTreeG[rank]
	sought *key.Batch
}

// soughtBit marks a rank whose key is in the batch being assigned, not in the tree.
const soughtBit = 1 << 31

// Assign implements Index.
func (t *Tree) Assign(keys *key.Batch, ids []uint32) error {
	if err := t.admit(len(ids)); err != nil {
		return err
	}
	if t.sought = keys; t.tree == nil {
		t.tree = btree.NewBTreeGOptions(t.less, btree.Options{NoLocks: true})
	}
	for row := range ids {
		sought := rankOf(keys, uint32(row))
		sought.id |= soughtBit
		found, ok := t.tree.Get(sought)
		if !ok {
			found = rank{sought.prefix, sought.length, t.keys.Add(keys, row)}
			t.tree.Set(found)
		}
		ids[row] = found.id
	}
	return nil
}

func (t *Tree) less(a, b rank) bool {
	if a.prefix != b.prefix {
		return a.prefix < b.prefix
	}
	aKeys, a := t.locate(a)
	bKeys, b := t.locate(b)
	return compareRanks(aKeys, a, bKeys, b) < 0
}

func (t *Tree) locate(r rank) (*key.Batch, rank) {
	if r.id&soughtBit == 0 {
		return &t.keys, r
	}
	r.id &^= soughtBit
	return t.sought, r
}

// Size implements Index. A node is about half full.
func (t *Tree) Size() int { return t.size() + 32*t.keys.Len() }

// Reset implements Index.
func (t *Tree) Reset() {
	t.keys.Clear()
	t.tree = nil
}
