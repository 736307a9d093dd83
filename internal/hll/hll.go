// Package hll is a HyperLogLog sketch in flat memory. Its registers depend only
// on the set of hashes added, and its estimate is the same on every machine.
package hll

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	precision = 14
	maxRank   = 64 - precision + 1
	rankBits  = 63 // a mask that keeps any rank
	// Size is the number of registers; it gives a standard error of 0.81%.
	Size = 1 << precision
)

// Sketch counts distinct hashes. The zero Sketch is empty.
type Sketch [Size]uint8

// Add counts a well-mixed hash.
func (s *Sketch) Add(hash uint64) { Raise(&s[Register(hash)], hash) }

// Register returns which register counts a hash.
func Register(hash uint64) int { return int(hash >> (64 - precision)) }

// Raise counts a hash in its register.
func Raise(register *uint8, hash uint64) {
	*register = uint8(max(int(*register), bits.TrailingZeros64(hash|1<<(maxRank-1))+1))
}

// Merge adds all that other has counted, eight registers at a time.
func (s *Sketch) Merge(other *Sketch) {
	const ones = 0x0101010101010101
	for i := 0; i < Size; i += 8 {
		a, b := binary.LittleEndian.Uint64(s[i:]), binary.LittleEndian.Uint64(other[i:])&(rankBits*ones)
		keep := ((a | 0x80*ones) - b) >> 7 & ones * 0xff
		binary.LittleEndian.PutUint64(s[i:], a&keep|b&^keep)
	}
}

// Estimate returns the number of distinct hashes, by the estimator in Otmar
// Ertl's "New cardinality estimation algorithms for HyperLogLog sketches",
// which needs no bias tables. Its term for full registers matters only near
// 2^64 values and is left out.
func (s *Sketch) Estimate() int64 {
	var counts [rankBits + 1]int
	for _, rank := range s {
		counts[rank&rankBits]++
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
