// Package engine runs a query: it has a source's batches evaluated and grouped,
// then finalizes, filters, orders and writes the groups. The parts that it joins
// know nothing of one another.
package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/expr"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Source is where rows come from: the inputs, or a join over them.
type Source interface {
	Columns() []string
	Scan(ctx context.Context, request scan.Request) error
}

// A Job is a compiled query.
type Job struct {
	Query   *query.Query
	program *expr.Program
	filter  *expr.Predicate
	plan    *aggregate.Plan

	// The program's outputs that are keys, arguments, and values to pair with the keys.
	keys, args, paired []int
	// sources has each call's arguments, as places in Rows.all.
	sources [][]int
}

// position stands among a Job's args for each row's place in the input.
const position = -1

// NewJob compiles a query.
func NewJob(q *query.Query) (*Job, error) {
	j := &Job{Query: q, program: expr.NewProgram(q.Zone, q.Styles), plan: aggregate.NewPlan()}
	var err error
	if q.Where != nil {
		if j.filter, err = expr.NewPredicate(q.Where, q.Zone, q.Styles); err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
	}
	for _, key := range q.Keys {
		output, err := j.program.Add(key.Node, vector.AsWritten)
		if err != nil {
			return nil, fmt.Errorf("--key: %w", err)
		}
		j.keys = append(j.keys, output)
	}
	for _, a := range q.Aggregates {
		if err := j.addCall(a); err != nil {
			return nil, fmt.Errorf("%s: %w", a.Source, err)
		}
	}
	for _, call := range j.plan.Calls() {
		var places []int
		for _, arg := range call.Args {
			places = append(places, len(j.keys)+arg)
		}
		if call.Paired {
			places = []int{len(j.keys) + len(j.args) + int(call.Feed-aggregate.Rows) - 1}
		}
		j.sources = append(j.sources, places)
	}
	return j, nil
}

func (j *Job) addCall(a query.Aggregate) error {
	call := aggregate.Call{Function: a.Function, Size: a.Size}
	for i, node := range a.Args {
		output, err := j.program.Add(node, a.Function.Forms[i])
		if err != nil {
			return err
		}
		if call.Paired {
			call.Feed, call.Args = aggregate.Rows+1+aggregate.Feed(include(&j.paired, output)), []int{0, 1}
		} else {
			call.Args = append(call.Args, include(&j.args, output))
		}
	}
	if call.Positional {
		call.Args = append(call.Args, include(&j.args, position))
	}
	j.plan.Add(call)
	return nil
}

// include returns the place of item in list, adding it if need be.
func include(list *[]int, item int) int {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
	return slices.Index(*list, item)
}

// Rows is one batch, filtered and evaluated. Only Args are sure to be flat.
type Rows struct {
	Len                int
	Keys, Args, Paired []*vector.Vector
	all                []*vector.Vector // the three in turn
}

func (j *Job) width() int { return len(j.keys) + len(j.args) + len(j.paired) }

func (j *Job) rowsOf(all []*vector.Vector, n int) Rows {
	keys, args := len(j.keys), len(j.keys)+len(j.args)
	return Rows{Len: n, Keys: all[:keys:keys], Args: all[keys:args:args], Paired: all[args:], all: all}
}

// evaluator is one worker's means to turn record batches into Rows.
type evaluator struct {
	unwrapper vector.Unwrapper
	program   *expr.Evaluator
	all, flat []*vector.Vector
	rows      Rows
}

// Scan reads the source once. With inOrder, calls of consume follow the input.
func (j *Job) Scan(ctx context.Context, source Source, workers int, inOrder bool, consume func(worker int, rows *Rows) error) error {
	request := scan.Request{Workers: workers, InOrder: inOrder}
	if j.filter != nil {
		request.Columns, request.Filter = j.filter.Inputs(), j.newFilter(workers)
	}
	start := len(request.Columns)
	request.Columns = slices.Concat(request.Columns, j.program.Inputs())
	end := len(request.Columns)
	if slices.Contains(j.args, position) {
		request.Columns = append(request.Columns, scan.Column{Origin: scan.Position, Form: vector.AsNumber})
	}
	evaluators := make([]*evaluator, workers)
	request.Consume = func(worker int, batch arrow.RecordBatch) error {
		if batch.NumRows() == 0 {
			return nil
		}
		if evaluators[worker] == nil {
			evaluators[worker] = &evaluator{program: j.program.NewEvaluator(), flat: vector.Resized(nil, len(j.args))}
		}
		e := evaluators[worker]
		columns := e.unwrapper.Unwrap(batch)
		if err := e.evaluate(j, columns[start:end], columns[end:], int(batch.NumRows())); err != nil {
			return err
		}
		return consume(worker, &e.rows)
	}
	return source.Scan(ctx, request)
}

func (j *Job) newFilter(workers int) *scan.Filter {
	evaluators := make([]*expr.Selector, workers)
	return &scan.Filter{
		Columns: len(j.filter.Inputs()), MayMatch: j.filter.MayMatch,
		Keep: func(worker int, columns []*vector.Vector, rows int) ([]uint32, error) {
			if evaluators[worker] == nil {
				evaluators[worker] = j.filter.NewEvaluator()
			}
			return evaluators[worker].Keep(columns, rows)
		},
	}
}

func (e *evaluator) evaluate(j *Job, inputs, positions []*vector.Vector, rows int) error {
	outputs, err := e.program.Eval(inputs, rows)
	if err != nil {
		return err
	}
	e.all = e.all[:0]
	for _, output := range j.keys {
		e.all = append(e.all, outputs[output])
	}
	for i, output := range j.args {
		if output == position {
			e.all = append(e.all, positions[0])
		} else {
			e.all = append(e.all, outputs[output].Flat(e.flat[i]))
		}
	}
	for _, output := range j.paired {
		e.all = append(e.all, outputs[output])
	}
	e.rows = j.rowsOf(e.all, rows)
	return nil
}
