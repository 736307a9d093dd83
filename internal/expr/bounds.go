package expr

import (
	"bytes"
	"slices"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// role marks the steps through which the bounds of a column can be followed.
type role uint8

const (
	noRole role = iota
	convertRole
	andRole
	orRole
	notRole
	nullRole
	matchRole
)

// knowledge is what bounds tell of a step.
type knowledge struct {
	fixed            bool // every row has the same value
	mayHold, mayFail bool // a condition may be true; may be false
	bounds           scan.Bounds
}

// MayMatch reports whether a row within the bounds, one for each input, could
// pass. A part of the condition whose columns each have one value, as those of
// a folder do, is simply evaluated.
func (p *Predicate) MayMatch(bounds []scan.Bounds) bool {
	program := p.program
	inputs, fixed := make([]*vector.Vector, len(program.inputs)), make([]bool, len(program.inputs))
	for i, column := range program.inputs {
		inputs[i], fixed[i] = onlyValue(bounds[i], column.Form)
	}
	e := program.NewEvaluator()
	e.run(inputs, 1)
	known := make([]knowledge, len(program.steps))
	for id, s := range program.steps {
		if s.newKernel == nil {
			known[id] = knowledge{fixed: fixed[s.input], bounds: bounds[s.input]}
			continue
		}
		known[id] = s.deduce(known, &wallClock{zone: program.zone})
		known[id].fixed = len(e.states[id].faults) == 0 && !slices.ContainsFunc(s.args, func(arg int) bool { return !known[arg].fixed })
		if value := e.flat(id); known[id].fixed && value.Type == vector.Bool && value.Layout == vector.Ints {
			known[id].mayHold, known[id].mayFail = value.Ints[0] == 1, value.Ints[0] == 0 && !value.IsMissing(0)
		}
	}
	return known[program.outputs[0]].mayHold
}

// onlyValue returns a column's one value or, with false, a missing one in its stead.
func onlyValue(bounds scan.Bounds, form vector.Form) (*vector.Vector, bool) {
	value := new(vector.Vector)
	// Bounds say nothing of NaNs.
	if r := usableRange(bounds); r != nil && bounds.NoneMissing && !r.Type.IsFloat() && bytes.Equal(r.AppendPrinted(nil, 0), r.AppendPrinted(nil, 1)) {
		value.Take(r, []uint32{0})
		return value, true
	}
	cell{Type: missingType(form), missing: true}.store(value)
	return value, bounds.AllMissing
}

func usableRange(bounds scan.Bounds) *vector.Vector {
	if bounds.Range == nil {
		return nil
	}
	if r := bounds.Range.Flat(new(vector.Vector)); !r.IsMissing(0) && !r.IsMissing(1) {
		return r
	}
	return nil
}

func (s *step) deduce(known []knowledge, clock *wallClock) knowledge {
	if s.role == noRole {
		return knowledge{mayHold: true, mayFail: true}
	}
	a, b := known[s.args[0]], known[s.args[len(s.args)-1]]
	switch s.role {
	case andRole:
		return knowledge{mayHold: a.mayHold && b.mayHold, mayFail: a.mayFail || b.mayFail}
	case orRole:
		return knowledge{mayHold: a.mayHold || b.mayHold, mayFail: a.mayFail && b.mayFail}
	case notRole:
		return knowledge{mayHold: a.mayFail, mayFail: a.mayHold}
	case nullRole:
		return knowledge{mayHold: !a.bounds.NoneMissing, mayFail: !a.bounds.AllMissing}
	case matchRole:
		return s.test.within(usableRange(a.bounds), clock)
	}
	// A conversion changes text, and leaves the order of other types alone.
	if a.bounds.Range == nil || isText(a.bounds.Range.Type) {
		a.bounds = scan.Bounds{}
	}
	return knowledge{mayHold: true, mayFail: true, bounds: scan.Bounds{Range: a.bounds.Range}}
}

// within returns what the test can give for values from the first row of r to the second.
func (test *literalTest) within(r *vector.Vector, clock *wallClock) knowledge {
	anything := knowledge{mayHold: true, mayFail: true}
	// A column of floats that meets text is as written, and may hold NaNs beyond its bounds.
	if r == nil || r.Type.IsFloat() && isText(test.literals[0].Type) {
		return anything
	}
	literals, _ := test.against(r.Type)
	result := knowledge{mayFail: true}
	for _, literal := range literals {
		low, ok := compareCells(cellAt(r, 0), literal, clock)
		high, _ := compareCells(cellAt(r, 1), literal, clock)
		// A wall clock can go back, so what it shows is not bounded by its ends.
		if !ok || r.Type == vector.Instant && clock.matters(r.Type, literal.Type) {
			return anything
		}
		orders := anyOrder << (low + 1) & (anyOrder >> (1 - high))
		result.mayHold = result.mayHold || orders&test.relation != 0
		result.mayFail = result.mayFail && orders&^test.relation != 0
	}
	return result
}
