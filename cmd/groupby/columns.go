package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/groupby-dev/groupby/internal/output"
	"github.com/groupby-dev/groupby/internal/reader"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxSample is enough to recognise a value by, and fits a few on a line.
const maxSample = 40

type columnsFlags struct {
	input  inputFlags
	format output.Options
}

func newColumnsCommand() *cobra.Command {
	f := columnsFlags{format: output.Options{Decimals: -1}}
	cmd := &cobra.Command{
		Use:   "columns [INPUT...]",
		Short: "List each column's name, type and a few values",
		Long: `List each column's name, type and a few values, from the top of the first input.

A CSV column has no type of its own: the one shown is what all its values in the
first MiB can be read as. As a key it is always text.`,
		Example: `  groupby columns sales.csv
  groupby columns sales/ --format json
  groupby columns orders.csv --join customers.csv --on customer=id`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	registerFormat(flags, &f.format)
	f.input.register(flags)
	return cmd
}

func (f *columnsFlags) run(cmd *cobra.Command, paths []string) error {
	if err := checkFormat(&f.format, ""); err != nil {
		return err
	}
	input, err := f.input.open(cmd, paths, nil, "")
	if err != nil {
		return err
	}
	defer input.close()
	described, err := input.Describe()
	if err != nil {
		return err
	}
	if input.joined != nil {
		more, err := input.joined.Describe()
		if err != nil {
			return err
		}
		described = append(described, more...)
	}
	return writeTo(f.format.Path, input.Files(), func(w io.Writer) error { return f.write(w, input.Columns(), described) })
}

func (f *columnsFlags) write(w io.Writer, names []string, described []reader.Description) error {
	var columns []output.Column
	for _, name := range []string{"name", "type", "values"} {
		columns = append(columns, output.Column{Field: vector.Field{Name: name, Type: vector.Text}})
	}
	cells := vector.Resized(nil, len(columns))
	for i, d := range described {
		for column, text := range []string{names[i], d.Type, samples(d.Values)} {
			if text == "" {
				cells[column].AppendMissing()
			} else {
				cells[column].AppendBytes([]byte(text))
			}
		}
	}
	writer, err := output.NewWriter(w, columns, f.format)
	if err != nil {
		return err
	}
	encoder := writer.NewEncoder()
	if err := encoder.Encode(cells); err != nil {
		return err
	}
	if err := encoder.Flush(); err != nil {
		return err
	}
	return writer.Close()
}

// samples joins values with bars, since a number may hold a comma.
func samples(values []string) string {
	var cut []string
	for _, value := range values {
		if len(value) > maxSample {
			value = strings.ToValidUTF8(value[:maxSample], "") + "…"
		}
		cut = append(cut, value)
	}
	return strings.Join(cut, " | ")
}
