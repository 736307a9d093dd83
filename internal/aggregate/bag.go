package aggregate

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// bag keeps every value. They are logged as they come, and sorted by group only
// when they are needed.
type bag struct {
	groups int
	ids    []uint32
	values vector.Vector

	// While starts is not empty, group i has grouped's rows from starts[i] to starts[i+1].
	starts  []int
	grouped vector.Vector

	piece    vector.Vector
	selector selector
	shelved  map[uint32]*shelvedGroup
}

func (b *bag) resize(groups int) {
	if b.groups, b.starts = groups, b.starts[:0]; groups == 0 {
		b.clearLog()
		b.shelved = nil
	}
}

func (b *bag) clearLog() {
	b.ids, b.starts = b.ids[:0], b.starts[:0]
	b.values.Reset(vector.Decimal, vector.Ints, 0)
}

// Logged returns how much of Size is values that no merge will make fewer.
func (s *Set) Logged() (size int) {
	for _, a := range s.accumulators {
		if b, ok := a.(*bag); ok {
			size += b.values.Size()
		}
	}
	return size
}

// size counts the copy that sorting by group will make.
func (b *bag) size() int { return 8*b.groups + 4*len(b.ids) + 2*b.values.Size() }

func (b *bag) update(ids []uint32, args []*vector.Vector) {
	at := len(b.ids)
	b.ids, b.starts = vector.Sized(b.ids, at+len(ids)), b.starts[:0]
	copy(b.ids[at:], ids)
	b.values.Append(args[0])
}

func (b *bag) add(id uint32, values *vector.Vector) {
	b.ids, b.starts = resized(b.ids, len(b.ids)+values.Len(), id), b.starts[:0]
	b.values.Append(values)
}

// of returns a group's values, in memory that the caller may reorder.
func (b *bag) of(id uint32) vector.Vector {
	if b.groups == 1 {
		return b.values.Slice(0, b.values.Len())
	}
	if len(b.starts) == 0 {
		b.sortByGroup()
	}
	return b.grouped.Slice(b.starts[id], b.starts[id+1])
}

func (b *bag) sortByGroup() {
	b.starts = resized(b.starts, b.groups+2, 0)
	for _, id := range b.ids {
		b.starts[id+2]++
	}
	for i := 2; i < len(b.starts); i++ {
		b.starts[i] += b.starts[i-1]
	}
	b.grouped.Make(vector.Decimal, b.values.Layout, b.values.Scale, len(b.ids))
	switch next := b.starts[1:]; b.values.Layout {
	case vector.Ints:
		scatter(b.grouped.Ints, b.values.Ints, b.ids, next)
	case vector.Floats:
		scatter(b.grouped.Floats, b.values.Floats, b.ids, next)
	case vector.Numbers:
		scatter(b.grouped.Numbers, b.values.Numbers, b.ids, next)
	}
}

func scatter[T any](dst, src []T, ids []uint32, next []int) {
	for i, id := range ids {
		dst[next[id]] = src[i]
		next[id]++
	}
}

func (b *bag) count(id uint32) int64 {
	values := b.of(id)
	if shelved := b.shelved[id]; shelved != nil {
		return shelved.count + int64(values.Len())
	}
	return int64(values.Len())
}

// neighbours returns a group's value of that rank and, if both, of the next.
func (b *bag) neighbours(id uint32, rank int64, both bool) (low, high exact.Number, err error) {
	values := b.of(id)
	if shelved := b.shelved[id]; shelved != nil {
		return shelved.neighbours(&values, rank, both)
	}
	low, high = b.selector.neighbours(&values, int(rank), both)
	return low, high, nil
}

func (b *bag) export(ids []uint32, state *vector.Vector) {
	exportBytes(ids, state, func(dst []byte, id uint32) []byte {
		values := b.of(id)
		return encodeValues(dst, &values)
	})
}

func (b *bag) merge(ids []uint32, state *vector.Vector) error {
	return mergeBytes(ids, state, func(encoded []byte, id uint32) bool {
		ok := decodeValues(encoded, &b.piece)
		if ok {
			b.add(id, &b.piece)
		}
		return ok
	})
}

// encodeValues writes the layout, the scale, and the values as they lie in memory.
func encodeValues(dst []byte, values *vector.Vector) []byte {
	if values.Len() == 0 {
		return dst
	}
	return append(append(dst, byte(values.Layout), byte(values.Scale)), values.Memory()...)
}

func decodeValues(encoded []byte, values *vector.Vector) bool {
	if len(encoded) < 2 {
		return false
	}
	layout, scale, memory := vector.Layout(encoded[0]), int(encoded[1]), encoded[2:]
	width := 8
	if layout == vector.Numbers {
		width = 24
	}
	if layout < vector.Ints || layout > vector.Numbers || scale >= len(exact.Pow10) || scale > 0 && layout != vector.Ints || len(memory)%width != 0 {
		return false
	}
	values.Make(vector.Decimal, layout, scale, len(memory)/width)
	copy(values.Memory(), memory)
	return !slices.ContainsFunc(values.Numbers, func(n exact.Number) bool { return !n.IsValid() })
}
