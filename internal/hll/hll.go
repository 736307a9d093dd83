// Package hll is a HyperLogLog sketch in flat memory. Its registers depend only
// on the set of hashes added, and its estimate is the same on every machine.
package hll

import (
	"math"
	"math/bits"
)

const (
	precision = 14
	maxRank   = 64 - precision + 1
	// Size is the number of registers; it gives a standard error of 0.81%.
	Size = 1 << precision
)

// Sketch counts distinct hashes. The zero Sketch is empty.
type Sketch [Size]uint8

// Add counts a well-mixed hash.
func (s *Sketch) Add(hash uint64) { Raise(&s[Register(hash)], hash) }

// Register returns which register counts a hash.
func Register(hash uint64) int { return int(hash >> (64 - precision)) }

// Raise counts a hash in its register, which it seldom changes.
func Raise(register *uint8, hash uint64) {
	if hash&(1<<(*register&63)-1) == 0 {
		*register = uint8(bits.TrailingZeros64(hash|1<<(maxRank-1)) + 1)
	}
}

// Merge adds all that other has counted.
func (s *Sketch) Merge(other *Sketch) {
	for i, rank := range other {
		s[i] = max(s[i], min(rank, maxRank))
	}
}

// Estimate returns the number of distinct hashes, by the estimator in Otmar
// Ertl's "New cardinality estimation algorithms for HyperLogLog sketches",
// which needs no bias tables. Its term for full registers matters only near
// 2^64 values and is left out.
func (s *Sketch) Estimate() int64 {
	var counts [maxRank + 1]int
	for _, rank := range s {
		counts[rank]++
	}
	if counts[0] == Size {
		return 0
	}
	z := 0.0
	for rank := maxRank; rank >= 1; rank-- {
		z = (z + float64(counts[rank])) / 2
	}
	z += float64(Size * sigma(float64(counts[0])/Size))
	return int64(min(math.Round(Size*Size/(2*math.Ln2)/z), 1<<62))
}

// sigma's conversions stop the compiler from fusing a product with a sum,
// which would round differently from one processor to another.
func sigma(x float64) float64 {
	sum := x
	for weight := 1.0; ; weight *= 2 {
		x *= x
		next := sum + float64(x*weight)
		if next == sum {
			return sum
		}
		sum = next
	}
}
