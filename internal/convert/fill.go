package convert

import (
	"math"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// unread is what a kernel leaves in a row that it does not read.
const unread = math.MinInt64

// maxSteadyScale is the largest scale that is kept for later batches that do
// not need it. Beyond it, short numbers would overflow the kernel's 16 digits.
const maxSteadyScale = 10

// A reading turns the rows of one batch of text into exact numbers.
type reading interface {
	// kernel sets each of out to its row times 10^scale, or to unread, and
	// reports whether it read them all.
	kernel(in *vector.Vector, scale int, out []int64) bool
	// wideKernel is kernel for rows that each have their own scale. It gives
	// those that it does not read the scale unread.
	wideKernel(in *vector.Vector, out []exact.Number)
	// parse reads any text, and returns false for a missing or bad one.
	parse(row int, text []byte) (exact.Number, bool)
}

// fill reads in into out, which gets the Ints layout if its values allow.
func (c *Converter) fill(out, in *vector.Vector, t vector.Type, r reading) {
	faults, markers := len(c.faults), c.markers
	if !c.wide && c.fillInts(out, in, t, r) {
		return
	}
	c.faults, c.markers = c.faults[:faults], markers
	out.Make(t, vector.Numbers, 0, in.Len())
	out.Valid = append(out.Valid, in.Valid...)
	r.wideKernel(in, out.Numbers)
	for i := range out.Numbers {
		if out.Numbers[i].Scale == unread {
			out.Numbers[i] = readRow(out, in, i, r)
		}
	}
	if c.scale > maxSteadyScale {
		c.scale = 0
	}
	c.wide = !Narrow(out, c.scale) || out.Scale > maxSteadyScale
	c.scale = out.Scale
}

// fillInts reports whether every row fitted the scale of the batch before.
func (c *Converter) fillInts(out, in *vector.Vector, t vector.Type, r reading) bool {
	out.Make(t, vector.Ints, c.scale, in.Len())
	out.Valid = append(out.Valid, in.Valid...)
	if r.kernel(in, c.scale, out.Ints) {
		return true
	}
	in.EachMissing(func(i int) { out.Ints[i] = 0 })
	for i, value := range out.Ints {
		if value != unread {
			continue
		}
		var fits bool
		if out.Ints[i], fits = atScale(readRow(out, in, i, r), c.scale); !fits {
			return false
		}
	}
	return true
}

func readRow(out, in *vector.Vector, i int, r reading) exact.Number {
	if in.IsMissing(i) {
		return exact.Number{}
	}
	n, ok := r.parse(i, in.Bytes(i))
	if !ok {
		out.SetMissing(i)
		return exact.Number{}
	}
	return n
}

// atScale returns n * 10^scale, and whether n is a decimal of no larger a
// scale for which that fits an int64.
func atScale(n exact.Number, scale int) (int64, bool) {
	if uint64(n.Scale) > uint64(scale) || !n.Coef.IsInt64() {
		return 0, false
	}
	coef, factor := int64(n.Coef.Lo), exact.Pow10[scale-int(n.Scale)]
	over, magnitude := bits.Mul64(uint64(max(coef, -coef)), uint64(factor))
	return coef * factor, over == 0 && magnitude <= math.MaxInt64
}

// Narrow changes a vector of Numbers to the Ints layout if all its values fit
// one scale, and reports whether it did. It prefers a scale of at least steady.
func Narrow(v *vector.Vector, steady int) bool {
	scale := 0
	for i := range v.Numbers {
		own := v.Numbers[i].Scale
		if uint64(own) >= uint64(len(exact.Pow10)) {
			return false
		}
		scale = max(scale, int(own))
	}
	return narrowTo(v, max(scale, steady)) || steady > scale && narrowTo(v, scale)
}

func narrowTo(v *vector.Vector, scale int) bool {
	ints := vector.Sized(v.Ints[:0], len(v.Numbers))
	v.Ints = ints[:0]
	for i, n := range v.Numbers {
		var fits bool
		if ints[i], fits = atScale(n, scale); !fits {
			return false
		}
	}
	v.Layout, v.Scale, v.Ints, v.Numbers = vector.Ints, scale, ints, v.Numbers[:0]
	return true
}
