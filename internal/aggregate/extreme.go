package aggregate

import (
	"math"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

func extreme(name string, toward direction) *Function {
	return &Function{
		Name: name, Forms: oneOrdered, field: argumentField,
		states: func(c Call) []state { return []state{extremeState(c.Args[0], toward)} },
		finalize: func(f *finisher, out *vector.Vector) error {
			f.states[0].(*extremes).results(f.ids, f.args[0].isText(), out)
			if out.Layout != vector.Views {
				out.Type = f.args[0].Field().Type
			}
			return nil
		},
	}
}

func extremeState(arg int, toward direction) state {
	kind := map[direction]string{lowest: "min", highest: "max"}[toward]
	return state{kind: kind, args: []int{arg}, make: func() accumulator { return &extremes{toward: toward} }}
}

// unset is a cell of an extremeLane that has seen no value.
const unset = math.MaxInt64

// extremeLane serves Ints of one scale, or Floats, as integers in which the
// value looked for is the least.
type extremeLane struct {
	scale  int
	offset int
}

// extremes keeps each group's minimum or maximum: in lanes, which need no
// branch, and as values for what those cannot hold.
type extremes struct {
	toward direction
	cells  *cells
	lanes  []extremeLane
	values []value // empty until needed
	texts  texts
	// numeric is set once a number has been seen; text is then only markers.
	numeric bool
	masked  []int64
}

func (e *extremes) resize(groups int) {
	if groups == 0 {
		e.texts.clear()
		e.lanes, e.numeric = e.lanes[:0], false
	}
	if len(e.values) > 0 {
		e.values = resized(e.values, groups, absent)
	}
}

func (e *extremes) size() int {
	return 24*len(e.values) + len(e.texts.kept.Data)
}

func (e *extremes) attach(c *cells) { e.cells = c }

// lane returns the place in the cells of the lane for a scale.
func (e *extremes) lane(scale int) (offset int) {
	for _, l := range e.lanes {
		if l.scale == scale {
			return l.offset
		}
	}
	offset = e.cells.add(1, unset)
	e.lanes = append(e.lanes, extremeLane{scale, offset})
	return offset
}

func (e *extremes) least(l *extremeLane, id uint32) int64 {
	return int64(e.cells.words[int(id)*e.cells.stride()+l.offset])
}

// flip is all ones for a maximum: the complement reverses the order of integers.
func (e *extremes) flip() int64 { return -int64(max(e.toward, 0)) }

// orderBits maps a float's bits to an integer of the same order, and back.
func orderBits(raw int64) int64 { return raw ^ int64(uint64(raw>>63)>>1) }

func (e *extremes) update(ids []uint32, args []*vector.Vector) {
	v := args[0]
	if v.HasMissing() && v.AllMissing() {
		return
	}
	e.numeric = e.numeric || v.Layout != vector.Views
	if v.Layout != vector.Ints && v.Layout != vector.Floats || !e.updateLane(ids, v) {
		e.updateValues(ids, v)
	}
}

// updateLane reports false if a value looked like unset, and so was lost.
func (e *extremes) updateLane(ids []uint32, v *vector.Vector) bool {
	values, scale, flip, negativeFlip := vector.Cast[int64](v.Memory()), v.Scale, e.flip(), int64(0)
	if v.Layout == vector.Floats {
		scale, negativeFlip = exact.FloatScale, math.MaxInt64
	}
	lost := 0
	if v.HasMissing() {
		e.masked = append(e.masked[:0], values...)
		values = e.masked
		blank := unset ^ flip
		v.EachMissing(func(row int) { values[row], lost = blank^blank>>63&negativeFlip, lost-1 })
	}
	offset := e.lane(scale)
	return lost+lower(e.cells.at(offset), e.cells.stride(), ids, values[:len(ids)], flip, negativeFlip) == 0
}

func (e *extremes) updateValues(ids []uint32, v *vector.Vector) {
	e.values = resized(e.values, e.cells.groups, absent)
	for row, id := range ids {
		if v.IsMissing(row) {
			continue
		}
		if offered, held := datumAt(v, row), e.texts.datum(&e.values[id]); e.toward.rank(&offered, &held) > 0 {
			e.values[id] = e.texts.keep(&offered)
		}
	}
	e.texts.sweep(e.values)
}

func (e *extremes) number(l *extremeLane, id uint32) exact.Number {
	if l.scale == exact.FloatScale {
		return exact.Float(math.Float64frombits(uint64(orderBits(e.least(l, id) ^ e.flip()))))
	}
	return exact.Decimal(e.least(l, id)^e.flip(), l.scale)
}

func (e *extremes) best(id uint32) datum {
	best := datum{number: exact.Number(absent)}
	if len(e.values) > 0 {
		best = e.texts.datum(&e.values[id])
	}
	for i := range e.lanes {
		if l := &e.lanes[i]; e.least(l, id) != unset {
			if offered := (datum{number: e.number(l, id)}); e.toward.rank(&offered, &best) > 0 {
				best = offered
			}
		}
	}
	return best
}

// results sets out to the groups' extremes among texts, or among numbers.
func (e *extremes) results(ids []uint32, text bool, out *vector.Vector) {
	switch {
	case text:
		out.Make(vector.Text, vector.Views, 0, len(ids))
	case len(e.lanes) == 1 && len(e.values) == 0:
		e.laneResults(ids, out)
		return
	default:
		out.Make(vector.Decimal, vector.Numbers, 0, len(ids))
	}
	for i, id := range ids {
		switch best := e.best(id); {
		case best.number.Scale == absentScale || best.isText() != text:
			out.SetMissing(i)
		case text:
			out.Views[i] = out.Keep(best.text)
		default:
			out.Numbers[i] = best.number
		}
	}
}

func (e *extremes) laneResults(ids []uint32, out *vector.Vector) {
	l, flip := &e.lanes[0], e.flip()
	if l.scale == exact.FloatScale {
		out.Make(vector.Decimal, vector.Floats, 0, len(ids))
	} else {
		out.Make(vector.Decimal, vector.Ints, l.scale, len(ids))
	}
	for i, id := range ids {
		switch {
		case e.least(l, id) == unset:
			out.SetMissing(i)
		case l.scale == exact.FloatScale:
			out.Floats[i] = e.number(l, id).Float64()
		default:
			out.Ints[i] = e.least(l, id) ^ flip
		}
	}
}

func (e *extremes) export(ids []uint32, state *vector.Vector) { e.results(ids, !e.numeric, state) }

func (e *extremes) merge(ids []uint32, state *vector.Vector) error {
	e.update(ids, []*vector.Vector{state})
	return nil
}
