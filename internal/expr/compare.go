package expr

import (
	"bytes"
	"math"
	"strings"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// relation is the set of orders in which a comparison is true.
type relation uint8

const (
	below relation = 1 << iota
	equal
	above
	anyOrder = below | equal | above
)

func relationOf(operator string) relation {
	if operator == "!=" {
		return below | above
	}
	var r relation
	for _, symbol := range operator {
		r |= 1 << strings.IndexRune("<=>", symbol)
	}
	return r
}

func (r relation) flipped() relation { return r&equal | r&below<<2 | r&above>>2 }

// holds returns 1 if the relation includes an order of -1, 0 or 1.
func (r relation) holds(order int) int64 { return int64(r >> (uint(order+1) & 3) & 1) }

// orderOf has no branch, and puts a NaN on the left above everything.
func orderOf[T int64 | float64](x, y T) int { return int(1 - bit(x <= y) - bit(x < y)) }

// compareNumbers takes both as floats if either is one, so that the float 0.1 equals 0.1.
func compareNumbers(x, y exact.Number) int {
	if x.IsFloat() || y.IsFloat() {
		x, y = exact.Float(x.Float64()), exact.Float(y.Float64())
	} else if x.Coef.IsInt64() && y.Coef.IsInt64() {
		// Estimates that are far more than their rounding apart settle it.
		a, b := float64(int64(x.Coef.Lo))*math.Pow10(int(y.Scale)), float64(int64(y.Coef.Lo))*math.Pow10(int(x.Scale))
		if math.Abs(a-b) > 1e-12*math.Abs(a) {
			return orderOf(a, b)
		}
	}
	return exact.Compare(x, y)
}

// family is the type that stands for all those that t can be compared with.
func family(t vector.Type) vector.Type {
	switch {
	case isText(t):
		return vector.Text
	case t == vector.Bool || t.IsNumber():
		return vector.Decimal
	case t == vector.Time:
		return t
	}
	return vector.Date
}

// compareCells returns false for values of different families. A time with an
// offset is compared with one without by what the clock shows.
func compareCells(x, y cell, clock *wallClock) (order int, ok bool) {
	switch {
	case family(x.Type) != family(y.Type):
		return 0, false
	case isText(x.Type):
		return bytes.Compare(x.text, y.text), true
	case x.Type == vector.Instant && y.Type != vector.Instant:
		x.number = clock.show(x.number)
	case x.Type != vector.Instant && y.Type == vector.Instant:
		y.number = clock.show(y.number)
	}
	return compareNumbers(x.number, y.number), true
}

// typed reads printed forms back, apart from times, which may each have their own type.
func typed(v, scratch *vector.Vector) *vector.Vector {
	if v.Type == vector.Instant {
		return v
	}
	return convert.Typed(v, scratch)
}

// comparison compares two columns.
type comparison struct {
	relation relation
	column   string
	clock    wallClock
	operands
	scratch [2]vector.Vector
	out     vector.Vector
}

func (k *comparison) apply(b *batch) *vector.Vector {
	x, y := typed(b.args[0], &k.scratch[0]), typed(b.args[1], &k.scratch[1])
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	if x.Type == vector.Marker && y.Type != vector.Text || y.Type == vector.Marker && x.Type != vector.Text {
		for i := range b.rows {
			k.out.SetMissing(i)
		}
	} else if !k.inBulk(x, y) {
		k.byRow(b, x, y)
	}
	return b.inheritMissing(&k.out)
}

func (k *comparison) inBulk(a, b *vector.Vector) bool {
	switch {
	case family(a.Type) != family(b.Type), k.clock.matters(a.Type, b.Type),
		!isText(a.Type) && (a.Layout == vector.Views || b.Layout == vector.Views):
		return false
	case isText(a.Type):
		for i := range k.out.Ints {
			k.out.Ints[i] = k.relation.holds(bytes.Compare(a.Bytes(i), b.Bytes(i)))
		}
		return true
	case a.Type.IsFloat() || b.Type.IsFloat():
		x, y := k.asFloats(a, b)
		compareEach(k.out.Ints, x, k.relation, y)
		return true
	}
	if x, y, _, ok := k.aligned(a, b, safeBits); ok {
		compareEach(k.out.Ints, x, k.relation, y)
		return true
	}
	for i := range k.out.Ints {
		k.out.Ints[i] = k.relation.holds(compareNumbers(a.Number(i), b.Number(i)))
	}
	return true
}

func compareEach[T int64 | float64](out []int64, x []T, r relation, y []T) {
	out, y = out[:len(x)], y[:len(x)]
	for i := range x {
		out[i] = r.holds(orderOf(x[i], y[i]))
	}
}

func (k *comparison) byRow(b *batch, x, y *vector.Vector) {
	for i := range b.rows {
		if x.IsMissing(i) || y.IsMissing(i) {
			continue
		}
		order, ok := compareCells(cellAt(x, i).readAs(y.Type), cellAt(y, i).readAs(x.Type), &k.clock)
		if k.out.Ints[i] = k.relation.holds(order); !ok {
			problem := "cannot be compared with " + usage.Quote(string(y.AppendPrinted(nil, i)))
			b.blame(&k.out, x, i, k.column, problem, "text(...) around both sides compares them as text")
		}
	}
}
