package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/state"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/usage"
)

const stateExtension = ".state"

type mergeFlags struct {
	result      resultFlags
	resultFlags *pflag.FlagSet
	output      stateFlags
	limits      resourceFlags
	partial     bool
	subtract    []string
	strategy    string
}

func newMergeCommand() *cobra.Command {
	var f mergeFlags
	cmd := &cobra.Command{
		Use:   "merge [STATE...]",
		Short: "Merge saved states into a result, or into another state",
		Long: `Merge the states that groupby partial has saved, from files, folders or stdin.
The result is what run gives on all their inputs. The query comes from the states.

Strategies:
  partitioned  bucket by bucket, in parallel; spills above --memory
  ordered      all states in step, holding a frame or so of each
  baseline     everything into one table, on one thread`,
		Example: `  groupby merge *.state --sort amt_sum:desc --limit 10
  groupby merge year.state today.state --partial -o new-year.state
  groupby merge week.state --subtract monday.state
  for host in web1 web2; do ssh $host groupby partial hits.csv -k page; done | groupby merge`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.subtract, "subtract", nil, "take the rows of `STATE` out again; may be repeated")
	flags.BoolVar(&f.partial, "partial", false, "write a state rather than a result")
	f.output.registerBuckets(flags)
	f.resultFlags = addGroup(flags, f.result.register)
	f.limits.register(flags)
	flags.StringVar(&f.strategy, "strategy", state.Ways()[0], "`NAME` of the way to merge: "+strings.Join(state.Ways(), ", "))
	flags.Lookup("strategy").Annotations = map[string][]string{choicesKey: state.Ways()}
	cmd.SetFlagErrorFunc(pointTo(newPartialCommand, "the query and the input come from the states; give it to partial"))
	return cmd
}

// pointTo adds advice to the error for an unknown flag that another command has.
func pointTo(newOther func() *cobra.Command, advice string) func(*cobra.Command, error) error {
	return func(_ *cobra.Command, err error) error {
		unknown, ok := errors.AsType[*pflag.NotExistError](err)
		if !ok {
			return err
		}
		name := unknown.GetSpecifiedName()
		newOther().Flags().VisitAll(func(flag *pflag.Flag) {
			if name == flag.Name || name == flag.Shorthand && unknown.GetSpecifiedShortnames() != "" {
				err = fmt.Errorf("%w; %s", err, advice)
			}
		})
		return err
	}
}

// addGroup adds some flags to a command's, and returns them as a set of their own.
func addGroup(flags *pflag.FlagSet, register ...func(*pflag.FlagSet)) *pflag.FlagSet {
	group := pflag.NewFlagSet("", pflag.ContinueOnError)
	group.SortFlags = false
	for _, add := range register {
		add(group)
	}
	flags.AddFlagSet(group)
	return group
}

// given returns the flags of a group that the user has set, but for -o.
func given(group *pflag.FlagSet) (flags []*pflag.Flag) {
	group.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "output" {
			flags = append(flags, flag)
		}
	})
	return flags
}

func (f *mergeFlags) check(cmd *cobra.Command, paths []string) error {
	switch shaping := given(f.resultFlags); {
	case len(paths) == 0 && isTerminal(os.Stdin):
		return usage.Errorf("no state: name a file, or pipe one in\nsee %s --help", cmd.CommandPath())
	case f.partial && len(shaping) > 0:
		return usage.Errorf("--%s is for a result, and --partial writes a state; give it to the last merge", shaping[0].Name)
	case f.partial:
		f.output.path = f.result.format.Path
		return f.output.check(cmd.Flags())
	case cmd.Flags().Changed("buckets"):
		return usage.Errorf("--buckets needs --partial")
	case filepath.Ext(f.result.format.Path) == stateExtension && f.result.format.Format == "":
		return usage.Errorf("-o %s would hold a result, which cannot be merged again; add --partial for a state, or --format for a result",
			usage.Quote(f.result.format.Path))
	}
	return f.result.check(cmd.Flags(), f.limits.tempDir)
}

func (f *mergeFlags) run(cmd *cobra.Command, paths []string) error {
	way, err := state.FindWay(f.strategy)
	if err = cmp.Or(err, f.check(cmd, paths)); err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	added, errAdded := statesAt(paths)
	subtracted, errSubtracted := statesAt(f.subtract)
	resources, err := f.limits.resources(strategy.Recipe{New: strategy.NewAuto})
	if err = cmp.Or(err, errAdded, errSubtracted); err != nil {
		return err
	}
	defer resources.Pool.Close()
	merge, err := state.Open(added, subtracted, f.limits.tempDir)
	if err != nil {
		return err
	}
	defer merge.Close()
	inputs := slices.Concat(added, subtracted)
	if f.partial {
		return f.output.write(inputs, func(outputs []io.Writer) error { return merge.Save(cmd.Context(), way, resources, outputs) })
	}
	target, err := f.result.target(cmd, merge.Job.Query)
	if err != nil {
		return err
	}
	return writeTo(f.result.format.Path, inputs, func(w io.Writer) error {
		target.Writer = w
		return merge.Write(cmd.Context(), way, resources, target)
	})
}

// statesAt expands globs, and folders to the files in them that end in .state.
func statesAt(paths []string) (files []string, err error) {
	for _, path := range paths {
		found := []string{path}
		switch info, err := os.Stat(path); {
		case path == "-":
		case err != nil:
			if matches, _ := filepath.Glob(path); matches != nil { // a bad pattern is a file that is not there
				found = matches
			}
		case info.IsDir():
			if found, err = statesIn(path); err != nil {
				return nil, err
			}
		}
		files = append(files, found...)
	}
	return files, nil
}

func statesIn(folder string) (files []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == stateExtension {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s has no file that ends in .state", usage.Quote(folder))
	}
	return files, err
}
