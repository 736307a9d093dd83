package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/order"
	"github.com/groupby-dev/groupby/internal/output"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Target says what to make of the groups, and where to write that.
type Target struct {
	Shape  *query.Shape
	Writer io.Writer
	Format output.Options
	Note   func(string)
	// Observe, if not nil, is shown every group's key and number of rows.
	// Workers call it at once.
	Observe func(worker int, keys *key.Batch, rows []int64)
}

// Summary is what writing a result took.
type Summary struct {
	Rows int // written
	// Merging covers finalizing too; Writing covers sorting.
	Merging, Writing time.Duration
}

// rowSink takes the rows of a result from all workers.
type rowSink interface {
	Add(worker int, columns []*vector.Vector) error
	Finish(ctx context.Context) (rows int, err error)
}

// result turns the groups of a Grouping into rows.
type result struct {
	*Grouping
	*Target
	whole   *aggregate.Whole
	columns []output.Column
	cases   caseWatch

	slicers    []slicer
	finalizers []finalizer
}

// finalizer is one worker's vectors for a slice of the result.
type finalizer struct {
	own, row []*vector.Vector
	having   *havingFilter
}

// Write ends the grouping and writes its result.
func (g *Grouping) Write(ctx context.Context, target *Target) (summary Summary, err error) {
	start := time.Now()
	r := newResult(g, target)
	if err := r.settle(); err != nil {
		return summary, err
	}
	sink, err := r.fill(ctx)
	if err != nil {
		return summary, err
	}
	summary.Merging = time.Since(start)
	if summary.Rows, err = sink.Finish(ctx); err != nil {
		return summary, err
	}
	summary.Writing = time.Since(start) - summary.Merging
	r.cases.report(target.Note)
	return summary, nil
}

// needsSurvey reports whether the format declares types that only the sight of
// all rows can settle.
func (r *result) needsSurvey() bool {
	// A sum of int64 values needs 10^13 rows to pass 38 digits with so many
	// decimals, and times with no more are not held in nanoseconds.
	const safeScale = 6
	return r.Format.DeclaresTypes() && (slices.ContainsFunc(r.Observed(), aggregate.Observed.IsUneven) ||
		slices.ContainsFunc(r.columns, func(c output.Column) bool {
			return c.Scale > safeScale || c.Unbounded && c.Type == vector.Integer
		}))
}

// fill returns a sink that has been given all rows.
func (r *result) fill(ctx context.Context) (rowSink, error) {
	if r.Shape.Pivot >= 0 {
		pivot := r.newPivot()
		return pivot, r.produce(ctx, pivot)
	}
	w, err := r.newWriter(r.columns, r.keyTerms())
	if err != nil {
		return nil, err
	}
	groups, ok := r.sections[0].(strategy.Sequencer)
	if !ok || !w.byKey || r.Shape.Limit >= 0 || r.Shape.Rollup || len(r.sections) > 1 || r.needsSurvey() || !groups.InOrder() {
		return w, r.produce(ctx, w)
	}
	sorted, emit := order.NewPresorted(r.resources.Workers, w.newSink), r.emitter(ctx, r.levels(false, -1), w)
	w.rowSink, w.surveyors = sorted, nil
	return w, groups.FinishInOrder(ctx, func(worker int, table *strategy.Table) error {
		if err := emit(worker, table); err != nil {
			return err
		}
		return sorted.Encode(worker)
	}, sorted.Flush)
}

func newResult(g *Grouping, target *Target) *result {
	return &result{Grouping: g, Target: target, slicers: make([]slicer, len(g.workers)), finalizers: make([]finalizer, len(g.workers))}
}

// settle works out the columns' types from what has been observed.
func (r *result) settle() (err error) {
	observed := r.Observed()
	if r.whole, err = r.Grouping.whole(observed); err != nil {
		return err
	}
	r.columns = nil
	for i := range r.job.keys {
		r.columns = append(r.columns, output.Column{Field: observed[i].Field()})
	}
	for i, call := range r.job.plan.Calls() {
		for arg, form := range call.Forms {
			if a, b, found := r.whole.Args[i][arg].Clash(); found && form == vector.AsOrdered {
				return fmt.Errorf("%s: the column is %v in one input and %v in another, which have no order; text(x) compares them as text",
					usage.Quote(r.job.Query.Aggregates[i].Source), a, b)
			}
		}
		r.columns = append(r.columns, output.Column{Field: call.Field(r.whole.Args[i]), Rounded: !call.Counts, Unbounded: !call.Counts})
	}
	if r.Shape.Rollup {
		r.columns = append(r.columns, output.Column{Field: vector.Field{Type: vector.Integer}})
	}
	for i := range r.columns {
		r.columns[i].Name = r.Shape.Names[i]
	}
	return nil
}

