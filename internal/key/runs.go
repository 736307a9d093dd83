package key

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Runs divides a batch into runs of rows with one key. Neighbouring runs may
// have the same key too.
type Runs struct {
	Starts []uint32 // each run's first row
	Of     []uint32 // each row's run
}

// probeRows tell whether the runs are long enough to be worth finding: four
// rows or more.
const probeRows, probeRuns = 64, 16

// Find reports whether the key columns have runs and, if so, sets r to them.
func (r *Runs) Find(columns []*vector.Vector, rows int) bool {
	if rows < probeRows {
		return false
	}
	if r.Divide(columns, probeRows); len(r.Starts) > probeRuns {
		return false
	}
	r.Divide(columns, rows)
	return true
}

// Divide sets r to the runs of one row or more, however short they are.
func (r *Runs) Divide(columns []*vector.Vector, rows int) {
	r.Of, r.Starts = vector.Sized(r.Of[:0], rows), vector.Sized(r.Starts[:0], rows+1)
	changes := r.Of
	clear(changes)
	changes[0] = 1
	for _, column := range columns {
		markChanges(changes, column)
	}
	starts, n := r.Starts, uint32(0)
	for row, change := range changes {
		starts[n] = uint32(row)
		n += change
		changes[row] = n - 1
	}
	r.Starts = starts[:n]
}

// markChanges sets to 1 the rows that may differ from the one before.
func markChanges(changes []uint32, column *vector.Vector) {
	switch column.Layout {
	case vector.Codes:
		markUnequal(changes, column.Codes)
	case vector.Ints, vector.Floats:
		markUnequal(changes, vector.Cast[uint64](column.Memory()))
	case vector.Numbers:
		markUnequal(changes, column.Numbers)
	case vector.Views:
		markTexts(changes, column)
	}
	for row := 1; row < len(changes) && column.HasMissing(); row++ {
		if column.IsMissing(row) != column.IsMissing(row-1) {
			changes[row] = 1
		}
	}
}

func markUnequal[T comparable](changes []uint32, values []T) {
	values = values[:len(changes)]
	for row := 1; row < len(values); row++ {
		var change uint32
		if values[row] != values[row-1] {
			change = 1
		}
		changes[row] |= change
	}
}

func markTexts(changes []uint32, column *vector.Vector) {
	views := column.Views[:len(changes)]
	for row := 1; row < len(views); row++ {
		a, b := views[row-1], views[row]
		differs := (a.Head ^ b.Head) | (a.Tail ^ b.Tail)
		if b.Len() > vector.MaxInline && a.Head == b.Head && bytes.Equal(column.Bytes(row-1), column.Bytes(row)) {
			differs = 0
		}
		changes[row] |= uint32((differs | -differs) >> 63)
	}
}
