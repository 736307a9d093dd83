package index

import (
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Runs numbers keys that come with all equal ones together, as they do from a
// merge. It needs no search. The zero Runs is empty.
type Runs struct {
	numbered
	starts []uint32
	firsts key.Batch
}

// Assign implements Index.
func (r *Runs) Assign(keys *key.Batch, ids []uint32) error {
	if err := r.admit(len(ids)); err != nil || len(ids) == 0 {
		return err
	}
	r.starts = vector.Sized(r.starts[:0], len(ids)+1)
	known, starts, found := uint32(r.keys.Len()), r.starts, uint32(0)
	if known == 0 || !key.Equal(&r.keys, known-1, keys, 0) {
		starts[0], found = 0, 1
	}
	ids[0] = known + found - 1
	for row := uint32(1); int(row) < len(ids); row++ {
		a, b := keys.Views[row-1], keys.Views[row]
		differs := (a.Head ^ b.Head) | (a.Tail ^ b.Tail)
		if b.Len() > vector.MaxInline && key.Equal(keys, row-1, keys, row) {
			differs = 0
		}
		starts[found] = row
		found += uint32((differs | -differs) >> 63)
		ids[row] = known + found - 1
	}
	r.firsts.Select(keys, starts[:found])
	r.keys.Append(&r.firsts.Vector)
	r.keys.Hashes = append(r.keys.Hashes, r.firsts.Hashes...)
	return nil
}

// Number is Assign for one key.
func (r *Runs) Number(keys *key.Batch, row uint32) uint32 {
	if n := uint32(len(r.keys.Views)); n > 0 && key.Equal(&r.keys, n-1, keys, row) {
		return n - 1
	}
	return r.keys.Add(keys, int(row))
}

// Size implements Index.
func (r *Runs) Size() int { return r.size() }

// Reset implements Index.
func (r *Runs) Reset() { r.keys.Clear() }
