package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/terminal"
)

// Reports on strategies fit a plain terminal, and start with a column of their names.
const (
	strategyReportWidth = 80
	strategyNameWidth   = 18
)

func newStrategiesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "strategies",
		Short: "List the ways to group, with when each wins and loses",
		Long: `List the names that --strategy takes. All give the same answer; they differ in
time and memory. To race them on your own data, see groupby compare.`,
		Example: `  groupby strategies
  groupby run sales.csv --key customer --strategy two-level`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			palette := terminal.NewPalette(isTerminal(os.Stdout))
			var entries []string
			for _, recipe := range strategy.Catalog() {
				name := palette.Paint(terminal.Bold, terminal.AlignLeft(recipe.Name, strategyNameWidth))
				entries = append(entries, labelled(name, strategyNameWidth, recipe.What)+
					verdict(palette, terminal.Green, "wins", recipe.Wins)+verdict(palette, terminal.Red, "loses", recipe.Loses))
			}
			_, err := os.Stdout.WriteString(strings.Join(entries, "\n"))
			return err
		},
	}
}

func verdict(palette terminal.Palette, style terminal.Style, word, text string) string {
	const width = strategyNameWidth + len("loses ")
	return labelled(palette.Paint(style, terminal.AlignLeft(strings.Repeat(" ", strategyNameWidth)+word, width)), width, text)
}

// labelled returns text wrapped to the right of a label that is so many cells wide.
func labelled(label string, width int, text string) string {
	return label + strings.Join(terminal.Wrap(text, strategyReportWidth-width), "\n"+strings.Repeat(" ", width)) + "\n"
}
