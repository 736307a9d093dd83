package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/join"
	"github.com/groupby-dev/groupby/internal/reader"
	"github.com/groupby-dev/groupby/internal/tempfile"
	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/usage"
)

// inputFlags say how to read the inputs.
type inputFlags struct {
	reader.Options
	decimalComma, decimalPoint bool
	onError, rejects           string
	maxRowSize                 byteSize
	join                       joinFlags
}

func (in *inputFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&in.Delimiter, "delimiter", "d", "", "field separator `CHAR` (default: found in each file)")
	flags.BoolVarP(&in.Whitespace, "whitespace", "W", false, "fields are separated by runs of spaces and tabs")
	flags.BoolVar(&in.NoHeader, "no-header", false, "the first row is data; columns are c1, c2, ...")
	flags.IntVar(&in.SkipRows, "skip-rows", 0, "pass over `N` lines above the header")
	flags.StringVar(&in.Comment, "comment", "", "pass over lines that start with `CHAR`")
	flags.StringVar(&in.Encoding, "encoding", "", "`NAME` of the text encoding, such as windows-1252 (default UTF-8)")
	flags.StringArrayVar(&in.Convert.Nulls, "null", nil, "`TEXT` that stands for a missing value; may be repeated")
	flags.BoolVar(&in.RawKeys, "raw-keys", false, "keep spaces around text, and do not normalize its Unicode")
	flags.BoolVar(&in.KeepEmptyRows, "keep-empty-rows", false, "count empty rows as rows of missing values")
	flags.BoolVar(&in.decimalComma, "decimal-comma", false, "numbers are written 1.234,5")
	flags.BoolVar(&in.decimalPoint, "decimal-point", false, "numbers are written 1,234.5")
	flags.BoolVar(&in.Convert.Accounting, "accounting", false, "(4.25) and 4.25- are negative numbers")
	flags.StringVar(&in.Convert.DateOrder, "date-order", "", "`ORDER` of dates such as 03/04/2024: dmy or mdy")
	flags.StringVar(&in.onError, "on-error", "fail", "`ACTION` for a bad row: fail or skip")
	flags.StringVar(&in.rejects, "rejects", "", "keep the rows that --on-error skip passes over in `FILE`")
	in.maxRowSize = 64 << 20
	flags.Var(&in.maxRowSize, "max-row-size", "refuse a row over this `SIZE`")
	in.join.register(flags)
}

// options checks the flags and completes them.
func (in *inputFlags) options() (reader.Options, error) {
	options := in.Options
	options.SkipBadRows, options.MaxRowSize = in.onError == "skip", int64(in.maxRowSize)
	switch order := in.Convert.DateOrder; {
	case in.decimalComma && in.decimalPoint:
		return options, usage.Errorf("choose one of --decimal-comma and --decimal-point")
	case order != "" && order != "dmy" && order != "mdy":
		return options, usage.Errorf("--date-order is dmy or mdy, not %s", usage.Quote(order))
	case in.onError != "fail" && !options.SkipBadRows:
		return options, usage.Errorf("--on-error is fail or skip, not %s", usage.Quote(in.onError))
	case in.rejects != "" && !options.SkipBadRows:
		return options, usage.Errorf("--rejects needs --on-error skip")
	case in.decimalComma:
		options.Convert.DecimalMark = ','
	case in.decimalPoint:
		options.Convert.DecimalMark = '.'
	}
	return options, nil
}

// openInput is the inputs of a command, with the file for their bad rows.
type openInput struct {
	*reader.Input
	joined   *reader.Input // with join, nil unless there is a --join
	join     *join.Join
	rejects  *tempfile.Pending
	progress bool
	styles   convert.Options
}

// open starts to read the inputs. wanted has the words that may be columns.
func (in *inputFlags) open(cmd *cobra.Command, paths, wanted []string, tempDir string) (*openInput, error) {
	options, err := in.options()
	if err == nil {
		err = in.join.check(cmd.Flags(), paths)
	}
	if result := cmd.Flags().Lookup("output"); result != nil && in.rejects != "" && filepath.Clean(result.Value.String()) == filepath.Clean(in.rejects) {
		err = usage.Errorf("-o and --rejects name the same file")
	}
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 && isTerminal(os.Stdin) {
		return nil, usage.Errorf("no input: name a file, pipe one in, or give - to type it\nsee %s --help", cmd.CommandPath())
	}
	opened := &openInput{styles: options.Convert, progress: !isQuiet(cmd) && isTerminal(os.Stderr)}
	options.Wanted, options.TempDir, options.Note = slices.Concat(wanted, join.Words(in.join.On)), tempDir, noteTo(cmd)
	if in.rejects != "" {
		if opened.rejects, err = replaceFile(in.rejects); err != nil {
			return nil, err
		}
		options.Rejects = opened.rejects
	}
	if opened.Input, err = reader.Open(cmd.Context(), paths, options); err == nil {
		err = in.join.open(cmd, opened, options)
	}
	if err == nil {
		err = refuseInput("--rejects", in.rejects, opened.Files())
	}
	if err != nil {
		opened.close()
		return nil, err
	}
	return opened, nil
}

// read runs a scan of the input under a progress line, and keeps its rejected rows.
func (o *openInput) read(scan func() error) error {
	if o.progress {
		defer terminal.StartProgress(os.Stderr, o.Size(), o.Progress)()
	}
	if err := scan(); err != nil || o.rejects == nil {
		return err
	}
	return o.rejects.Commit()
}

func (o *openInput) close() {
	if o.rejects != nil {
		o.rejects.Discard()
	}
	if o.Input != nil {
		_ = o.Close() // only read from
	}
	if o.joined != nil {
		_ = o.joined.Close()
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
