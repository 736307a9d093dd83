package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/join"
	"github.com/groupby-dev/groupby/internal/output"
	"github.com/groupby-dev/groupby/internal/reader"
	"github.com/groupby-dev/groupby/internal/strategy"
)

// choicesKey annotates a flag whose choices are not those of its name in other commands.
const choicesKey = "choices"

// addCompletions teaches each command to complete its flags, if a shell is asking.
func addCompletions(root *cobra.Command, args []string) {
	if len(args) == 0 || !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return
	}
	var strategies []string
	for _, recipe := range strategy.Catalog() {
		strategies = append(strategies, recipe.Name)
	}
	byName := map[string]cobra.CompletionFunc{
		"key": completeColumns, "value": completeColumns, "pivot": completeColumns, "agg": completeAggregates, "on": completeOn,
		"format": oneOf(output.Formats()...), "strategy": oneOf(strategies...), "join-plan": oneOf(join.Plans()...),
		"on-error": oneOf("fail", "skip"), "date-order": oneOf("dmy", "mdy"),
	}
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			complete := byName[flag.Name]
			if choices := flag.Annotations[choicesKey]; choices != nil {
				complete = oneOf(choices...)
			}
			if complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // fails only for a flag that has its own
			}
		})
	}
}

func oneOf(choices ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return endings(typed, choices), cobra.ShellCompDirectiveNoFileComp
	}
}

func completeColumns(cmd *cobra.Command, paths []string, typed string) ([]string, cobra.ShellCompDirective) {
	path, _ := cmd.Flags().GetString("join") // "" where there is no such flag
	names := join.Names(peekColumns(cmd, paths...), peekColumns(cmd, path), path)
	return endings(typed, names), cobra.ShellCompDirectiveNoFileComp
}

// completeAggregates offers columns inside brackets, and aggregates outside them.
func completeAggregates(cmd *cobra.Command, paths []string, typed string) ([]string, cobra.ShellCompDirective) {
	if strings.Count(typed, "(") <= strings.Count(typed, ")") {
		return endings(typed, aggregate.Names()), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	columns, directive := completeColumns(cmd, paths, typed)
	return columns, directive | cobra.ShellCompDirectiveNoSpace
}

func completeOn(cmd *cobra.Command, paths []string, typed string) ([]string, cobra.ShellCompDirective) {
	if strings.LastIndex(typed, "=") > strings.LastIndex(typed, ",") {
		path, _ := cmd.Flags().GetString("join") // it comes with --on
		paths = []string{path}
	}
	return endings(typed, peekColumns(cmd, paths...)), cobra.ShellCompDirectiveNoFileComp
}

// endings returns typed with its last word completed by each name that can do so.
// A name may hold the marks that part words, so the longest such word counts.
func endings(typed string, names []string) (completed []string) {
	for start := 0; start <= len(typed) && completed == nil; start++ {
		if start > 0 && !strings.ContainsRune(",(=+-*/% ", rune(typed[start-1])) {
			continue
		}
		word := strings.ToLower(typed[start:])
		for _, name := range names {
			// A control character would break the shell's list, or act on the terminal.
			if strings.HasPrefix(strings.ToLower(name), word) && !strings.ContainsFunc(name, unicode.IsControl) {
				completed = append(completed, typed[:start]+name)
			}
		}
	}
	return completed
}

// peekColumns returns the columns of the first input, or none if they cannot be
// had. It opens no pipe: what it took from one would be lost to the command.
func peekColumns(cmd *cobra.Command, paths ...string) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" || path == "-" })
	if len(paths) == 0 {
		return nil
	}
	path, ok := firstFile(paths[0])
	var in inputFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	in.register(flags)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		_ = flags.Set(flag.Name, flag.Value.String()) // only those that say how to read are known
	})
	options, err := in.options()
	if !ok || err != nil {
		return nil
	}
	options.Note = func(string) {}
	input, err := reader.Open(cmd.Context(), []string{path}, options)
	if err != nil {
		return nil
	}
	defer func() { _ = input.Close() }() // only read from
	return input.Columns()
}

// firstFile does what the shell has not yet done to a word, and reports whether
// the result is a file or a folder.
func firstFile(word string) (string, bool) {
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		home, _ := os.UserHomeDir() // without one, no such file is found
		word = filepath.Join(home, rest)
	}
	matches, _ := filepath.Glob(word) // a bad pattern may yet be a name
	for _, path := range append([]string{word}, matches...) {
		if info, err := os.Stat(path); err == nil {
			return path, info.Mode().IsRegular() || info.IsDir()
		}
	}
	return "", false
}
