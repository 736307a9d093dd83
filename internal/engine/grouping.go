package engine

import (
	"context"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Grouping collects rows, or saved state, into groups.
//
// It has sections. Section 0 groups by the keys. Each further one groups by the
// keys and one column's values, for the aggregates that need every distinct value.
type Grouping struct {
	job       *Job
	resources *Resources
	sections  []strategy.Strategy
	workers   []*groupingWorker
	exporting bool
}

type groupingWorker struct {
	batch    strategy.Batch
	columns  []*vector.Vector
	observed []aggregate.Observed // for each column of Rows.all
	total    *aggregate.Set
	zeros    []uint32
}

// NewGrouping returns an empty grouping, to be ended by Export if exporting and
// by Write if not.
func NewGrouping(job *Job, resources *Resources, exporting bool) *Grouping {
	g := &Grouping{job: job, resources: resources, exporting: exporting}
	g.sections = g.newSections(resources.Strategy.New)
	for range resources.Workers {
		w := &groupingWorker{observed: make([]aggregate.Observed, job.width())}
		if job.plan.HasGlobal() {
			w.total = job.plan.NewTotal()
		}
		g.workers = append(g.workers, w)
	}
	return g
}

// Config returns how a section's tables are set up.
func (g *Grouping) Config(section int) *strategy.Config {
	config := &strategy.Config{
		Plan: g.job.plan, Workers: g.resources.Workers, Pool: g.resources.Pool, Exporting: g.exporting,
		WorkerBytes: g.resources.workerBytes(g.job.Sections()), TotalBytes: g.resources.Memory,
	}
	if section > 0 {
		config.Plan = aggregate.NewPlan()
	}
	return config
}

// Sections returns how many sections the job's groupings have.
func (j *Job) Sections() int { return 1 + len(j.paired) }

// newSections uses newMain only for section 0: a strategy that the user chose
// for the keys may not suit the pairs.
func (g *Grouping) newSections(newMain func(*strategy.Config) strategy.Strategy) []strategy.Strategy {
	sections := []strategy.Strategy{newMain(g.Config(0))}
	for section := 1; section < g.job.Sections(); section++ {
		sections = append(sections, strategy.NewAuto(g.Config(section)))
	}
	return sections
}

// Add takes a batch from Job.Scan.
func (g *Grouping) Add(worker int, rows *Rows) error {
	w := g.workers[worker]
	for i, column := range rows.all {
		w.observed[i].Observe(column)
	}
	w.batch.SetRows(rows.Len, rows.Keys, aggregate.Rows, rows.Args)
	if err := g.AddBatch(worker, 0, &w.batch); err != nil {
		return err
	}
	for i, values := range rows.Paired {
		w.columns = append(append(w.columns[:0], rows.Keys...), values)
		w.batch.SetRows(rows.Len, w.columns, aggregate.Rows, nil)
		if err := g.AddBatch(worker, 1+i, &w.batch); err != nil {
			return err
		}
	}
	return nil
}

// AddBatch takes rows or state for one section. State must come with Assume.
func (g *Grouping) AddBatch(worker, section int, batch *strategy.Batch) error {
	if section == 0 {
		if err := g.AddToTotal(worker, batch); err != nil {
			return err
		}
	}
	return g.sections[section].Add(worker, batch)
}

// AddToTotal counts a batch of section 0 in the total that a share divides by.
func (g *Grouping) AddToTotal(worker int, batch *strategy.Batch) error {
	w := g.workers[worker]
	if w.total == nil {
		return nil
	}
	if len(w.zeros) < batch.Rows {
		w.zeros = make([]uint32, batch.Rows)
	}
	return w.total.Fold(batch.Feed, w.zeros[:batch.Rows], batch.Columns)
}

// Observed returns what each evaluated column has held.
func (g *Grouping) Observed() []aggregate.Observed {
	all := make([]aggregate.Observed, g.job.width())
	for _, w := range g.workers {
		for i := range all {
			all[i].Merge(w.observed[i])
		}
	}
	return all
}

// Assume takes on what another grouping of the same query had Observed.
func (g *Grouping) Assume(observed []aggregate.Observed) {
	for i := range observed {
		g.workers[0].observed[i].Merge(observed[i])
		g.workers[0].observed[i].Wide = true // a state does not say
	}
}

// Export hands emit the unfinished groups of each section in turn.
func (g *Grouping) Export(ctx context.Context, emit func(worker, section int, table *strategy.Table) error) error {
	for section, groups := range g.sections {
		if err := groups.Finish(ctx, func(worker int, table *strategy.Table) error { return emit(worker, section, table) }); err != nil {
			return err
		}
	}
	return nil
}

// Reason says what the strategy chose, if it chooses.
func (g *Grouping) Reason() string {
	if reasoner, ok := g.sections[0].(strategy.Reasoner); ok {
		return reasoner.Reason()
	}
	return "it was asked for"
}

// whole returns what finalizing needs to know of all groups.
func (g *Grouping) whole(observed []aggregate.Observed) (*aggregate.Whole, error) {
	whole := new(aggregate.Whole)
	for _, places := range g.job.sources {
		var args []aggregate.Observed
		for _, place := range places {
			args = append(args, observed[place])
		}
		whole.Args = append(whole.Args, args)
	}
	if !g.job.plan.HasGlobal() {
		return whole, nil
	}
	whole.Total = g.job.plan.NewTotal()
	only := []uint32{0}
	for _, w := range g.workers {
		if err := whole.Total.Fold(aggregate.States, only, w.total.Export(only, nil)); err != nil {
			return nil, err
		}
	}
	return whole, nil
}
