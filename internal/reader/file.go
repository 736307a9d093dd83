package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/parquet"
	"github.com/groupby-dev/groupby/internal/reader/source"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// topSize is how much of a CSV file settles its dialect and its columns' styles.
const topSize = 1 << 20

// file is an open input whose columns are known.
type file struct {
	*source.File
	index   int
	entry   source.Entry
	names   []string        // its own columns
	folders []source.Folder // but for those named as one of its own columns
	columns []string        // both

	parquet *parquet.File

	dialect *csv.Dialect
	top     []byte
	whole   bool  // top is all there is
	broken  error // why a stream ended within top
}

// open opens an entry, reading the top of a CSV file into buffer's memory.
// That may wait on a pipe or unpack a whole file, neither of which can be
// interrupted, so it is left to a goroutine that can be given up.
func (in *Input) open(ctx context.Context, index int, wanted []string, buffer []byte) (*file, error) {
	f := &file{index: index, entry: in.entries[index]}
	opened := make(chan error, 1)
	go func() { opened <- guard(func() error { return f.open(in, wanted, buffer) }) }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-opened:
		if err == nil {
			return f, nil
		}
		if f.File != nil {
			err = errors.Join(err, f.Close())
		}
		return nil, f.blame(err)
	}
}

// guard turns a panic, which a library may answer a damaged file with, into an error.
func guard(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return run()
}

func (f *file) open(in *Input, wanted []string, buffer []byte) (err error) {
	if f.File, err = f.entry.Open(in.source); err != nil {
		return err
	}
	if f.Parquet {
		if f.parquet, err = parquet.Open(f.At, f.At.Size()); err != nil {
			return err
		}
		f.names = f.parquet.Columns()
	} else if err := f.openText(in.dialect, wanted, buffer); err != nil {
		return err
	}
	f.folders = slices.DeleteFunc(f.entry.Folders(), func(folder source.Folder) bool {
		return len(usage.Named(f.names, folder.Name)) > 0
	})
	f.columns = slices.Clip(f.names)
	for _, folder := range f.folders {
		f.columns = append(f.columns, folder.Name)
	}
	return nil
}

func (f *file) openText(opts csv.Options, wanted []string, buffer []byte) (err error) {
	opts.Wanted, opts.Recoded, f.top = wanted, f.Recoded, buffer[:0]
	for size := topSize; f.dialect == nil; size *= 2 {
		f.readTop(size)
		f.dialect, err = csv.Detect(f.top, f.whole, opts)
		switch {
		case err != nil && f.broken != nil:
			return f.broken
		case err != nil && !errors.Is(err, csv.ErrShortTop):
			return err
		case err != nil && size > largestRow:
			return errors.New("there is no header near the top")
		}
	}
	f.names = slices.Clone(f.dialect.Names)
	for i, name := range f.names {
		if utf8.ValidString(name) {
			continue
		}
		for _, asked := range wanted {
			if asked != asciiOf(asked) && strings.EqualFold(asciiOf(asked), asciiOf(name)) {
				return fmt.Errorf("the name of column %s is not UTF-8; %s", usage.Quote(name), csv.EncodingRemedy)
			}
		}
		f.names[i] = strings.ToValidUTF8(name, "\ufffd")
	}
	return nil
}

// asciiOf returns what two encodings of a name have in common.
func asciiOf(name string) string {
	return string(slices.DeleteFunc([]byte(name), func(c byte) bool { return c >= utf8.RuneSelf }))
}

// readTop extends the top to size bytes.
func (f *file) readTop(size int) {
	stream, have := f.Stream, len(f.top)
	if f.At != nil {
		size = int(min(int64(size), f.At.Size()+1))
		stream = io.NewSectionReader(f.At, int64(have), f.At.Size()-int64(have))
	}
	f.top = vector.Sized(f.top, size)
	n, err := fill(stream, f.top[have:])
	if f.top, f.whole = f.top[:have+n], err == io.EOF; !f.whole {
		f.broken = err
	}
}

// fill is io.ReadFull, except that only the stream's true end is io.EOF.
func fill(stream io.Reader, room []byte) (n int, err error) {
	for n < len(room) && err == nil {
		var got int
		got, err = stream.Read(room[n:])
		n += got
	}
	return n, err
}

// blame puts the file's name before an error.
func (f *file) blame(err error) error { return fmt.Errorf("%s: %w", f.label(), err) }

// label returns the file's name for a message: in quotes only if it needs them.
func (f *file) label() string {
	name := f.entry.Name()
	if quoted := fmt.Sprintf("%q", name); strings.ReplaceAll(quoted[1:len(quoted)-1], `\\`, `\`) != name {
		return quoted
	}
	return name
}

// Explain adds to the error for an unknown column what the first file shows of
// its cause. It returns any other error as it is.
func (in *Input) Explain(err error) error {
	if _, unknown := errors.AsType[*usage.UnknownColumn](err); unknown && len(in.entries) > 1 {
		return in.first.blame(in.first.explain(err))
	}
	return in.first.explain(err)
}

func (f *file) explain(err error) error {
	unknown, ok := errors.AsType[*usage.UnknownColumn](err)
	if !ok || f.dialect == nil {
		return err
	}
	if len(f.names) == 0 {
		return f.blame(fmt.Errorf("there is no header, and so no column %s: the input is empty", usage.Quote(unknown.Name)))
	}
	if above := f.dialect.LinesAbove(f.top, unknown.Name); above > 0 {
		return fmt.Errorf("%w\nline %d has %s; if that is the header, use --skip-rows %d", err, above+1, usage.Quote(unknown.Name), above)
	}
	if hint := f.headerHint(unknown.Name); hint != "" {
		return fmt.Errorf("%w\n%s", err, hint)
	}
	return err
}

// headerHint names the likely reason why the header lacks a column, if there is one.
func (f *file) headerHint(asked string) string {
	only := f.names[0]
	rest, starts := strings.CutPrefix(only, asked)
	switch position, _ := strconv.Atoi(strings.TrimPrefix(asked, "c")); {
	case csv.LooksLikeJSON(only):
		return "this looks like JSON; only CSV and Parquet can be read"
	case position > 0 && position <= len(f.names):
		return "if the file has no header, use --no-header"
	case len(f.names) > 1:
	case slices.Contains(strings.Fields(only), asked):
		return "if spaces separate the fields, use --whitespace"
	case starts && rest != "" || strings.HasSuffix(only, asked):
		return "if another character separates the fields, name it with --delimiter"
	}
	return ""
}
