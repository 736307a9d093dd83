package join

import (
	"fmt"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxEntries is the most distinct values for which a column gets a dictionary.
// Beyond it, what each worker keeps for each entry would outweigh the gain.
const maxEntries = 1 << 18

// newBlank returns the shape of a column of which no value has been seen.
func newBlank(column scan.Column) *vector.Vector {
	switch form := column.Form.Strict(); {
	case form == vector.AsNumber, column.Origin == scan.JoinedFlaw:
		return &vector.Vector{Type: vector.Integer, Layout: vector.Ints}
	case form == vector.AsTime:
		return &vector.Vector{Type: vector.Date, Layout: vector.Ints}
	}
	return new(vector.Vector)
}

// extend appends flat rows to a column of a table. Batches differ in type where
// files do, or a CSV column has not yet shown its own; no value may change by that.
func extend(held, more *vector.Vector, column scan.Column) error {
	isValue := func(v *vector.Vector) bool { return v.Type > vector.Marker }
	switch {
	case held.SameShape(more):
	case more.AllMissing(), more.Type == vector.Marker && isValue(held) && !held.AllMissing():
		appendMissing(held, more.Len())
		return nil
	case held.AllMissing(), held.Type == vector.Marker && isValue(more):
		rows := held.Len()
		held.Reset(more.Type, more.Layout, more.Scale)
		appendMissing(held, rows)
	case held.Type == more.Type:
	case column.Form.Strict() == vector.AsOrdered && vector.Common(held.Type, more.Type) == vector.Text && (isValue(held) || isValue(more)):
		return fmt.Errorf("column %s of the joined file holds both %v and %v values, which have no order; text() compares them all as text",
			usage.Quote(column.Name), held.Type, more.Type)
	case column.Form == vector.AsWritten, column.Form.Strict() == vector.AsTime && max(held.Type, more.Type) == vector.Instant:
		// Only the printed forms tell a date from its midnight, or a clock time from an instant.
		more = more.Printed(new(vector.Vector))
	}
	held.Append(more)
	return nil
}

func appendMissing(column *vector.Vector, rows int) {
	for range rows {
		column.AppendMissing()
	}
}

// coded returns the column as Codes into its distinct values, so that grouping
// by it needs no hashing, or else as it is.
func coded(column *vector.Vector) *vector.Vector {
	if column.AllMissing() {
		return column
	}
	var (
		distinct     index.Hash
		encoder      key.Encoder
		part         vector.Vector
		rows, firsts []uint32
	)
	codes := new(vector.Vector)
	codes.Make(column.Type, vector.Codes, column.Scale, column.Len())
	for start := 0; start < column.Len(); start += scan.BatchRows {
		rows = vector.Span(rows, start, min(start+scan.BatchRows, column.Len()))
		part.Take(column, rows)
		values, ids := encoder.Encode([]*vector.Vector{&part}, len(rows)), codes.Codes[start:][:len(rows)]
		values.Hash()
		if distinct.Assign(values, ids) != nil || distinct.Keys().Len() > maxEntries {
			return column
		}
		for i, id := range ids {
			if int(id) == len(firsts) {
				firsts = append(firsts, rows[i])
			}
		}
	}
	part.Take(column, firsts)
	codes.Dict = new(vector.Vector)
	codes.Dict.Append(&part)
	return codes
}
