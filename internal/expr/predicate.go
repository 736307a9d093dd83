package expr

import (
	"time"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Predicate is a condition that chooses rows.
type Predicate struct{ program *Program }

// NewPredicate compiles a condition; zone and styles are as for NewProgram.
func NewPredicate(node *Node, zone *time.Location, styles convert.Options) (*Predicate, error) {
	program := NewProgram(zone, styles)
	program.outputs = []int{compiler{Program: program}.condition(node)}
	if program.err != nil {
		return nil, program.err
	}
	return &Predicate{program}, nil
}

// Inputs returns the columns that Keep must be given.
func (p *Predicate) Inputs() []scan.Column { return p.program.Inputs() }

// A Selector runs a predicate for one worker.
type Selector struct {
	evaluator *Evaluator
	kept      []uint32
}

// NewEvaluator returns a Selector for one worker.
func (p *Predicate) NewEvaluator() *Selector { return &Selector{evaluator: p.program.NewEvaluator()} }

// Keep returns the rows for which the condition is true, in order and good
// until the next call, or a *scan.Fault for the first row with a bad value.
func (s *Selector) Keep(inputs []*vector.Vector, rows int) ([]uint32, error) {
	if _, err := s.evaluator.Eval(inputs, rows); err != nil {
		return nil, err
	}
	kept, count := vector.Sized(s.kept[:0], rows), 0
	// A missing condition holds 0, like a false one.
	for row, passes := range s.evaluator.flat(s.evaluator.program.outputs[0]).Ints {
		kept[count] = uint32(row)
		count += int(passes)
	}
	s.kept = kept
	return kept[:count], nil
}
