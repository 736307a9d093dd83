package output

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/usage"
)

// maxDecimals is past the last digit of any float64's shortest form.
const maxDecimals = 350

// Options is what the user asked of the output.
type Options struct {
	Format   string // "" is by Path's extension, else a table on a terminal, else CSV
	Path     string // "" is stdout
	Terminal bool   // stdout is a terminal
	NoHeader bool
	Chart    string // the column to draw bars for
	Decimals int    // -1 is the shortest form
	TempDir  string // for a table too long to hold in memory
}

// Formats returns the names that Options.Format takes.
func Formats() []string {
	return []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "parquet", "arrow", "excel"}
}

// Check refuses a wrong call. It needs no data.
func (o Options) Check() error {
	format := o.format()
	extension, _ := o.extensions()
	switch {
	case !slices.Contains(Formats(), format):
		return usage.Errorf("no format %s%s\nthe formats are: %s",
			usage.Quote(format), usage.Suggest(format, Formats()), strings.Join(Formats(), ", "))
	case extension == ".xlsx" || extension == ".xls" || extension == ".ods":
		return usage.Errorf("cannot write %s workbooks; use --format excel and a name that ends in .csv", extension)
	case extension == ".bz2" || extension == ".xz" || extension == ".zip" || extension == ".lz4":
		return usage.Errorf("cannot write %s files; use a name that ends in .gz or .zst", extension)
	case o.Decimals < -1 || o.Decimals > maxDecimals:
		return usage.Errorf("--decimals takes a number from 0 to %d, not %d", maxDecimals, o.Decimals)
	case o.Chart != "" && format != "table":
		return usage.Errorf("--chart draws bars in a table, not in %s; use --format table", format)
	case o.DeclaresTypes() && o.onTerminal():
		return usage.Errorf("%s is not for a terminal; use -o FILE or a pipe", format)
	}
	return nil
}

// DeclaresTypes reports whether the format stores values by the Type and Scale
// of their Column, so that both must hold for every row to come.
func (o Options) DeclaresTypes() bool {
	format := o.format()
	return format == "parquet" || format == "arrow"
}

func (o Options) onTerminal() bool { return o.Terminal && o.Path == "" }

func (o Options) format() string {
	if o.Format != "" {
		return strings.ToLower(o.Format)
	}
	switch extension, _ := o.extensions(); extension {
	case ".csv", ".tsv", ".json", ".jsonl", ".markdown", ".parquet", ".arrow":
		return extension[1:]
	case ".tab":
		return "tsv"
	case ".ndjson":
		return "jsonl"
	case ".md":
		return "markdown"
	case ".pq":
		return "parquet"
	case ".feather", ".ipc":
		return "arrow"
	}
	if o.onTerminal() || o.Chart != "" {
		return "table"
	}
	return "csv"
}

// extensions returns those of Path that name a format and a compression.
func (o Options) extensions() (format, compression string) {
	path := strings.ToLower(o.Path)
	switch last := filepath.Ext(path); last {
	case ".gz", ".zst":
		return filepath.Ext(strings.TrimSuffix(path, last)), last
	default:
		return last, ""
	}
}
