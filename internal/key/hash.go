package key

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/groupby-dev/groupby/internal/vector"
)

// A hash is the same on every machine and in every release, because saved
// states are divided by it. Its top 8 bits choose a bucket, the 32 below them
// an owner, and its low bits a slot.

// Buckets is how many ways a large grouping is divided: enough that one bucket
// of ten million groups stays in cache, few enough to scatter rows to cheaply.
const Buckets = 256

// Bucket returns which of the Buckets a key falls in.
func Bucket(hash uint64) uint8 { return uint8(hash >> 56) }

// Routes returns each key's Bucket, in the memory of routes.
func (b *Batch) Routes(routes []uint8) []uint8 {
	routes = vector.Sized(routes[:0], len(b.Hashes))
	for i, hash := range b.Hashes[:len(routes)] {
		routes[i] = Bucket(hash)
	}
	return routes
}

// Owner returns which of n workers, reducers or passes a key belongs to.
func Owner(hash uint64, n int) int { return int(uint64(uint32(hash>>24)) * uint64(n) >> 32) }

// Mix hashes two words. The constants hold bytes that no key has, so no key
// can zero a factor.
func Mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0xa0fd1d6478bd642f, b^0xe7037ed1fdb428db)
	hi, lo = bits.Mul64(hi^lo, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// HashView hashes one text.
func HashView(view vector.View, data []byte) uint64 {
	if view.Len() > vector.MaxInline {
		return xxh3.Hash(data[view.Offset():][:view.Len()])
	}
	return Mix(view.Head, view.Tail)
}

// Hash sets b.Hashes from the keys.
func (b *Batch) Hash() {
	b.Hashes = vector.Sized(b.Hashes[:0], len(b.Views))
	if hashShort(b.Hashes, b.Views) {
		return
	}
	b.longRows = vector.LongRows(b.longRows, b.Views)
	for _, row := range b.longRows {
		view := b.Views[row]
		b.Hashes[row] = xxh3.Hash(b.Data[view.Offset():][:view.Len()])
	}
}

// hashShort hashes all views as if they were short, and reports whether they
// were. Leaving the long ones to a second pass keeps calls out of this loop.
func hashShort(hashes []uint64, views []vector.View) bool {
	hashes = hashes[:len(views)]
	var lengths uint32
	for i, view := range views {
		hashes[i] = Mix(view.Head, view.Tail)
		lengths |= uint32(view.Head) + (15 - vector.MaxInline)
	}
	return lengths <= 15
}
