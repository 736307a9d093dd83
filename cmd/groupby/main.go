// Command groupby groups and aggregates CSV and Parquet.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/usage"
)

// version is stamped by the linker in a release.
var version string

// packagingCommands is empty but for a build tag.
var packagingCommands []*cobra.Command

const (
	exitBadData   = 1
	exitWrongCall = 2
)

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	root, started := newRoot(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	addCompletions(root, args)
	command, err := root.ExecuteC()
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	tell(err.Error())
	if !started && command == root && len(args) > 0 && exists(args[0]) {
		tell("to group a file, write: groupby run " + args[0] + " ...")
	} else if !started {
		fmt.Fprintf(os.Stderr, "see %s --help\n", command.CommandPath())
	}
	if !started || errors.As(err, new(usage.Error)) {
		return exitWrongCall
	}
	return exitBadData
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// tell writes a message to stderr. It may hold names from the user's files.
func tell(message string) {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	for i, line := range lines {
		lines[i] = terminal.Escape(line)
	}
	fmt.Fprintln(os.Stderr, "groupby: "+strings.Join(lines, "\n"))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "groupby",
		Short: "Group and aggregate CSV and Parquet, fast and exactly",
		Example: `  groupby run sales.csv --key region --value amt
  groupby run sales.parquet -k customer -a 'revenue=sum(price*qty)' --sort revenue:desc --limit 10
  groupby skew clicks.csv --key page --workers 16`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolP("quiet", "q", false, "no notes and no progress")
	root.AddCommand(
		newRunCommand(),
		newSkewCommand(),
		newColumnsCommand(),
		newStrategiesCommand(),
		newCompareCommand(),
		newPartialCommand(),
		newMergeCommand(),
		newSparkCommand(),
	)
	root.AddCommand(packagingCommands...)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func isQuiet(cmd *cobra.Command) bool {
	quiet, _ := cmd.Flags().GetBool("quiet") // the root defines it
	return quiet
}

// noteTo returns where a command's notes go.
func noteTo(cmd *cobra.Command) func(string) {
	if isQuiet(cmd) {
		return func(string) {}
	}
	return func(note string) { tell("note: " + note) }
}