// keyTerms is the default order, which tells all rows apart.
func (r *result) keyTerms() (terms []collate.Term) {
	for i, column := range r.columns {
		if i < len(r.job.keys) || r.Shape.Rollup && i == len(r.columns)-1 {
			terms = append(terms, collate.Term{Column: i, Type: column.Type})
		}
	}
	return terms
}

func (r *result) orderConfig(terms []collate.Term, limit int) order.Config {
	return order.Config{
		Terms: terms, Limit: limit, Workers: r.resources.Workers, WorkerBytes: r.resources.workerBytes(1), Pool: r.resources.Pool,
	}
}

// writer orders rows as the user asked, and writes them.
type writer struct {
	rowSink
	out       *output.Writer
	surveyors []output.Surveyor // for each worker, if no row is written before the last is added
	// byKey says that the order is the default one.
	byKey bool
}

func (r *result) newWriter(columns []output.Column, ties []collate.Term) (*writer, error) {
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	asked, err := r.Shape.Sort(names)
	if err != nil {
		return nil, err
	}
	var terms []collate.Term
	for _, term := range asked {
		isKey := slices.ContainsFunc(ties, func(tie collate.Term) bool { return tie.Column == term.Column })
		terms = append(terms, collate.Term{Column: term.Column, Type: columns[term.Column].Type, Descending: term.Descending, ByValue: !isKey})
	}
	w := &writer{byKey: len(asked) == 0 && !r.Shape.Unsorted}
	if w.out, err = output.NewWriter(r.Writer, columns, r.Format); err != nil {
		return nil, err
	}
	if config := r.orderConfig(append(terms, ties...), r.Shape.Limit); r.Shape.Unsorted {
		w.rowSink = order.NewUnsorted(config, w.newSink)
	} else {
		w.rowSink, w.surveyors = order.New(config, w.newSink), make([]output.Surveyor, config.Workers)
	}
	return w, nil
}

func (w *writer) Add(worker int, columns []*vector.Vector) error {
	if w.surveyors != nil {
		w.surveyors[worker].Show(w.out, columns)
	}
	return w.rowSink.Add(worker, columns)
}

func (w *writer) newSink() order.Sink { return w.out.NewEncoder() }

func (w *writer) Finish(ctx context.Context) (int, error) {
	rows, err := w.rowSink.Finish(ctx)
	if err != nil {
		return 0, err
	}
	return rows, w.out.Close()
}

// produce finishes each level and hands its rows to the sink.
func (r *result) produce(ctx context.Context, sink rowSink) error {
	for l := r.levels(r.Shape.Rollup, r.Shape.Pivot); l != nil; l = l.next {
		if err := l.finish(ctx, r.slicers, r.emitter(ctx, l, sink)); err != nil {
			return err
		}
	}
	return nil
}

// emitter returns the function that turns a level's tables into rows for the sink.
func (r *result) emitter(ctx context.Context, l *level, sink rowSink) strategy.Emit {
	return func(worker int, table *strategy.Table) error {
		if l.number == 0 && r.Observe != nil {
			r.Observe(worker, table.Keys(), table.Set.Rows())
		}
		if l.number == 0 {
			r.cases.watch(table.Keys())
		}
		return r.slicers[worker].each(table, len(l.keys), func(ids []uint32, keys []*vector.Vector) error {
			row, err := r.finalize(&r.finalizers[worker], l, table.Set, ids, keys)
			if err != nil || row[0].Len() == 0 {
				return err
			}
			return errors.Join(ctx.Err(), sink.Add(worker, row))
		})
	}
}

// finalize returns the columns of those of the groups that pass --having.
func (r *result) finalize(f *finalizer, l *level, set *aggregate.Set, ids []uint32, keys []*vector.Vector) ([]*vector.Vector, error) {
	f.own = vector.Resized(f.own, len(r.columns))
	f.row = append(f.row[:0], f.own...)
	for i := range r.job.keys {
		if part := slices.Index(l.keys, i); part >= 0 {
			f.row[i] = keys[part]
		} else {
			f.row[i].MakeMissing(vector.Views, len(ids))
		}
		f.row[i].Type = r.columns[i].Type
	}
	for call := range r.job.plan.Calls() {
		if err := set.Finalize(call, ids, r.whole, f.row[len(r.job.keys)+call]); err != nil {
			return nil, err
		}
	}
	if number := f.row[len(f.row)-1]; r.Shape.Rollup {
		number.Make(vector.Integer, vector.Ints, 0, len(ids))
		for i := range number.Ints {
			number.Ints[i] = int64(l.number)
		}
	}
	if r.Shape.Having == nil {
		return f.row, nil
	}
	if f.having == nil {
		var err error
		if f.having, err = newHavingFilter(r.Shape); err != nil {
			return nil, err
		}
	}
	return f.having.apply(f.row)
}
