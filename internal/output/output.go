// Package output writes a result in each format.
//
// A result arrives in pieces. Each worker formats its pieces with an Encoder of
// its own, and flushes them in turn, which is little more than a write. The
// bytes never depend on where the pieces were cut: row groups and compressed
// blocks are cut again at fixed sizes, and encoded by a pipeline of goroutines.
//
// The text formats share one loop. Each column of a block of rows is turned
// into views of its finished cells, which most text already is, and the loop
// joins those with the format's punctuation, copying short cells as words.
package output

import (
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Column is one column of the result.
type Column struct {
	vector.Field
	Rounded bool // Options.Decimals applies: an aggregate, but not a count
	// Unbounded says that an Integer may lie beyond int64.
	Unbounded bool
}

// A format writes one kind of file.
type format interface {
	newPiece() piece
	// finish writes what follows the rows, and what precedes them if there were none.
	finish() error
}

// A piece holds some rows, from encode until flush.
type piece interface {
	encode(columns []*vector.Vector) error
	flush() error
}

// Writer writes one result. It writes nothing before the first Flush or Close.
type Writer struct {
	format     format
	compressor *compressor // nil if there is none
	workers    atomic.Int32
}

// NewWriter returns a Writer to w. It refuses a chart of a column that is not a number.
func NewWriter(w io.Writer, columns []Column, opts Options) (*Writer, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	columns = slices.Clone(columns)
	for i := range columns {
		column := &columns[i]
		column.Name = strings.ToValidUTF8(column.Name, "\uFFFD")
		column.Rounded = column.Rounded && opts.Decimals >= 0 && column.Type.IsNumber()
	}
	writer := new(Writer)
	if _, compression := opts.extensions(); compression != "" {
		writer.compressor = newCompressor(w, compression, &writer.workers)
		w = writer.compressor
	}
	var err error
	switch name := opts.format(); name {
	case "table":
		writer.format, err = newTable(w, columns, opts)
	case "parquet":
		writer.format = newColumnar(newParquetFile(w), columns, opts, &writer.workers)
	case "arrow":
		writer.format = newColumnar(&arrowFile{sink: &stickyWriter{w: w}}, columns, opts, &writer.workers)
	case "json", "jsonl":
		writer.format = &textFile{w: w, syntax: jsonSyntax(columns, opts, name == "json")}
	case "markdown":
		writer.format = &textFile{w: w, syntax: markdownSyntax(columns, opts)}
	default:
		writer.format = &textFile{w: w, syntax: csvSyntax(columns, opts, name)}
	}
	if err != nil {
		return nil, err
	}
	return writer, nil
}

// A Surveyor shows a Writer rows ahead of time, so that a format that declares
// its types can choose ones that hold them. It must be all rows or none.
type Surveyor struct{ scratch stored }

// Show takes flat vectors. Surveyors may run at the same time.
func (s *Surveyor) Show(w *Writer, columns []*vector.Vector) {
	if file, ok := w.format.(*columnar); ok {
		file.survey(columns, &s.scratch)
	}
}

// Close ends the result. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.format.finish(); err != nil || w.compressor == nil {
		return err
	}
	return w.compressor.finish()
}

// Encoder formats pieces of the result for one worker.
type Encoder struct {
	piece   piece
	pending bool
}

// NewEncoder returns an Encoder for one more worker.
func (w *Writer) NewEncoder() *Encoder {
	w.workers.Add(1)
	return &Encoder{piece: w.format.newPiece()}
}

// Encode formats some rows, given as flat vectors, and keeps them until Flush.
// It keeps no reference to the vectors. Encoders may run at the same time.
func (e *Encoder) Encode(columns []*vector.Vector) error {
	if len(columns) == 0 || columns[0].Len() == 0 {
		return nil
	}
	e.pending = true
	return e.piece.encode(columns)
}

// Flush adds the encoded rows to the result. Only one Encoder may flush at a time.
func (e *Encoder) Flush() error {
	if !e.pending {
		return nil
	}
	e.pending = false
	return e.piece.flush()
}

// window returns rows start to end of v in its own memory. start is a multiple of 8.
func window(v *vector.Vector, start, end int) vector.Vector {
	part := vector.Vector{Type: v.Type, Layout: v.Layout, Scale: v.Scale, Data: v.Data}
	switch v.Layout {
	case vector.Views:
		part.Views = v.Views[start:end]
	case vector.Ints:
		part.Ints = v.Ints[start:end]
	case vector.Floats:
		part.Floats = v.Floats[start:end]
	default:
		part.Numbers = v.Numbers[start:end]
	}
	part.Valid = v.Valid[min(start/8, len(v.Valid)):min((end+7)/8, len(v.Valid))]
	return part
}
