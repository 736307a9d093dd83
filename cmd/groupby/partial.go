package main

import (
	"cmp"
	"crypto/rand"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/state"
	"github.com/groupby-dev/groupby/internal/usage"
)

type partialFlags struct {
	jobFlags
	output       stateFlags
	shard, runID string
}

func newPartialCommand() *cobra.Command {
	var f partialFlags
	cmd := &cobra.Command{
		Use:   "partial [INPUT...]",
		Short: "Group as run does, but save a state that can be merged",
		Long: `Group as run does, but save the unfinished aggregates. groupby merge turns any
number of states into the result that run would give on all their inputs.

A state grows with the groups; for distinct, mode, list, median and the exact
percentiles it also holds the values.`,
		Example: `  groupby partial monday.csv --key region --value amt -o monday.state
  ssh web1 groupby partial /var/log/hits -k page > web1.state
  groupby partial big.csv -k user -v amt --shard 2/8 --buckets 4 -o shard2`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.query.register(flags)
	flags.VarP(single{&f.output.path}, "output", "o", "write to `FILE`, whole or not at all (default: stdout)")
	flags.StringVar(&f.shard, "shard", "", "read only part `I/N` of the input, with I from 1")
	f.output.registerBuckets(flags)
	flags.StringVar(&f.runID, "run-id", "", "name this run `ID`, so that merge knows a retry for the same rows (default: random)")
	f.input.register(flags)
	f.limits.register(flags)
	f.registerStrategy(flags)
	cmd.SetFlagErrorFunc(pointTo(newMergeCommand, "a state holds every group, unfinished; give it to merge"))
	return cmd
}

func (f *partialFlags) run(cmd *cobra.Command, paths []string) error {
	if err := cmp.Or(f.parseShard(cmd), f.output.check(cmd.Flags())); err != nil {
		return err
	}
	return f.withJob(cmd, paths, func(input *openInput, job *engine.Job, resources *engine.Resources) error {
		if err := job.CheckMergeable(); err != nil {
			return err
		}
		contents, err := f.describe(paths, input)
		if err != nil {
			return err
		}
		contents.Job, contents.Grouping = job, engine.NewGrouping(job, resources, true)
		return f.output.write(input.Files(), func(outputs []io.Writer) error {
			err := input.read(func() error { return job.Scan(cmd.Context(), input, resources.Workers, false, contents.Grouping.Add) })
			if err != nil {
				return err
			}
			return contents.Write(cmd.Context(), outputs)
		})
	})
}

func (f *partialFlags) parseShard(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("shard") {
		return nil
	}
	before, after, _ := strings.Cut(f.shard, "/")
	number, errNumber := strconv.Atoi(before)
	of, errOf := strconv.Atoi(after)
	if errNumber != nil || errOf != nil || number < 1 || number > of || of > state.MaxShards {
		return usage.Errorf("--shard takes I/N, with I from 1 to N and N up to %d, not %s", state.MaxShards, usage.Quote(f.shard))
	}
	f.input.Shard, f.input.Shards = number, of
	return nil
}

// describe returns what the state will say of its query and its rows.
func (f *partialFlags) describe(paths []string, input *openInput) (contents state.Contents, err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	join := f.input.join
	run := state.Run{ID: cmp.Or(f.runID, rand.Text()), Release: buildVersion(), Inputs: paths, Joined: join.Path}
	if f.input.Shards > 1 {
		run.Shard = state.Shard{Number: f.input.Shard, Of: f.input.Shards}
		run.Shard.Fingerprint, err = state.Fingerprint(input.Files())
	}
	contents.Query = state.NewQuery(f.query.Flags, state.Join{On: strings.Join(join.On, ","), Inner: join.Inner}, input.Columns())
	contents.Runs = []state.Run{run}
	return contents, err
}
