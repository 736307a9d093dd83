package engine

import (
	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/usage"
)

// Plan returns the accumulators of section 0.
func (j *Job) Plan() *aggregate.Plan { return j.plan }

// Columns returns how many columns a Grouping has Observed.
func (j *Job) Columns() int { return j.width() }

// CheckMergeable refuses a query whose parts cannot be computed apart.
func (j *Job) CheckMergeable() error {
	for _, a := range j.Query.Aggregates {
		if a.Function.Positional {
			return usage.Errorf("%s follows the order of the input, which merged parts do not have; "+
				"use arg_min(x,by) or arg_max(x,by) with a column that orders the rows, such as a time", usage.Quote(a.Source))
		}
	}
	return nil
}

// Irreversible returns the aggregates that rows cannot be subtracted from.
func (j *Job) Irreversible() (sources []string) {
	for i, a := range j.Query.Aggregates {
		if !j.plan.Subtractable(i) {
			sources = append(sources, a.Source)
		}
	}
	return sources
}

// NeedsAllGroups names what would be wrong in a result made from only some keys.
func (j *Job) NeedsAllGroups(shape *query.Shape) (names []string) {
	for _, need := range []struct {
		name  string
		asked bool
	}{{"share", j.plan.HasGlobal()}, {"--limit", shape.Limit >= 0}, {"--rollup", shape.Rollup}, {"--pivot", shape.Pivot >= 0}} {
		if need.asked {
			names = append(names, need.name)
		}
	}
	return names
}

// Replace puts another strategy in the place of a section that is still empty.
func (g *Grouping) Replace(section int, groups strategy.Strategy) { g.sections[section] = groups }
