// Package reader turns the user's inputs, CSV or Parquet, into Arrow record batches.
//
// Every file is cut into numbered pieces. A worker takes a piece, decodes it
// into raw vectors, and puts each batch through a stage that both formats
// share: it adds the columns that come from the path, filters, converts what
// is left and hands it to the query, all on one goroutine and in its cache.
//
// Workers finish pieces in any order, so each ends with a report. A ledger
// takes the reports in input order. That is what gives errors their line
// numbers, makes the first bad line the one reported, and keeps rejected rows
// and notes the same from run to run.
package reader

import (
	"context"
	"io"
	"sync/atomic"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/reader/source"
	"github.com/groupby-dev/groupby/internal/usage"
)

const (
	// defaultMaxRowSize is the limit on a row if Options gives none.
	defaultMaxRowSize = 64 << 20
	// largestRow keeps offsets into a piece within the 31 bits of an Arrow view.
	largestRow = 512 << 20
)

// Options is what the user said about the inputs. The zero value finds out the rest.
type Options struct {
	Delimiter            string
	Whitespace, NoHeader bool
	SkipRows             int
	Comment, Encoding    string

	RawKeys, KeepEmptyRows, SkipBadRows bool
	// Rejects takes the rows that SkipBadRows passes over, in input order.
	Rejects    io.Writer
	MaxRowSize int64
	Convert    convert.Options
	// Shard, from 1, is the one of Shards parts of the input to read; 0 reads all.
	Shard, Shards int
	TempDir       string
	// Wanted are names that may be columns, for telling the header from titles.
	Wanted []string
	// Note is told, at the end of a Scan, of what may be a mistake.
	Note func(string)
	// PieceSize is how many bytes of CSV a worker takes at a time; 0 is the best.
	PieceSize int
}

// Input is a list of files, of which the first that has any columns is open.
type Input struct {
	opts    Options
	dialect csv.Options
	source  source.Options
	entries []source.Entry
	first   *file
	late    []scan.Fault // not nil if it is read only to place these; see Blame

	bytes, rows atomic.Int64
}

// Open finds the files and reads the top of the first. No paths, or "-", mean stdin.
func Open(ctx context.Context, paths []string, opts Options) (*Input, error) {
	in := &Input{opts: opts}
	err := in.checkOptions()
	if err != nil {
		return nil, err
	}
	if in.entries, err = source.List(paths); err != nil {
		return nil, err
	}
	for index := range in.entries {
		if err := in.Close(); err != nil {
			return nil, err
		}
		if in.first, err = in.open(ctx, index, opts.Wanted, nil); err != nil {
			return nil, err
		}
		if len(in.first.names) > 0 {
			break
		}
	}
	return in, nil
}

func (in *Input) checkOptions() (err error) {
	opts := in.opts
	in.source = source.Options{TempDir: opts.TempDir, Streamed: &in.bytes}
	in.dialect = csv.Options{
		Whitespace: opts.Whitespace, NoHeader: opts.NoHeader, SkipRows: opts.SkipRows, Comment: opts.Comment,
		Raw: opts.RawKeys, KeepEmptyRows: opts.KeepEmptyRows, MaxRowSize: opts.MaxRowSize, DecimalComma: opts.Convert.DecimalMark == ',',
	}
	if opts.MaxRowSize == 0 {
		in.dialect.MaxRowSize = defaultMaxRowSize
	}
	switch delimiter := opts.Delimiter; {
	case delimiter == `\t` || delimiter == "tab":
		in.dialect.Separator = '\t'
	case len(delimiter) == 1 && csv.CanSeparate(delimiter[0]):
		in.dialect.Separator = delimiter[0]
	case delimiter != "":
		return usage.Errorf(`--delimiter must be one ASCII character other than a quote or a line break, or \t; got %s`, usage.Quote(delimiter))
	}
	switch comment := opts.Comment; {
	case opts.Whitespace && opts.Delimiter != "":
		return usage.Errorf("--delimiter and --whitespace cannot be used together")
	case comment != "" && (utf8.RuneCountInString(comment) > 1 || comment[0] <= ' ' || comment[0] == '"' || comment[0] == in.dialect.Separator):
		return usage.Errorf("--comment must be one character other than a space, a quote or the separator; got %s", usage.Quote(comment))
	case opts.SkipRows < 0:
		return usage.Errorf("--skip-rows cannot be negative")
	case opts.MaxRowSize < 0 || opts.MaxRowSize > largestRow:
		return usage.Errorf("--max-row-size can be at most %d MiB", largestRow>>20)
	case opts.Shard < 0 || opts.Shard > opts.Shards:
		return usage.Errorf("--shard must be I/N, with I from 1 to N")
	}
	in.source.Encoding, err = source.Encoding(opts.Encoding)
	return err
}

// Columns returns the columns of the first file, then those of its folders.
func (in *Input) Columns() []string { return in.first.columns }

// Files returns the paths of the inputs, with "-" for stdin.
func (in *Input) Files() []string {
	paths := make([]string, len(in.entries))
	for i, entry := range in.entries {
		paths[i] = entry.Path
	}
	return paths
}

// Size returns about how many bytes a Scan will read, or -1 if that is not known.
func (in *Input) Size() int64 {
	var total int64
	for index, entry := range in.entries {
		size := entry.Size
		if size < 0 && index == in.first.index && in.first.Split {
			size = in.first.At.Size()
		}
		if size < 0 {
			return -1
		}
		total += size
	}
	if in.opts.Shard > 0 {
		return total / int64(in.opts.Shards)
	}
	return total
}

// Progress returns the bytes and rows read so far. It may be called during a Scan.
func (in *Input) Progress() (bytes, rows int64) { return in.bytes.Load(), in.rows.Load() }

// Close closes what is still open.
func (in *Input) Close() error {
	if in.first == nil {
		return nil
	}
	return in.first.Close()
}
