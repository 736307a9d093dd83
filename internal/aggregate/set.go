package aggregate

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/mem"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Set is a Plan's accumulators for one table of groups. One worker uses it at a time.
type Set struct {
	plan         *Plan
	accumulators []accumulator
	cells        cells
	onlyGlobal   bool

	args       []*vector.Vector
	keptArgs   []*vector.Vector
	kept, ids  []uint32
	arithmetic arithmetic
}

// NewSet returns a set with no groups.
func (p *Plan) NewSet() *Set {
	s := &Set{plan: p}
	for _, slot := range p.slots {
		a := slot.make()
		if c, ok := a.(celled); ok {
			c.attach(&s.cells)
		}
		s.accumulators = append(s.accumulators, a)
	}
	return s
}

// NewTotal returns a set of one group that keeps only what Global calls need.
func (p *Plan) NewTotal() *Set {
	s := p.NewSet()
	s.onlyGlobal = true
	s.Resize(1)
	return s
}

// Resize makes room for more groups or, with 0, forgets them all.
func (s *Set) Resize(groups int) {
	if groups == s.cells.groups {
		return
	}
	s.cells.resize(groups)
	for _, a := range s.accumulators {
		a.resize(groups)
	}
}

// Reserve sets memory aside for the fixed-size state of that many groups.
func (s *Set) Reserve(groups int) {
	rows := s.accumulators[0].(*counter)
	rows.counts, s.cells.words = vector.Reserved(rows.counts, groups), vector.Reserved(s.cells.words, groups*s.cells.stride())
}

// Fold adds row i of the flat columns to group ids[i].
func (s *Set) Fold(feed Feed, ids []uint32, columns []*vector.Vector) error {
	if len(ids) == 0 {
		return nil
	}
	mem.Prefetch(s.cells.words, s.cells.stride(), ids)
	for i, a := range s.accumulators {
		switch slot := &s.plan.slots[i]; {
		case s.onlyGlobal && !slot.global:
		case feed == States:
			if err := a.merge(ids, columns[i]); err != nil {
				return err
			}
		case feed == slot.feed:
			s.update(a, slot, ids, columns)
		}
	}
	return nil
}

func (s *Set) update(a accumulator, slot *slot, ids []uint32, columns []*vector.Vector) {
	s.args = s.args[:0]
	for _, arg := range slot.args {
		s.args = append(s.args, columns[arg])
	}
	if !slices.ContainsFunc(slot.within, func(c int) bool { return columns[c].HasMissing() }) {
		a.update(ids, s.args)
		return
	}
	s.kept, s.ids = s.kept[:0], s.ids[:0]
	for row, id := range ids {
		if !slices.ContainsFunc(slot.within, func(c int) bool { return columns[c].IsMissing(row) }) {
			s.kept, s.ids = append(s.kept, uint32(row)), append(s.ids, id)
		}
	}
	s.keptArgs = vector.TakeAll(s.keptArgs, s.args, s.kept)
	a.update(s.ids, s.keptArgs)
}

// Export returns the state of the given groups, in the vectors of columns.
func (s *Set) Export(ids []uint32, columns []*vector.Vector) []*vector.Vector {
	columns = vector.Resized(columns, len(s.accumulators))
	mem.Prefetch(s.cells.words, s.cells.stride(), ids)
	for i, a := range s.accumulators {
		a.export(ids, columns[i])
	}
	return columns
}

// ForgetPaired drops what came from other feeds than Rows: unlike the rest,
// it is not true of a coarser group.
func (s *Set) ForgetPaired() {
	for i, a := range s.accumulators {
		if s.plan.slots[i].feed != Rows {
			a.resize(0)
			a.resize(s.cells.groups)
		}
	}
}

// Negate turns every group into its opposite, for a plan whose calls are all Subtractable.
func (s *Set) Negate() {
	for _, a := range s.accumulators {
		if n, ok := a.(negater); ok {
			n.negate()
		}
	}
}

// Rows returns each group's number of rows.
func (s *Set) Rows() []int64 { return s.accumulators[0].(*counter).counts }

// Size returns about how many bytes the state takes.
func (s *Set) Size() int {
	size := 8 * len(s.cells.words)
	for _, a := range s.accumulators {
		size += a.size()
	}
	return size
}

// Whole is what finalizing needs to know of all groups together.
type Whole struct {
	// Args has, for each call, what was seen of its arguments.
	Args [][]Observed
	// Total is the state of all rows, if the plan HasGlobal. It is only read.
	Total *Set
}

// finisher is what one call has to make its results from.
type finisher struct {
	*arithmetic
	ids    []uint32
	rows   []int64
	states []accumulator
	totals []accumulator
	args   []Observed
}

// Finalize sets out to one call's results for the given groups.
func (s *Set) Finalize(call int, ids []uint32, whole *Whole, out *vector.Vector) error {
	f := finisher{arithmetic: &s.arithmetic, ids: ids, rows: s.Rows(), args: whole.Args[call]}
	for _, i := range s.plan.uses[call] {
		f.states = append(f.states, s.accumulators[i])
		if whole.Total != nil {
			f.totals = append(f.totals, whole.Total.accumulators[i])
		}
	}
	if err := f.checkCounts(); err != nil {
		return err
	}
	return s.plan.calls[call].finalize(&f, out)
}

// floats sets out to what compute gives for each group, or to missing.
func (f *finisher) floats(out *vector.Vector, compute func(id uint32) (float64, bool)) error {
	out.Make(vector.Float64, vector.Floats, 0, len(f.ids))
	for i, id := range f.ids {
		var ok bool
		if out.Floats[i], ok = compute(id); !ok {
			out.SetMissing(i)
		}
	}
	return nil
}
