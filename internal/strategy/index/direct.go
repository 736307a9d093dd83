package index

import (
	"math"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Direct remembers key numbers in an array addressed by dictionary codes and
// small whole numbers, so that a row of such keys needs no printing, hashing or
// probing. It is a cache in front of an Index. The zero Direct is empty.
type Direct struct {
	axes []axis
	ids  []uint32 // a key's number + 1, or 0
	// credit is the rows seen since the array was last cleared; they pay for clearing it again.
	credit int

	cells   []uint32
	last    []uint32 // the cells of the rows that Find was given
	unknown []uint32
}

const (
	// maxCells keeps the array at 4 MiB; hashing is no slower beyond that.
	maxCells = 1 << 20
	// freeCells can be cleared for any batch, and cellsPerRow for each row of credit.
	freeCells, cellsPerRow = 1 << 14, 64
)

// axis places one key column along the array: a dictionary, or the integers from
// base on with one more place for missing.
type axis struct {
	dict  *vector.Vector
	kind  vector.Type
	scale int
	base  int64
	size  int
}

// Find sets the ids of the rows whose keys it knows, and returns the other rows,
// whose numbers the caller then passes to Learn. It reports false, and does
// nothing, if the columns do not suit it.
func (d *Direct) Find(columns []*vector.Vector, ids []uint32) (rows []uint32, ok bool) {
	d.credit += len(ids)
	if !d.fit(columns) {
		return nil, false
	}
	d.last = d.locate(columns, len(ids))
	if lookUp(d.ids, d.last, ids) {
		return nil, true
	}
	d.unknown = listUnknown(d.unknown, ids)
	return d.unknown, true
}

// Learn takes the numbers of the keys that Find did not know, and completes ids.
func (d *Direct) Learn(numbers, ids []uint32) {
	for i, row := range d.unknown {
		ids[row], d.ids[d.last[row]] = numbers[i], numbers[i]+1
	}
}

// lookUp reports whether every cell was known; the id of one that is not has the unknown bit.
//
//go:noinline
func lookUp(known, cells, ids []uint32) bool {
	var all uint32
	ids = ids[:len(cells)]
	for i, cell := range cells {
		id := known[cell] - 1
		ids[i] = id
		all |= id
	}
	return all&unknown == 0
}

func (d *Direct) locate(columns []*vector.Vector, rows int) []uint32 {
	if len(columns) == 1 && columns[0].Layout == vector.Codes {
		return columns[0].Codes
	}
	d.cells = vector.Sized(d.cells[:0], rows)
	cells := d.cells
	clear(cells)
	for i, column := range columns {
		size, base := uint32(d.axes[i].size), d.axes[i].base
		if column.Layout == vector.Codes {
			for row, code := range column.Codes[:rows] {
				cells[row] = cells[row]*size + code
			}
			continue
		}
		for row, value := range column.Ints[:rows] {
			cells[row] = cells[row]*size + uint32(value-base)
		}
		column.EachMissing(func(row int) { cells[row] += uint32(base) + size - 1 })
	}
	return cells
}

// fit makes the axes cover the columns, and reports whether it could.
func (d *Direct) fit(columns []*vector.Vector) bool {
	if len(d.axes) != len(columns) {
		d.axes, d.ids = make([]axis, len(columns)), d.ids[:0]
	}
	cells := 1
	for i, column := range columns {
		fitted, ok := d.axes[i].covering(column)
		if fitted != d.axes[i] {
			d.axes[i], d.ids = fitted, d.ids[:0]
		}
		if cells *= fitted.size; !ok || cells > maxCells {
			// Ranges that have drifted apart start anew with the next batch.
			clear(d.axes)
			d.ids = d.ids[:0]
			return false
		}
	}
	if len(d.ids) == 0 {
		if cells > freeCells+cellsPerRow*d.credit {
			return false
		}
		d.ids, d.credit = vector.Sized(d.ids, cells), 0
		clear(d.ids)
	}
	return true
}

// covering returns a, or an axis to replace it, that has a place for each row.
func (a axis) covering(column *vector.Vector) (axis, bool) {
	switch {
	case column.Layout == vector.Codes && column.Dict != a.dict:
		return axis{dict: column.Dict, size: column.Dict.Len()}, true
	case column.Layout == vector.Codes && column.Dict.Len() > a.size:
		return axis{dict: column.Dict, size: 2 * column.Dict.Len()}, true
	case column.Layout == vector.Codes:
		return a, true
	case column.Layout != vector.Ints:
		return axis{}, false
	}
	low, high := presentRange(column)
	if a.dict == nil && a.size > 0 && a.kind == column.Type && a.scale == column.Scale {
		top := a.base + int64(a.size-2)
		if low >= a.base && high <= top {
			return a, true
		}
		low, high = min(low, a.base), max(high, top)
	} else if low > high {
		low, high = 0, 0
	}
	if uint64(high-low) > maxCells || low < math.MinInt64+maxCells || high > math.MaxInt64-maxCells {
		return axis{}, false
	}
	margin := (high - low) / 16
	return axis{kind: column.Type, scale: column.Scale, base: low - margin, size: int(high-low+2*margin) + 2}, true
}

// presentRange returns the least and the greatest value that is not missing.
func presentRange(column *vector.Vector) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	if !column.HasMissing() {
		for _, value := range column.Ints {
			low, high = min(low, value), max(high, value)
		}
		return low, high
	}
	for row, value := range column.Ints {
		if value != 0 || !column.IsMissing(row) {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high
}

// Reset forgets all numbers.
func (d *Direct) Reset() { d.ids = d.ids[:0] }
