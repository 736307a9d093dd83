package aggregate

import "slices"

// Feed tells apart the kinds of batch that reach a Set.
type Feed int

const (
	// States is exported state: a column for each accumulator.
	States Feed = iota - 2
	// Nothing has no columns; it only makes its groups exist.
	Nothing
	// Rows is the input. Each Feed after it is one column's distinct values and
	// their counts, for Paired functions.
	Rows
)

// state asks for an accumulator. Equal requests share one.
type state struct {
	kind string
	args []int
	// within lists columns in which a row must be present to count at all.
	within []int
	make   func() accumulator
}

// slot is an accumulator's place in every Set of a Plan.
type slot struct {
	state
	feed   Feed
	global bool
}

// A Plan is the calls of one query, and the accumulators that they need. The
// first accumulator always counts rows.
type Plan struct {
	slots []slot
	calls []Call
	uses  [][]int // each call's slots
}

// NewPlan returns a plan that only counts rows.
func NewPlan() *Plan { return &Plan{slots: []slot{{state: rowsState()}}} }

// Add appends a call; results are numbered in that order.
func (p *Plan) Add(call Call) {
	var uses []int
	for _, wanted := range call.states(call) {
		i := slices.IndexFunc(p.slots, func(s slot) bool {
			return s.kind == wanted.kind && s.feed == call.Feed && slices.Equal(s.args, wanted.args) && slices.Equal(s.within, wanted.within)
		})
		if i < 0 {
			i, p.slots = len(p.slots), append(p.slots, slot{state: wanted, feed: call.Feed})
		}
		p.slots[i].global = p.slots[i].global || call.Global
		uses = append(uses, i)
	}
	p.calls, p.uses = append(p.calls, call), append(p.uses, uses)
}

// Calls returns the calls, in the order of their results.
func (p *Plan) Calls() []Call { return p.calls }

// Width returns the number of columns in exported state.
func (p *Plan) Width() int { return len(p.slots) }

// HasGlobal reports whether a call needs a Set from NewTotal.
func (p *Plan) HasGlobal() bool {
	return slices.ContainsFunc(p.calls, func(c Call) bool { return c.Global })
}

// Subtractable reports whether rows can be taken out of a call's result again.
// Those of a Paired call are taken out of the counts of its values.
func (p *Plan) Subtractable(call int) bool {
	return p.calls[call].Paired || !slices.ContainsFunc(p.uses[call], func(i int) bool {
		_, ok := p.slots[i].make().(negater)
		return !ok
	})
}
