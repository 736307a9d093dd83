package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/zeebo/xxh3"

	"github.com/groupby-dev/groupby/internal/mem"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/usage"
)

// comparison runs one query under each strategy, each time in a process of its
// own, so that none inherits another's heap. It reads no input itself and keeps
// only a hash of each answer, because a child's peak memory starts at its parent's.
type comparison struct {
	flags []string // for run, as they were typed
}

func newCompareCommand() *cobra.Command {
	var c comparison
	cmd := &cobra.Command{
		Use:   "compare INPUT...",
		Short: "Run one query under every strategy",
		Long: `Run one query under every strategy, and show each one's time, peak memory and
whether its answer is the same as auto's. Exit 1 if one differs.

Each runs once, in a fresh process, after one untimed run that warms the file
cache. The inputs are read each time, so they must be files, not pipes.`,
		Example: `  groupby compare sales.csv --key customer --value amt
  groupby compare clicks.parquet -k page -a 'count,sum(ms)' --workers 8`,
		RunE: c.run,
	}
	cmd.Flags().SortFlags = false
	ownFlags := []string{"strategy", "sorted", "explain", "output", "format", "chart", "no-output-header", "rejects"}
	newRunCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains(ownFlags, flag.Name) {
			return
		}
		if flag.DefValue == "[]" { // help would not know a wrapped list for empty
			flag.DefValue = ""
		}
		flag.Value = forwarded{flag.Value, flag.Name, &c.flags}
		cmd.Flags().AddFlag(flag)
	})
	return cmd
}

// forwarded is a flag that also notes its text, to be given to run.
type forwarded struct {
	pflag.Value
	name  string
	flags *[]string
}

func (f forwarded) Set(text string) error {
	*f.flags = append(*f.flags, "--"+f.name+"="+text)
	return f.Value.Set(text)
}

func (c *comparison) run(cmd *cobra.Command, paths []string) error {
	if err := c.check(cmd.Flags(), paths); err != nil {
		return err
	}
	catalog := strategy.Catalog()
	reference, err := c.try(cmd.Context(), catalog[0].Name, paths, isQuiet(cmd))
	switch {
	case err != nil:
		return err
	case reference.exit == exitWrongCall:
		return usage.Errorf("%s", reference.message)
	case reference.exit != 0:
		return errors.New(reference.message)
	case reference.message != "":
		tell(reference.message)
	}
	var trials []trial
	for i, recipe := range catalog {
		erase := showStatus(cmd, fmt.Sprintf("%d of %d: %s", i+1, len(catalog), recipe.Name))
		t, err := c.try(cmd.Context(), recipe.Name, paths, true)
		if erase(); err != nil {
			return err
		}
		trials = append(trials, t)
	}
	report, fault := reportTrials(trials, reference.answer, terminal.NewPalette(isTerminal(os.Stdout)))
	if _, err := os.Stdout.WriteString(report); fault == nil {
		return err
	}
	return fault
}

// check refuses what would not give the same rows, in the same order, every time.
func (c *comparison) check(flags *pflag.FlagSet, paths []string) error {
	const advice = "compare reads its input once for each strategy, so it needs files; save a pipe to one first"
	if len(paths) == 0 {
		return usage.Errorf("no input: %s", advice)
	}
	joined, _ := flags.GetString("join") // run defines it
	for _, pattern := range append([]string{joined}, paths...) {
		matches, _ := filepath.Glob(pattern) // a bad pattern may yet be a name
		for _, path := range append(matches, pattern) {
			if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
				return usage.Errorf("%s is not a file: %s", usage.Quote(path), advice)
			}
		}
	}
	if slices.Contains(c.flags, "--sort=none") {
		return usage.Errorf("compare needs the rows of each answer in order; leave out --sort none")
	}
	return nil
}

// trial is one run of the query.
type trial struct {
	strategy string
	exit     int
	message  string // what it wrote to stderr
	answer   xxh3.Uint128
	elapsed  time.Duration
	peak     int64 // 0 if not known
}

// try fails only if the process cannot be started.
func (c *comparison) try(ctx context.Context, name string, paths []string, quiet bool) (trial, error) {
	self, err := os.Executable()
	if err != nil {
		return trial{}, err
	}
	own := []string{"--strategy=" + name, fmt.Sprint("--quiet=", quiet), "--"}
	child := exec.CommandContext(ctx, self, slices.Concat([]string{"run"}, c.flags, own, paths)...)
	answer, stderr := xxh3.New(), new(strings.Builder)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, answer, stderr // /dev/stdin may name a file
	start := time.Now()
	if err = child.Run(); child.ProcessState == nil {
		return trial{}, err
	}
	t := trial{strategy: name, exit: child.ProcessState.ExitCode(), elapsed: time.Since(start)}
	t.answer, t.peak = answer.Sum128(), mem.ChildPeak(child.ProcessState)
	if t.message = strings.TrimPrefix(strings.TrimSpace(stderr.String()), "groupby: "); t.message == "" && err != nil {
		t.message = err.Error()
	}
	return t, nil
}

// showStatus puts a line on the terminal until erase is called.
func showStatus(cmd *cobra.Command, line string) (erase func()) {
	if isQuiet(cmd) || !isTerminal(os.Stderr) {
		return func() {}
	}
	fmt.Fprint(os.Stderr, line)
	return func() { fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", len(line)), "\r") }
}
