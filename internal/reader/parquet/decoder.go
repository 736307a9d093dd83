package parquet

import (
	"fmt"

	"github.com/groupby-dev/groupby/internal/reader/parquet/codec"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Want is a column to read.
type Want struct {
	Column int
	// KeepCodes gives the rows of dictionary pages the Codes layout.
	KeepCodes bool
}

// Decoder reads parts for one worker, keeping its buffers from each to the
// next. Its zero value is ready.
type Decoder struct {
	decompressor codec.Decompressor
	cursors      []*cursor
	batch        []*vector.Vector
}

// Read calls emit with the rows of a part, in order, in batches of up to
// scan.BatchRows. The vectors are good until emit returns, and a column's
// layout may differ from one batch to the next. An error from emit is returned as it is.
func (d *Decoder) Read(f *File, part Part, columns []Want, emit func(columns []*vector.Vector, rows int) error) error {
	for i, want := range columns {
		if err := f.columns[want.Column].check(); err != nil {
			return err
		}
		if i == len(d.cursors) {
			d.cursors = append(d.cursors, &cursor{pages: pages{decompressor: &d.decompressor}})
		}
		if err := d.cursors[i].seek(chunkID{f, part.RowGroup, want}, part.FirstRow); err != nil {
			return d.cursors[i].fail(err)
		}
	}
	d.batch = vector.Sized(d.batch, len(columns))
	for left := part.Rows; left > 0; {
		rows, err := d.readBatch(int(min(left, scan.BatchRows)))
		if err != nil {
			return err
		}
		if err := emit(d.batch, rows); err != nil {
			return err
		}
		left -= int64(rows)
	}
	return nil
}

// readBatch reads up to the given rows. A batch ends where any column's page
// does, so that each vector can borrow from a single page.
func (d *Decoder) readBatch(rows int) (int, error) {
	cursors := d.cursors[:len(d.batch)]
	for _, c := range cursors {
		if err := c.fill(c.row); err != nil {
			return 0, c.fail(err)
		}
		rows = min(rows, c.available())
	}
	for i, c := range cursors {
		var err error
		if d.batch[i], err = c.read(rows); err != nil {
			return 0, c.fail(err)
		}
	}
	return rows, nil
}

// fail says where an error happened, and makes the cursor start afresh.
func (c *cursor) fail(err error) error {
	err = fmt.Errorf("column %s, row group %d: %w", usage.Quote(c.column.Name), c.id.group+1, err)
	c.id = chunkID{}
	return err
}
