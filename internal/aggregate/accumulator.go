// Package aggregate computes aggregates over groups that are numbered from 0.
// It knows nothing of keys, threads or files.
//
// An accumulator keeps one kind of state for all groups in flat, pointer-free
// memory. A Function names the accumulators that it needs and finalizes them;
// functions of one column share accumulators, so sum, avg and variance add the
// column once. Every state is exact or depends only on the set of rows, so no
// way of splitting, ordering or merging the rows can change a result.
package aggregate

import (
	"errors"

	"github.com/groupby-dev/groupby/internal/vector"
)

type accumulator interface {
	// resize makes room for that many groups; 0 forgets everything.
	resize(groups int)
	// update folds row i of the flat args into group ids[i].
	update(ids []uint32, args []*vector.Vector)
	// export sets state to one row for each id, which is missing if empty.
	export(ids []uint32, state *vector.Vector)
	// merge folds row i of exported state into group ids[i]. The state may come
	// from a file, so one that is malformed is an error, never a panic.
	merge(ids []uint32, state *vector.Vector) error
	// size returns about how many bytes are in use, apart from cells.
	size() int
}

// negater is an accumulator whose state has an opposite, which cancels it in a merge.
type negater interface{ negate() }

// ErrState is a state that no accumulator would have exported.
var ErrState = errors.New("malformed aggregate state")

// resized returns s with length n, filling what is new.
func resized[T any](s []T, n int, fill T) []T {
	old := min(len(s), n)
	s = vector.Sized(s, n)
	for i := range s[old:] {
		s[old+i] = fill
	}
	return s
}

// exportBytes sets state to what encode appends for each group.
func exportBytes(ids []uint32, state *vector.Vector, encode func(dst []byte, id uint32) []byte) {
	state.Make(vector.Text, vector.Views, 0, len(ids))
	scratch := make([]byte, 0, 64)
	for i, id := range ids {
		if scratch = encode(scratch[:0], id); len(scratch) == 0 {
			state.SetMissing(i)
		} else {
			state.Views[i] = state.Keep(scratch)
		}
	}
}

// mergeBytes hands decode each row that exportBytes made; decode reports
// whether it was well formed.
func mergeBytes(ids []uint32, state *vector.Vector, decode func(encoded []byte, id uint32) bool) error {
	if state.Layout != vector.Views {
		return ErrState
	}
	for i, id := range ids {
		if encoded := state.Bytes(i); len(encoded) > 0 && !decode(encoded, id) {
			return ErrState
		}
	}
	return nil
}
