package expr

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// safeBits is the most bits that two integers may have for their sum to fit an int64.
	safeBits = 62
	// floatBits is the most bits that an integer may have to be a float64 exactly.
	floatBits = 53
)

// bit compiles to an instruction, not a branch.
func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// widest returns an n such that no value lies beyond ±2^n.
func widest(values []int64) int {
	var all int64
	for _, value := range values {
		all |= value ^ value>>63
	}
	return bits.Len64(uint64(all))
}

// operands brings two columns of numbers into one representation.
type operands struct {
	ints   [2][]int64
	floats [2][]float64
}

// aligned returns a and b at the larger of their scales, if both are Ints that
// then have at most the given bits.
func (o *operands) aligned(a, b *vector.Vector, most int) (x, y []int64, scale int, ok bool) {
	if a.Layout != vector.Ints || b.Layout != vector.Ints {
		return nil, nil, 0, false
	}
	scale = max(a.Scale, b.Scale)
	if x, ok = rescaled(&o.ints[0], a, scale, most); ok {
		y, ok = rescaled(&o.ints[1], b, scale, most)
	}
	return x, y, scale, ok
}

func rescaled(scratch *[]int64, v *vector.Vector, scale, most int) ([]int64, bool) {
	factor := exact.Pow10[scale-v.Scale]
	if fits := widest(v.Ints)+bits.Len64(uint64(factor)) <= most; !fits || factor == 1 {
		return v.Ints, fits
	}
	out := vector.Sized((*scratch)[:0], len(v.Ints))
	for i, value := range v.Ints {
		out[i] = value * factor
	}
	*scratch = out
	return out, true
}

// asFloats returns the float64 nearest to each row of a and of b.
func (o *operands) asFloats(a, b *vector.Vector) (x, y []float64) {
	return nearestFloats(&o.floats[0], a), nearestFloats(&o.floats[1], b)
}

func nearestFloats(scratch *[]float64, v *vector.Vector) []float64 {
	if v.Layout == vector.Floats {
		return v.Floats
	}
	out := vector.Sized((*scratch)[:0], v.Len())
	*scratch = out
	if v.Layout == vector.Ints && widest(v.Ints) <= floatBits {
		unit := float64(exact.Pow10[v.Scale])
		for i, value := range v.Ints {
			out[i] = float64(value) / unit
		}
		return out
	}
	for i := range out {
		out[i] = v.Number(i).Float64()
	}
	return out
}
