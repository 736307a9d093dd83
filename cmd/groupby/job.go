package main

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/strategy"
)

// jobFlags are those of every command that reads inputs into groups.
type jobFlags struct {
	query    queryFlags
	input    inputFlags
	limits   resourceFlags
	strategy string
}

func (f *jobFlags) registerStrategy(flags *pflag.FlagSet) {
	flags.StringVar(&f.strategy, "strategy", "auto", "`NAME` of the way to group; see groupby strategies")
}

// withJob opens the inputs and compiles the query against their columns. What
// it hands to use is closed when that returns.
func (f *jobFlags) withJob(cmd *cobra.Command, paths []string, use func(*openInput, *engine.Job, *engine.Resources) error) error {
	recipe, err := strategy.Find(f.strategy)
	if err != nil {
		return err
	}
	resources, err := f.limits.resources(recipe)
	if err != nil {
		return err
	}
	defer resources.Pool.Close()
	input, err := f.input.open(cmd, paths, f.query.Words(), f.limits.tempDir)
	if err != nil {
		return errors.Join(f.query.CheckWhere(), err)
	}
	defer input.close()
	var job *engine.Job
	q, err := query.Parse(f.query.Flags, input.Columns())
	if err == nil {
		q.Styles = input.styles
		job, err = engine.NewJob(q)
	}
	if err != nil {
		return input.Explain(err)
	}
	return use(input, job, resources)
}
