package parquet

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/reader/parquet/encoding"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// chunkID names a column chunk, and how it is read.
type chunkID struct {
	file  *File
	group int
	Want
}

// cursor reads the rows of one column chunk. It stays where it is between
// parts, so a worker that takes a later part of the same row group keeps the
// dictionary and goes on from its page.
type cursor struct {
	id     chunkID
	column *column
	row    int64 // the next one, counted in the file
	left   int   // rows of the current page

	pages      pages
	levels     encoding.Levels
	values     values
	dictionary dictionary
	coded      bool // whether the current page holds dictionary codes
	spread     vector.Vector
}

// seek moves to a row of a chunk.
func (c *cursor) seek(id chunkID, row int64) error {
	if id != c.id || row < c.row {
		if err := c.open(id); err != nil {
			return err
		}
	}
	if c.row+int64(c.left) <= row {
		c.row, c.left = c.row+int64(c.left), 0
	}
	if err := c.fill(row); err != nil {
		return err
	}
	for c.row < row {
		if _, err := c.read(min(int(row-c.row), c.available(), scan.BatchRows)); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) open(id chunkID) error {
	c.id, c.column, c.row, c.left = id, &id.file.columns[id.Column], id.file.starts[id.group], 0
	c.values.column = c.column
	c.dictionary.reset(id.KeepCodes)
	chunk, err := id.file.chunk(id.group, c.column)
	if err != nil {
		return err
	}
	return c.pages.reset(id.file, &chunk)
}

// fill loads the page that holds row, unless the current page has rows left.
func (c *cursor) fill(row int64) error {
	for c.left == 0 {
		pg, err := c.pages.header()
		switch {
		case err != nil:
		case pg.Kind == meta.DictionaryPage:
			err = c.dictionary.found(pg)
		case int64(pg.Values) > c.id.file.starts[c.id.group+1]-c.row:
			err = damaged("the column has more values than its row group has rows")
		case c.row+int64(pg.Values) <= row: // also passes over pages of other kinds
			c.row += int64(pg.Values)
		default:
			err = c.load(&pg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) load(pg *page) error {
	if c.coded = pg.Encoding == meta.PlainDictionary || pg.Encoding == meta.RLEDictionary; c.coded {
		if err := c.dictionary.load(&c.pages, &c.values); err != nil {
			return err
		}
	}
	levels, data, err := c.pages.body(pg)
	if err != nil {
		return err
	}
	if pg.Kind == meta.DataPageV2 || c.column.present == 0 {
		c.levels.Reset(levels, c.column.present)
	} else if data, err = c.leadingLevels(pg, data); err != nil {
		return damaged("%w", err)
	}
	c.left = pg.Values
	if c.coded {
		return c.dictionary.start(data)
	}
	return c.values.start(pg.Encoding, data)
}

// leadingLevels starts on the levels of a DataPage, and returns its values.
func (c *cursor) leadingLevels(pg *page, data []byte) ([]byte, error) {
	if pg.LevelEncoding == meta.BitPacked {
		return c.levels.ResetBitPacked(data, c.column.present, pg.Values)
	}
	levels, rest, ok := cutPrefixed(data)
	if !ok {
		return nil, encoding.ErrShort
	}
	c.levels.Reset(levels, c.column.present)
	return rest, nil
}

// cutPrefixed splits off the bytes that follow their 32-bit length.
func cutPrefixed(data []byte) (prefixed, rest []byte, ok bool) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], true
}

// available returns the most rows that the next read may ask for.
func (c *cursor) available() int {
	if !c.coded && c.values.encoding == meta.DeltaByteArray {
		return min(c.left, c.values.arrays.MaxBatch())
	}
	return c.left
}

// read returns the next n rows of the current page.
func (c *cursor) read(n int) (*vector.Vector, error) {
	c.row, c.left = c.row+int64(n), c.left-n
	present, count, err := c.levels.Read(n)
	if err != nil {
		return nil, damaged("%w", err)
	}
	if c.coded {
		return c.dictionary.read(n, count, present)
	}
	dense, err := c.values.read(count)
	if err != nil || count == n {
		return dense, err
	}
	spread(&c.spread, dense, n, present)
	return &c.spread, nil
}

// spread sets dst to n rows: the values of dense where present has a bit, and missing elsewhere.
func spread(dst, dense *vector.Vector, n int, present []uint64) {
	dst.Make(dense.Type, dense.Layout, dense.Scale, n)
	switch dense.Layout {
	case vector.Views:
		dst.Data = dense.Data
		spreadZeros(dst.Views, dense.Views, present)
	case vector.Ints:
		spreadZeros(dst.Ints, dense.Ints, present)
	case vector.Floats:
		spreadZeros(dst.Floats, dense.Floats, present)
	default:
		spreadZeros(dst.Numbers, dense.Numbers, present)
	}
	setValid(dst, present)
}

func spreadZeros[T vector.Plain](dst, dense []T, present []uint64) {
	var zero T
	encoding.Spread(dst, dense, present, zero)
}

func setValid(v *vector.Vector, present []uint64) {
	n := v.Len()
	v.Valid = append(v.Valid[:0], vector.Cast[byte](present)[:(n+7)/8]...)
	if n%8 != 0 {
		v.Valid[n/8] |= 0xff << (n % 8)
	}
}
