package main

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/spark"
	"github.com/groupby-dev/groupby/internal/state"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/usage"
)

type sparkFlags struct {
	jobFlags
	result resultFlags
	job    spark.Job

	// The groups of flags that are passed on to the tasks.
	forPartial, forMerge, forBoth *pflag.FlagSet
}

func newSparkCommand() *cobra.Command {
	var f sparkFlags
	cmd := &cobra.Command{
		Use:   "spark INPUT...",
		Short: "Group and aggregate on a Spark cluster",
		Long: `Do what run does, on Apache Spark. Spark schedules, retries and shuffles; each
of its tasks runs this program. Every executor must be able to read the inputs,
and to write the folder of -o, under the same paths.

Without -o the result is merged here, and is the same bytes as run gives. With
-o DIR each reducer writes its keys to a file of its own.`,
		Example: `  groupby spark /data/clicks --key page --value ms --master spark://head:7077 -o /data/by-page
  groupby spark /data/clicks -k page --sort count:desc --limit 10 --master yarn --conf spark.executor.instances=40`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.job.Master, "master", "", "`URL` of the cluster, such as spark://HOST:7077, yarn or local[*] (default: Spark's own)")
	flags.StringArrayVar(&f.job.Conf, "conf", nil, "Spark setting `NAME=VALUE`; may be repeated")
	flags.IntVar(&f.job.Shards, "shards", 0, "read the input in `N` tasks (default: one for each 256 MiB)")
	flags.IntVar(&f.job.Buckets, "buckets", 0, "merge in `N` tasks (default: as many as shards, up to 200)")
	flags.StringVar(&f.job.Binary, "executor-binary", "", "ship `FILE`, a groupby built for the executors' system (default: this program)")
	f.forPartial = addGroup(flags, f.query.register, f.input.register, f.registerStrategy)
	f.forMerge = addGroup(flags, f.result.register)
	f.forBoth = addGroup(flags, f.limits.register)
	flags.Lookup("output").Usage = "write part files to `DIR`, which must be new or empty"
	flags.Lookup("memory").Usage = "each task spills to disk above this `SIZE` (default: 1GiB for each of its CPUs)"
	flags.Lookup("workers").Usage, flags.Lookup("workers").DefValue = "each task uses up to `N` threads (default: spark.task.cpus)", "0"
	flags.Lookup("rejects").Hidden = true
	return cmd
}

func (f *sparkFlags) check(flags *pflag.FlagSet, paths []string) error {
	switch {
	case f.input.rejects != "":
		return usage.Errorf("spark cannot keep rejected rows, since many tasks would write the file; use groupby run for --rejects")
	case flags.Changed("shards") && (f.job.Shards < 1 || f.job.Shards > state.MaxShards):
		return usage.Errorf("--shards takes a number from 1 to %d", state.MaxShards)
	case flags.Changed("buckets") && (f.job.Buckets < 1 || f.job.Buckets > state.MaxBuckets):
		return usage.Errorf("--buckets takes a number from 1 to %d", state.MaxBuckets)
	}
	for _, path := range append(slices.Clone(paths), f.input.join.Path) {
		if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return usage.Errorf("executors cannot read %s; spark needs files that every one of them can", usage.Quote(path))
		}
	}
	return f.result.check(flags, f.limits.tempDir)
}

func (f *sparkFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(cmd.Flags(), paths); err != nil {
		return err
	}
	// The query is checked against the inputs before Spark takes its seconds to start.
	return f.withJob(cmd, paths, func(input *openInput, job *engine.Job, resources *engine.Resources) error {
		target, err := f.result.target(cmd, job.Query)
		if err = cmp.Or(job.CheckMergeable(), err); err != nil {
			return err
		}
		f.job.Inputs, f.job.InputBytes, f.job.Note = paths, input.Size(), noteTo(cmd)
		f.plan(job, target)
		resources.Strategy = strategy.Recipe{New: strategy.NewAuto} // --strategy is for the shards
		return f.submit(cmd, resources, target)
	})
}

func (f *sparkFlags) submit(cmd *cobra.Command, resources *engine.Resources, target *engine.Target) (err error) {
	var session *spark.Session
	err = guarded(func() (func(), error) {
		session, err = spark.Start(f.job)
		return session.Close, err
	})
	if err != nil {
		return err
	}
	defer session.Close()
	if err := session.Wait(); err != nil {
		return err
	}
	if f.job.Collect {
		if err := f.mergeHere(cmd, session, resources, target); err != nil {
			return err
		}
	}
	return session.Commit()
}

// plan decides what the tasks do, and what is left to do here.
func (f *sparkFlags) plan(job *engine.Job, target *engine.Target) {
	j := &f.job
	j.Folder, j.Extension, j.TempDir = f.result.format.Path, f.result.format.Extension(), f.limits.tempDir
	sorted := len(f.result.shape.Sort) > 0 && !target.Shape.Unsorted
	j.Collect = j.Folder == "" || sorted || target.Format.Chart != "" || job.NeedsAllGroups(target.Shape) != nil
	if len(job.Query.Keys) == 0 {
		j.Buckets = 1
	}
	j.PartialFlags, j.MergeFlags = arguments(f.forPartial, f.forBoth), arguments(f.forBoth)
	if !j.Collect {
		j.MergeFlags = arguments(f.forMerge, f.forBoth)
	}
}

// arguments returns the flags that the user gave, ready to be given again.
func arguments(groups ...*pflag.FlagSet) (args []string) {
	for _, group := range groups {
		for _, flag := range given(group) {
			values := []string{flag.Value.String()}
			switch value := flag.Value.(type) {
			case pflag.SliceValue:
				values = value.GetSlice()
			case *byteSize: // which prints rounded
				values[0] = strconv.FormatInt(int64(*value), 10)
			}
			for _, value := range values {
				args = append(args, "--"+flag.Name+"="+value)
			}
		}
	}
	return args
}

// mergeHere writes the result from the reducers' states.
func (f *sparkFlags) mergeHere(cmd *cobra.Command, session *spark.Session, resources *engine.Resources, target *engine.Target) error {
	merge, err := state.Open([]string{session.States()}, nil, f.limits.tempDir)
	if err != nil {
		return err
	}
	defer merge.Close()
	return writeTo(session.OnlyPart(), nil, func(w io.Writer) error {
		target.Writer = w
		return merge.Write(cmd.Context(), state.Partitioned, resources, target)
	})
}
