package strategy

import (
	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Batch is the one form of partial result: keys, and beside them either rows of
// arguments or exported state. It is what workers feed to a strategy, hand to
// one another, spill, and save.
type Batch struct {
	Rows int
	// Keys may be nil; Encode then makes them from KeyColumns.
	Keys       *key.Batch
	KeyColumns []*vector.Vector

	Feed    aggregate.Feed
	Columns []*vector.Vector // flat

	encoder key.Encoder
}

// SetRows makes b a batch whose keys are still in their columns.
func (b *Batch) SetRows(rows int, keyColumns []*vector.Vector, feed aggregate.Feed, columns []*vector.Vector) {
	b.Rows, b.Keys, b.KeyColumns, b.Feed, b.Columns = rows, nil, keyColumns, feed, columns
}

// Encode returns the hashed keys.
func (b *Batch) Encode(config *Config) *key.Batch {
	if b.Keys == nil {
		b.Keys = b.encoder.Encode(b.KeyColumns, b.Rows)
		config.hash(b.Keys)
	}
	return b.Keys
}

// Selection is a Batch with the memory to hold some rows of another.
type Selection struct {
	Batch
	keys    key.Batch
	columns []*vector.Vector
}

// Select returns the given rows of an encoded batch, borrowing their texts.
func (s *Selection) Select(src *Batch, rows []uint32) *Batch {
	s.keys.Select(src.Keys, rows)
	s.columns = vector.TakeAll(s.columns, src.Columns, rows)
	return s.set(src.Feed)
}

// Export returns the state of a table's given groups.
func (s *Selection) Export(table *Table, ids []uint32) *Batch {
	s.keys.Select(table.Keys(), ids)
	s.columns = table.Set.Export(ids, s.columns)
	return s.set(aggregate.States)
}

func (s *Selection) set(feed aggregate.Feed) *Batch {
	s.Rows, s.Keys, s.Feed, s.Columns = s.keys.Len(), &s.keys, feed, s.columns
	return &s.Batch
}
