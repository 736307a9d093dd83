package index

import "github.com/groupby-dev/groupby/internal/key"

// Runs numbers keys that come with all equal ones together, as they do from a
// merge. It needs no search. The zero Runs is empty.
type Runs struct{ numbered }

// Assign implements Index.
func (r *Runs) Assign(keys *key.Batch, ids []uint32) error {
	if err := r.admit(len(ids)); err != nil {
		return err
	}
	for row := range ids {
		ids[row] = r.Number(keys, uint32(row))
	}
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
