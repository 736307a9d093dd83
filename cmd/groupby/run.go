package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/usage"
)

type runFlags struct {
	jobFlags
	result  resultFlags
	sorted  bool
	explain explainFlag
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "Group and aggregate",
		Long: `Group and aggregate files, folders, globs or stdin: CSV or Parquet, compressed or not.

Without --agg the result is count and, for each --value, its sum, min, max, avg,
variance and approx_distinct. Memory grows with the groups, up to --memory.`,
		Example: `  groupby run sales.csv --key region --value amt
  groupby run logs/ -k 'hour(ts)' -a 'p95(ms),distinct(user)' --where 'status < 500'
  groupby run sales.csv -k 'region,m=month(day)' -a 'sum(amt)' --pivot m
  zcat big.csv.gz | groupby run -k page --sort count:desc --limit 10`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.query.register(flags)
	f.result.register(flags)
	f.input.register(flags)
	f.limits.register(flags)
	f.registerStrategy(flags)
	flags.BoolVar(&f.sorted, "sorted", false, "the input is sorted by key: write each group as it closes")
	f.explain.register(flags)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, paths []string) error {
	if f.sorted && f.strategy != "auto" {
		return usage.Errorf("--sorted is its own way to group; leave out --strategy")
	}
	if err := f.result.check(cmd.Flags(), f.limits.tempDir); err != nil {
		return err
	}
	if err := f.explain.check(f.limits.workers); err != nil {
		return err
	}
	return f.withJob(cmd, paths, func(input *openInput, job *engine.Job, resources *engine.Resources) error {
		target, err := f.result.target(cmd, job.Query)
		if err != nil {
			return err
		}
		return writeTo(f.result.format.Path, input.Files(), func(w io.Writer) error {
			target.Writer = w
			return f.group(cmd.Context(), input, job, resources, target)
		})
	})
}

func (f *runFlags) group(ctx context.Context, input *openInput, job *engine.Job, resources *engine.Resources, target *engine.Target) error {
	var watch *runWatch
	if f.explain != "" {
		watch = f.watch(job, resources, target)
	}
	grouping := engine.NewGrouping(job, resources, false)
	add, finish := grouping.Add, func() (engine.Summary, error) { return grouping.Write(ctx, target) }
	if f.sorted {
		stream := engine.NewStream(ctx, grouping, target)
		add, finish = stream.Add, stream.Finish
		input.progress = input.progress && !target.Format.Terminal // the two would share the screen
	}
	err := input.read(func() error { return job.Scan(ctx, input, resources.Workers, f.sorted, add) })
	if err != nil {
		return err
	}
	summary, err := finish()
	if err != nil || watch == nil {
		return err
	}
	return writeReport(os.Stderr, watch.finish(input, grouping, resources, summary), f.explain == "json")
}
