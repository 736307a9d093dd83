// Package parquet reads the flat columns of Parquet files as vectors.
//
// A File is its parsed footer, and is shared by all workers. It is cut into
// Parts, and each worker reads parts with a Decoder of its own. A column's way
// from the file to a batch has four steps, each over buffers that are reused:
// pages finds, checks and decompresses a page; values undoes its encoding; a
// converter gives the stored values their meaning; and cursor adds the nulls.
// Values that need no step, such as plain doubles, are lent from the page.
//
// Nothing in a file is trusted: a size is checked before it is allocated, and
// a column must hold exactly the rows that its row group claims.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length, and the magic again
	// footerProbe is how much of a footer must make sense before memory is
	// given to the rest.
	footerProbe = 16 << 10
	// maxRows keeps arithmetic on row numbers from overflowing.
	maxRows = 1 << 48
)

var errEncrypted = errors.New("encrypted Parquet is not supported")

// File is an open Parquet file. Its methods may be called by several at once.
type File struct {
	source  io.ReaderAt
	size    int64
	dataEnd int64 // where the footer starts
	footer  *meta.Footer
	columns []column
	starts  []int64 // the first row of each row group, and then the row count
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("damaged Parquet file: "+format, args...)
}

// Open reads the footer of a file of the given size.
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := &File{source: r, size: size}
	if err := f.findFooter(); err != nil {
		return nil, err
	}
	if err := f.readFooter(); err != nil {
		return nil, err
	}
	columns, leaves, err := flatten(f.footer.Schema)
	if err != nil {
		return nil, err
	}
	f.columns = columns
	if err := f.countRows(leaves); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) readAt(dst []byte, offset int64) error {
	n, err := f.source.ReadAt(dst, offset)
	switch {
	case n == len(dst):
		return nil
	case errors.Is(err, io.EOF):
		return damaged("it became shorter while it was being read")
	}
	return err
}

func (f *File) findFooter() error {
	var trailer [trailerSize]byte
	if f.size >= int64(len(magic)+trailerSize) {
		if err := f.readAt(trailer[:], f.size-trailerSize); err != nil {
			return err
		}
	}
	f.dataEnd = f.size - trailerSize - int64(binary.LittleEndian.Uint32(trailer[:]))
	switch {
	case string(trailer[4:]) == encryptedMagic:
		return errEncrypted
	case string(trailer[4:]) != magic:
		return damaged("it has no footer, so it is cut off or still being written")
	case f.dataEnd < int64(len(magic)):
		return damaged("its footer is longer than the file")
	}
	return nil
}

func (f *File) readFooter() error {
	length := f.size - trailerSize - f.dataEnd
	for size := min(length, footerProbe); ; size = length {
		data := make([]byte, size)
		err := f.readAt(data, f.dataEnd)
		if err != nil {
			return err
		}
		if f.footer, err = meta.ParseFooter(data); err == nil {
			return nil
		}
		if size == length || !errors.Is(err, meta.ErrTruncated) {
			return damaged("the footer cannot be read: %w", err)
		}
	}
}

func (f *File) countRows(leaves int) error {
	f.starts = make([]int64, 1, len(f.footer.RowGroups)+1)
	for i, group := range f.footer.RowGroups {
		if group.Chunks != leaves && group.Rows > 0 {
			return damaged("row group %d has %d columns, but the schema has %d", i+1, group.Chunks, leaves)
		}
		if group.Rows > maxRows-f.Rows() {
			return damaged("row group %d claims %d rows", i+1, group.Rows)
		}
		f.starts = append(f.starts, f.Rows()+group.Rows)
	}
	// Some early writers leave the total at 0.
	if f.footer.Rows != f.Rows() && f.footer.Rows != 0 {
		return damaged("it claims %d rows, but its row groups have %d", f.footer.Rows, f.Rows())
	}
	return nil
}

// Columns returns the columns' names. A field of a struct is "a.b"; a list or
// a map is one column, which cannot be read.
func (f *File) Columns() []string {
	names := make([]string, len(f.columns))
	for i := range names {
		names[i] = f.columns[i].Name
	}
	return names
}

// Field describes a column, or says why it cannot be read.
func (f *File) Field(column int) (vector.Field, error) {
	c := &f.columns[column]
	return c.Field, c.check()
}

// Rows returns the number of rows.
func (f *File) Rows() int64 { return f.starts[len(f.starts)-1] }

// chunk returns the checked description of a column's chunk in a row group.
func (f *File) chunk(group int, c *column) (meta.Chunk, error) {
	chunk, err := f.footer.Chunk(group, c.leaf)
	switch rows := f.footer.RowGroups[group].Rows; {
	case err != nil:
		err = damaged("the footer cannot be read: %w", err)
	case chunk.Encrypted:
		err = errEncrypted
	case chunk.Elsewhere:
		err = errors.New("its values are in another file; read that file instead")
	case chunk.Physical != c.physical:
		err = damaged("the column is not of the type that the schema gives")
	case chunk.Values != rows:
		err = damaged("the column has %d values for %d rows", chunk.Values, rows)
	case chunk.Offset < int64(len(magic)) || chunk.Size < 0 || chunk.Size > f.dataEnd-chunk.Offset:
		err = damaged("the column lies outside the file")
	}
	return chunk, err
}
