package index

import (
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Runs numbers keys that come with all equal ones together, as they do from a
// merge. It needs no search. The zero Runs is empty.
type Runs struct {
	numbered
	runs   key.Runs
	firsts key.Batch
}

// Assign implements Index.
func (r *Runs) Assign(keys *key.Batch, ids []uint32) error {
	if err := r.admit(len(ids)); err != nil || len(ids) == 0 {
		return err
	}
	r.runs.Divide([]*vector.Vector{&keys.Vector}, len(ids))
	first, starts := uint32(r.keys.Len()), r.runs.Starts
	if r.continues(keys, 0) {
		first, starts = first-1, starts[1:]
	}
	for row, run := range r.runs.Of {
		ids[row] = first + run
	}
	r.firsts.Select(keys, starts)
	r.keys.Append(&r.firsts.Vector)
	r.keys.Hashes = append(r.keys.Hashes, r.firsts.Hashes...)
	return nil
}

// Number is Assign for one key.
func (r *Runs) Number(keys *key.Batch, row uint32) uint32 {
	if r.continues(keys, row) {
		return uint32(len(r.keys.Views)) - 1
	}
	return r.keys.Add(keys, int(row))
}

// continues reports whether a key is the last one numbered.
func (r *Runs) continues(keys *key.Batch, row uint32) bool {
	n := uint32(len(r.keys.Views))
	return n > 0 && key.Equal(&r.keys, n-1, keys, row)
}

// Size implements Index.
func (r *Runs) Size() int { return r.size() }

// Reset implements Index.
func (r *Runs) Reset() { r.keys.Clear() }
