package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/output"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/usage"
)

// resultFlags say what to make of the groups and how to write that.
type resultFlags struct {
	shape  query.ShapeFlags
	format output.Options
}

func (r *resultFlags) register(flags *pflag.FlagSet) {
	flags.Var(condition{&r.shape.Having}, "having", "keep only the groups for which `EXPR`, over output columns, is true")
	flags.StringArrayVar(&r.shape.Sort, "sort", nil, "order by `COL[:desc]`,... or none (default: by key)")
	flags.IntVar(&r.shape.Limit, "limit", 0, "write only the first `N` rows")
	flags.BoolVar(&r.shape.Rollup, "rollup", false, "add subtotals, and a column level")
	flags.Var(single{&r.shape.Pivot}, "pivot", "make the values of this `KEY` into columns")
	registerFormat(flags, &r.format)
	flags.IntVar(&r.format.Decimals, "decimals", 0, "print aggregates with `N` decimals")
	flags.StringVar(&r.format.Chart, "chart", "", "add bars for this output `COLUMN` to the table")
}

// registerFormat adds the flags of any command that writes a table.
func registerFormat(flags *pflag.FlagSet, format *output.Options) {
	flags.VarP(single{&format.Path}, "output", "o", "write to `FILE`, whole or not at all")
	flags.StringVar(&format.Format, "format", "", "`FORMAT`: "+strings.Join(output.Formats(), ", "))
	flags.BoolVar(&format.NoHeader, "no-output-header", false, "leave out the line of column names")
}

// check refuses a wrong call before any input is opened, and completes the flags.
func (r *resultFlags) check(flags *pflag.FlagSet, tempDir string) error {
	for name, value := range map[string]*int{"limit": &r.shape.Limit, "decimals": &r.format.Decimals} {
		if *value < 0 {
			return usage.Errorf("--%s must not be negative", name)
		}
		if !flags.Changed(name) {
			*value = -1
		}
	}
	return checkFormat(&r.format, tempDir)
}

func checkFormat(format *output.Options, tempDir string) error {
	if format.Path == "-" {
		format.Path = ""
	}
	format.Terminal, format.TempDir = isTerminal(os.Stdout), tempDir
	return format.Check()
}

// target binds the flags to a query; the caller sets its Writer.
func (r *resultFlags) target(cmd *cobra.Command, q *query.Query) (*engine.Target, error) {
	shape, err := q.Shape(r.shape)
	if err != nil {
		return nil, err
	}
	target := &engine.Target{Shape: shape, Format: r.format, Note: noteTo(cmd)}
	if r.format.Chart != "" && shape.Pivot < 0 {
		charted, err := shape.Find(shape.Names, r.format.Chart)
		if err != nil {
			return nil, fmt.Errorf("--chart: %w", err)
		}
		target.Format.Chart = shape.Names[charted]
	}
	return target, nil
}
