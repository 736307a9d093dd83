// Package key gives every group one canonical key: the printed forms of its
// parts, joined. Rows are in the same group exactly when these bytes are equal,
// whatever file or type they came from, so indexes, spill files and states deal
// in one kind of key. Parts are valid UTF-8, which leaves bytes free to stand
// between parts, for a missing one, and before a packed whole number.
package key

import (
	"bytes"
	"strconv"

	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	separator = 0xfe
	missing   = 0xff
)

var missingView = vector.InlineView(missing, 0, 1)

// Batch is a list of keys with their hashes. The zero Batch is empty.
type Batch struct {
	vector.Vector
	Hashes   []uint64
	longRows []uint32 // scratch
}

// Clear empties b, keeping its memory.
func (b *Batch) Clear() {
	b.Reset(vector.Text, vector.Views, 0)
	b.Hashes = b.Hashes[:0]
}

// Add copies key i of src to the end of b and returns its position there.
func (b *Batch) Add(src *Batch, i int) uint32 {
	view := src.Views[i]
	if view.Len() > vector.MaxInline {
		view = b.Keep(src.Bytes(i))
	}
	n := len(b.Views)
	b.Views, b.Hashes = vector.Sized(b.Views, n+1), vector.Sized(b.Hashes, n+1)
	b.Views[n], b.Hashes[n] = view, src.Hashes[i]
	return uint32(n)
}

// Select sets b to the given keys of src, borrowing its data.
func (b *Batch) Select(src *Batch, rows []uint32) {
	b.Take(&src.Vector, rows)
	b.Hashes = vector.Sized(b.Hashes[:0], len(rows))
	vector.Gather(b.Hashes, src.Hashes, rows)
}

// Parts returns the parts of one key that has at least one; nil is a missing part.
func Parts(key []byte) [][]byte {
	parts := bytes.Split(append([]byte{}, key...), []byte{separator})
	for i, part := range parts {
		if len(part) == 1 && part[0] == missing {
			parts[i] = nil
		} else if n, ok := Unpack(part); ok {
			parts[i] = strconv.AppendInt(nil, n, 10)
		}
	}
	return parts
}

// String returns a key as a message shows it.
func String(key []byte) string { return string(bytes.Join(Parts(key), []byte(", "))) }
