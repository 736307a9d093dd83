package expr

import (
	"cmp"
	"slices"
	"time"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A kernel does one step for one worker. Its result is good until its next call.
type kernel interface {
	apply(b *batch) *vector.Vector
}

// batch is a kernel's operands, and the faults that it finds in them.
type batch struct {
	args   []*vector.Vector
	rows   int
	faults []scan.Fault
}

// blame makes a row of out missing, for a fault in that row of in.
func (b *batch) blame(out, in *vector.Vector, row int, column, problem, remedy string) {
	out.SetMissing(row)
	b.faults = append(b.faults, scan.Fault{Row: row, Column: column, Text: string(in.AppendPrinted(nil, row)), Problem: problem, Remedy: remedy})
}

// inheritMissing makes a row of out missing wherever an operand is, and returns out.
func (b *batch) inheritMissing(out *vector.Vector) *vector.Vector {
	for _, arg := range b.args {
		arg.EachMissing(out.SetMissing)
	}
	return out
}

// A step computes one column from earlier ones or, with no kernel, is an input.
type step struct {
	input     int
	args      []int
	newKernel func() kernel
	// needs reports whether a row's result depends on an operand. Nil means always.
	needs func(args []*vector.Vector, operand, row int) bool
	role  role
	test  *literalTest // for matchRole
}

// A Program is a set of expressions that are evaluated together.
type Program struct {
	zone     *time.Location
	styles   convert.Options
	steps    []step
	inputs   []scan.Column
	outputs  []int
	known    map[string]int
	compiled map[request]int
	err      error
}

// NewProgram returns an empty program that buckets times with an offset in zone,
// and reads computed text as numbers and dates in the given styles.
func NewProgram(zone *time.Location, styles convert.Options) *Program {
	styles.Nulls = nil // they are about cells
	return &Program{zone: cmp.Or(zone, time.UTC), styles: styles, known: map[string]int{}, compiled: map[request]int{}}
}

// Add makes the node's values, in the form, an output, and returns its position.
func (p *Program) Add(node *Node, form vector.Form) (output int, err error) {
	id := compiler{Program: p}.value(node, form)
	if !slices.Contains(p.outputs, id) {
		p.outputs = append(p.outputs, id)
	}
	return slices.Index(p.outputs, id), p.err
}

// Inputs returns the columns that Eval must be given, once all outputs are added.
func (p *Program) Inputs() []scan.Column { return slices.Clone(p.inputs) }

// An Evaluator runs a program for one worker.
type Evaluator struct {
	program *Program
	states  []stepState
	outputs []*vector.Vector
}

type stepState struct {
	batch
	kernel  kernel
	result  *vector.Vector
	flat    *vector.Vector // of result, once a step has asked for it
	scratch vector.Vector
}

// NewEvaluator returns an Evaluator for one worker.
func (p *Program) NewEvaluator() *Evaluator {
	e := &Evaluator{program: p, states: make([]stepState, len(p.steps)), outputs: make([]*vector.Vector, len(p.outputs))}
	for i, s := range p.steps {
		e.states[i].args = make([]*vector.Vector, len(s.args))
		if s.newKernel == nil {
			continue
		}
		if e.states[i].kernel = s.newKernel(); len(s.args) == 1 && s.role != convertRole {
			e.states[i].kernel = &perEntry{kernel: e.states[i].kernel}
		}
	}
	return e
}

// Eval returns a vector for each output, good until the next call, or a
// *scan.Fault for the first row with a bad value.
func (e *Evaluator) Eval(inputs []*vector.Vector, rows int) ([]*vector.Vector, error) {
	e.run(inputs, rows)
	var first *scan.Fault
	for i, id := range e.program.outputs {
		state := &e.states[id]
		e.outputs[i] = state.result
		if len(state.faults) > 0 && (first == nil || state.faults[0].Row < first.Row) {
			first = new(state.faults[0])
		}
	}
	if first != nil {
		return nil, first
	}
	return e.outputs, nil
}

func (e *Evaluator) run(inputs []*vector.Vector, rows int) {
	for id := range e.states {
		s, state := &e.program.steps[id], &e.states[id]
		state.rows, state.faults, state.flat = rows, state.faults[:0], nil
		if state.kernel == nil {
			state.result = inputs[s.input]
			continue
		}
		for i, arg := range s.args {
			if state.args[i] = e.states[arg].result; len(s.args) > 1 {
				state.args[i] = e.flat(arg)
			}
		}
		e.inheritFaults(s, state)
		state.result = state.kernel.apply(&state.batch)
		if len(state.faults) > 1 {
			slices.SortStableFunc(state.faults, func(a, b scan.Fault) int { return a.Row - b.Row })
			state.faults = slices.CompactFunc(state.faults, func(a, b scan.Fault) bool { return a.Row == b.Row })
		}
	}
}

func (e *Evaluator) inheritFaults(s *step, state *stepState) {
	for i, arg := range s.args {
		for _, fault := range e.states[arg].faults {
			if s.needs == nil || s.needs(state.args, i, fault.Row) {
				state.faults = append(state.faults, fault)
			}
		}
	}
}

func (e *Evaluator) flat(id int) *vector.Vector {
	state := &e.states[id]
	if state.flat == nil {
		state.flat = state.result.Flat(&state.scratch)
	}
	return state.flat
}
