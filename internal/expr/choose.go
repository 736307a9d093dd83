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
	sides     [2]vector.Vector
	both, out vector.Vector
}

func (k *choosing) apply(b *batch) *vector.Vector {
	x, y := b.args[len(b.args)-2], b.args[len(b.args)-1]
	x, y = k.toMeet(x, y, &k.sides[0]), k.toMeet(y, x, &k.sides[1])
	k.rows = vector.Span(k.rows, 0, b.rows)
	if len(b.args) == 3 {
		for i, taken := range b.args[0].Ints {
			k.rows[i] += uint32(b.rows) & uint32(taken-1)
		}
	} else {
		x.EachMissing(func(i int) { k.rows[i] += uint32(b.rows) })
	}
	k.both.Reset(x.Type, x.Layout, x.Scale)
	k.both.Append(x)
	k.both.Append(y)
	k.out.Take(&k.both, k.rows)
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
