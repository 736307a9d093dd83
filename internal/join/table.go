package join

import (
	"bytes"
	"slices"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxTableRows keeps a table well within what an index can number.
const maxTableRows = index.MaxKeys / 2

// A table holds rows of the joined file, in their order there. Once sealed it
// is only read, by any number of workers.
//
// Row 0 is missing in every column and stands for no match. Keys count from 1
// too, as index.Finder gives them, so that where none repeats a key is its row.
type table struct {
	payload []scan.Column
	keys    index.Hash
	columns []*vector.Vector
	keyOf   []uint32 // the index's number for the key of each row after the first

	// If a key repeats, those of key k are byKey[starts[k]:starts[k+1]].
	starts, byKey []uint32
	// repeated is the least of the keys that do.
	repeated []byte
}

// reset empties the table. blanks has a missing row of the right type for each column.
func (t *table) reset(payload []scan.Column, blanks []*vector.Vector) {
	t.keys.Reset()
	t.payload, t.columns = payload, vector.Resized(t.columns, len(blanks))
	t.keyOf, t.starts, t.repeated = t.keyOf[:0], t.starts[:0], nil
	for i, blank := range blanks {
		t.columns[i].Reset(blank.Type, blank.Layout, blank.Scale)
		t.columns[i].AppendMissing()
	}
}

func (t *table) rows() int { return len(t.keyOf) }

func (t *table) hasRepeats() bool { return len(t.starts) > 0 }

// exceeds reports whether the table, once sealed, would take over limit bytes.
func (t *table) exceeds(limit int) bool {
	return t.keys.Size()+t.rowBytes() > limit || t.rows() > maxTableRows
}

// rowBytes is all but the index: the columns, keyOf, starts and byKey.
func (t *table) rowBytes() int {
	size := 3 * 4 * t.rows()
	for _, column := range t.columns {
		size += column.Size()
	}
	return size
}

// add copies flat rows, none of whose hashed keys has a missing part.
func (t *table) add(keys *key.Batch, columns []*vector.Vector) error {
	for i, column := range columns {
		if err := extend(t.columns[i], column, t.payload[i]); err != nil {
			return err
		}
	}
	start := t.rows()
	t.keyOf = vector.Sized(t.keyOf, start+keys.Len())
	return t.keys.Assign(keys, t.keyOf[start:])
}

// project returns about how many bytes the table would take with so many rows like those so far.
func (t *table) project(rows int64) int64 {
	const bytesPerKey = 8 + 2*16 // a hash, and slots that are half full at best
	keys := t.keys.Keys()
	size := int64(keys.Size() + bytesPerKey*keys.Len() + t.rowBytes())
	return size / int64(t.rows()) * min(rows, maxTableRows)
}

// reserve makes room for about so many rows in all. Growing step by step would
// touch twice the memory, and that is most of the time that a table takes to build.
func (t *table) reserve(estimate int64) {
	rows := int(min(estimate+estimate/16, maxTableRows))
	if rows <= t.rows() {
		return
	}
	if t.keys.Keys().Len() == t.rows() {
		t.keys.Expect(rows)
	}
	t.keyOf = vector.Reserved(t.keyOf, rows)
	for _, column := range t.columns {
		column.Reserve(1 + rows)
	}
}

// each hands visit the rows of a table that is not sealed, as add took them.
func (t *table) each(visit func(*key.Batch, []*vector.Vector) error) error {
	var (
		keys    key.Batch
		columns []*vector.Vector
		rows    []uint32
	)
	for start := 0; start < t.rows(); start += scan.BatchRows {
		end := min(start+scan.BatchRows, t.rows())
		keys.Select(t.keys.Keys(), t.keyOf[start:end])
		rows = vector.Span(rows, start+1, end+1)
		columns = vector.TakeAll(columns, t.columns, rows)
		if err := visit(&keys, columns); err != nil {
			return err
		}
	}
	return nil
}

// seal makes the table ready to probe.
func (t *table) seal() {
	if t.keys.Keys().Len() < t.rows() {
		t.sortByKey()
	}
	for i, column := range t.columns {
		if form := t.payload[i].Form; t.payload[i].Origin == scan.Named && (form == vector.AsWritten || form == vector.AsTime) {
			t.columns[i] = coded(column)
		}
	}
}

// sortByKey is a counting sort, which leaves each key's rows in their order.
func (t *table) sortByKey() {
	keys := t.keys.Keys()
	t.starts, t.byKey = vector.Sized(t.starts, keys.Len()+2), vector.Sized(t.byKey[:0], t.rows()+1)
	clear(t.starts)
	for _, id := range t.keyOf {
		t.starts[id+1]++
	}
	t.starts[0] = 1
	for id := range keys.Len() {
		if t.starts[id+1] > 1 {
			t.repeated = least(t.repeated, keys.Bytes(id))
		}
		t.starts[id+1] += t.starts[id]
	}
	t.starts[keys.Len()+1] = t.starts[keys.Len()]
	// Each key's end counts down to its start.
	for row, id := range slices.Backward(t.keyOf) {
		t.starts[id+1]--
		t.byKey[t.starts[id+1]] = uint32(row + 1)
	}
	t.starts[0], t.byKey[0] = 0, 0
}

// least returns the lesser of two keys, of which nil is none, in memory of its own.
func least(held, offered []byte) []byte {
	if offered == nil || held != nil && bytes.Compare(held, offered) <= 0 {
		return held
	}
	return append([]byte{}, offered...)
}
