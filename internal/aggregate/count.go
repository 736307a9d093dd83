package aggregate

import (
	"errors"

	"github.com/groupby-dev/groupby/internal/vector"
)

var countRows = Function{
	Name: "count", Counts: true, field: integerField,
	states:   func(Call) []state { return []state{rowsState()} },
	finalize: finalizeCounter,
}

var countValues = Function{
	Name: "count", Forms: oneValue, Counts: true, field: integerField,
	states: func(c Call) []state { return []state{missingState(c.Args...)} },
	finalize: func(f *finisher, out *vector.Vector) error {
		out.Make(vector.Integer, vector.Ints, 0, len(f.ids))
		for i, id := range f.ids {
			out.Ints[i] = f.present(id)
		}
		return nil
	},
}

// ErrNegativeCount is the result of subtracting rows that were never added.
var ErrNegativeCount = errors.New("a count would go below zero: the subtracted state holds rows that the others do not")

func rowsState() state {
	return state{kind: "rows", make: func() accumulator { return new(counter) }}
}

// missingState counts the rows that miss any of args. A function that has it
// as its first state can ask for finisher.present.
func missingState(args ...int) state {
	return state{kind: "missing", args: args, make: func() accumulator { return new(missingCounter) }}
}

func finalizeCounter(f *finisher, out *vector.Vector) error {
	f.states[0].export(f.ids, out)
	return nil
}

// present returns how many of a group's rows have the call's arguments.
func (f *finisher) present(id uint32) int64 {
	if missing := f.states[0].(*missingCounter).counts; len(missing) > 0 {
		return f.rows[id] - missing[id]
	}
	return f.rows[id]
}

func (f *finisher) checkCounts() error {
	if missing, ok := f.states[0].(*missingCounter); ok && len(missing.counts) > 0 {
		for _, id := range f.ids {
			if missing.counts[id] < 0 || missing.counts[id] > f.rows[id] {
				return ErrNegativeCount
			}
		}
	}
	return nil
}

// counter counts rows.
type counter struct{ counts []int64 }

func (c *counter) resize(groups int) { c.counts = resized(c.counts, groups, 0) }
func (c *counter) size() int         { return 8 * len(c.counts) }

func (c *counter) update(ids []uint32, _ []*vector.Vector) {
	counts := c.counts
	if len(counts) == 1 {
		counts[0] += int64(len(ids))
		return
	}
	for _, id := range ids {
		counts[id]++
	}
}

func (c *counter) export(ids []uint32, state *vector.Vector) {
	state.Make(vector.Integer, vector.Ints, 0, len(ids))
	if len(c.counts) == 0 {
		clear(state.Ints)
		return
	}
	vector.Gather(state.Ints, c.counts, ids)
}

func (c *counter) merge(ids []uint32, state *vector.Vector) error {
	if state.Layout != vector.Ints {
		return ErrState
	}
	counts := c.counts
	for i, n := range state.Ints[:len(ids)] {
		counts[ids[i]] += n
	}
	return nil
}

func (c *counter) negate() {
	for i, n := range c.counts {
		c.counts[i] = -n
	}
}

// missingCounter counts missing values rather than present ones, so that a
// column with none costs neither time nor memory.
type missingCounter struct {
	counter
	groups int
}

func (c *missingCounter) resize(groups int) {
	if c.groups = groups; len(c.counts) > 0 {
		c.counter.resize(groups)
	}
}

func (c *missingCounter) update(ids []uint32, args []*vector.Vector) {
	for i, arg := range args {
		if !arg.HasMissing() {
			continue
		}
		c.counter.resize(c.groups)
		arg.EachMissing(func(row int) {
			if i == 0 || !args[0].IsMissing(row) {
				c.counts[ids[row]]++
			}
		})
	}
}

func (c *missingCounter) merge(ids []uint32, state *vector.Vector) error {
	var seen int64
	for _, n := range state.Ints {
		seen |= n
	}
	if seen == 0 && state.Layout == vector.Ints {
		return nil
	}
	c.counter.resize(c.groups)
	return c.counter.merge(ids, state)
}
