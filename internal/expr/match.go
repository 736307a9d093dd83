package expr

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// fewLiterals is how many are tried in a pass each; more are looked up row by row.
const fewLiterals = 8

// literalTest asks whether a value has the relation to any of the literals.
// Several come only with the relation equal.
type literalTest struct {
	relation relation
	literals []cell
}

// against returns the literals as a column of type t sees them. Text that is
// not of the column's type stays text, and the column is printed to meet it.
func (test *literalTest) against(t vector.Type) (literals []cell, asText bool) {
	for _, literal := range test.literals {
		if literal = literal.readAs(t); isText(literal.Type) {
			return test.literals, true
		}
		if t == vector.Float32 {
			literal.number = exact.Float(float64(float32(literal.number.Float64())))
		}
		literals = append(literals, literal)
	}
	return literals, false
}

// threshold is a comparison with a literal, in a column's own representation.
type threshold[T int64 | float64] struct {
	value    T
	relation relation
}

// matching is the kernel of a literalTest.
type matching struct {
	*literalTest
	column string
	clock  wallClock

	// What follows is worked out again whenever the column changes its shape.
	shape  *vector.Vector
	cells  []cell
	asText bool
	local  bool // the column is to be shown on the wall clock first
	ints   []threshold[int64]
	floats []threshold[float64]
	texts  map[string]bool

	scratch [2]vector.Vector
	out     vector.Vector
}

func (k *matching) apply(b *batch) *vector.Vector {
	in := typed(b.args[0], &k.scratch[0])
	if k.shape == nil || !k.shape.SameShape(in) {
		k.prepare(in)
	}
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	clear(k.out.Ints)
	switch {
	case k.asText:
		k.matchText(in.Printed(&k.scratch[1]))
	case k.floats != nil:
		matchNumbers(k.out.Ints, in.Floats, k.floats)
	case k.ints != nil && k.local:
		matchNumbers(k.out.Ints, k.clock.showAll(in), k.ints)
	case k.ints != nil:
		matchNumbers(k.out.Ints, in.Ints, k.ints)
	case in.Type.IsNumber():
		k.matchWide(in)
	default:
		k.byRow(b, in)
	}
	return b.inheritMissing(&k.out)
}

func (k *matching) prepare(in *vector.Vector) {
	k.shape = &vector.Vector{Type: in.Type, Layout: in.Layout, Scale: in.Scale}
	k.ints, k.floats = nil, nil
	if k.cells, k.asText = k.against(in.Type); k.asText {
		return
	}
	k.local = in.Type == vector.Instant && k.cells[0].Type != vector.Instant
	for _, literal := range k.cells {
		if in.Type != vector.Instant && literal.Type == vector.Instant {
			literal.number = k.clock.show(literal.number)
		}
		whole, fits := thresholdAt(literal.number, in.Scale, k.relation)
		switch {
		case family(literal.Type) != family(in.Type), in.Type == vector.Instant && k.local == (literal.Type == vector.Instant):
		case in.Layout == vector.Floats:
			k.floats = append(k.floats, threshold[float64]{literal.number.Float64(), k.relation})
			continue
		case in.Layout == vector.Ints && fits:
			k.ints = append(k.ints, whole)
			continue
		}
		k.ints, k.floats = nil, nil
		return
	}
	sortThresholds(k.ints)
	sortThresholds(k.floats)
}

// thresholdAt returns the comparison with n for integers of that scale.
func thresholdAt(n exact.Number, scale int, r relation) (t threshold[int64], ok bool) {
	if n.IsFloat() {
		return t, false
	}
	var floor, rest big.Int
	floor.DivMod(floor.Mul(n.Coef.Big(&floor), exact.BigPow10(scale)), exact.BigPow10(int(n.Scale)), &rest)
	if rest.Sign() != 0 {
		// What equals the floor is below n.
		r = r&^equal | r&below<<1
	}
	return threshold[int64]{floor.Int64(), r}, floor.IsInt64()
}

// sortThresholds puts first, among equal values, one that can match.
func sortThresholds[T int64 | float64](thresholds []threshold[T]) {
	slices.SortFunc(thresholds, func(a, b threshold[T]) int { return 8*orderOf(a.value, b.value) + int(b.relation) - int(a.relation) })
}

func matchNumbers[T int64 | float64](out []int64, values []T, thresholds []threshold[T]) {
	out = out[:len(values)]
	if len(thresholds) > fewLiterals {
		for i, value := range values {
			at := 0
			for size := len(thresholds); size > 1; size -= size / 2 {
				at += size / 2 * int(bit(thresholds[at+size/2-1].value < value))
			}
			out[i] = thresholds[at].relation.holds(orderOf(value, thresholds[at].value))
		}
		return
	}
	for _, t := range thresholds {
		for i, value := range values {
			out[i] |= t.relation.holds(orderOf(value, t.value))
		}
	}
}

func (k *matching) matchWide(in *vector.Vector) {
	for _, literal := range k.cells {
		for i := range k.out.Ints {
			k.out.Ints[i] |= k.relation.holds(compareNumbers(in.Number(i), literal.number))
		}
	}
}

func (k *matching) matchText(in *vector.Vector) {
	out := k.out.Ints
	switch {
	case len(k.cells) > fewLiterals:
		k.lookUpText(in)
	case k.relation == equal || k.relation == below|above:
		for _, literal := range k.cells {
			markEqual(out, in, literal.text)
		}
		if k.relation != equal {
			invert(out, out)
		}
	default:
		for i := range out {
			out[i] = k.relation.holds(bytes.Compare(in.Bytes(i), k.cells[0].text))
		}
	}
}

func markEqual(out []int64, in *vector.Vector, text []byte) {
	want := vector.ViewOf(text, 0, len(text))
	out = out[:len(in.Views)]
	if len(text) <= vector.MaxInline {
		for i, view := range in.Views {
			out[i] |= bit((view.Head^want.Head)|(view.Tail^want.Tail) == 0)
		}
		return
	}
	for i, view := range in.Views {
		out[i] |= bit(view.Head == want.Head && bytes.Equal(in.Bytes(i), text))
	}
}

func (k *matching) lookUpText(in *vector.Vector) {
	if k.texts == nil {
		k.texts = map[string]bool{}
		for _, literal := range k.cells {
			k.texts[string(literal.text)] = true
		}
	}
	for i := range k.out.Ints {
		k.out.Ints[i] = bit(k.texts[string(in.Bytes(i))])
	}
}

func (k *matching) byRow(b *batch, in *vector.Vector) {
	for i := range b.rows {
		if in.IsMissing(i) {
			continue
		}
		value := cellAt(in, i)
		for _, literal := range k.cells {
			order, ok := compareCells(value, literal, &k.clock)
			if k.out.Ints[i] |= k.relation.holds(order); !ok {
				b.blame(&k.out, in, i, k.column, "cannot be compared with a "+literal.Type.String(), "")
				break
			}
		}
	}
}
