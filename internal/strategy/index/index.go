// Package index numbers keys: the first key seen is 0, the next new one 1, and
// so on. An index knows no aggregates; they keep their state by those numbers.
package index

import (
	"errors"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Index is one way to find a key's number. One worker uses it at a time.
type Index interface {
	// Assign sets ids[i] to the number of key i, and keeps a copy of each new key.
	Assign(keys *key.Batch, ids []uint32) error
	// Keys returns the keys by number.
	Keys() *key.Batch
	// Size returns about how many bytes are in use.
	Size() int
	// Reset forgets all keys but keeps the memory.
	Reset()
}

// MaxKeys is the most keys in one index.
const MaxKeys = 1<<28 - 2

// ErrFull is the result of passing MaxKeys.
var ErrFull = errors.New("too many groups for one table; use --strategy auto")

// unknown marks an id that a first, branch-free pass could not find.
const unknown = 1 << 31

// listUnknown returns the rows whose ids are unknown, in the memory of rows.
func listUnknown(rows, ids []uint32) []uint32 {
	rows = vector.Sized(rows[:0], len(ids))
	n := 0
	for row, id := range ids {
		rows[n] = uint32(row)
		n += int(id / unknown)
	}
	return rows[:n]
}

// numbered is the list of keys that every index has.
type numbered struct{ keys key.Batch }

// Keys returns the keys by number.
func (n *numbered) Keys() *key.Batch { return &n.keys }

func (n *numbered) size() int { return n.keys.Size() + 8*len(n.keys.Hashes) }

// admit returns ErrFull unless there is room for that many new keys.
func (n *numbered) admit(keys int) error {
	if n.keys.Len()+keys > MaxKeys {
		return ErrFull
	}
	return nil
}
