package expr

import (
	"github.com/groupby-dev/groupby/internal/vector"
)

func ifNeeds(args []*vector.Vector, operand, row int) bool {
	return operand == 0 || (operand == 1) == (args[0].Ints[row] == 1)
}

func coalesceNeeds(args []*vector.Vector, operand, row int) bool {
	return operand == 0 || args[0].IsMissing(row)
}

// choosing is if(condition, x, y) with three operands, and coalesce(x, y) with two.
type choosing struct {
	column  string
	ordered bool // the result is for min or max, which must not see numbers turn into text

	rows      []uint32 // of both, for each row of the result
	ones      []int64
	sides     [2]vector.Vector
	both, out vector.Vector
}

func (k *choosing) apply(b *batch) *vector.Vector {
	x, y := b.args[len(b.args)-2], b.args[len(b.args)-1]
	x, y = k.toMeet(x, y, &k.sides[0]), k.toMeet(y, x, &k.sides[1])
	first := b.args[0].Ints
	if len(b.args) == 2 {
		first = k.present(x)
	}
	if x.Layout == y.Layout && x.Scale == y.Scale && (x.Layout == vector.Ints || x.Layout == vector.Floats) {
		k.blend(first, x, y)
	} else {
		k.gather(first, x, y)
	}
	if k.ordered && family(x.Type) != family(y.Type) {
		for i := range b.rows {
			if !k.out.IsMissing(i) {
				b.blame(&k.out, &k.out, i, k.column, "is chosen between "+x.Type.String()+" and "+y.Type.String()+" values, which have no common order",
					"text(...) compares them all as text")
			}
		}
		k.out.Type = vector.Marker
	}
	return &k.out
}

func (k *choosing) present(v *vector.Vector) []int64 {
	k.ones = vector.Sized(k.ones[:0], v.Len())
	for i := range k.ones {
		k.ones[i] = 1
	}
	v.EachMissing(func(i int) { k.ones[i] = 0 })
	return k.ones
}

// words returns the bits of a vector of Ints or of Floats.
func words(v *vector.Vector) []int64 {
	if v.Layout == vector.Floats {
		return vector.Cast[int64](v.Floats)
	}
	return v.Ints
}

// blend takes x where first is 1, and y where it is 0.
func (k *choosing) blend(first []int64, x, y *vector.Vector) {
	k.out.Make(vector.Common(x.Type, y.Type), x.Layout, x.Scale, len(first))
	out, a, b := words(&k.out)[:len(first)], words(x)[:len(first)], words(y)[:len(first)]
	for i, taken := range first {
		out[i] = b[i] ^ (a[i]^b[i])&-taken
	}
	for taken, side := range [...]*vector.Vector{y, x} {
		side.EachMissing(func(i int) {
			if first[i] == int64(taken) {
				k.out.SetMissing(i)
			}
		})
	}
}

// gather is blend for any layouts.
func (k *choosing) gather(first []int64, x, y *vector.Vector) {
	k.rows = vector.Sized(k.rows[:0], len(first))
	for i, taken := range first {
		k.rows[i] = uint32(i) + uint32(len(first))&uint32(taken-1)
	}
	k.both.Reset(x.Type, x.Layout, x.Scale)
	k.both.Append(x)
	k.both.Append(y)
	k.out.Take(&k.both, k.rows)
}

// toMeet returns v in a shape in which it can share a column with other.
func (k *choosing) toMeet(v, other, scratch *vector.Vector) *vector.Vector {
	switch {
	case v.Type == vector.Marker && other.Type != vector.Text:
		scratch.Make(other.Type, other.Layout, other.Scale, v.Len())
		for i := range v.Len() {
			scratch.SetMissing(i)
		}
	case v.Layout == vector.Views || other.Type == vector.Marker:
		return v
	case other.Type.IsFloat() && v.Type.IsNumber() && v.Layout != vector.Floats:
		scratch.Reset(vector.Float64, vector.Floats, 0)
		nearestFloats(&scratch.Floats, v)
		v.EachMissing(scratch.SetMissing)
	case other.Layout == vector.Views, family(v.Type) != family(other.Type),
		!k.ordered && (v.Type == vector.Instant) != (other.Type == vector.Instant):
		// Printed, each time keeps whether it has an offset.
		return v.Printed(scratch)
	case v.Layout == vector.Ints && other.Layout == vector.Ints && v.Scale < other.Scale:
		scratch.Reset(v.Type, vector.Ints, other.Scale)
		if _, fits := rescaled(&scratch.Ints, v, other.Scale, safeBits); !fits {
			return v
		}
		v.EachMissing(scratch.SetMissing)
	default:
		return v
	}
	return scratch
}
