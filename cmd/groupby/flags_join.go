package main

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/join"
	"github.com/groupby-dev/groupby/internal/reader"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
)

// joinFlags say what to join to the inputs.
type joinFlags struct {
	join.Options
	plan string
}

func (j *joinFlags) register(flags *pflag.FlagSet) {
	flags.Var(single{&j.Path}, "join", "add the columns of `FILE` to each row that matches")
	flags.StringArrayVar(&j.On, "on", nil, "match rows on `COL[=COL]`,...: the input's column, then the joined file's")
	flags.BoolVar(&j.Inner, "inner", false, "drop the rows that match nothing in the joined file")
	flags.StringVar(&j.plan, "join-plan", string(join.Auto), "`PLAN` of the join: "+strings.Join(join.Plans(), ", "))
}

// check refuses a wrong call before any input is opened, and completes the flags.
func (j *joinFlags) check(flags *pflag.FlagSet, paths []string) (err error) {
	switch {
	case j.Path == "" && slices.ContainsFunc([]string{"join", "on", "inner", "join-plan"}, flags.Changed):
		return usage.Errorf("--on, --inner and --join-plan need --join FILE")
	case j.Path == "":
		return nil
	case len(j.On) == 0:
		return usage.Errorf("--join needs --on COLUMN, or --on COLUMN=COLUMN if the joined file has another name for it")
	case j.Path == "-" && (len(paths) == 0 || slices.Contains(paths, "-")):
		return usage.Errorf("the input and --join cannot both be stdin")
	}
	j.Plan, err = join.ParsePlan(j.plan)
	return err
}

// open joins the file, if there is one, to an input that was opened with the options.
func (j *joinFlags) open(cmd *cobra.Command, input *openInput, options reader.Options) (err error) {
	if j.Path == "" {
		return nil
	}
	options.Wanted, options.Shard, options.Shards = join.Words(j.On), 0, 0 // every shard needs the whole file
	if input.joined, err = reader.Open(cmd.Context(), []string{j.Path}, options); err != nil {
		return err
	}
	j.SkipBadRows, j.TempDir, j.Note = options.SkipBadRows, options.TempDir, options.Note
	j.Workers, j.Memory = limitsOf(cmd)
	input.join, err = join.New(input.Input, input.joined, j.Options)
	return err
}

// limitsOf returns a command's --workers and --memory, or the defaults where it has none.
func limitsOf(cmd *cobra.Command) (workers, memory int) {
	workers, err := cmd.Flags().GetInt("workers")
	if err != nil {
		workers = runtime.GOMAXPROCS(0)
	}
	if flag := cmd.Flags().Lookup("memory"); flag != nil && flag.Changed {
		return workers, int(*flag.Value.(*byteSize))
	}
	return workers, defaultMemory()
}

// Columns returns the inputs' columns, and then those of the joined file.
func (o *openInput) Columns() []string {
	if o.join == nil {
		return o.Input.Columns()
	}
	return o.join.Columns()
}

// Scan reads the inputs, through the join if there is one.
func (o *openInput) Scan(ctx context.Context, request scan.Request) error {
	if o.join == nil {
		return o.Input.Scan(ctx, request)
	}
	return o.join.Scan(ctx, request)
}

// Files returns all that is read, the joined file included.
func (o *openInput) Files() []string {
	if o.joined == nil {
		return o.Input.Files()
	}
	return slices.Concat(o.Input.Files(), o.joined.Files())
}
