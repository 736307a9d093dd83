// Package mem asks the processor for memory ahead of its use.
package mem

// cachedWords is about how much stays in the second-level cache beside a batch.
const cachedWords = 64 << 10

// IsLarge reports whether a table is worth prefetching from.
func IsLarge(table []uint64) bool { return len(table) > cachedWords }

// Prefetch starts to load the rows of a large table that a batch is about to
// touch; each has stride words. A loop that does nothing else keeps far more
// cache misses in flight than one that also does the work.
func Prefetch(table []uint64, stride int, rows []uint32) {
	if IsLarge(table) {
		prefetch(&table[0], 8*stride, rows)
	}
}
